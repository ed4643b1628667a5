"""Combines the face reader, the close-up reader and the camera's angle into one chance for each face."""

import numpy as np

from vision.arrays import Array, Picture
from vision.reading.classifier import Prediction
from vision.reading.close_up import read_close_up
from vision.reading.model_spec import CLOSE_UP_SHAPES, FACE_INDEX, FACES, NOT_A_DIE, SHAPE_MASKS, SHAPES, Face
from vision.reading.runtime import Network
from vision.reading.top_face import Top

_PLAUSIBLE = 0.05  # a shape or a top face less likely than this gets no close-up
_MIN_LEGIBLE_FACING = 0.5  # the close-up reader has never seen a face more aslant
# Training is full of logos, odd shapes and blurred faces, which leaves the networks less sure than they are right.
_PRIOR = np.array([1 if face.legible or face == NOT_A_DIE else 0.5 for face in FACES], np.float32)
_SHARPNESS = 1.5


def face_chances(close_ups: Network, picture: Picture, look: Prediction, top: Top) -> Array:
    """Of each of FACES being on top. The face reader has spoken only of the first of `top.faces`."""
    first, *others = top.chances.tolist()
    chances = look.chances * first
    if look.certain and first > 1 - _PLAUSIBLE:
        return np.asarray(chances)
    shape_chances = SHAPE_MASKS @ look.chances
    for shape in np.flatnonzero(shape_chances > _PLAUSIBLE) if first > _PLAUSIBLE else ():
        sides, own = SHAPES[shape], SHAPE_MASKS[shape]
        close = read_close_up(close_ups, picture, sides, look.face_pose(sides))
        both = close if sides in CLOSE_UP_SHAPES else _combine(look.chances * own / shape_chances[shape], close)
        chances = chances * (1 - own) + both * (shape_chances[shape] * first)
    for face, chance in zip(top.faces[1:], others, strict=True):
        if chance > _PLAUSIBLE and face.normal[2] > _MIN_LEGIBLE_FACING:
            chances += read_close_up(close_ups, picture, look.sides, face) * chance * shape_chances.max()
    chances[FACE_INDEX[Face(look.sides, None)]] += max(0, 1 - chances.sum())
    calibrated = (chances * _PRIOR) ** _SHARPNESS
    # The face reader's doubt that this is a die at all counts for more where the finder doubts it too.
    is_die = max(0, 1 - look.chances[FACE_INDEX[NOT_A_DIE]]) ** max(0.5, 4 * (1 - look.spot.heat))
    return np.asarray(calibrated / calibrated.sum() * is_die)


def _combine(whole: Array, close: Array) -> Array:
    """The two networks see the same pixels, so their agreement counts for less than that of two witnesses."""
    both = (whole * (close + 0.003)) ** 0.7
    both /= both.sum()
    overruled = both.argmax() != whole.argmax() and whole.max() > 0.45 and FACES[whole.argmax()].legible
    return np.asarray((both + whole) / 2 if overruled else both)
