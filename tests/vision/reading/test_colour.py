"""Naming the colour of a die's body, whatever its ink, the glare on it and the floor round it."""

import cv2
import numpy as np
import pytest

from device.mock.dice import MockDie, draw_die
from rules.dice import ALL_SHAPES, face_values
from vision.reading.colour import body_colours, colour_name
from vision.reading.crops import Pyramid
from vision.reading.finder import Candidate
from vision.reading.tint import COLOURS, Tint
from vision.render.compositor import Compositor, turned

GREEN, BLUE, RED = (70, 100, 40), (150, 60, 20), (30, 30, 150)


def colour_of(sprite, sides, floor=GREEN):
    (stage := Compositor(120, 120)).lay(sprite, 60, 60, 60, turned(0))
    picture = stage.over(np.full((120, 120, 3), floor, np.uint8), [])
    [(name, _)] = body_colours(Pyramid(picture), [Candidate(60, 60, 60, 1)], [sides])
    return name


def drawn(sides, colour):
    return draw_die(MockDie(sides, face_values(sides)[-1], colour=colour), 0.1, 1, 1)


@pytest.mark.parametrize("sides", ALL_SHAPES)
def test_every_colour_is_named_on_every_shape(sides):
    assert tuple(colour_of(drawn(sides, colour), sides) for colour in COLOURS) == COLOURS


@pytest.mark.parametrize("floor", [BLUE, RED])
def test_the_floor_does_not_colour_a_white_d4(floor):
    assert colour_of(drawn(4, "white"), 4, floor) == "white"


def test_six_blue_pips_do_not_make_a_white_die_blue():
    sprite = drawn(6, "white")
    sprite[:, :, 0] = np.maximum(sprite[:, :, 0], sprite[:, :, 3] * 0.63)
    assert colour_of(sprite, 6) == "white"


@pytest.mark.parametrize(("body", "name"), [(Tint(22, 36, 44), "black"), (Tint(12, 25, 60), "blue")])
def test_a_cool_lamp_does_not_make_a_black_die_blue(body, name):
    assert colour_name(body, light_ink=Tint(190, 225, 238)) == name


def test_glare_on_the_top_face_does_not_make_a_blue_die_white():
    sprite = drawn(8, "blue")
    sheen = cv2.circle(np.zeros_like(sprite), (36, 36), 20, (185, 180, 180, 0), -1)
    assert colour_of(np.maximum(sprite, sheen), 8) == "blue"
