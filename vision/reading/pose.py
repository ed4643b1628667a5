"""Decodes the face reader's pose map: where the face most squarely seen is, and how it lies."""

import cmath
import math
from typing import NamedTuple

import numpy as np

from vision.arrays import Array
from vision.reading.geometry import FacePose
from vision.reading.model_spec import POSE_CHANNELS, POSE_GAIN, POSE_PLACES, SYMMETRIES, SYMMETRY

_SAME_FACE = 0.11  # two estimates of a face's centre this near, in die widths, are of one face
_CELLS = np.array(np.meshgrid(POSE_PLACES, POSE_PLACES), np.float32).reshape(2, -1) * POSE_GAIN


class Pose(NamedTuple):
    """A FacePose before the die's shape is known."""

    centre: complex
    tilt: complex
    radius: float
    spins: list[complex]  # a direction for each of SYMMETRIES

    def as_shape(self, sides: int) -> FacePose:
        spin = cmath.phase(self.spins[SYMMETRIES.index(SYMMETRY[sides])]) / SYMMETRY[sides]
        return FacePose.of(self.centre, self.tilt, spin, self.radius)

    def placed(self, middle: complex, size: float, rotation: complex) -> "Pose":
        """From a crop's die widths to the picture's pixels."""
        spins = [spin * rotation**symmetry for spin, symmetry in zip(self.spins, SYMMETRIES, strict=True)]
        return Pose(middle + self.centre * size * rotation, self.tilt * rotation, self.radius * size, spins)

    def towards(self, new: "Pose", weight: float, size: float) -> "Pose":
        """A weighted mean, unless `new` is of another face of a die of this size."""
        if abs(self.centre - new.centre) >= _SAME_FACE * size:
            return new
        return Pose(
            self.centre + weight * (new.centre - self.centre),
            self.tilt + weight * (new.tilt - self.tilt),
            self.radius + weight * (new.radius - self.radius),
            [ours + weight * (theirs - ours) for ours, theirs in zip(self.spins, new.spins, strict=True)],
        )


def decode_poses(answers: Array) -> list[Pose]:
    """For each crop, the mean of the cells that agree with its hottest one about where the face is."""
    maps = answers.reshape(len(answers), POSE_CHANNELS, -1).copy()
    maps[:, 1:3] += _CELLS
    gaps = maps[:, :3] - maps[np.arange(len(maps)), :3, maps[:, 0].argmax(axis=1), None]
    weights = np.exp(gaps[:, 0]) * (np.hypot(gaps[:, 1], gaps[:, 2]) < _SAME_FACE * POSE_GAIN)
    means = np.vecdot(maps, weights[:, None]) / weights.sum(axis=1, keepdims=True)
    return [
        Pose(
            complex(x, y) / POSE_GAIN,
            complex(tilt_x, tilt_y) / POSE_GAIN,
            math.exp(growth / POSE_GAIN) / 2,
            list(map(complex, spins[::2], spins[1::2])),
        )
        for _, x, y, tilt_x, tilt_y, growth, *spins in means.tolist()
    ]
