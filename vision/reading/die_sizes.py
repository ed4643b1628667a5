"""The sizes of the dice that a mounted camera has seen. One that lies on another is nearer, so it looks larger."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vision.arrays import Array
from vision.reading.classifier import Prediction
from vision.reading.colour import same_tints
from vision.reading.tint import Tint

MAX_REMEMBERED = 100
# The mean and the spread of the log of a die's size, beside that of another of its set.
_FLAT_GROWTH, _RAISED_GROWTH = (0, 0.025), (0.1, 0.045)
_OTHER_COLOUR_WEIGHT = 0.3  # of a die of another set, which may be of another size
_PRIOR_DENSITY = 5  # added to both densities, so that it takes several like dice to show what their size is


class SizedDie(NamedTuple):
    sides: int
    x: float
    y: float
    radius: float
    tint: Tint


class DieSizes:
    def __init__(self, known: Sequence[SizedDie] = ()) -> None:
        self.known = tuple(known)  # the newest first

    def weigh(self, looks: Sequence[Prediction], tints: Sequence[Tint], facings: Sequence[float]) -> Array:
        """For each die, the log of the odds that its size gives for its being raised; 0 if no die is like it.

        `facings` are the cosines at which their tops are seen: a lens stretches what lies far from its axis.
        The dice are then remembered, so a die that is simply a large one soon ceases to stand out.
        """
        dice = [
            SizedDie(look.sides, look.spot.x, look.spot.y, look.pose.radius * math.sqrt(facing), tint)
            for look, tint, facing in zip(looks, tints, facings, strict=True)
        ]
        # A die that is read again must not vouch for itself.
        others = [old for old in self.known if all(math.dist(old[1:3], die[1:3]) > die.radius / 2 for die in dice)]
        self.known = (*dice, *others)[:MAX_REMEMBERED]
        every, count = [*dice, *others], len(dice)
        sides, radii = np.array([(die.sides, die.radius) for die in every]).T
        of_a_set = same_tints(tints, [die.tint for die in every])
        alike = (sides[:count, None] == sides) * np.where(of_a_set, 1, _OTHER_COLOUR_WEIGHT)
        np.fill_diagonal(alike, 0)
        growth = np.log(radii[:count, None] / radii)
        raised, flat = ((_density(growth, *each) * alike).sum(axis=1) for each in (_RAISED_GROWTH, _FLAT_GROWTH))
        return np.asarray(np.log((raised + _PRIOR_DENSITY) / (flat + _PRIOR_DENSITY)))


def _density(values: Array, mean: float, spread: float) -> Array:
    return np.asarray(np.exp(-0.5 * ((values - mean) / spread) ** 2) / (spread * math.sqrt(math.tau)))
