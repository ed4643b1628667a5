"""A die's measured colour. Plain values, so that the turn flow can compare them without OpenCV."""

import math
from typing import NamedTuple

COLOURS = ("white", "grey", "black", "red", "orange", "yellow", "green", "blue", "purple", "pink", "brown")
SAME_TINT = 0.4  # dice of one set lie within this distance of each other

_DARK = 24  # added to each channel, so that noise in a dark one counts for little
_BRIGHTNESS_WEIGHT = 0.5  # shadows and facets change brightness far more than hue


class Tint(NamedTuple):
    """The body's colour as the camera sees it under the tray's lamp, from 0 to 255."""

    red: int
    green: int
    blue: int

    @property
    def position(self) -> tuple[float, ...]:
        """In a space where distance is how unlike two dice look."""
        red, green, blue = math.log(self.red + _DARK), math.log(self.green + _DARK), math.log(self.blue + _DARK)
        brightness = (red + green + blue) / 3
        return red - brightness, green - brightness, blue - brightness, _BRIGHTNESS_WEIGHT * brightness

    def distance(self, other: "Tint") -> float:
        return math.dist(self.position, other.position)


def same_tint(a: Tint | None, b: Tint | None) -> bool:
    """True also if either is not known."""
    return a is None or b is None or a.distance(b) < SAME_TINT
