"""Follows each die in the tray, so that it is counted once, in the throw that it came with."""

import math
import secrets
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from vision.arrays import Picture
from vision.sighting import Revision, SeenDie, Throw
from vision.tracking.background import CORE, SURROUNDINGS, Background, Comparison, Foreground
from vision.tracking.matching import REACH, Match, Movement, Track, match_dice
from vision.tracking.patch import Patch
from vision.tracking.paths import Paths

_SETTLING_SECONDS = 2.0  # a die that turns over by itself within this time has not finished its throw
_BARE = 0.15  # the share of a die's place that may be unlike the floor when no die is there


class Reading(NamedTuple):
    """The dice at rest that are not lying where they were."""

    picture: Picture
    dice: Sequence[SeenDie]
    obscured: Sequence[SeenDie]  # those with a hand close by
    hidden: Sequence[SeenDie]  # earlier dice whose places are covered
    rest: Foreground  # whatever else is in the picture
    rested_at: float


class DiceTracker:
    def __init__(self, picture: Picture, dice: Sequence[SeenDie]) -> None:
        # Dice in the first frame may be in a hand, which is not yet known from the floor.
        self._tracks = [Track(identified(die), Patch(picture, die), touched=True) for die in dice]
        self._unchecked = set(self._tracks)
        self._paths = Paths()
        self._taken: list[Track] = []  # since the last throw
        self._last_throw: list[Track] = []
        self._thrown_at = self._now = -math.inf

    @property
    def dice(self) -> list[SeenDie]:
        return [track.die for track in self._tracks]

    def any_turned(self, picture: Picture, now: float) -> bool:
        """Whether a die of the last moments has changed where it lies, which a thumbnail can miss."""
        recent = (track for track in self._tracks if now - track.thrown_at < _SETTLING_SECONDS)
        return any(track.moved_at is None and not track.patch.matches(picture) for track in recent)

    def follow(self, picture: Picture, frame: Comparison, background: Background, now: float) -> Foreground:
        """Note which dice have left their places, and whether a hand took them. Returns all else in the frame."""
        self._now = now
        for track in self._tracks:
            if track.patch.matches(picture):
                track.moved_at, track.touched = None, track in self._unchecked
            elif track.moved_at is None:
                track.moved_at = now
        rest = background.foreground(frame, [track.die for track in self._tracks if track.moved_at is None])
        self._paths.add(now, rest.centres)
        for track in [track for track in self._tracks if track.moved_at is not None]:
            track.touched |= background.share(rest.hand, track.die, SURROUNDINGS) > 0.3
            # A knocked die is still rolling somewhere, and a pushed one is near its place.
            in_sight = background.share(rest.anything, track.die, REACH) if track.touched else rest.anything.any()
            if not in_sight and background.share(frame.unlike_floor, track.die, CORE) < _BARE:
                self._tracks.remove(track)
                self._taken.append(track)
        if not rest.hand.any():
            for track in self._taken:
                track.in_view_until = min(track.in_view_until, now - 1e-6)
        return rest

    def unexplained(self, dice: Sequence[SeenDie], frame: Comparison, background: Background) -> list[SeenDie]:
        """The dice that are not lying where they were. The finder's answer can flicker, so bare floor has none."""
        stayed = [track.die for track in self._tracks if track.moved_at is None]
        return [
            die
            for die in dice
            if all(die.gap(other) > 0.4 for other in stayed) and background.share(frame.unlike_floor, die, CORE) > _BARE
        ]

    def settle(self, reading: Reading) -> list[Throw | Revision]:
        """Sort the reading's dice into earlier ones that have moved and new ones."""
        height, width = reading.picture.shape[:2]
        moved = [track for track in self._tracks if track.moved_at is not None and track.die not in reading.hidden]
        began_at = self._paths.arrival(reading.dice, reading.rested_at)
        how = Movement(self._paths, began_at, self._paths.rolled(reading.dice, began_at), len(moved) < len(self.dice))
        matches = match_dice(moved, self._taken, reading.dice, how)
        new = [identified(die) for die in reading.dice if all(die is not match.die for match in matches)]
        matches = [match._replace(die=replace(match.die, id=match.track.die.id)) for match in matches]
        found = [match.track for match in matches]
        imagined = tuple(track.die for track in moved if track.in_flight and track not in found)
        knocked = tuple(match.track.die for match in matches if match.doubtful)
        handled = any(track.touched and track not in found for track in (*moved, *self._taken))
        turned = tuple(match.die for match in matches if _still_being_thrown(match, alone=not new, handled=handled))

        self._taken = [track for track in (*self._taken, *moved) if not (track in found or track.die in imagined)]
        self._tracks = [track for track in self._tracks if track not in moved] + found
        self._unchecked.clear()
        self._paths.add(self._now, reading.rest.centres)
        for match in matches:
            _move(match, reading, revised=match.die in turned)

        revision = Revision(() if new else turned, width, height, imagined)
        sightings: list[Throw | Revision] = [revision] if revision.dice or imagined else []
        if new:
            swept = not (imagined or any(track in self._tracks for track in self._last_throw))
            throw = Throw(
                (*new, *(match.die for match in matches if match.doubtful)),
                width,
                height,
                knocked,
                pause=math.inf if swept else max(0, began_at - self._thrown_at),
                turned=turned,
                taken=tuple(track.die for track in self._taken),
                lying=frozenset(die.id for die in self.dice),
            )
            sightings.append(throw)
            self._last_throw = [
                Track(die, Patch(reading.picture, die), reading.rested_at, die in reading.obscured) for die in new
            ]
            self._tracks, self._taken, self._thrown_at = self._tracks + self._last_throw, [], reading.rested_at
        return sightings


def identified(die: SeenDie) -> SeenDie:
    """Ids are random because they are saved with the action in progress, and outlive the tracker."""
    return replace(die, id=secrets.randbits(48) + 1)


def _still_being_thrown(match: Match, *, alone: bool, handled: bool) -> bool:
    """Whether the die's new reading should replace the reported one. `handled`: a hand has taken other dice."""
    track, old, die = match.track, match.track.die, match.die
    if (old.face, old.cocked) == (die.face, die.cocked) and (old.sure or not die.sure):
        return False
    if track.obscured and old.gap(die) < 0.3:
        return True
    if handled and old.sure:
        return False  # dice that are scooped up knock their neighbours over
    # One that was leaning or spinning may fall at any time.
    return track.moved_within(math.inf if alone and not old.sure else _SETTLING_SECONDS)


def _move(match: Match, reading: Reading, *, revised: bool) -> None:
    track, die = match.track, match.die
    if revised or track.in_flight:
        track.thrown_at = reading.rested_at
    elif die.face != track.die.face:
        track.thrown_at = -math.inf
    track.die, track.patch, track.in_view_until = die, Patch(reading.picture, die), math.inf
    track.moved_at, track.touched, track.obscured = None, False, track.obscured and die in reading.obscured
