"""Runs the face reader: what is at each spot, exactly where, and how it lies."""

import cmath
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from vision.arrays import Array
from vision.reading.crops import Pyramid
from vision.reading.finder import Candidate
from vision.reading.geometry import FacePose
from vision.reading.model_spec import (
    CROP_PX,
    CROP_SPAN,
    FACE_INDEX,
    FACES,
    NOT_A_DIE,
    PLACE_GAIN,
    POSE_CHANNELS,
    POSE_GAIN,
    POSE_PLACES,
    READER_FACES,
    SHAPE_MASKS,
    SHAPES,
    SYMMETRIES,
    SYMMETRY,
)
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
_SAME_FACE = 0.11  # two estimates of a face's centre this near, in die widths, are of one face
_CELLS = (POSE_PLACES + 1j * POSE_PLACES[:, None]).ravel()
_TURN_POWERS = np.array([1, 1, 0, *SYMMETRIES])


@dataclass(frozen=True, eq=False)
class Prediction:
    spot: Candidate  # as the face reader places it, which is closer than the finder does
    chances: Array  # of each of FACES
    upright: float  # the turn, in degrees, that stands the numeral up
    pose: Array  # complex: the centre, tilt and radius of the face most squarely seen, then its spin by SYMMETRIES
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

    def face_pose(self, sides: int) -> FacePose:
        centre, tilt, radius, *spins = self.pose.tolist()
        spin = cmath.phase(spins[SYMMETRIES.index(SYMMETRY[sides])]) / SYMMETRY[sides]
        return FacePose.of(centre, tilt, spin, radius.real)


def classify(network: Network, frames: Sequence[Pyramid], spots: Sequence[Candidate]) -> list[Prediction]:
    """One look at each spot, and more where that leaves doubt. `frames` show the same resting dice."""
    looks = _look(network, [(frames[0], spot, 0) for spot in spots])
    # What the finder takes for a die and the face reader does not may be only the middle of one.
    disputed = [n for n, look in enumerate(looks) if look.spot.heat > _RETRY_HEAT and look.credit <= _MIN_CREDIT]
    wider = [(frames[0], spots[n]._replace(size=spots[n].size * _RETRY_ZOOM), 0) for n in disputed]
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


def _next_view(frames: Sequence[Pyramid], look: Prediction) -> tuple[Pyramid, Candidate, float]:
    """A shape that is still in doubt gets a wider crop, since its outline may have been cut off."""
    spot = look.spot._replace(size=look.spot.size * _OUTLINE_ZOOM) if look.has_doubtful_shape else look.spot
    return frames[-(look.looks % len(frames))], spot, look.upright + _TURNS[(look.looks - 1) % len(_TURNS)]


def _average(old: Prediction, new: Prediction) -> Prediction:
    weight = 1.5 / (old.looks + 1.5)  # the later look is better aimed
    same_face = abs(old.pose[0] - new.pose[0]) < _SAME_FACE * new.spot.size
    pose = old.pose + weight * (new.pose - old.pose) if same_face else new.pose
    chances = old.chances + weight * (new.chances - old.chances)
    return Prediction(new.spot, chances, new.upright, pose, old.looks + 1)


def _misplaced(before: Candidate, now: Candidate) -> bool:
    return max(abs(a - b) for a, b in zip(before, now, strict=True)) > _MISPLACED * before.size


def _look(network: Network, views: Sequence[tuple[Pyramid, Candidate, float]]) -> list[Prediction]:
    """A view is a picture, a spot in it and a turn in degrees."""
    if not views:
        return []
    crops = [frame.cut_square(spot.x, spot.y, spot.size * CROP_SPAN, CROP_PX, turn) for frame, spot, turn in views]
    answers = network.in_batches(crops)
    count = len(READER_FACES)
    chances = np.zeros((len(views), len(FACES)), np.float32)
    chances[:, :count] = softmax(answers[:, :count])
    poses = _decode_poses(answers[:, count + 5 :].reshape(len(views), POSE_CHANNELS, -1))
    x, y, size, heat, turn = np.array([(*spot, turn) for _, spot, turn in views]).T
    dx, dy, growth, up_x, up_y = answers[:, count : count + 5].T
    rotation, middle = np.exp(1j * np.radians(turn)), x + 1j * y
    centre = middle + (dx + 1j * dy) / PLACE_GAIN * size * rotation
    spots = np.column_stack([centre.real, centre.imag, size * np.exp(growth / PLACE_GAIN), heat]).tolist()
    poses *= rotation[:, None] ** _TURN_POWERS
    poses[:, 0], poses[:, 2] = poses[:, 0] * size + middle, poses[:, 2] * size
    upright = (turn + np.degrees(np.arctan2(up_x, -up_y))).tolist()
    return list(map(Prediction, map(Candidate._make, spots), chances, upright, poses))


def _decode_poses(maps: Array) -> Array:
    """For each crop, the mean of the cells that agree with its hottest one about where the face is."""
    centres = _CELLS + (maps[:, 1] + 1j * maps[:, 2]) / POSE_GAIN
    hottest = centres[np.arange(len(maps)), maps[:, 0].argmax(axis=1), None]
    weights = softmax(maps[:, 0]) * (np.abs(centres - hottest) < _SAME_FACE)
    weights /= weights.sum(axis=1, keepdims=True)
    means = np.vecdot(maps, weights[:, None])
    centre, radius = np.vecdot(weights, centres), np.vecdot(weights, np.exp(maps[:, 5] / POSE_GAIN)) / 2
    tilt, spins = (means[:, 3] + 1j * means[:, 4]) / POSE_GAIN, means[:, 6::2] + 1j * means[:, 7::2]
    return np.column_stack([centre, tilt, radius, spins])


def softmax(logits: Array) -> Array:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))
