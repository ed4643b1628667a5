"""One die, followed through time."""

import math
import secrets
from dataclasses import dataclass, replace

from vision.sighting import SURE, SeenDie
from vision.tracking.arrival import Arrival
from vision.tracking.patch import Patch

IN_FLIGHT_SECONDS = 0.6  # a die that moves on this soon after it seemed to stop had not landed
SAME_PLACE = 0.25  # in die widths
_SAME_PLACE_COCKED = 0.7  # a leaning die may be found at either of its upper faces


def identified(die: SeenDie) -> SeenDie:
    """Ids are random because they are saved with the action in progress, and outlive the tracker."""
    return replace(die, id=secrets.randbits(48) + 1)


@dataclass
class Absence:
    """What has been seen of a die's place since the die was last there."""

    since: float
    touched: bool = False  # a hand has been over the place
    empty_at: float = math.inf  # when the place was first seen with neither the die nor a hand
    gone_at: float = math.inf  # when nothing at all was near it
    attended: bool = False  # a hand has been somewhere over the floor
    out: bool = False  # every hand has since left the floor, so a die that one took is out of the tray
    reported: bool = False  # as taken

    @property
    def gone(self) -> bool:
        return self.gone_at < math.inf


@dataclass(eq=False)
class Track:
    die: SeenDie  # as it was last read
    patch: Patch
    thrown_at: float = -math.inf  # when it came to rest; never, if its face is no longer the one thrown
    provisional: bool = False  # it was not read in a clear view, so it is to be read again
    asked: bool = False  # nobody saw it thrown
    absence: Absence | None = None

    def moved_within(self, seconds: float) -> bool:
        """Whether it moved that soon after it was thrown, with no hand at it."""
        away = self.absence
        return away is not None and not away.touched and away.since - self.thrown_at < seconds

    def never_moved(self, arrival: Arrival) -> bool:
        """Whether what is now in its place was there before it seemed to go, as when a hand hides part of it."""
        away, limit = self.absence, _SAME_PLACE_COCKED if self.die.cocked else SAME_PLACE
        return away is not None and arrival.rested_at < away.since and self.die.gap(arrival.die) < limit

    @property
    def may_be_print(self) -> bool:
        """It was neither seen thrown nor read clearly, so it may be a mark on the floor."""
        return self.thrown_at == -math.inf and self.die.confidence < SURE

    @property
    def in_flight(self) -> bool:
        return self.moved_within(IN_FLIGHT_SECONDS)
