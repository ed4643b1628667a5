"""The sizes of the dice that a mounted camera has seen. One that lies on another is nearer, so it looks larger."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vision.arrays import Array
from vision.reading.classifier import Prediction
from vision.reading.tint import SAME_TINT, Tint

_MEMORY = 100  # dice
# The mean and the spread of the log of a die's size, beside that of another of its set.
_FLAT, _RAISED = (0, 0.025), (0.1, 0.045)
_MIXED_SIZES = 5  # added to both densities, so that it takes several like dice to show what their size is


class _Die(NamedTuple):
    sides: int
    place: complex
    radius: float
    colour: tuple[float, ...]

    @classmethod
    def of(cls, look: Prediction, tint: Tint) -> "_Die":
        return cls(look.sides, complex(look.spot.x, look.spot.y), float(look.pose[2].real), tint.position)


class DieSizes:
    def __init__(self) -> None:
        self._earlier: list[_Die] = []

    def weigh(self, looks: Sequence[Prediction], tints: Sequence[Tint]) -> Array:
        """For each die, the log of the odds that its size gives for its being raised; 0 if no die is like it.

        The dice are then remembered, so a die that is simply a large one soon ceases to stand out.
        """
        dice = list(map(_Die.of, looks, tints))
        # A die that is read again must not vouch for itself.
        others = [old for old in self._earlier if all(abs(old.place - die.place) > die.radius / 2 for die in dice)]
        self._earlier = [*dice, *others][:_MEMORY]
        sides, _, radii, colours = map(np.array, zip(*dice, *others, strict=True))
        count = len(dice)
        alike = (sides[:count, None] == sides) & (np.linalg.norm(colours[:count, None] - colours, axis=2) < SAME_TINT)
        np.fill_diagonal(alike, False)
        growth = np.log(radii[:count, None] / radii)
        raised, flat = ((_density(growth, *each) * alike).sum(axis=1) + _MIXED_SIZES for each in (_RAISED, _FLAT))
        return np.asarray(np.log(raised / flat))


def _density(values: Array, mean: float, spread: float) -> Array:
    return np.asarray(np.exp(-0.5 * ((values - mean) / spread) ** 2) / (spread * math.sqrt(math.tau)))
