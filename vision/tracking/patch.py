"""Tells whether one die has moved, turned or been covered, from its own pixels and with no network."""

import cv2

from vision.arrays import Array, Picture
from vision.reading.crops import cut_out
from vision.sighting import SeenDie
from vision.tracking.motion import local_contrast

_PX, _SPAN = 26, 0.95  # the span is in die widths
_SLACK = 2  # pixels of the patch by which a trembling tray may shift it
_MIN_CORRELATION = 0.8


class Patch:
    """A small picture of a die where it lies."""

    def __init__(self, picture: Picture, die: SeenDie) -> None:
        self._die = die
        self._template = self._cut(picture)[_SLACK:-_SLACK, _SLACK:-_SLACK]

    def _cut(self, picture: Picture) -> Array:
        crop = cut_out(picture, self._die.x, self._die.y, self._die.size * _SPAN, _PX)
        return local_contrast(cv2.GaussianBlur(cv2.cvtColor(crop, cv2.COLOR_BGR2GRAY), (3, 3), 0), 9)

    def correlation(self, picture: Picture) -> float:
        return float(cv2.matchTemplate(self._cut(picture), self._template, cv2.TM_CCOEFF_NORMED).max())

    def matches(self, picture: Picture) -> bool:
        return self.correlation(picture) > _MIN_CORRELATION
