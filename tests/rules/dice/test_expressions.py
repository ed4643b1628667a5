import random
from collections import Counter
from itertools import product

import icepool
import pytest

from rules.dice import RulesError
from rules.expressions import RECIPES, Expression, chance_to_beat, parse_expression


@pytest.mark.parametrize("sides", [3, 4, 12, 16, 20, 60, 100])
def test_a_made_die_is_fair(sides):
    shapes = [shape for pool in RECIPES[sides].throws for shape in pool.shapes]
    counts = Counter(RECIPES[sides].value(*faces) for faces in product(*(range(1, shape + 1) for shape in shapes)))
    assert sorted(counts) == list(range(1, sides + 1))
    assert len(set(counts.values())) == 1


def test_expressions_as_people_write_them():
    assert str(parse_expression(" D20 + 2D6 \u2212 1 ")) == "2d6+1d20-1"


@pytest.mark.parametrize("text", ["", "2d7", "2d", "1d6-1d6", "101d6", "two"])
def test_a_bad_expression_is_refused(text):
    with pytest.raises(RulesError):
        parse_expression(text)


@pytest.mark.parametrize(("text", "read"), [("12.0", "12"), ("2d6\u20131", "2d6-1"), ("d%", "1d100")])
def test_expressions_as_spreadsheets_save_them(text, read):
    assert str(parse_expression(text)) == read


@pytest.mark.parametrize("seed", range(20))
def test_the_chance_to_beat_agrees_with_icepool(seed):
    rng = random.Random(seed)
    first, second = (
        Expression(tuple(rng.choices([3, 4, 6, 10, 20], k=rng.randint(0, 3))), rng.randint(-5, 15)) for _ in range(2)
    )
    a, b = (sum(map(icepool.d, each.dice), icepool.Die([each.plus])) for each in (first, second))
    assert chance_to_beat(first, second) == (a - b).probability(">", 0)
