"""Which path a knocked die most likely took, among the loose things that were seen."""

from collections.abc import Iterable, Sequence

import numpy as np

from vision.arrays import Array
from vision.tracking.patch import Spot

_DAMPING = 0.8  # a rolling die keeps about this much of its speed from frame to frame
_HIDDEN_COST = 0.6  # of a frame in which the die cannot be made out


def path_costs(start: Spot, frames: Iterable[Array], ends: Sequence[Spot]) -> list[float]:
    """For each end, the changes of speed along the smoothest path to it, in die widths a frame.

    Each of `frames` holds the centres of the loose things in it.
    """
    at, speeds, costs = places([start]) / start.size, np.zeros((1, 2)), np.zeros(1)
    for centres in (centres / start.size for centres in frames):
        expected, best = at + _DAMPING * speeds, costs.argmin()
        totals = costs[:, None] + distances(expected, centres) ** 1.5
        came_from = totals.argmin(axis=0)
        speeds = np.vstack([centres - at[came_from], _DAMPING * speeds[best]])
        at = np.vstack([centres, expected[best]])
        costs = np.append(totals.min(axis=0), costs[best] + _HIDDEN_COST)
    totals = costs[:, None] + 2 * distances(at, places(ends) / start.size)
    return [float(cost) for cost in totals.min(axis=0)]


def places(dice: Sequence[Spot]) -> Array:
    return np.array([(die.x, die.y) for die in dice], float).reshape(-1, 2)


def distances(a: Array, b: Array) -> Array:
    return np.asarray(np.linalg.norm(a[:, None] - b[None], axis=2))
