"""Setting the camera up: the focus meter, and finding and saving the tray's outline."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from device.camera.calibration import Calibration
from device.camera.pipeline import CameraPipeline
from device.flow.events import Notice
from device.storage.data_folder import DataFolder
from vision.cameras.calibration import WHOLE, find_floor, measure, on_floor
from vision.cameras.tuning import CameraTuning
from vision.sighting import Meter

SAVED = "Saved. Dice outside the outline are ignored."
_NEW_SETUP_SECONDS = 30


class Found(NamedTuple):
    calibration: Calibration | None
    notice: str  # for the OLED
    message: str  # for the page


class CameraSetup:
    def __init__(self, pipeline: CameraPipeline, data: Path, clock: Callable[[], float]) -> None:
        self.pipeline, self._data, self._clock = pipeline, data, clock
        self.tuning = CameraTuning(DataFolder(data).focus)
        self.has_worker = False  # a real camera is being watched or looked for, and not the mock felt
        self.trouble = ""  # why there is no picture
        self._measured_at = float("-inf")

    @property
    def is_set_up(self) -> bool:
        return self.pipeline.calibration != Calibration()

    def meter(self) -> Meter | None:
        """None without a picture. Whoever opens the meter is about to move the camera, so it refocuses."""
        if self.pipeline.latest is None:
            return None
        meter = measure(*self.pipeline.survey())
        if self._clock() - self._measured_at > _NEW_SETUP_SECONDS:
            self.pipeline.request_refocus()
            if meter.dice:  # the floor may have been changed, and with dice in view the exposure is found again
                self.tuning.reset_exposure()
        self._measured_at = self._clock()
        return meter

    def find(self) -> Found:
        """The outline is found from the dice that lie on the floor, so without any nothing changes."""
        old = self.pipeline.calibration
        picture, dice = self.pipeline.survey()
        if not dice:
            return Found(None, "No dice seen", "Nothing was changed: no dice were seen. Put a few in the tray first.")
        floor, notice, message = find_floor(picture, dice), "Camera set up", SAVED
        if floor == WHOLE:
            if old.floor != WHOLE and all(on_floor(old.floor, die, picture) for die in dice):
                floor, notice = old.floor, "Outline kept"
            message = "The dice were measured, but the tray's edge was not found. Drag the corners to it if need be."
        die_px = measure(picture, [die for die in dice if on_floor(floor, die, picture)]).die_px
        return Found(Calibration(floor=floor, die_width=min(1, die_px / picture.shape[1])), notice, message)

    def save(self, calibration: Calibration) -> None:
        calibration.save(self._data)
        self.pipeline.set_calibration(calibration)

    def forget(self) -> None:
        """For another camera, whose picture the outline and the dice's width do not fit."""
        self.trouble = ""
        self.tuning.reset_exposure()
        self.save(Calibration())

    def find_and_save(self) -> Notice:
        found = self.find()
        if found.calibration:
            self.save(found.calibration)
        return Notice(found.notice)
