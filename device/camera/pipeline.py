"""What the tray makes of its camera's frames: throws on the floor, and pictures for the GM and for lessons."""

import secrets
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from device.camera.calibration import Calibration
from device.errors import TrayError
from vision.arrays import Picture
from vision.cameras.calibration import floor_box, on_floor
from vision.reader import Reader
from vision.reading.crops import lesson_crop
from vision.sighting import Delay, Revision, SeenDie, Sighting, Throw
from vision.tracking.clip import Recorder
from vision.tracking.tracker import identified
from vision.watcher import Frame, Watcher

_MAX_CROPS = 300


class Snapshot(NamedTuple):
    """The frame in which a throw was read."""

    name: str
    picture: Picture
    dice: list[SeenDie]  # all of them, new or not


class _Watching(NamedTuple):
    calibration: Calibration
    watcher: Watcher
    recorder: Recorder


class CameraPipeline:
    """One thread calls `observe`. Others read its attributes, and change them only through its methods."""

    def __init__(self, reader: Reader, calibration: Calibration, die_px: int) -> None:
        self.reader, self.calibration, self._die_px = reader, calibration, die_px
        self.latest: Picture | None = None
        self.thrown: Snapshot | None = None
        self.on_floor: list[SeenDie] = []  # the dice lying there now
        self.recorder: Recorder | None = None
        self.crops: OrderedDict[str, Picture] = OrderedDict()
        self.paused_until = 0.0
        self.refocus_requested = False
        self._watching: _Watching | None = None
        self._delay, self._last_time, self._lag = Delay(), 0.0, 0.0

    @property
    def busy(self) -> bool:
        """Whether something moves in the picture."""
        return (watching := self._watching) is not None and watching.watcher.busy

    def restart(self, die_px: int | None = None) -> None:
        """The camera has been opened, or pointed elsewhere: dice lying in the next frame are no throw."""
        self._watching, self.refocus_requested = None, False
        self._die_px = self._die_px if die_px is None else die_px

    def camera_lost(self) -> None:
        self.latest = None

    def pause_until(self, time: float) -> None:
        """Ignore frames for a while, as when the ring's colour falls on the dice."""
        self.paused_until = time

    def request_refocus(self) -> None:
        """Have the camera find its focus and exposure again."""
        self.refocus_requested = True

    def set_calibration(self, calibration: Calibration) -> None:
        self.calibration = calibration
        self.request_refocus()

    def observe(self, frame: Frame) -> list[Sighting]:
        elapsed, self._last_time = frame.time - self._last_time, frame.time
        if frame.time < self.paused_until:
            # Dice that come during the pause are taken to have come half-way through it.
            self._lag += elapsed / 2
            return []
        self.latest = picture = frame.picture
        calibration = Calibration() if frame.cleared else self.calibration
        die_px = self._die_px or calibration.die_width * picture.shape[1] or None
        if (watching := self._watching) is None or watching.calibration is not calibration:
            self._watching = watching = _Watching(calibration, Watcher(self.reader, die_px), Recorder(die_px))
        rows, columns = floor_box(calibration.floor, picture, die_px or picture.shape[1] / 20)
        floor = Frame(picture[rows, columns], frame.time - self._lag, frame.cleared)
        sightings = watching.watcher.observe(floor)

        def inside(dice: Sequence[SeenDie]) -> tuple[SeenDie, ...]:
            placed = (replace(die, x=die.x + columns.start, y=die.y + rows.start) for die in dice)
            return tuple(die for die in placed if on_floor(calibration.floor, die, picture))

        def cropped(dice: Sequence[SeenDie]) -> tuple[SeenDie, ...]:
            return tuple(self._cropped(picture, die) for die in inside(dice))

        if watching.watcher.busy or sightings:
            watching.recorder.add(floor, tuple(sighting.as_json() for sighting in sightings))
            self.recorder, self.on_floor = watching.recorder, list(inside(watching.watcher.in_view))
        placed: list[Sighting] = []
        for each in (each for each in sightings if not isinstance(each, Delay)):
            whole = replace(each, dice=cropped(each.dice), width=picture.shape[1], height=picture.shape[0])
            if whole.dice:
                self.thrown = Snapshot(whole.dice[0].crop, picture, self.on_floor)
            if isinstance(whole, Revision):
                placed.append(whole)
            elif whole.dice:
                placed.append(replace(whole, knocked=inside(whole.knocked), turned=cropped(whole.turned)))
        if watching.watcher.delay != self._delay:  # also when a new watcher has none
            self._delay = watching.watcher.delay
            placed.append(self._delay)
        return placed

    def read_photo(self, picture: Picture) -> Throw | None:
        """Every die in a photo, as a handful of its own. Any thread may call this: the live camera is left alone."""
        if not (dice := [self._cropped(picture, identified(die)) for die in self.reader.read(picture)]):
            return None
        self.thrown = Snapshot(dice[0].crop, picture, dice)
        return Throw(tuple(dice), picture.shape[1], picture.shape[0], source="photo")

    def _cropped(self, picture: Picture, die: SeenDie) -> SeenDie:
        self.crops[name := secrets.token_hex(6)] = lesson_crop(picture, die.x, die.y, die.size)
        if len(self.crops) > _MAX_CROPS:
            self.crops.popitem(last=False)
        return replace(die, crop=name)

    def survey(self) -> tuple[Picture, list[SeenDie]]:
        """All that is in the picture now, at any scale, on the floor or off it."""
        if (picture := self.latest) is None:
            raise TrayError("there is no picture yet; check the camera")
        return picture, self.reader.read(picture)

    def dice_on_floor(self) -> list[SeenDie]:
        picture, dice = self.survey()
        return [die for die in dice if on_floor(self.calibration.floor, die, picture)]
