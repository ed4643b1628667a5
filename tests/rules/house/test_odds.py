"""Odds are checked three ways: by known figures, by icepool, and by scoring every throw."""

import itertools
import math
from collections import Counter

import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st

from config.house.registry import SHIPPED
from rules.house.odds.distribution import NoOddsError
from rules.house.odds.outcomes import odds
from rules.house.rolls.parsing import parse_roll
from rules.house.scoring import Hand, ScoredDie, judge
from tests.rules.house.manual import GAMES, game_called, game_from

d = icepool.d


def odds_of(game, text, second="", **how):
    definition = (game_called(game) if isinstance(game, str) else game).definition
    roll = parse_roll(definition, text)
    rival = parse_roll(definition, second).dice if second else ()
    return odds(definition, roll.variant, definition.default_numbers | roll.numbers, roll.dice, rival, **how)


def chances(*arguments, **how):
    return {name: chance for name, chance in odds_of(*arguments, **how).outcomes.items() if chance}


def expected(die, tolerance=1e-12):
    return pytest.approx({name: float(die.probability(name)) for name in die if die[name]}, abs=tolerance)


def test_known_figures():
    assert chances("action", "3d6") == {
        "critical": 16 / 216,
        "success": 75 / 216,
        "partial": 98 / 216,
        "failure": 27 / 216,
    }
    assert chances("action", "0d6") == {"success": 1 / 36, "partial": 8 / 36, "failure": 27 / 36}
    assert chances("moves", "+1") == {"success": 10 / 36, "partial": 16 / 36, "miss": 10 / 36}
    assert chances("d20", "2d20+5 target 15")["success"] == 319 / 400
    assert chances("d20", "d20+5 disadvantage target 15")["success"] == 121 / 400
    hundredths = {"critical": 1, "extreme": 8, "hard": 13, "success": 23, "failure": 50, "fumble": 5}
    assert chances("percentile", "45") == {name: count / 100 for name, count in hundredths.items()}
    assert odds_of("wild", "d6").success == pytest.approx(3 / 4, abs=1e-9)
    assert odds_of("any", "2d6+d20+1").average == 18.5


def test_action_with_twenty_dice():
    def outcome(second, best):
        return "critical" if second == 6 else "success" if best == 6 else "partial" if best > 3 else "failure"

    assert chances("action", "20d6") == expected(d(6).pool(20)[-2:].expand().map(outcome, star=True))


def test_hunger_with_twenty_dice():
    def outcome(hits, tens, hungry_tens, hungry_ones):
        if hits + tens // 2 * 2 < 12:
            return "bestial failure" if hungry_ones else "failure"
        return "success" if tens < 2 else "messy critical" if hungry_tens else "critical"

    def die(hungry):
        return d(10).map(lambda n: icepool.Vector((n > 5, n == 10, hungry * (n == 10), hungry * (n == 1))))

    pool = 16 @ die(0) + 4 @ die(1)
    assert chances("hunger", "20d10 hunger 4 target 12") == expected(pool.map(outcome, star=True))


def test_hits_with_twenty_dice():
    def outcome(hits, ones):
        word = "success" if hits >= 5 else "failure"
        return word if ones <= 10 else f"{word} with glitch" if hits else "critical glitch"

    pool = 20 @ d(6).map(lambda n: icepool.Vector((int(n > 4), int(n == 1))))
    assert chances("hits", "20d6 target 5") == expected(pool.map(outcome, star=True))


def test_matches_with_twenty_dice():
    widest = d(10).pool(20).keep_outcomes([8, 9, 10]).largest_count()
    assert chances("matches", "20d10 target 8") == expected(widest.map(lambda n: "success" if n > 1 else "failure"))


def test_a_push():
    for pushed, die in ((False, d(6)), (True, d(6).reroll([2, 3, 4, 5], depth=1))):
        sixes = 20 @ die.map(lambda n: int(n == 6))
        assert chances("push", "20d6", pushed=pushed) == expected(sixes.map(lambda n: "success" if n else "failure"))


@pytest.mark.parametrize("sides", [4, 6, 8, 10, 12])
def test_exploding_dice_are_within_one_in_a_billion(sides):
    def outcome(trait, wild):
        score = max(trait, wild) - 2
        return "critical failure" if score == -1 else "raise" if score > 12 else "success" if score > 8 else "failure"

    oracle = icepool.map(outcome, d(sides).explode(depth=22), d(6).explode(depth=16))
    assert chances("wild", f"d{sides}-2 target 9") == expected(oracle, 1e-9)


@pytest.mark.parametrize(
    ("rules", "pool", "oracle"),
    [
        ('score = "total"\nexplode = "top"', "8d4", lambda: 8 @ d(4).explode(depth=18)),
        ('score = "highest 3"\nexplode = "top"', "5d10", lambda: d(10).explode(depth=12).highest(5, 3)),
        (
            'explode = "top"\nsubtract = "1"',
            "2d6",
            lambda: 2 @ icepool.Die([1 - d(6), 2, 3, 4, 5, 6 + d(6).explode(depth=14)]),
        ),
        (
            'score = "highest 2"\nadd = "4"\nsubtract = "1"',
            "3d4",
            lambda: icepool.Die([1 - d(4), 2, 3, 4 + d(4)]).highest(3, 2),
        ),
        ('score = "highest 10"', "20d8", lambda: d(8).highest(20, 10)),
        ('score = "total"\nreroll = "1-2"', "6d6", lambda: 6 @ d(6).reroll([1, 2], depth=1)),
        (
            'score = "lowest 2"',
            "3d4+2d8+3d12",
            lambda: icepool.standard_pool([4, 4, 4, 8, 8, 12, 12, 12]).lowest(2).sum(),
        ),
        (
            'score = "count of 8+"\nagain = "10"',
            "12d10",
            lambda: 12 @ icepool.Die([0] * 7 + [1, 1, 1 + icepool.Again], again_depth=14),
        ),
    ],
)
def test_other_words_against_icepool(rules, pool, oracle):
    scores = oracle()
    cut = scores.median_low()
    game = game_from(f'dice = "any"\n{rules}\n[outcomes]\nlow = "up to {cut}"\nhigh = "above {cut}"')
    assert chances(game, pool) == expected(scores.map(lambda n: "high" if n > cut else "low"), 1e-9)
    assert odds_of(game, pool).average == pytest.approx(float(scores.mean()), abs=1e-6)


def every_hand(dice):
    for faces in itertools.product(*(range(1, die.sides + 1) for die in dice)):
        yield Hand(tuple(ScoredDie(die.sides, n, (), group=die.group) for die, n in zip(dice, faces, strict=True)))


def enumerated(game, text, second=""):
    definition = game.definition
    roll = parse_roll(definition, text)
    numbers = definition.default_numbers | roll.numbers | {"pushed": 0}
    rivals = list(every_hand(parse_roll(definition, second).dice)) if second else [None]
    results = [judge(roll.variant, numbers, hand, rival) for hand in every_hand(roll.dice) for rival in rivals]
    return {name: count / len(results) for name, count in Counter(each.outcome for each in results).items()}


ENUMERATED = [
    ("any", "d4+d6", ""),
    ("action", "4d6", ""),
    ("moves", "-1", ""),
    ("d20", "2d20+2 target 9", ""),
    ("moves", "+1 advantage", ""),
    ("duel", "+1", ""),
    ("percentile", "60", ""),
    ("hunger", "3d10 hunger 1 target 2", ""),
    ("push", "3d6", ""),
    ("hits", "3d6 target 2", ""),
    ("hits", "3d6", "1d6"),
    ("matches", "3d10 target 5", ""),
    ("matches", "2d10 target 3", "1d10"),
    ("heist", "2d6", ""),
    ("under", "3d6-2", ""),
    ("grim", "d100", ""),
    ("ladder", "+1 target 2", ""),
    ("vow", "+5", ""),
    ("duality", "+1", ""),
    ("torch", "bane target 12", ""),
    ("prime", "d4+d6+d8 target 7", ""),
    ("prime", "3d4", "d4+d6"),
    ("momentum", "2d20 target 9 difficulty 2", ""),
]


@pytest.mark.parametrize(("name", "text", "second"), ENUMERATED)
def test_odds_agree_with_scoring_every_throw(name, text, second):
    assert chances(name, text, second) == enumerated(game_called(name), text, second)


def test_no_game_is_left_unchecked():
    by_icepool = {"wild", "night", "degrees", "volley", "fudge", "skulls"}  # above, or in test_forecast.py
    assert {name for name, *_ in ENUMERATED} | by_icepool == {*SHIPPED, *GAMES}


MEASURES = st.builds(
    "{}{}".format,
    st.sampled_from(
        [
            *("total", "highest", "lowest", "highest 2", "lowest 2", "count of 1", "count of top", "count of odd"),
            *("dice", "width", "height", "sets", "different"),
        ]
    ),
    st.sampled_from(["", " in main", " in dark"]),
)


@given(MEASURES, MEASURES, MEASURES, st.sampled_from(["3d4", "d4+d6", "2d4+d6"]), st.integers(0, 2), st.booleans())
def test_any_mix_of_words_agrees_with_scoring_every_throw(first, second, third, pool, dark, reweighted):
    game = game_from(
        f'dice = "any d4, d6"\nscore = "{first} - {second}"\nworth = {{ {"2 = 5" * reweighted} }}\n[extra.dark]\n'
        f'[outcomes]\nlow = "below 1"\nmiddle = "1 to 3"\nhigh = "4+"\n'
        f'[special]\nodd = "{third} is 2 and score is not -1"'
    )
    assert chances(game, f"{pool} dark {dark}") == enumerated(game, f"{pool} dark {dark}")


def test_two_pools_of_matches():
    def kept(*faces):
        width, height = max((faces.count(face), face) for face in faces)
        return (height, width) if width > 1 else (0, 0)

    def outcome(ours, theirs):
        return "success" if ours > theirs else "failure"

    ours, theirs = (d(10).pool(count).expand().map(kept, star=True) for count in (4, 3))
    assert chances("matches", "4d10", "3d10") == expected(icepool.map(outcome, ours, theirs, star=False))


def test_a_hundred_dice_are_counted_or_refused(monkeypatch):
    assert math.isclose(odds_of("action", "100d6").outcomes["failure"], 0.5**100)
    monkeypatch.setattr("rules.house.odds.distribution.MAX_STEPS", 100_000)  # the real limit takes a second to reach
    with pytest.raises(NoOddsError, match="use fewer"):
        odds_of(game_from('dice = "any"\nscore = "total in main x total in dark"\n[extra.dark]'), "100d20 dark 50")
