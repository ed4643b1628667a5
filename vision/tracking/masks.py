"""Operations on masks of a thumbnail, which hold 0 and 1."""

from collections.abc import Iterator
from typing import TypeAlias

import cv2
import numpy as np

from vision.arrays import Array

Box: TypeAlias = tuple[slice, slice]  # rows and columns
SQUARE = np.ones((3, 3), np.uint8)
_HALF_A_DIE = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))


def grown(mask: Array, pixels: int = 1) -> Array:
    return cv2.dilate(mask, SQUARE, iterations=pixels)


def solid_parts(mask: Array) -> Array:
    """The mask without the specks and thin lines that noise and a shifted tray leave."""
    return cv2.morphologyEx(mask, cv2.MORPH_OPEN, _HALF_A_DIE, borderValue=0)


def zeros_of(image: Array) -> Array:
    """A mask of where the image is 0. It inverts a mask, also one of OpenCV's, which holds 255."""
    return cv2.threshold(image, 0, 1, cv2.THRESH_BINARY_INV)[1]


def overlap(mask: Array, other: Array) -> int:
    return cv2.countNonZero(cv2.bitwise_and(mask, other))


def parts_of(mask: Array, joined: Array) -> Iterator[tuple[Box, Array]]:
    """Each part of the mask, cut out. Pieces that are connected in `joined`, which is used up, make one part."""
    left_over = mask.copy()
    while left_over.flat[first := int(left_over.argmax())]:
        left, top, width, height = cv2.floodFill(joined, None, divmod(first, mask.shape[1])[::-1], 2, flags=8)[3]
        box = slice(top, top + height), slice(left, left + width)
        part = (joined[box] == 2) & left_over[box]
        left_over[box] -= part
        yield box, part
