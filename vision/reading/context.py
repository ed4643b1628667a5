"""Weighs each d6's face by the dice round it.

A bar is a 1 among numerals and a minus among Fudge dice, and an S is no 5 among letters. So the dice are taken to be
of one of three kinds of set, and every die is evidence of which.
"""

from collections.abc import Sequence

import numpy as np

from vision.arrays import Array
from vision.reading.colour import same_tints
from vision.reading.model_spec import BLANK, FACE_INDEX, FACES, MINUS, NOT_A_DIE, PLUS, Face
from vision.reading.tint import Tint

# A row for each kind of set: numbered dice, Fudge dice, and dice with letters or symbols.
_SET_CHANCES = np.array([0.88, 0.06, 0.06])
# How common such a face of a d6 is in that set, beside how common it was in training.
_PIPS, _NUMERAL, _FUDGE_MARK, _NO_MARK, _UNREADABLE = np.array(
    [
        (1.0, 1.0, 0.02, 0.5, 0.5),
        (0.5, 0.07, 6.0, 6.0, 0.2),
        (0.3, 0.05, 0.2, 2.0, 4.0),
    ]
).T
# However clear it is, a blank away from Fudge dice may be a cube or a worn 1, and a numeral among letters a letter.
_BLANK_DOUBT, _NUMERAL_DOUBT = np.array([(0.3, 0, 0.3), (0, 0, 0.3)])
_BLANK, _ONE_PIP, _NOT_A_DIE = (FACE_INDEX[face] for face in (BLANK, Face(6, 1, pips=True), NOT_A_DIE))
_NUMERALS = [FACE_INDEX[Face(6, value)] for value in range(1, 7)]


def _commonness(face: Face) -> Array:
    if face.sides != 6:
        return np.ones(len(_SET_CHANCES))
    marks = {PLUS: _FUDGE_MARK, MINUS: _FUDGE_MARK, BLANK: _NO_MARK, Face(6, None): _UNREADABLE}
    return np.asarray(marks.get(face, _PIPS if face.pips else _NUMERAL))


_WEIGHTS = np.array([_commonness(face) for face in FACES], np.float32)  # by face and set


def in_context(chances: Array, tints: Sequence[Tint] = ()) -> Array:
    """`chances` has a row for each die and a column for each of FACES. What a row lacks of 1 is that it is no die.

    A lone die needs no tint.
    """
    chances = chances.copy()
    chances[:, _NOT_A_DIE] += np.maximum(0, 1 - chances.sum(axis=1))
    fits, blanks = chances @ _WEIGHTS, chances[:, _BLANK]
    evidence = np.log(fits - np.outer(blanks, _NO_MARK - 1))  # a blank is none: any plain square looks like one
    evidence -= evidence[:, :1]
    # Fudge dice come in mixed colours. Letter dice do not, and ornate dice must not put their neighbours in doubt.
    fudge = evidence[:, 1].sum()
    symbols = same_tints(tints, tints) @ evidence[:, 2] if tints and evidence[:, 2].max() > 0 else evidence[:, 2]
    logits = np.array([(0, fudge, each) for each in symbols.tolist()])
    sets = _SET_CHANCES * np.exp(logits - logits.max(axis=1, keepdims=True))
    sets /= sets.sum(axis=1, keepdims=True)
    chances *= (sets / fits) @ _WEIGHTS.T
    worn = chances[:, _BLANK] * (sets @ _BLANK_DOUBT)  # as a number, so that expecting Fudge dice rules it out
    chances[:, _BLANK] -= worn
    chances[:, _ONE_PIP] += worn
    chances[:, _NUMERALS] *= 1 - (sets @ _NUMERAL_DOUBT)[:, None]
    return chances
