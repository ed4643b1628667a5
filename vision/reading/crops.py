"""Cuts a die out of a picture, and reduces pictures."""

import cmath
import math
from bisect import bisect

import cv2
import numpy as np

from vision.arrays import Picture

# Taught dice are stored like this, so these two may not change. There is room for any reader to turn and zoom.
LESSON_CROP_PX, LESSON_DIE_PX = 112, 70
_HALVING_STEPS = (1.3, 2.9, 5.8)  # the picture's pixels to one of the crop's, above which it is halved once more
_MIN_STEP = 0.875  # a level with fewer pixels than this to one of the crop's would blur it
_CORNER = 0.5 + 0.5j  # from the picture's corner to the middle of its first pixel
_GRID = 256  # parts of a pixel. On this grid a warp's arithmetic is exact in floats, so x86 and ARM give the same bytes
_INVERSE_WARP = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP


class Pyramid:
    """A picture and its halvings, each made once. Cutting from the right one is quicker than reducing every crop."""

    def __init__(self, picture: Picture) -> None:
        self.picture, self._levels = picture, [picture]

    def shrink(self, scale: float) -> Picture:
        """As INTER_AREA does, in a fraction of the time: OpenCV is only quick at halving."""
        height, width = self.picture.shape[:2]
        size = (max(1, round(width * scale)), max(1, round(height * scale)))
        level, _ = self._reduced(min(width // size[0], height // size[1]))
        if size == level.shape[1::-1]:
            return level
        return cv2.resize(level, size, interpolation=cv2.INTER_LINEAR_EXACT)  # INTER_LINEAR rounds otherwise on ARM

    def cut(self, centre: complex, across: complex, down: complex, px: int) -> Picture:
        """A parallelogram with these sides, as x + iy. At the nearest level, little detail is left to alias."""
        level, zoom = self._reduced(max(abs(across), abs(down)) / px / _MIN_STEP)
        return _warp(level, (centre + _CORNER) / zoom - _CORNER, across / zoom, down / zoom, px)

    def cut_square(self, x: float, y: float, span: float, px: int, turn: float = 0) -> Picture:
        """A quicker `cut_out`."""
        across = cmath.rect(span, math.radians(turn))
        return self.cut(complex(x, y), across, across * 1j, px)

    def _reduced(self, most: float) -> tuple[Picture, int]:
        """The smallest level that is at most so many times smaller than the picture, and how many times it is."""
        number = max(1, int(min(most, *self.picture.shape[:2]))).bit_length() - 1
        while len(self._levels) <= number:
            self._levels.append(halve(self._levels[-1]))
        return self._levels[number], 1 << number


def shrink(picture: Picture, scale: float) -> Picture:
    return Pyramid(picture).shrink(scale)


def cut_out(picture: Picture, x: float, y: float, span: float, px: int, turn: float = 0) -> Picture:
    """`span` pixels of the picture become `px`, turned by `turn` degrees anticlockwise.

    It is cut larger and halved, since warping alone would alias.
    """
    across = cmath.rect(span, math.radians(turn))
    cut = _warp(picture, complex(x, y), across, across * 1j, px << bisect(_HALVING_STEPS, span / px))
    while len(cut) > px:
        cut = halve(cut)
    return cut


def _warp(picture: Picture, centre: complex, across: complex, down: complex, px: int) -> Picture:
    across, down = _on_grid(across / px), _on_grid(down / px)
    if not (across.imag or down.real):  # on ARM, OpenCV rounds a warp with no turn in another way
        across += 1j / _GRID
    corner = _on_grid(centre - (across + down) * (px - 1) / 2)
    move = np.array([[across.real, down.real, corner.real], [across.imag, down.imag, corner.imag]])
    return cv2.warpAffine(picture, move, (px, px), flags=_INVERSE_WARP, borderMode=cv2.BORDER_REPLICATE)


def halve(picture: Picture) -> Picture:
    even = picture[: picture.shape[0] // 2 * 2, : picture.shape[1] // 2 * 2]
    return cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def _on_grid(point: complex) -> complex:
    return complex(round(point.real * _GRID), round(point.imag * _GRID)) / _GRID


def lesson_crop(picture: Picture, x: float, y: float, size: float) -> Picture:
    return cut_out(picture, x, y, size * LESSON_CROP_PX / LESSON_DIE_PX, LESSON_CROP_PX)
