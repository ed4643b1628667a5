"""Runs the face reader: what is at each spot, exactly where, and how it lies."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from vision.arrays import Array
from vision.reading.crops import Pyramid
from vision.reading.finder import Candidate
from vision.reading.model_spec import (
    CROP_PX,
    CROP_SPAN,
    FACE_INDEX,
    FACES,
    NOT_A_DIE,
    PLACE_GAIN,
    READER_FACES,
    SHAPE_MASKS,
    SHAPES,
)
from vision.reading.pose import Pose, decode_poses
from vision.reading.runtime import Network

_CERTAIN_THRESHOLD, _CERTAIN_SIX_OR_NINE = 0.96, 0.98
_CERTAIN_HEAT = 0.6
_MIN_CREDIT = 0.25  # a spot with less is too far from being taken for a die for another look to help
_WHOLE_DIE = 1.3  # a spot at most this many times a certain die's width, and on it, is a part of it or the same again
_DOUBTFUL_SHAPE, _OUTLINE_ZOOM = (0.3, 0.9), 1.18
_MAX_ROUNDS = 3  # of further looks
_TURNS = (0, 20, -25)  # of the later looks, in degrees from upright, where the network has had most practice
_RETRY_HEAT, _RETRY_ZOOM, _RETRY_DOUBT = 0.45, 1.4, 0.1
_MISPLACED = 0.12  # a correction to the spot larger than this, in die widths, is worth a new crop


class _View(NamedTuple):
    frame: Pyramid
    spot: Candidate
    turn: float = 0  # in degrees


@dataclass(frozen=True, eq=False)
class Prediction:
    spot: Candidate  # as the face reader places it, which is closer than the finder does
    chances: Array  # of each of FACES
    upright: float  # the turn, in degrees, that stands the numeral up
    pose: Pose
    looks: int = 1  # how many are averaged. One that missed the middle of its die counts as none

    @cached_property
    def certain(self) -> bool:
        """Whether another look would add nothing. What only resembles a die seldom does so at two turns."""
        face = FACES[best := self.chances.argmax()]
        if not face.legible or (self.looks == 1 and self.spot.heat < _CERTAIN_HEAT):
            return False
        may_be_upside_down = self.looks == 1 and face.value in (6, 9) and not face.pips
        return bool(self.chances[best] >= (_CERTAIN_SIX_OR_NINE if may_be_upside_down else _CERTAIN_THRESHOLD))

    @cached_property
    def credit(self) -> float:
        """How far the finder and the face reader believe that this is a die."""
        return self.spot.heat * (1 - float(self.chances[FACE_INDEX[NOT_A_DIE]]))

    @cached_property
    def shape_chances(self) -> dict[int, float]:
        return dict(zip(SHAPES, (SHAPE_MASKS @ self.chances).tolist(), strict=True))

    @property
    def needs_another(self) -> bool:
        """After two looks, a close-up is the better help, unless the shape is in doubt: it does not see that."""
        return self.has_doubtful_shape if self.looks > 1 else not (self.looks and self.certain)

    @property
    def has_doubtful_shape(self) -> bool:
        """Even after two looks."""
        least, most = _DOUBTFUL_SHAPE
        return self.looks > 1 and self.credit > _MIN_CREDIT and least < self.shape_chances[self.sides] < most

    @cached_property
    def sides(self) -> int:
        """The likeliest of the shapes that are read."""
        return max(SHAPES, key=self.shape_chances.__getitem__)


def classify(network: Network, frames: Sequence[Pyramid], spots: Sequence[Candidate]) -> list[Prediction]:
    """One look at each spot, and more where that leaves doubt. `frames` show the same resting dice."""
    looks = _look(network, [_View(frames[0], spot) for spot in spots])
    # What the finder takes for a die and the face reader does not may be only the middle of one.
    disputed = [n for n, look in enumerate(looks) if look.spot.heat > _RETRY_HEAT and look.credit <= _MIN_CREDIT]
    wider = [_View(frames[0], spots[n]._replace(size=spots[n].size * _RETRY_ZOOM)) for n in disputed]
    for n, look in zip(disputed, _look(network, wider), strict=True):
        if look.chances[FACE_INDEX[NOT_A_DIE]] < _RETRY_DOUBT:
            looks[n] = look
    hopeful = _hopeful(looks)
    for n in hopeful:
        if _misplaced(spots[n], looks[n].spot):
            looks[n] = replace(looks[n], looks=0)
    for _ in range(_MAX_ROUNDS):
        looks = look_again(network, frames, looks, [n for n in hopeful if looks[n].needs_another])
    return looks


def _hopeful(looks: Sequence[Prediction]) -> list[int]:
    """Those that may be dice, without the doubtful ones that lie on a die that is certain."""
    certain = {n: look.spot for n, look in enumerate(looks) if look.certain}

    def is_spare(spot: Candidate) -> bool:
        return any(spot.overlaps(die) and spot.size < _WHOLE_DIE * die.size for die in certain.values())

    return [
        n for n, look in enumerate(looks) if n in certain or (look.credit > _MIN_CREDIT and not is_spare(look.spot))
    ]


def look_again(
    network: Network, frames: Sequence[Pyramid], looks: Sequence[Prediction], chosen: Sequence[int]
) -> list[Prediction]:
    """`looks`, with one more averaged into each of the chosen ones."""
    new = dict(zip(chosen, _look(network, [_next_view(frames, looks[n]) for n in chosen]), strict=True))
    return [_average(look, new[n]) if n in new else look for n, look in enumerate(looks)]


def _next_view(frames: Sequence[Pyramid], look: Prediction) -> _View:
    """A shape that is still in doubt gets a wider crop, since its outline may have been cut off."""
    spot = look.spot._replace(size=look.spot.size * _OUTLINE_ZOOM) if look.has_doubtful_shape else look.spot
    return _View(frames[-(look.looks % len(frames))], spot, look.upright + _TURNS[(look.looks - 1) % len(_TURNS)])


def _average(old: Prediction, new: Prediction) -> Prediction:
    weight = 1.5 / (old.looks + 1.5)  # the later look is better aimed
    chances = old.chances + weight * (new.chances - old.chances)
    return Prediction(new.spot, chances, new.upright, old.pose.towards(new.pose, weight, new.spot.size), old.looks + 1)


def _misplaced(before: Candidate, now: Candidate) -> bool:
    return max(abs(a - b) for a, b in zip(before, now, strict=True)) > _MISPLACED * before.size


def _look(network: Network, views: Sequence[_View]) -> list[Prediction]:
    if not views:
        return []
    crops = [frame.cut_square(spot.x, spot.y, spot.size * CROP_SPAN, CROP_PX, turn) for frame, spot, turn in views]
    answers, count = network.in_batches(crops), len(READER_FACES)
    chances = np.zeros((len(views), len(FACES)), np.float32)
    chances[:, :count] = softmax(answers[:, :count])
    poses = decode_poses(answers[:, count + 5 :])
    return list(map(_in_picture, views, chances, answers[:, count : count + 5].tolist(), poses))


def _in_picture(view: _View, chances: Array, place: list[float], pose: Pose) -> Prediction:
    """The network answers in the turned crop's axes, and in die widths."""
    (_, (x, y, size, heat), turn), (dx, dy, growth, up_x, up_y) = view, place
    middle, rotation = complex(x, y), cmath.rect(1, math.radians(turn))
    centre = middle + complex(dx, dy) / PLACE_GAIN * size * rotation
    spot = Candidate(centre.real, centre.imag, size * math.exp(growth / PLACE_GAIN), heat)
    return Prediction(spot, chances, turn + math.degrees(math.atan2(up_x, -up_y)), pose.placed(middle, size, rotation))


def softmax(logits: Array) -> Array:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))
