"""Frames in, throws out."""

import math
import statistics
from collections import deque
from collections.abc import Sequence
from itertools import filterfalse

from vision.arrays import Picture
from vision.reader import Reader
from vision.reading.die_sizes import DieSizes, SizedDie
from vision.sighting import Delay, SeenDie, Sighting, Throw
from vision.tracking.flight import count_in_flight
from vision.tracking.frame import Frame
from vision.tracking.motion import DETAIL_DIE_PX, REST_SECONDS, ChangeDetector, Glance, Reduced
from vision.tracking.patch import Texture
from vision.tracking.scene import BODY, WHOLE_PICTURE, Outline, Scene
from vision.tracking.search import MAX_WAIT_SECONDS, DiceSearch, Findings, is_apart, is_still
from vision.tracking.track import identified
from vision.tracking.tracker import Report
from vision.tracking.tray import TrayDice

__all__ = ["Frame", "Watcher", "read_photo"]

_DICE_ACROSS = 24  # a guess for when the dice's width is not known
_SEARCH_SECONDS = 0.39  # between searches for dice while something keeps moving
_IDLE_SEARCH_SECONDS = 1.0  # and while nothing does, but a hand is in the picture or a die is missing
_HANDLING_SECONDS = 0.09  # between the frames that are looked at while a hand gathers or sorts dice


def read_photo(reader: Reader, picture: Picture) -> Throw | None:
    dice = tuple(map(identified, reader.read(picture)))
    return Throw(dice, picture.shape[1], picture.shape[0]) if dice else None


class Watcher:
    """Reads dice as they come to rest. Those that lie still in the first frames are not a throw."""

    def __init__(
        self,
        reader: Reader,
        die_px: float | None = None,
        floor: Outline = WHOLE_PICTURE,
        sizes: Sequence[SizedDie] = (),
    ) -> None:
        self._reader, self._given_die_px, self._outline = reader, die_px, floor
        self.sizes = DieSizes(sizes)
        self._shape: tuple[int, ...] = ()
        self._glance: Glance
        self.delay = self._waiting_for = Delay()
        self._blind, self._time = False, 0.0
        # Of the last frame: something changed in it; its full size was needed; all in it was at rest and settled.
        self.busy = self.was_read = self.at_rest = False
        self.was_skipped = False  # it came too soon after the one before to be worth a look

    @property
    def in_view(self) -> list[SeenDie]:
        """Every die that has come to rest on the floor and is still there, new or not."""
        return self._tray.floor.dice if self._shape else []

    def lose_sight(self) -> None:
        """Frames are missing. Dice that come or turn meanwhile are asked about."""
        if self._shape and not self._blind:
            self._blind = True
            self._scene.lose_sight(self._time)

    def observe(self, frame: Frame) -> list[Sighting]:
        if frame.is_photo:
            return [throw] if (throw := read_photo(self._reader, frame.picture)) else []
        self.was_skipped = self._can_skip(frame)
        if self.was_skipped:
            return []
        was_busy = self.busy or self._blind
        self.busy = self.was_read = self.at_rest = frame.picture.shape != self._shape
        if self.busy:
            self._start(frame)
        elif not (was_busy or self._search_is_due(frame) or self._glance.has_changed(frame.picture)):
            self._time = frame.time
            return []
        self.reduced = Reduced.of(frame.picture, self._scale)
        if self._scene.background.is_dark(self.reduced.thumbnail):
            self.lose_sight()
            reports, delay = [], Delay("dark")
        else:
            reports, delay = self._step(frame), self._waiting_for
        if was_busy and not self.busy:
            self._glance.has_changed(frame.picture)
        self._time, changed, self.delay = frame.time, delay != self.delay, delay
        return [*reports, *[delay] * changed]

    def _can_skip(self, frame: Frame) -> bool:
        is_soon = self.busy and frame.picture.shape == self._shape and frame.time - self._time < _HANDLING_SECONDS
        if not is_soon or self._blind or frame.was_read:
            return False
        return self._scene.is_handling and not self._search.has_dice_on_palm(frame.time)

    def _start(self, frame: Frame) -> None:
        self._shape, self._search = frame.picture.shape, DiceSearch(self._reader, self._given_die_px, self.sizes)
        dice = self._search.read_all(frame.picture)
        self._search.die_px = self._given_die_px or _usual_width(dice)
        self._set_scale(frame, dice)
        self._tray = TrayDice(self._scene, (self._shape[1], self._shape[0]), dice)
        self._recent: deque[Frame] = deque(maxlen=3)
        self._time = self._started_at = self._searched_at = self._learnt_at = frame.time
        self._changed_at, self._search_again_at = -math.inf, math.inf
        self._waiting_for, self._blind = Delay(), False

    def _set_scale(self, frame: Frame, dice: Sequence[SeenDie]) -> None:
        self._scale = DETAIL_DIE_PX / max(DETAIL_DIE_PX, self._search.die_px or max(self._shape) / _DICE_ACROSS)
        detail, thumbnail = reduced = Reduced.of(frame.picture, self._scale)
        self._scene = Scene(thumbnail, self._scale / 2, self._outline, dice, frame.time)
        self._scene.update(reduced, Texture.of(detail, self._scale), dice, frame.time, frame.time)
        self._scene.note_if_bare(dice)
        self._change_detector, self._glance = ChangeDetector(thumbnail), Glance(frame.picture, thumbnail.shape[1::-1])

    def _step(self, frame: Frame) -> list[Report]:
        now, scene, (detail, thumbnail) = frame.time, self._scene, self.reduced
        changed = self._change_detector.changes(thumbnail)
        self.busy |= changed is not None
        if changed is not None or self._blind:
            self._changed_at = now
        self._recent.appendleft(frame)
        is_due = self._search_is_due(frame)
        if not (self.busy or self._blind or is_due):
            return []

        texture = Texture.of(detail, self._scale)
        for tracker in self._tray.trackers:
            tracker.check_places(scene, texture, None if is_due or self._blind else changed, now)
            if now - self._started_at < REST_SECONDS:
                tracker.forget_missing()  # they were in a hand or in the air
            if self._blind:
                tracker.lose_missing(self._time)
        scene.update(self.reduced, texture, self._tray.lying, now, self._time)
        self._blind = False
        for tracker in self._tray.trackers:
            tracker.follow_hands(scene)
        return self._look_for_dice(frame) if is_due and self._search_is_due(frame) else []

    def _search_is_due(self, frame: Frame) -> bool:
        since, now = self._searched_at, frame.time
        if frame.was_read or since < self._scene.rolled_at + REST_SECONDS <= now or now >= self._search_again_at:
            return True
        still_at = self._changed_at + REST_SECONDS
        return since < still_at and now - since >= (REST_SECONDS if now >= still_at else _SEARCH_SECONDS)

    def _look_for_dice(self, frame: Frame) -> list[Report]:
        now, scene, tray = frame.time, self._scene, self._tray
        spots = list(filterfalse(scene.is_print, self._search.find(scene, frame.picture, self.reduced.detail)))
        if not (scene.is_rolling or frame.is_reduced):
            tray.floor.reopen_provisional(scene, spots, scene.discs([*spots, *tray.lying], BODY))
        pictures = [each.picture for each in self._recent if now - each.time < REST_SECONDS and not each.is_reduced]
        found = self._search.examine(
            scene, [] if frame.is_reduced else pictures, spots, tray.lying, at_once=frame.was_read
        )
        self._searched_at, self.was_read = now, bool(found.arrivals)
        if found.waiting or tray.should_wait(found.arrivals, now):
            self._search_again_at = now + REST_SECONDS / 2
            return []

        reports = tray.settle(scene, found, self._count_in_flight)
        if found.arrivals:
            scene.explain(tray.lying)
        if any(isinstance(report, Throw) for report in reports):
            scene.background.keep()
        undecided = [arrival.die for arrival in found.arrivals if is_apart(arrival.die, tray.lying)]
        self._waiting_for = self._delay(found, undecided)
        is_calm = scene.is_still and not (scene.has_hand or scene.background.has_cast)
        self.at_rest = is_calm and not (found.moving or tray.floor.is_unsettled)
        if self.at_rest:
            scene.note_if_bare(tray.dice)
        if found.moving and found.rolling:
            self._search_again_at = now + REST_SECONDS / 2
        elif found.moving or found.held or undecided:
            self._search_again_at = now + _SEARCH_SECONDS
        else:
            self._search_again_at = (
                now + _IDLE_SEARCH_SECONDS if scene.has_hand or tray.floor.is_unsettled else math.inf
            )
        if not found.rolling and (not scene.has_hand or now - self._learnt_at >= _IDLE_SEARCH_SECONDS):
            self._learnt_at = now
            scene.learn([*tray.dice, *undecided, *found.moving, *found.held], dice_in_hand=bool(found.held))
            self._learn_width(frame, [arrival.die for arrival in found.arrivals])
        return reports

    def _count_in_flight(self, began_at: float, stayed: int, arrived: int) -> int:
        die_px = self._search.die_px
        return count_in_flight(self._reader, die_px, self._scene, began_at, stayed, arrived) if die_px else 0

    def _delay(self, found: Findings, undecided: Sequence[SeenDie]) -> Delay:
        scene = self._scene
        if any(scene.on_floor(die) and is_still(scene, die, _SEARCH_SECONDS) for die in (*found.held, *undecided)):
            return Delay("hand")
        spinning = any(scene.now - scene.clear_until(spot) > MAX_WAIT_SECONDS for spot in found.moving)
        return Delay("moving" if spinning and found.rolling and not scene.has_hand else None)

    def _learn_width(self, frame: Frame, dice: Sequence[SeenDie]) -> None:
        known, width = self._search.die_px, _usual_width(dice)
        if width and not self._given_die_px and not (known and 1 / 1.3 < width / known < 1.3):
            self._search.die_px = width
            self._set_scale(frame, self._tray.dice)
            self._tray.rescale(self._scene)


def _usual_width(dice: Sequence[SeenDie]) -> float | None:
    widths = [die.size for die in dice if die.sure]
    return statistics.median(widths) if widths else None
