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
from vision.reading.die_sizes import SizedDie
from vision.sighting import FROM_ABOVE, Delay, SeenDie, Sighting, Throw
from vision.tracking.recorder import Recorder
from vision.watcher import Frame, Watcher, read_photo

_MARGIN = 3  # around the floor, in die widths: hands come from there, and dice that jump out land there
_MAX_CROPS = 300


class Snapshot(NamedTuple):
    """The frame in which a throw was read."""

    name: str
    picture: Picture
    dice: list[SeenDie]  # all of them, new or not


class _Watching(NamedTuple):
    calibration: Calibration
    shape: tuple[int, ...]  # of the camera's pictures
    rows: slice  # of the part that is watched
    columns: slice
    watcher: Watcher


class CameraPipeline:
    """One thread calls `observe`. Others read its attributes, and change them only through its methods."""

    def __init__(self, reader: Reader, calibration: Calibration, die_px: float) -> None:
        self.reader, self.calibration, self._die_px = reader, calibration, die_px
        self.latest: Picture | None = None
        self.thrown: Snapshot | None = None
        self.on_floor: list[SeenDie] = []  # the dice lying there now
        self.recorder = Recorder()
        self.crops: OrderedDict[str, Picture] = OrderedDict()
        self.refocus_requested = False
        self._watching: _Watching | None = None
        self._sizes: Sequence[SizedDie] = ()
        self._delay = Delay()

    @property
    def busy(self) -> bool:
        """Whether something moves in the picture."""
        return (watching := self._watching) is not None and watching.watcher.busy

    def restart(self, die_px: float | None = None, sizes: Sequence[SizedDie] = ()) -> None:
        """The camera has been opened, or pointed elsewhere: dice lying in the next frame are no throw."""
        self._watching, self._sizes, self.refocus_requested = None, sizes, False
        self._die_px = self._die_px if die_px is None else die_px

    def camera_lost(self) -> None:
        """Frames are missing. Dice that come before the next one are asked about."""
        self.latest = None
        if watching := self._watching:
            watching.watcher.lose_sight()

    def request_refocus(self) -> None:
        """Have the camera find its focus and exposure again."""
        self.refocus_requested = True

    def set_calibration(self, calibration: Calibration) -> None:
        self.calibration = calibration
        self.request_refocus()

    def observe(self, frame: Frame) -> list[Sighting]:
        self.latest = picture = frame.picture
        if frame.is_photo:
            throw = self._read_photo(picture)
            self.on_floor = list(throw.dice) if throw else []
            return [throw] if throw else []
        watching = self._watching
        if watching is None or watching.calibration is not self.calibration or watching.shape != picture.shape:
            self._watching = watching = self._watch(picture)
        _, _, rows, columns, watcher = watching
        sightings = watcher.observe(replace(frame, picture=(watched := picture[rows, columns])))
        if watcher.was_skipped:
            return []
        if watcher.was_read or (watcher.at_rest and self.recorder.needs_start(frame.time)):
            self.recorder.add(frame.time, watched, sightings, at_rest=watcher.at_rest, was_read=watcher.was_read)
        else:
            self.recorder.add(frame.time, watcher.reduced.detail if watcher.busy else None, sightings)

        def placed(dice: Sequence[SeenDie]) -> tuple[SeenDie, ...]:
            return tuple(replace(die, x=die.x + columns.start, y=die.y + rows.start) for die in dice)

        def cropped(dice: Sequence[SeenDie]) -> tuple[SeenDie, ...]:
            return tuple(self._cropped(picture, die) for die in placed(dice))

        if sightings or watcher.was_read or watcher.at_rest:
            self.on_floor = list(placed(watcher.in_view))
        reports: list[Sighting] = []
        for each in (each for each in sightings if not isinstance(each, Delay)):
            whole = replace(each, dice=cropped(each.dice), width=picture.shape[1], height=picture.shape[0])
            if whole.dice:
                self.thrown = Snapshot(whole.dice[0].crop, picture, self.on_floor)
            if isinstance(whole, Throw):
                whole = replace(whole, knocked=placed(whole.knocked), turned=cropped(whole.turned))
            reports.append(whole)
        if watcher.delay != self._delay:  # also when a new watcher has none
            self._delay = watcher.delay
            reports.append(self._delay)
        return reports

    def _watch(self, picture: Picture) -> _Watching:
        calibration, (height, width) = self.calibration, picture.shape[:2]
        die_px = self._die_px or calibration.die_width * width or None
        rows, columns = floor_box(calibration.floor, picture, _MARGIN * (die_px or width / 20))
        down, across = picture[rows, columns].shape[:2]
        floor = [((x * width - columns.start) / across, (y * height - rows.start) / down) for x, y in calibration.floor]
        watcher = Watcher(self.reader, die_px, floor, self._sizes)
        self.recorder.start((across, down), die_px, floor, watcher.sizes)
        return _Watching(calibration, picture.shape, rows, columns, watcher)

    def read_photo(self, picture: Picture) -> Throw | None:
        """Every die in a photo, as a handful of its own. Any thread may call this: the live camera is left alone."""
        if (throw := self._read_photo(picture)) and any(die.aslant for die in throw.dice):
            raise TrayError(FROM_ABOVE)
        return throw and replace(throw, source="photo")

    def _read_photo(self, picture: Picture) -> Throw | None:
        throw = read_photo(self.reader, picture)
        self.recorder.add_photo(picture, throw)
        if throw is None:
            return None
        dice = [self._cropped(picture, die) for die in throw.dice]
        self.thrown = Snapshot(dice[0].crop, picture, dice)
        return replace(throw, dice=tuple(dice))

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
