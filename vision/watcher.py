"""Frames in, throws out."""

import math
import statistics
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from vision.arrays import Picture
from vision.reader import Reader
from vision.reading.viewpoint import Viewpoint
from vision.sighting import Delay, Revision, SeenDie, Sighting, Throw
from vision.tracking.background import CORE, SURROUNDINGS, Background, Comparison
from vision.tracking.motion import REST_SECONDS, THUMBNAIL_DIE_PX, ChangeDetector, MotionDetector
from vision.tracking.patch import Patch
from vision.tracking.tracker import DiceTracker, Reading

_DICE_ACROSS = 24  # a guess for when the dice's width is not known
_RETRY_SECONDS = 1.0  # between readings while something keeps moving
_MAX_WAIT_SECONDS = 0.7  # for which dice at rest wait for the others
_SCENERY_SECONDS = 3.0  # a thing that is still for this long is part of the table, not a hand
_REFRESH_SECONDS = 4.0  # between updates of the floor while nothing moves
_NEAR_HAND, _IN_HAND = 0.08, 0.4  # shares of a die's surroundings
_ON_THE_SPOT = 0.7  # the share of its place that a spinning die covers


@dataclass(frozen=True)
class Frame:
    picture: Picture
    time: float  # seconds, on any clock that does not go back
    cleared: bool = False  # a photo: another tray altogether, of unknown scale, with every die in it new


class Watcher:
    """Reads the tray each time that dice come to rest in it. Dice in the first frame are not a throw."""

    def __init__(self, reader: Reader, die_px: float | None = None) -> None:
        self._reader, self._given_die_px = reader, die_px
        self._shape: tuple[int, ...] = ()
        self.delay = Delay()
        self.busy = False  # the last frame was needed; those of a still tray are not

    @property
    def in_view(self) -> list[SeenDie]:
        """Every die that has come to rest and is still there, new or not."""
        return self._tracker.dice if self._shape else []

    def see(self, frame: Frame) -> Throw | None:
        """The dice that have just come to rest, if any. `observe` also tells of later changes to them."""
        return next((sighting for sighting in self.observe(frame) if isinstance(sighting, Throw)), None)

    def observe(self, frame: Frame) -> list[Sighting]:
        self.busy = frame.cleared or frame.picture.shape != self._shape
        if self.busy:
            sightings, delay = self._start(frame), Delay()
        elif self._background.is_dark(frame.picture):
            sightings, delay = [], Delay("dark")
        else:
            sightings, delay = self._step(frame), self._waiting_for
        changed, self.delay = delay != self.delay, delay
        return [*sightings, *[delay] * changed]

    def _start(self, frame: Frame) -> list[Throw | Revision]:
        picture, (height, width) = frame.picture, frame.picture.shape[:2]
        self._shape, self._die_px = picture.shape, None if frame.cleared else self._given_die_px
        self._viewpoint = None if frame.cleared else Viewpoint()
        self._last_read = dice = self._reader.read(picture, self._die_px, (), self._viewpoint)
        self._die_px = self._die_px or _usual_width(dice)
        self._tracker, self._still_picture = DiceTracker(picture, dice), picture
        self._set_scale(frame.time)
        self._recent: deque[Frame] = deque([frame], maxlen=4)
        self._read_at = self._refreshed_at = self._checked_at = frame.time
        self._unread_since: float | None = None  # when the first change since the last reading came
        self._waiting_since: float | None = None  # when dice at rest were first made to wait
        self._waiting_for, self._covered = Delay(), False
        self._spinning: dict[SeenDie, Patch] = {}
        return [Throw(tuple(self._tracker.dice), width, height)] if frame.cleared and dice else []

    def _set_scale(self, now: float) -> None:
        scale = min(1, THUMBNAIL_DIE_PX / (self._die_px or max(self._shape) / _DICE_ACROSS))
        self._background = Background(self._still_picture, scale, self._tracker.dice)
        self._change_detector = ChangeDetector(scale)
        self._motion = MotionDetector(self._background.compare(self._still_picture).contrast, now)

    def _step(self, frame: Frame) -> list[Throw | Revision]:
        picture, now, motion = frame.picture, frame.time, self._motion
        turned = False
        if now - self._checked_at >= REST_SECONDS / 2 and self._unread_since is None:
            self._checked_at, turned = now, self._tracker.any_turned(picture, now)
        is_scenery = self._covered and now - motion.moved_at > _SCENERY_SECONDS
        refresh = now - self._refreshed_at > _REFRESH_SECONDS
        if not (
            self._unread_since is not None or self._change_detector.changed(picture) or turned or is_scenery or refresh
        ):
            return []

        comparison = self._background.compare(picture)
        rest = self._tracker.follow(picture, comparison, self._background, now)
        motion.update(comparison.contrast, rest.hand | (rest.objects & (1 - rest.loose)), rest.loose, now)
        if not all(patch.matches(picture) for patch in self._spinning.values()):
            there = (die for die in self._spinning if self._background.share(rest.objects, die, CORE) > _ON_THE_SPOT)
            self._watch_spinning(there, frame)
        elif turned and not rest.hand.any():
            motion.note_rolling(now)
        if motion.moved_at == now and self._unread_since is None:
            self._unread_since = now
        self.busy = self._unread_since is not None
        if motion.rolled_at == now or now - self._recent[-1].time >= REST_SECONDS / 4:
            self._recent.append(frame)

        if is_scenery and motion.moved_at < now:
            return self._account(frame, comparison, self._last_read, ignore_hand=True)
        if self._unread_since is None:
            if refresh:
                self._background.update(comparison, self._tracker.dice, rest.hand | rest.objects)
                self._refreshed_at = now
            return []
        return self._read(frame, comparison) if self._reading_is_due(now) else []

    def _reading_is_due(self, now: float) -> bool:
        assert self._unread_since is not None
        if self._waiting_since is not None:
            return now - self._read_at >= REST_SECONDS and (
                now - self._motion.rolled_at >= REST_SECONDS or now - self._waiting_since >= _MAX_WAIT_SECONDS
            )
        stopped = (time for time in (self._motion.rolled_at, self._motion.moved_at) if now - time >= REST_SECONDS)
        if any(time > self._read_at - REST_SECONDS and time >= self._unread_since for time in stopped):
            return now - self._read_at >= REST_SECONDS
        just_stopped = 0 < now - self._motion.rolled_at < REST_SECONDS and now - self._read_at < 2 * _RETRY_SECONDS
        return now - max(self._read_at, self._unread_since) >= _RETRY_SECONDS and not just_stopped

    def _read(self, frame: Frame, comparison: Comparison) -> list[Throw | Revision]:
        picture, now = frame.picture, frame.time
        since = max(now - REST_SECONDS, self._motion.moved_at)
        earlier = [other.picture for other in self._recent if since < other.time < now]
        dice = self._reader.read(picture, self._die_px, earlier, self._viewpoint)
        if not self._given_die_px:
            if self._die_px and not dice and self._background.foreground(comparison, []).objects.any():
                dice = self._reader.read(picture, None, earlier, self._viewpoint)  # the learnt width may be wrong
            width = _usual_width(dice)
            if width and not (self._die_px and 1 / 1.3 < width / self._die_px < 1.3):
                self._die_px, rolled_at = width, self._motion.rolled_at
                self._set_scale(now)
                comparison = self._background.compare(picture)
                self._motion = MotionDetector(comparison.contrast, rolled_at)
        self._last_read, self._read_at = dice, now
        return self._account(frame, comparison, dice)

    def _account(
        self, frame: Frame, comparison: Comparison, dice: Sequence[SeenDie], *, ignore_hand: bool = False
    ) -> list[Throw | Revision]:
        """Pass the dice that are at rest to the tracker, unless they should wait a little for the others."""
        picture, now, background, tracker = frame.picture, frame.time, self._background, self._tracker
        rest = background.foreground(comparison, dice)
        unexplained = tracker.unexplained(dice, comparison, background)
        hand = {die: 0 if ignore_hand else background.share(rest.hand, die, SURROUNDINGS) for die in unexplained}
        moving = [die for die in unexplained if not ignore_hand and not self._is_still(die, frame)]
        resting = [die for die in unexplained if die not in moving and hand[die] < _IN_HAND]
        obscured = [die for die in resting if hand[die] > _NEAR_HAND]
        self._watch_spinning([die for die in moving if hand[die] < _IN_HAND], frame)
        rolling = now - self._motion.rolled_at < REST_SECONDS

        if resting and (rolling or obscured or len(resting) < len(unexplained)):
            self._waiting_since = now if self._waiting_since is None else self._waiting_since
            if now - self._waiting_since < _MAX_WAIT_SECONDS:
                return []
        held_back = len(resting) < len(unexplained)
        self._waiting_for = Delay(("moving" if rolling else "hand") if held_back else None)
        self._waiting_since = None
        if rolling and not resting:
            return []

        hidden = [
            old
            for old in tracker.dice
            if all(old.gap(die) > 0.6 for die in resting)
            and background.share(comparison.unlike_floor, old, CORE) > 0.5
            and background.share(rest.anything, old, CORE) > 0.5
        ]
        rested_at = min(now - REST_SECONDS, self._motion.rolled_at if not rolling else math.inf)
        sightings = tracker.settle(Reading(picture, resting, obscured, hidden, rest, rested_at))
        covered = rest.hand | rest.objects
        background.update(comparison, [*tracker.dice, *unexplained], None if ignore_hand else covered)
        self._covered, self._refreshed_at = not ignore_hand and bool(covered.any()), now
        self._motion.rebase(background.compare(picture).contrast)
        self._still_picture = self._still_picture if self._covered else picture
        self._unread_since = now if rolling or now - self._motion.moved_at < REST_SECONDS else None
        return sightings

    def _watch_spinning(self, dice: Iterable[SeenDie], frame: Frame) -> None:
        """Their own pixels say when they stop, so the next reading need not wait for a retry."""
        self._spinning = {die: Patch(frame.picture, die) for die in dice}
        if self._spinning:
            self._motion.note_rolling(frame.time)

    def _is_still(self, die: SeenDie, frame: Frame) -> bool:
        """A die that spins on the spot hardly changes a thumbnail."""
        before = [other for other in self._recent if frame.time - REST_SECONDS <= other.time < frame.time]
        patch = Patch(frame.picture, die)
        return all(patch.matches(other.picture) for other in before)


def _usual_width(dice: Sequence[SeenDie]) -> float | None:
    widths = [die.size for die in dice if die.sure]
    return statistics.median(widths) if widths else None
