"""Which handful a die at rest came in."""

import math
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from vision.tracking.arrival import Arrival
from vision.tracking.matching import KNOCK_SECONDS
from vision.tracking.motion import REST_SECONDS
from vision.tracking.patch import Spot
from vision.tracking.search import MAX_WAIT_SECONDS


class Roll(NamedTuple):
    """The time in which one handful of dice was rolling."""

    began_at: float
    rested_at: float
    side: float | None
    unsettled: Sequence[Spot]  # its dice that were still spinning when the others were reported


class RollHistory:
    """The last few rolls that were reported."""

    def __init__(self) -> None:
        self._rolls: deque[Roll] = deque(maxlen=4)

    @property
    def last(self) -> Roll | None:
        return self._rolls[-1] if self._rolls else None

    def add(self, roll: Roll) -> None:
        if roll not in self._rolls:
            self._rolls.append(roll)

    def pause_before(self, roll: Roll) -> float:
        return max(0.0, roll.began_at - self.last.rested_at) if self.last else math.inf

    def is_fresh(self, arrival: Arrival) -> bool:
        """Whether it has tumbled since the last roll. If a hand hid its place during that roll, it must be seen to."""
        was_hidden = self.last and arrival.handled and arrival.clear_until < self.last.rested_at
        return (arrival.rolled if was_hidden else arrival.tumbled) and not self._earlier_roll(arrival)

    def _earlier_roll(self, arrival: Arrival) -> Roll | None:
        """The reported roll in which a die came that has been spinning since, or that the reader missed at first."""
        die = arrival.die
        for roll in reversed(self._rolls):
            was_spinning = any(math.dist((die.x, die.y), (spot.x, spot.y)) < 1.5 * die.size for spot in roll.unsettled)
            rested_then = roll.began_at <= arrival.rested_at <= roll.rested_at + REST_SECONDS
            if rested_then or (
                was_spinning and roll is self.last and arrival.clear_until <= roll.rested_at + MAX_WAIT_SECONDS
            ):
                return roll
        return None

    def roll_of(self, arrival: Arrival, current: Roll | None) -> Roll | None:
        """A die that a hand has uncovered came in the one roll that there was while its place was hidden."""
        if arrival.tumbled and (earlier := self._earlier_roll(arrival)):
            rolls = [earlier]
        else:
            rolls = [
                roll
                for roll in (*self._rolls, *[current] * bool(current))
                if roll and arrival.clear_until < roll.rested_at and roll.began_at - KNOCK_SECONDS <= arrival.rested_at
            ]
        # A late die can join only the last throw.
        return rolls[0] if len(rolls) == 1 and rolls[0] in (current, self.last) else None
