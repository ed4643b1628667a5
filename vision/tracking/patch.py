"""Tells whether one die has moved, turned or been covered, from its own pixels and with no network."""

import math
from typing import NamedTuple, Protocol

import cv2

from vision.arrays import Array, Picture
from vision.tracking.motion import local_contrast

_SPAN = 0.8  # in die widths
_SLACK = 0.11  # in die widths, by which a swaying camera may shift it
_PLAIN = 0.45  # a share of the die's own contrast
ALIKE = 0.8  # the correlation of a die with itself, in other light


class Spot(Protocol):
    """Where a die is, in the picture's pixels."""

    @property
    def x(self) -> float: ...

    @property
    def y(self) -> float: ...

    @property
    def size(self) -> float: ...


def gap(spot: Spot, other: Spot) -> float:
    """From centre to centre, in die widths."""
    return math.dist((spot.x, spot.y), (other.x, other.y)) * 2 / (spot.size + other.size)


class Texture(NamedTuple):
    """A frame's fine pattern, whatever the light."""

    levels: Array
    scale: float  # its size over the picture's

    @classmethod
    def of(cls, detail: Picture, scale: float) -> "Texture":
        return cls(local_contrast(cv2.GaussianBlur(cv2.cvtColor(detail, cv2.COLOR_BGR2GRAY), (3, 3), 0), 7), scale)

    def square(self, spot: Spot, span: float) -> Array:
        side = max(4, 2 * round(spot.size * self.scale * span / 2))
        middle = (round(spot.x * self.scale) - 0.5, round(spot.y * self.scale) - 0.5)
        return cv2.getRectSubPix(self.levels, (side, side), middle)


class Patch:
    """A small picture of a die where it lies."""

    def __init__(self, texture: Texture, spot: Spot) -> None:
        self._spot, self._template = spot, texture.square(spot, _SPAN)
        self._plain = _PLAIN * _spread(self._template)

    def correlation(self, texture: Texture) -> float:
        around = texture.square(self._spot, _SPAN + 2 * _SLACK)
        if _spread(around) < self._plain:  # bare floor or skin, which is quicker to tell this way
            return 0
        return cv2.minMaxLoc(cv2.matchTemplate(around, self._template, cv2.TM_CCOEFF_NORMED))[1]

    def matches(self, texture: Texture) -> bool:
        difference = cv2.norm(texture.square(self._spot, _SPAN), self._template) / len(self._template)
        return difference < self._plain or self.correlation(texture) > ALIKE  # most dice are just as they were


def _spread(levels: Array) -> float:
    return float(cv2.meanStdDev(levels)[1][0, 0])
