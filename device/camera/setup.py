"""Setting the camera up: the focus meter, and finding and saving the tray's outline."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from device.camera.calibration import Calibration
from device.camera.pipeline import CameraPipeline
from device.flow.events import Notice
from vision.cameras.calibration import WHOLE, find_floor, measure, on_floor
from vision.sighting import Meter

SAVED = "Saved. Dice outside the outline are ignored."
_NEW_SETUP_SECONDS = 30


class Found(NamedTuple):
    calibration: Calibration | None
    notice: str  # for the OLED
    message: str  # for the page


class CameraSetup:
    def __init__(self, pipeline: CameraPipeline, data: Path, clock: Callable[[], float]) -> None:
        self._pipeline, self._data, self._clock = pipeline, data, clock
        self._measured_at = float("-inf")

    def meter(self) -> Meter | None:
        """None without a picture. Whoever opens the meter is about to move the camera, so it refocuses."""
        if self._pipeline.latest is None:
            return None
        if self._clock() - self._measured_at > _NEW_SETUP_SECONDS:
            self._pipeline.request_refocus()
        self._measured_at = self._clock()
        return measure(*self._pipeline.survey())

    def find(self) -> Found:
        """The outline is found from the dice that lie on the floor, so without any nothing changes."""
        old = self._pipeline.calibration
        picture, dice = self._pipeline.survey()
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
        self._pipeline.set_calibration(calibration)

    def find_and_save(self) -> Notice:
        found = self.find()
        if found.calibration:
            self.save(found.calibration)
        return Notice(found.notice)
