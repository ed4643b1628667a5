"""Where moving things were in the last few seconds, and which path a knocked die most likely took."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from vision.arrays import Array
from vision.sighting import SeenDie

_KEPT_SECONDS = 8.0
_MAX_ROLL_SECONDS = 1.5
_DAMPING = 0.8  # a rolling die keeps about this much of its speed from frame to frame
_HIDDEN_COST = 0.6  # of a frame in which the die cannot be made out
_SAME_PLACE = 0.6  # in die widths


class Paths:
    def __init__(self) -> None:
        self._frames: deque[tuple[float, Array]] = deque()

    def add(self, now: float, centres: Array) -> None:
        self._frames.append((now, centres))
        while self._frames[0][0] < now - _KEPT_SECONDS:
            self._frames.popleft()

    def costs(self, start: SeenDie, since: float, ends: Sequence[SeenDie]) -> list[float]:
        """For each end, the changes of speed along the smoothest path to it, in die widths a frame."""
        places, speeds, costs = _places([start]) / start.size, np.zeros((1, 2)), np.zeros(1)
        for centres in (centres / start.size for time, centres in self._frames if time >= since):
            expected, best = places + _DAMPING * speeds, costs.argmin()
            totals = costs[:, None] + _distances(expected, centres) ** 1.5
            came_from = totals.argmin(axis=0)
            speeds = np.vstack([centres - places[came_from], _DAMPING * speeds[best]])
            places = np.vstack([centres, expected[best]])
            costs = np.append(totals.min(axis=0), costs[best] + _HIDDEN_COST)
        totals = costs[:, None] + 2 * _distances(places, _places(ends) / start.size)
        return [float(cost) for cost in totals.min(axis=0)]

    def rolled(self, dice: Sequence[SeenDie], since: float) -> bool:
        """Whether anything has been loose in the tray away from where these dice now lie."""
        return bool(dice) and any(
            (_distances(centres, _places(dice)).min(axis=1) > _SAME_PLACE * dice[0].size).any()
            for time, centres in self._frames
            if time >= since
        )

    def arrival(self, dice: Sequence[SeenDie], rested_at: float) -> float:
        """When the first of these dice came into the tray. A spinning die has been in its place for a while."""
        arrived = in_place = rested_at
        if not dice:
            return arrived
        staying = np.ones(len(dice), bool)
        for time, centres in (frame for frame in reversed(self._frames) if frame[0] <= rested_at or len(frame[1])):
            if not len(centres) or time < in_place - _MAX_ROLL_SECONDS:
                break
            staying &= _distances(centres, _places(dice)).min(axis=0) < _SAME_PLACE * dice[0].size
            arrived, in_place = min(arrived, time), min(in_place, time) if staying.any() else in_place
        return arrived


def _places(dice: Sequence[SeenDie]) -> Array:
    return np.array([(die.x, die.y) for die in dice], float).reshape(-1, 2)


def _distances(a: Array, b: Array) -> Array:
    return np.asarray(np.linalg.norm(a[:, None] - b[None], axis=2))
