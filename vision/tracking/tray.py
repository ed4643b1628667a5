"""The dice on the tray's floor and those on the table beside it, with a last check that none is left out."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from vision.sighting import Revision, SeenDie, Throw, Unaccounted
from vision.tracking.arrival import Arrival
from vision.tracking.matching import KNOCK_SECONDS
from vision.tracking.patch import Patch, Texture
from vision.tracking.scene import CORE, SCENERY_SECONDS, Scene
from vision.tracking.search import MAX_WAIT_SECONDS, Findings, is_apart
from vision.tracking.tracker import ASK_SECONDS, DiceTracker, Report

_ESCAPE_SECONDS = 1.5  # after a throw, in which a die that lands beside the tray is part of it


@dataclass
class _Flight:
    """What is known of the dice that left the tray in the last roll."""

    began_at: float
    counted: int  # the dice that were over the floor then; 0 once those at rest have been counted too
    missing: int = 0
    landed: int = 0  # in view, beside the tray
    reported: int = 0


class TrayDice:
    def __init__(self, scene: Scene, size: tuple[int, int], dice: Sequence[SeenDie]) -> None:
        """`dice` are in the first frame, and `size` is its width and height."""
        self._size, self.floor, self.table = size, DiceTracker(size), DiceTracker(size, hands_show=False)
        self.trackers = (self.table, self.floor)
        self._first: Texture | None = scene.texture
        self._escapes: list[float] = []  # when each came to rest
        self._flight = _Flight(-math.inf, 0)
        for tracker in self.trackers:
            tracker.adopt(scene, [die for die in dice if self._tracker_of(scene, die) is tracker])

    @property
    def lying(self) -> list[SeenDie]:
        return [*self.floor.lying, *self.table.lying]

    @property
    def dice(self) -> list[SeenDie]:
        return [*self.floor.dice, *self.table.dice]

    def _tracker_of(self, scene: Scene, die: SeenDie) -> DiceTracker:
        return self.floor if scene.on_floor(die) else self.table

    def rescale(self, scene: Scene) -> None:
        self._first = None
        for track in (*self.floor.tracks, *self.table.tracks):
            track.patch = track.patch if track.absence else Patch(scene.texture, track.die)

    def should_wait(self, arrivals: Sequence[Arrival], now: float) -> bool:
        """For a hand to uncover the places of earlier dice that a throw may have knocked."""
        thrown = [arrival for arrival in arrivals if arrival.tumbled]
        if not thrown or now - min(arrival.rested_at for arrival in thrown) > MAX_WAIT_SECONDS:
            return False
        return any(die.looks_like(arrival.die) for die in self.floor.hidden for arrival in thrown)

    def settle(self, scene: Scene, found: Findings, count_in_flight: Callable[[float, int, int], int]) -> list[Report]:
        """`count_in_flight` takes the time at which a roll began, and the numbers of dice that stayed and arrived."""
        landed = {
            die.id for each in self._settle(scene, self.table, found) if isinstance(each, Throw) for die in each.dice
        }
        self._escapes += [track.thrown_at for track in self.table.tracks if track.die.id in landed and track.die.sides]
        reports, unaccounted = self._settle(scene, self.floor, found), self._audit(scene, found.arrivals)
        if (roll := self.floor.history.last) and roll.began_at != self._flight.began_at:
            stayed = len(self.floor.dice) - len(found.arrivals)
            self._flight = _Flight(roll.began_at, count_in_flight(roll.began_at, stayed, len(found.arrivals)))
        if self._flight.counted and not (scene.hand_over_floor or found.moving or found.held):
            self._flight.missing, self._flight.counted = self._flight.counted - self._count_since_roll(), 0
        return [*self._with_escapes(reports, scene.now), *unaccounted]

    def _count_since_roll(self) -> int:
        """The dice on the floor, with those that were knocked or taken out since the last roll began."""
        since = self._flight.began_at - KNOCK_SECONDS
        return sum(not track.absence or track.absence.empty_at >= since for track in self.floor.tracks)

    def _settle(self, scene: Scene, tracker: DiceTracker, found: Findings) -> list[Report]:
        arrivals = [arrival for arrival in found.arrivals if self._tracker_of(scene, arrival.die) is tracker]
        # A die beside the tray that the reader missed until now has become part of the background.
        old = [
            each
            for each in arrivals
            if self._was_there_at_first(scene, each)
            or (tracker is self.table and not scene.share(scene.things, each.die, CORE))
        ]
        tracker.adopt(scene, [arrival.die for arrival in old])
        reports = tracker.settle(scene, [arrival for arrival in arrivals if arrival not in old], found.moving)
        return [*([] if found.moving else tracker.give_up_missing(scene)), *reports]

    def _was_there_at_first(self, scene: Scene, arrival: Arrival) -> bool:
        """The reader can miss a die in one frame, and see it in another."""
        never_moved = arrival.rested_at <= scene.moments[0].time
        return never_moved and self._first is not None and Patch(scene.texture, arrival.die).matches(self._first)

    def _with_escapes(self, reports: list[Report], now: float) -> list[Report]:
        roll = self.floor.history.last
        ours = [time for time in self._escapes if roll and roll.began_at <= time < roll.rested_at + _ESCAPE_SECONDS]
        self._escapes = [time for time in self._escapes if time not in ours and now - time < SCENERY_SECONDS]
        flight = self._flight
        flight.landed += len(ours)
        escaped = max(flight.landed, flight.missing) - flight.reported
        if not escaped:
            return reports
        flight.reported += escaped
        if reports and isinstance(last := reports[-1], Throw):
            return [*reports[:-1], replace(last, escaped=escaped)]
        return [*reports, Revision((), *self._size, escaped=escaped)]

    def _audit(self, scene: Scene, arrivals: Sequence[Arrival]) -> list[Report]:
        """Whatever the tracker made of them, dice at rest that it is not following are asked about."""
        due = [
            each.die for each in arrivals if not scene.hand_over_floor or scene.now - each.rested_at > 2 * ASK_SECONDS
        ]
        left_out = [die for die in due if scene.on_floor(die) and is_apart(die, self.floor.lying)]
        return [Unaccounted(tuple(self.floor.adopt(scene, left_out, asked=True)), *self._size)] if left_out else []
