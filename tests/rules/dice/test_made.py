from collections import Counter
from itertools import product

import pytest

from rules.dice import Die, faces_of
from rules.dice.expression import values_of
from rules.dice.made import RECIPES, make, pair_percentiles


@pytest.mark.parametrize("sides", RECIPES)
def test_a_made_die_is_fair(sides):
    counts = Counter(make(sides, faces).value for faces in product(*map(faces_of, RECIPES[sides].shapes)))
    assert sorted(counts) == list(values_of(sides))
    assert len(set(counts.values())) == 1


def test_each_percentile_die_takes_the_d10_of_its_own_colour():
    thrown = [(Die(100, 40), "black"), (Die(100, 0), "red"), (Die(10, 10), "red"), (Die(10, 2), "blue")]
    assert [die.value for die in pair_percentiles(thrown)] == [42, 100]
