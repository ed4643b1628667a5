"""How far lessons may overrule the reader. Corrections in play can be slips, so they count for less than teaching."""

from functools import cache

import numpy as np
import pytest

from device.mock.dice import draw_die, parse_die
from rules.dice import Die
from vision.reader import Reader
from vision.reading.crops import lesson_crop
from vision.reading.lessons import Lessons
from vision.render.compositor import Compositor, Shadow, turned

TAUGHT = None


@cache
def photo(word, spin):
    (stage := Compositor(200, 200)).lay(draw_die(parse_die(word), 0.05, spin, spin), 100, 100, 60, turned(0))
    return stage.over(np.full((200, 200, 3), (70, 100, 40), np.uint8), [Shadow(4, 4, 3, 0.4)])


@pytest.fixture(scope="module")
def read_after():
    """What a die is read as, after look-alikes were given these values, each in an action or by teaching."""
    reader = Reader()

    def read(word, *lessons):
        crops = [lesson_crop(photo(word, spin), 100, 100, 60) for spin in range(1, len(lessons) + 1)]
        studied = zip(crops, lessons, strict=True)
        reader.lessons = Lessons([reader.study(crop, Die(6, value), action) for crop, (value, action) in studied])
        [die] = reader.read(photo(word, 0), 60)
        return str(die)

    return read


@pytest.mark.parametrize(
    ("lessons", "expected"),
    [
        ([(1, "a")], "d6=4?"),
        ([(1, "a")] * 4, "d6=4?"),
        ([(1, "a"), (1, "b")], "d6=4?"),
        ([(1, action) for action in "abcdef"], "d6=1?"),
        ([(1, "a"), (4, "b")], "d6=4"),
        ([(1, TAUGHT)], "d6=4?"),
        ([(1, TAUGHT)] * 2, "d6=1"),
    ],
)
def test_only_teaching_makes_a_clear_face_surely_another(read_after, lessons, expected):
    assert read_after("d6=4", *lessons) == expected


def test_one_correction_teaches_a_face_that_could_not_be_read(read_after):
    assert read_after("d6=6:logo", (6, "a")) == "d6=6"


def test_a_slip_against_one_lesson_is_asked_about_and_against_several_is_ignored(read_after):
    assert read_after("d6=6:logo", (6, TAUGHT), (2, "a")) in ("d6=6?", "d6=2?")
    assert read_after("d6=6:logo", (6, TAUGHT), (6, TAUGHT), (2, "a")) == "d6=6"
