"""Reduces frames and compares them. This runs on every frame, so it uses no network."""

from typing import NamedTuple

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.reading.crops import halve
from vision.tracking.masks import SQUARE, zeros_of

DETAIL_DIE_PX = 18  # enough for the finder, and to tell one face from another
THUMBNAIL_DIE_PX = 9  # enough to tell a die from a hand
REST_SECONDS = 0.19

_LOG = np.rint(128 * np.log1p(np.arange(256) / 40)).clip(0, 255).astype(np.uint8)
_MIN_CHANGE = 18  # in _LOG's units: about a seventh
_MAX_NOISY_PIXELS = 2
_MIN_SAMPLED = 1 / 6  # a smaller scale in one step would skip the strokes of a numeral


class Reduced(NamedTuple):
    """A frame at two sizes. A Pi has no time to work on more of it."""

    detail: Picture
    thumbnail: Picture  # half as wide

    @classmethod
    def of(cls, picture: Picture, scale: float) -> "Reduced":
        """`scale` is the detail's size over the picture's."""
        width, height = max(8, round(picture.shape[1] * scale / 2)), max(8, round(picture.shape[0] * scale / 2))
        while 2 * width < _MIN_SAMPLED * picture.shape[1] and min(picture.shape[:2]) > 1:
            picture = halve(picture)
        detail = cv2.resize(picture, (2 * width, 2 * height))
        return cls(detail, cv2.resize(detail, (width, height), interpolation=cv2.INTER_AREA))


def local_contrast(small: Picture, span: int = 5) -> Array:
    """A change of light or a soft shadow leaves it as it was."""
    levels = cv2.LUT(small, _LOG)
    return cv2.addWeighted(levels, 1, cv2.blur(levels, (span, span)), -1, 128)


class Contrast:
    """A thumbnail's local contrast, with the range that trembling by a pixel could give it."""

    def __init__(self, small: Picture) -> None:
        self._levels = local_contrast(small)
        leeway = np.full_like(self._levels, _MIN_CHANGE)  # OpenCV is slower with a scalar
        self._least = cv2.subtract(cv2.erode(self._levels, SQUARE), leeway)
        self._most = cv2.add(cv2.dilate(self._levels, SQUARE), leeway)

    def differs(self, other: "Contrast") -> Array:
        return zeros_of(self._within(other) & other._within(self))

    def _within(self, other: "Contrast") -> Array:
        return cv2.inRange(self._levels, other._least, other._most)


class ChangeDetector:
    """It errs towards reporting a change."""

    def __init__(self, small: Picture) -> None:
        self._reference = cv2.LUT(small, _LOG)
        self._small_changes = np.zeros_like(small), np.full_like(small, _MIN_CHANGE)

    def changes(self, small: Picture) -> Array | None:
        """The pixels that have changed since they were last reported, so that slow changes add up."""
        levels = cv2.LUT(small, _LOG)
        changed = zeros_of(cv2.inRange(cv2.absdiff(levels, self._reference), *self._small_changes))
        if cv2.countNonZero(changed) <= _MAX_NOISY_PIXELS:
            return None
        cv2.copyTo(levels, changed, self._reference)
        return changed


class Glance:
    """The one test that a still tray's frames get. It samples too few pixels to tell grain from change."""

    def __init__(self, picture: Picture, size: tuple[int, ...]) -> None:
        self._size = size
        self._detector = ChangeDetector(cv2.resize(picture, size))

    def has_changed(self, picture: Picture) -> bool:
        return self._detector.changes(cv2.resize(picture, self._size)) is not None
