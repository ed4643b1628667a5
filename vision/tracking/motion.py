"""Detects movement. It runs on every frame, so it works on a thumbnail and uses no network."""

from functools import reduce

import cv2
import numpy as np

from vision.arrays import Array, Picture

THUMBNAIL_DIE_PX = 14
REST_SECONDS = 0.21

_LOG = np.rint(128 * np.log1p(np.arange(256) / 40)).clip(0, 255).astype(np.uint8)
_MIN_CHANGE = 18  # in _LOG's units: about a seventh
_MAX_NOISY_VALUES = 3  # in ChangeDetector's thumbnail, where a die has some fifty
_HALF_A_DIE = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (7, 7))


def thumbnail(picture: Picture, scale: float) -> Picture:
    size = (max(8, round(picture.shape[1] * scale)), max(8, round(picture.shape[0] * scale)))
    double = cv2.resize(picture, (size[0] * 2, size[1] * 2), interpolation=cv2.INTER_LINEAR)
    return cv2.resize(double, size, interpolation=cv2.INTER_AREA)


def local_contrast(small: Picture, span: int = 7) -> Array:
    """A change of light or a soft shadow leaves it as it was."""
    levels = cv2.LUT(small, _LOG)
    return cv2.addWeighted(levels, 1, cv2.blur(levels, (span, span)), -1, 128)


def grown(mask: Array, pixels: int = 1) -> Array:
    return cv2.dilate(mask, np.ones((2 * pixels + 1,) * 2, np.uint8))


def changed_contrast(a: Array, b: Array) -> Array:
    """1 where two `local_contrast` pictures differ by more than noise, or a tray trembling by a pixel, explains."""
    beyond = [cv2.subtract(x, grown(y)) for x, y in ((a, b), (b, a))]
    beyond += [cv2.subtract(cv2.erode(y, np.ones((3, 3), np.uint8)), x) for x, y in ((a, b), (b, a))]
    change = reduce(cv2.max, cv2.split(reduce(cv2.max, beyond)))
    return cv2.threshold(change, _MIN_CHANGE, 1, cv2.THRESH_BINARY)[1]


def solid_parts(mask: Array) -> Array:
    """The mask without the specks and thin lines that noise and a shifted tray leave."""
    return cv2.morphologyEx(mask, cv2.MORPH_OPEN, _HALF_A_DIE, borderValue=0)


class ChangeDetector:
    """Cheap change check on a third-size thumbnail. It errs towards reporting a change."""

    def __init__(self, scale: float) -> None:
        self._scale = scale / 3
        self._reference: Array | None = None

    def changed(self, picture: Picture) -> bool:
        """Whether anything has changed since it last said so."""
        tiny, reference = cv2.LUT(thumbnail(picture, self._scale), _LOG), self._reference
        if reference is not None and np.count_nonzero(cv2.absdiff(tiny, reference) > _MIN_CHANGE) <= _MAX_NOISY_VALUES:
            return False
        self._reference = tiny
        return True


class MotionDetector:
    """Keeps the times at which anything last moved, and at which something other than a hand did."""

    def __init__(self, contrast: Array, now: float) -> None:
        self.moved_at = self.rolled_at = now
        self._reference = contrast  # kept until something moves, so that slow movement adds up
        self._hand = self._objects = np.zeros(contrast.shape[:2], np.uint8)

    def update(self, contrast: Array, hand: Array, objects: Array, now: float) -> None:
        # A tumbling die changes a patch. The wall of a tray that it has set rocking changes only a line.
        moved = solid_parts(grown(changed_contrast(contrast, self._reference)))
        if not moved.any():
            return
        if (hands := hand | self._hand).any():
            # The hand's shadow moves too, so only movement on a solid object counts.
            moved &= (objects | self._objects) & (1 - grown(hands, 2))
        self.moved_at, self._reference, self._hand, self._objects = now, contrast, hand, objects
        if moved.any():
            self.rolled_at = now

    def note_rolling(self, now: float) -> None:
        """A die has turned where it lies, which a thumbnail can miss."""
        self.moved_at = self.rolled_at = now

    def rebase(self, contrast: Array) -> None:
        """Compare later frames with this one, because the floor's light has been measured afresh."""
        self._reference = contrast
