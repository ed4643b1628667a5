"""The odds of each form of roll, against icepool and against scoring every possible throw."""

import random
from collections import Counter
from fractions import Fraction
from itertools import product

import icepool
import pytest
from icepool import d

from rules.dice.distribution import NoOddsError, average, chance_to_beat, distribution
from rules.dice.expression import Expression, values_of
from rules.dice.faces import TypedFace
from rules.dice.notation import parse_notation
from rules.dice.scoring import score_faces

FUDGE = icepool.Die([-1, 0, 1])


def exploding(sides, faces=None):
    return d(sides).explode(faces, depth=30)


def exploding_pool(count, sides, keep):
    """Each explosion is a die of its own, which may be kept or dropped."""
    chain = icepool.Die([()])
    for _ in range(16):
        chain = icepool.Die(
            [chain.map(lambda rest: (sides, *rest), star=False), *((face,) for face in range(1, sides))]
        )
    pool = chain
    for _ in range(count - 1):
        pool = icepool.map(lambda a, b: tuple(sorted(a + b)), pool, chain, star=False)
    return pool.map(lambda faces: sum(keep(sorted(faces))), star=False)


ORACLES = {
    "2W8+1d4-1": lambda: 2 @ d(8) + d(4) - 1,
    "d20-d4": lambda: d(20) - d(4),
    "(3d4+2)*10": lambda: (3 @ d(4) + 2) * 10,
    "8d6/2": lambda: (8 @ d(6)) // 2,
    "(d6-4)/2": lambda: (d(6) - 4) // 2,
    "d4*d6": lambda: d(4) * d(6),
    "5d8k2": lambda: d(8).highest(5, 2),
    "5d6d2": lambda: d(6).highest(5, 3),
    "3d10-H": lambda: d(10).lowest(3, 2),
    "2d20kl+7": lambda: d(20).lowest(2) + 7,
    "2d4x": lambda: 2 @ exploding(4),
    "2d10!>=8": lambda: 2 @ exploding(10, [8, 9, 10]),
    "2d6xo": lambda: 2 @ d(6).explode(depth=1),
    "3d6!!kh2": lambda: exploding(6).highest(3, 2),
    "3d6!kh2": lambda: exploding_pool(3, 6, lambda faces: faces[-2:]),
    "2d6!dl1": lambda: exploding_pool(2, 6, lambda faces: faces[1:]),
    "2d6!kl1": lambda: exploding_pool(2, 6, lambda faces: faces[:1]),
    "2d12ro<=2": lambda: 2 @ d(12).reroll([1, 2], depth=1),
    "4d6r1r2k3": lambda: d(6).reroll([1, 2], depth="inf").highest(4, 3),
    "d8r1!": lambda: d(8).reroll([1], depth="inf").explode(depth=30),
    "3d8min3": lambda: 3 @ d(8).clip(3),
    "7d10>=7": lambda: 7 @ (d(10) >= 7),
    "6d6cs>4": lambda: 6 @ (d(6) > 4),
    "4d10>7f1": lambda: 4 @ d(10).map(lambda face: (face >= 7) - (face == 1)),
    "5d10kh3>=8": lambda: d(10).map(lambda face: int(face >= 8)).highest(5, 3),
    "{d10!,d6!}kh-1": lambda: icepool.highest(exploding(10), exploding(6)) - 1,
    "{2d6,d12,d8+2}kl2": lambda: icepool.lowest(2 @ d(6), d(12), d(8) + 2, keep=2),
    "4dF-1": lambda: 4 @ FUDGE - 1,
    "d66+d3+d2": lambda: 10 * d(6) + d(6) + d(3) + d(2),
    "2d%kl": lambda: d(100).lowest(2),
}


@pytest.mark.parametrize("text", ORACLES)
def test_the_odds_agree_with_icepool(text):
    ours, theirs = distribution(parse_notation(text)), ORACLES[text]()
    tolerance, chances = 1e-11 if ours.rounded else 0, ours.chances()
    for total in {*chances, *theirs}:
        assert abs(chances.get(total, 0) - theirs.probability(total)) <= tolerance
    assert abs(average(parse_notation(text)) - theirs.mean()) <= 100 * tolerance


@pytest.mark.parametrize("text", ["3d4kh2*2-d3", "{d4,2d2}kl+d6/2", "3d4min2dl1>=3", "2d3-(d4-d2)", "3d4max3kl2"])
def test_the_odds_are_those_of_scoring_every_throw(text):
    roll = parse_notation(text)
    throws = list(product(*(values_of(group.sides) for group in roll.groups for _ in range(group.count))))
    totals = Counter(score_faces(roll, [TypedFace(None, face) for face in throw]).total for throw in throws)
    assert distribution(roll).chances() == {total: Fraction(ways, len(throws)) for total, ways in totals.items()}


@pytest.mark.parametrize("seed", range(10))
def test_the_chance_to_beat_agrees_with_icepool(seed):
    rng = random.Random(seed)
    first, second = (
        Expression.of(rng.choices([3, 4, 6, 10, 20], k=rng.randint(0, 3)), rng.randint(-5, 15)) for _ in range(2)
    )
    a, b = (sum(map(d, each.added_dice), icepool.Die([each.plus])) for each in (first, second))
    assert chance_to_beat(first, second) == (a - b).probability(">", 0)


def test_a_sum_too_big_for_a_distribution_still_has_an_average():
    with pytest.raises(NoOddsError):
        distribution(parse_notation("50d100!"))
    assert float(average(parse_notation("50d100!"))) == pytest.approx(50 * 50.5 / 0.99)


def test_odds_that_are_too_big_are_refused():
    with pytest.raises(NoOddsError, match="too big"):
        average(parse_notation("50d100kh25"))
