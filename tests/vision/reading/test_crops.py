"""Cutting dice out of a picture."""

import cmath

import cv2
import numpy as np
import pytest

from vision.reading.crops import Pyramid, cut_out


@pytest.mark.parametrize("span", [20, 41, 79, 108, 190])
@pytest.mark.parametrize(("x", "y"), [(150, 100), (149.6, 100.4), (3, 100), (150, 198), (-5, -5)])
def test_the_quick_cut_shows_what_the_exact_one_does(x, y, span):
    coarse = np.random.default_rng(1).integers(0, 256, (8, 12, 3), np.uint8)
    picture = cv2.resize(coarse, (300, 200), interpolation=cv2.INTER_CUBIC)
    quick, exact = Pyramid(picture).cut_square(x, y, span, 40), cut_out(picture, x, y, span, 40)
    assert quick.shape == (40, 40, 3)
    one_pixel_off = cv2.absdiff(exact[1:], exact[:-1])
    assert cv2.absdiff(quick, exact).mean() <= one_pixel_off.mean()


@pytest.mark.parametrize("turn", [0, 45, 200])
@pytest.mark.parametrize("span", [75, 110, 150])
def test_a_large_die_is_cut_where_it_lies(span, turn):
    picture = cv2.resize(np.random.default_rng(1).integers(0, 256, (8, 12, 3), np.uint8), (300, 200))
    across = cmath.rect(span, np.radians(turn))
    quick = Pyramid(picture).cut(150.3 + 99.8j, across, across * 1j, 40)
    errors = [
        cv2.norm(quick, cut_out(picture, at.real, at.imag, span, 40, turn))
        for at in 150.3 + 99.8j + np.array([0, 0.4, -0.4, 0.4j, -0.4j])
    ]
    assert np.argmin(errors) == 0
