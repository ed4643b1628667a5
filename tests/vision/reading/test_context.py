"""How the dice round a d6 settle what its face is."""

import numpy as np
import pytest

from vision.reading.context import in_context
from vision.reading.model_spec import BLANK, FACE_INDEX, FACES, MINUS, PLUS, Face
from vision.reading.tint import Tint
from vision.sighting import SURE

ONE, FIVE, UNREADABLE = Face(6, 1), Face(6, 5), Face(6, None)
IVORY, RED = Tint(230, 220, 190), Tint(200, 30, 30)
BAR = {ONE: 0.5, MINUS: 0.5}


def sure_face(die, others, tint=IVORY):
    """The face that `die` is surely read as, or None, beside ivory dice that clearly show `others`."""
    chances = np.zeros((1 + len(others), len(FACES)), np.float32)
    for row, faces in zip(chances, [die, *({face: 1} for face in others)], strict=True):
        row[[FACE_INDEX[face] for face in faces]] = list(faces.values())
    weighed = in_context(chances, [tint] + [IVORY] * len(others))[0]
    return FACES[weighed.argmax()] if weighed.max() >= SURE else None


@pytest.mark.parametrize(("others", "expected"), [([FIVE, Face(6, 2)], ONE), ([PLUS, BLANK], MINUS), ([], None)])
def test_a_bar_is_a_one_among_numerals_and_a_minus_among_fudge_dice(others, expected):
    assert sure_face(BAR, others) == expected


@pytest.mark.parametrize(("others", "expected"), [([PLUS], BLANK), ([FIVE], None), ([BLANK] * 3, None)])
def test_a_blank_is_sure_only_beside_a_fudge_mark(others, expected):
    assert sure_face({BLANK: 1}, others) == expected


@pytest.mark.parametrize(("tint", "expected"), [(IVORY, None), (RED, FIVE)])
def test_a_numeral_is_doubted_among_letter_dice_of_its_own_colour(tint, expected):
    assert sure_face({FIVE: 0.97, UNREADABLE: 0.03}, [UNREADABLE] * 5, tint) == expected
