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
_HALVE_FIRST = 1.75  # from here on, halving before the warp is quicker and blurs a whole die little
_GRID = 256  # parts of a pixel. On this grid a warp's arithmetic is exact in floats, so x86 and ARM give the same bytes
_INVERSE_WARP = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP


def shrink(picture: Picture, scale: float) -> Picture:
    """As INTER_AREA does, in a fraction of the time: OpenCV is only quick at halving."""
    size = (max(1, round(picture.shape[1] * scale)), max(1, round(picture.shape[0] * scale)))
    if size == picture.shape[1::-1]:
        return picture
    while picture.shape[1] >= size[0] * 2 and picture.shape[0] >= size[1] * 2:
        even = picture[: picture.shape[0] // 2 * 2, : picture.shape[1] // 2 * 2]
        picture = cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.resize(picture, size, interpolation=cv2.INTER_LINEAR_EXACT)  # INTER_LINEAR rounds otherwise on ARM


def cut_square(picture: Picture, x: float, y: float, span: float, px: int) -> Picture:
    """As `cut_out` with no turn, in half the time, but placed only to the nearest pixel."""
    side = round(span)
    left, top = round(x - (side - 1) / 2), round(y - (side - 1) / 2)
    if side < px or not (0 <= left <= picture.shape[1] - side and 0 <= top <= picture.shape[0] - side):
        return cut_out(picture, x, y, span, px)
    return shrink(picture[top : top + side, left : left + side], px / side)


def cut_out(picture: Picture, x: float, y: float, span: float, px: int, turn: float = 0) -> Picture:
    """`span` pixels of the picture become `px`, turned by `turn` degrees anticlockwise."""
    across = cmath.rect(span, math.radians(turn))
    if span > _HALVE_FIRST * px and (half := _halved_around(picture, complex(x, y), across)):
        return cut_parallelogram(*half, across / 2, across * 0.5j, px)
    return cut_parallelogram(picture, complex(x, y), across, across * 1j, px)


def cut_parallelogram(picture: Picture, centre: complex, across: complex, down: complex, px: int) -> Picture:
    """`across` and `down` are its sides, as x + iy. It is cut larger and halved, since warping alone would alias."""
    step = max(abs(across), abs(down)) / px
    large = px << bisect(_HALVING_STEPS, step)
    across, down = _on_grid(across / large), _on_grid(down / large)
    if not (across.imag or down.real):  # on ARM, OpenCV rounds a warp with no turn in another way
        across += 1j / _GRID
    corner = _on_grid(centre - (across + down) * (large - 1) / 2)
    move = np.array([[across.real, down.real, corner.real], [across.imag, down.imag, corner.imag]])
    cut = cv2.warpAffine(picture, move, (large, large), flags=_INVERSE_WARP, borderMode=cv2.BORDER_REPLICATE)
    while len(cut) > px:
        cut = cv2.resize(cut, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)  # OpenCV is only quick at halving
    return cut


def _halved_around(picture: Picture, centre: complex, side: complex) -> tuple[Picture, complex] | None:
    """The part of the picture that a square covers, at half size, and the square's centre in it. None at the edge."""
    reach = int((abs(side.real) + abs(side.imag)) / 2) + 4
    left, top = int(centre.real) - reach, int(centre.imag) - reach
    if not (0 <= left <= picture.shape[1] - 2 * reach and 0 <= top <= picture.shape[0] - 2 * reach):
        return None
    part = picture[top : top + 2 * reach, left : left + 2 * reach]
    return shrink(part, 0.5), (centre - complex(left + 0.5, top + 0.5)) / 2


def _on_grid(point: complex) -> complex:
    return complex(round(point.real * _GRID), round(point.imag * _GRID)) / _GRID


def lesson_crop(picture: Picture, x: float, y: float, size: float) -> Picture:
    return cut_out(picture, x, y, size * LESSON_CROP_PX / LESSON_DIE_PX, LESSON_CROP_PX)
