"""The side of the tray that dice were thrown from."""

import cmath
import math
from collections.abc import Sequence
from typing import Protocol

_SAME_SIDE, _OTHER_SIDE = math.radians(45), math.radians(60)


class FromSide(Protocol):
    @property
    def came_from(self) -> float | None: ...


def angle_between(ours: Sequence[FromSide], theirs: Sequence[FromSide]) -> float | None:
    """In radians. None if either hand was not seen."""
    a, b = (sum(cmath.rect(1, die.came_from) for die in dice if die.came_from is not None) for dice in (ours, theirs))
    return abs(cmath.phase(a / b)) if a and b else None


def same_side(ours: Sequence[FromSide], theirs: Sequence[FromSide]) -> bool | None:
    """Whether two handfuls came from one side of the tray. None if that is not clear."""
    angle = angle_between(ours, theirs)
    return None if angle is None or _SAME_SIDE <= angle <= _OTHER_SIDE else angle < _SAME_SIDE
