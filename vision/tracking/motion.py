"""Reduces frames and compares them. This runs on every frame, so it uses no network. Masks hold 0 and 1."""

from functools import reduce
from typing import NamedTuple

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.reading.crops import shrink

DETAIL_DIE_PX = 27  # enough to tell one face from another
THUMBNAIL_DIE_PX = 9  # enough to tell a die from a hand
REST_SECONDS = 0.19

_LOG = np.rint(128 * np.log1p(np.arange(256) / 40)).clip(0, 255).astype(np.uint8)
_MIN_CHANGE = 18  # in _LOG's units: about a seventh
_MAX_NOISY_PIXELS = 2
_SQUARE = np.ones((3, 3), np.uint8)
_HALF_A_DIE = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))


class Reduced(NamedTuple):
    """A frame at three sizes. A Pi has no time to work on more of it."""

    detail: Picture
    overview: Picture  # two thirds of that, which suits the finder
    thumbnail: Picture  # one third

    @classmethod
    def of(cls, picture: Picture, scale: float) -> "Reduced":
        """`scale` is the detail's size over the picture's."""
        width, height = (max(8, round(side * scale / 3)) for side in picture.shape[1::-1])
        # Skipping more than three pixels in four would lose the strokes of a numeral.
        detail = cv2.resize(shrink(picture, 2 * scale) if scale < 0.25 else picture, (3 * width, 3 * height))
        overview = cv2.resize(detail, (2 * width, 2 * height))
        return cls(detail, overview, cv2.resize(overview, (width, height), interpolation=cv2.INTER_AREA))


def local_contrast(small: Picture, span: int = 5) -> Array:
    """A change of light or a soft shadow leaves it as it was."""
    levels = cv2.LUT(small, _LOG)
    return cv2.addWeighted(levels, 1, cv2.blur(levels, (span, span)), -1, 128)


def grown(mask: Array, pixels: int = 1) -> Array:
    return cv2.dilate(mask, np.ones((2 * pixels + 1,) * 2, np.uint8))


def solid_parts(mask: Array) -> Array:
    """The mask without the specks and thin lines that noise and a shifted tray leave."""
    return cv2.morphologyEx(mask, cv2.MORPH_OPEN, _HALF_A_DIE, borderValue=0)


def _large(change: Array) -> Array:
    return cv2.threshold(reduce(cv2.max, cv2.split(change)), _MIN_CHANGE, 1, cv2.THRESH_BINARY)[1]


class Contrast:
    """A thumbnail's local contrast, with the range that trembling by a pixel could give it."""

    def __init__(self, small: Picture) -> None:
        self._levels = local_contrast(small)
        self._least, self._most = cv2.erode(self._levels, _SQUARE), cv2.dilate(self._levels, _SQUARE)

    def differs(self, other: "Contrast") -> Array:
        return _large(cv2.max(self._beyond(other), other._beyond(self)))

    def _beyond(self, other: "Contrast") -> Array:
        return cv2.max(cv2.subtract(self._levels, other._most), cv2.subtract(other._least, self._levels))


class ChangeDetector:
    """It errs towards reporting a change."""

    def __init__(self, small: Picture) -> None:
        self._reference = cv2.LUT(small, _LOG)

    def changes(self, small: Picture) -> Array | None:
        """The pixels that have changed since they were last reported, so that slow changes add up."""
        levels = cv2.LUT(small, _LOG)
        changed = _large(cv2.absdiff(levels, self._reference))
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
