from collections import Counter
from fractions import Fraction
from itertools import product

import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.dice import Pool
from rules.dice.notation import parse_pool
from rules.sets.contest import Hand, best_hand, compare, sets_of
from rules.sets.exchange import Defence, best_defence, defend
from rules.sets.odds import odds, odds_against, set_odds

small_pools = st.lists(st.sampled_from([6, 8, 10]), min_size=1, max_size=4).map(Pool.of)


def by_enumeration(first, second, zero_is_best):
    def hands(pool):
        every_throw = product(*(range(1, sides + 1) for sides in pool.shapes))
        return Counter(best_hand(faces, zero_is_best=zero_is_best) for faces in every_throw)

    winners = Counter()
    for (ours, a), (theirs, b) in product(hands(first).items(), hands(second).items()):
        winners[compare(ours, theirs).winner] += a * b
    return tuple(Fraction(winners[side], winners.total()) for side in ("first", None, "second"))


@given(small_pools, small_pools, st.booleans())
def test_the_odds_are_those_of_trying_every_throw(first, second, zero_is_best):
    assert odds(first, second, zero_is_best=zero_is_best) == by_enumeration(first, second, zero_is_best)


def throws_of(pool):
    return Counter(tuple(sorted(faces)) for faces in product(*(range(1, sides + 1) for sides in pool.shapes)))


@pytest.mark.parametrize("pools", ["2d6 3d6", "1d6+1d10 2d8", "3d6 1d6+1d10"])
def test_the_odds_of_a_blow_are_those_of_playing_out_every_throw(pools):
    attacker, defender = map(parse_pool, pools.split())
    hits = Counter()
    for faces, ways in throws_of(attacker).items():
        attack, counters, wounds = best_hand(faces), Counter(), Counter()
        for answer, answer_ways in throws_of(defender).items():
            kept = best_defence(attack, Defence.PARRY, sets_of(answer))
            blow = defend(attack, Defence.PARRY, Hand(kept, len(answer)))
            counters[blow.counter > 0] += answer_ways
            wounds[blow.hit > 0] += answer_ways
            hits[blow.hit > 0] += ways * answer_ways
        win, _, lose = odds_against(defender, attack.kept)
        assert (win, lose) == (Fraction(counters[True], counters.total()), Fraction(wounds[True], wounds.total()))
    assert set_odds(attacker, defender).win == Fraction(hits[True], hits.total())


class BestSet(icepool.MultisetEvaluator):
    def next_state(self, state, order, outcome, count):
        return max(state or (0, 0), (count, -outcome))


@pytest.mark.parametrize("pools", ["2d6+3d8 4d8", "3d6+4d10 7d8", "2d6+2d8+5d10 10d8", "6d6+14d10 20d8"])
def test_the_odds_are_icepools(pools):
    first, second = map(parse_pool, pools.split())
    ours, theirs = (
        BestSet().evaluate(icepool.Pool([icepool.d(sides) for sides in pool.shapes])) for pool in (first, second)
    )
    lead = icepool.map(
        lambda a, b: ((a, -len(first)) > (b, -len(second))) - ((a, -len(first)) < (b, -len(second))),
        ours,
        theirs,
        star=False,
    )
    assert odds(first, second) == tuple(lead.probability(result) for result in (1, 0, -1))
