import random

import pytest
from scipy.stats import chisquare

from rules.dice import ALL_SHAPES, face_values
from rules.dice.fairness import fairness


@pytest.mark.parametrize("sides", ALL_SHAPES)
def test_every_shape_is_judged_as_scipy_judges_it(sides):
    faces = random.Random(sides).choices(face_values(sides), k=300)
    result = fairness(sides, faces)
    assert (result.throws, len(result.counts)) == (300, len(face_values(sides)))
    assert (result.chi_squared, result.p) == pytest.approx(tuple(chisquare(result.counts)))


@pytest.mark.parametrize("sides", ALL_SHAPES)
def test_a_die_that_favours_its_lowest_face_is_found_out(sides):
    even = list(face_values(sides)) * 5
    assert fairness(sides, even[1:]).verdict == "too few throws to tell"
    assert fairness(sides, even).verdict == "no sign of bias"
    assert fairness(sides, even + even[:1] * 25).verdict == "probably unfair"
