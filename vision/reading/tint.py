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

    def distance(self, other: "Tint") -> float:
        ratios = [math.log((ours + _DARK) / (theirs + _DARK)) for ours, theirs in zip(self, other, strict=True)]
        brightness = sum(ratios) / 3
        return math.hypot(*(ratio - brightness for ratio in ratios), _BRIGHTNESS_WEIGHT * brightness)


def same_tint(a: Tint | None, b: Tint | None) -> bool:
    """True also if either is not known."""
    return a is None or b is None or a.distance(b) < SAME_TINT
