"""Combines the face reader, the close-up reader and the camera's angle into one chance for each face."""

from collections.abc import Sequence

import numpy as np

from vision.arrays import Array
from vision.reading.classifier import Prediction
from vision.reading.close_up import Target, read_close_ups
from vision.reading.crops import Pyramid
from vision.reading.model_spec import CLOSE_UP_SHAPES, FACE_INDEX, FACES, NOT_A_DIE, SHAPE_MASKS, SHAPES, Face
from vision.reading.runtime import Network
from vision.reading.top_face import Top

_PLAUSIBLE = 0.05  # a shape or a top face less likely than this gets no close-up
_MIN_LEGIBLE_FACING = 0.5  # the close-up reader has never seen a face more aslant
# Training is full of logos, odd shapes and blurred faces, which leaves the networks less sure than they are right.
_PRIOR = np.array([1 if face.legible or face == NOT_A_DIE else 0.5 for face in FACES], np.float32)
_SHARPNESS = 1.5


def face_chances(close_ups: Network, pyramid: Pyramid, looks: Sequence[Prediction], tops: Sequence[Top]) -> Array:
    """For each die, of each of FACES being on top."""
    wanted = list(map(_targets, looks, tops))
    readings = iter(read_close_ups(close_ups, pyramid, [target for each in wanted for target, _ in each]))
    rows = []
    for look, top, targets in zip(looks, tops, wanted, strict=True):
        chances = look.chances * float(top.chances[0])
        if not _is_settled(look, top):
            for target, chance in targets:
                chances = _with_close_up(chances, look, target, next(readings), chance)
            chances = _calibrated(chances, look)
        rows.append(chances)
    return np.array(rows)


def _is_settled(look: Prediction, top: Top) -> bool:
    """The face reader has spoken only of the first of `top.faces`."""
    return look.certain and top.chances[0] > 1 - _PLAUSIBLE


def _targets(look: Prediction, top: Top) -> list[tuple[Target, float]]:
    """The faces that need a close-up, each with the chance that the die has that shape and that top."""
    if _is_settled(look, top):
        return []
    first, *others = top.chances.tolist()
    as_each_shape = [
        (Target(sides, look.pose.as_shape(sides), look.upright), chance * first)
        for sides, chance in look.shape_chances.items()
        if min(chance, first) > _PLAUSIBLE
    ]
    return as_each_shape + [
        (Target(look.sides, face), chance * look.shape_chances[look.sides])
        for face, chance in zip(top.faces[1:], others, strict=True)
        if chance > _PLAUSIBLE and face.normal[2] > _MIN_LEGIBLE_FACING
    ]


def _with_close_up(chances: Array, look: Prediction, target: Target, close: Array, chance: float) -> Array:
    if target.upright is None:  # a face that the face reader did not read
        return chances + close * chance
    own = SHAPE_MASKS[SHAPES.index(target.sides)]
    if target.sides not in CLOSE_UP_SHAPES:
        close = _combine(look.chances * own / look.shape_chances[target.sides], close)
    return np.asarray(chances * (1 - own) + close * chance)


def _calibrated(chances: Array, look: Prediction) -> Array:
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
