from collections import Counter
from fractions import Fraction
from itertools import product

import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.dice import Pool, parse_pool
from rules.sets.contest import best_hand, compare
from rules.sets.odds import odds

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
