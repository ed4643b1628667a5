"""Locks a USB camera's exposure, focus and white balance. The values are those of Linux's V4L2."""

import logging
from collections.abc import Callable
from typing import NamedTuple

import cv2

from vision.arrays import Picture
from vision.cameras.exposure import linear_light
from vision.cameras.formats import Format
from vision.cameras.tuning import CameraTuning

log = logging.getLogger(__name__)
_FRAMES_TO_TAKE_EFFECT = 12  # four are queued, and the lens has to move
_EXPOSURE_TRIES = 3


def _sharpness(picture: Picture) -> float:
    """Relative to the brightness, so that a spoilt exposure is not blamed on the focus."""
    grey = cv2.pyrDown(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY))
    return float(cv2.Laplacian(grey, cv2.CV_32F).std()) / (sum(cv2.mean(picture)) + 1) + 1e-3


def _warmth(picture: Picture) -> float:
    blue, _, red, _ = cv2.mean(picture)
    return (red + 1) / (blue + 1)


class _Control(NamedTuple):
    name: str
    switch: int  # a capture property, with its values for automatic and manual
    automatic: int
    manual: int
    value: int  # the property that the switch frees
    measure: Callable[[Picture], float]  # of what it changes in the picture
    tolerance: float  # the factor by which that may change

    def holds(self, before: Picture, after: Picture) -> bool:
        return 1 / self.tolerance < self.measure(after) / self.measure(before) < self.tolerance


_EXPOSURE = _Control("exposure", cv2.CAP_PROP_AUTO_EXPOSURE, 3, 1, cv2.CAP_PROP_EXPOSURE, linear_light, 1.4)
_CONTROLS = (
    _EXPOSURE,
    _Control("focus", cv2.CAP_PROP_AUTOFOCUS, 1, 0, cv2.CAP_PROP_FOCUS, _sharpness, 1.4),
    _Control("white balance", cv2.CAP_PROP_AUTO_WB, 1, 0, cv2.CAP_PROP_WB_TEMPERATURE, _warmth, 1.15),
)


class Controls:
    def __init__(self, capture: cv2.VideoCapture, form: Format, tuning: CameraTuning) -> None:
        self._capture, self._form, self._tuning = capture, form, tuning
        self._automatic_exposure = 0.0  # the manual value that gives the picture that automatic exposure gave
        self._share = 1.0

    def unlock(self) -> None:
        for control in _CONTROLS:
            self._capture.set(control.switch, control.automatic)

    def lock(self, settled: Picture) -> None:
        """While a control is automatic, some cameras report its default. Locking to that would spoil the picture."""
        locked = []
        for control in _CONTROLS:
            value = self._capture.get(control.value)
            if value < 0:  # the camera has no such control
                continue
            if self._capture.set(control.switch, control.manual) and self._capture.set(control.value, value):
                locked.append(control)
            else:
                self._give_up(control, "the camera refuses")
        after = self._picture()
        for _ in range(_EXPOSURE_TRIES if _EXPOSURE in locked else 0):
            if after is not None and not _EXPOSURE.holds(settled, after):
                self._set_exposure(self._capture.get(_EXPOSURE.value) * linear_light(settled) / linear_light(after))
                after = self._picture()
        for control in locked:
            if after is not None and not control.holds(settled, after):
                self._give_up(control, "that spoils the picture")
            elif control is _EXPOSURE:
                self._automatic_exposure, self._tuning.exposure_locked = self._capture.get(control.value), True
        self.follow_tuning()
        self._picture()

    def follow_tuning(self) -> None:
        if self._automatic_exposure and self._share != self._tuning.exposure:
            self._share = self._tuning.exposure
            self._set_exposure(self._automatic_exposure * self._share)

    def _set_exposure(self, value: float) -> None:
        self._capture.set(_EXPOSURE.value, max(1, round(value)))

    def _picture(self) -> Picture | None:
        """Once the last change has taken effect."""
        works, data = [self._capture.read() for _ in range(_FRAMES_TO_TAKE_EFFECT)][-1]
        return self._form.decode(data) if works else None

    def _give_up(self, control: _Control, why: str) -> None:
        self._capture.set(control.switch, control.automatic)
        log.warning("the camera's %s is not locked (%s), so a hand may upset it", control.name, why)
