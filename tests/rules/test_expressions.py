from collections import Counter
from itertools import product

import pytest

from rules.dice import RulesError
from rules.expressions import RECIPES, parse_expression


@pytest.mark.parametrize("sides", [3, 4, 12, 16, 20, 60])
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
