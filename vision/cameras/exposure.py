"""Measures light in a picture. Pixel values are gamma-encoded: twice the light raises them by only 37%."""

from collections.abc import Sequence

import numpy as np

from vision.arrays import Picture
from vision.sighting import SeenDie

_LINEAR = (np.arange(256, dtype=np.float32) / 255) ** 2.2
_CLIPPED_LEVEL = 250
_SAMPLES_ACROSS = 48
_MAX_CLIPPED_OF_DIE = 0.3  # white pips and a glint are less
_MAX_DRIFT, _MAX_MORE_CLIPPED, _DRIFT_SECONDS = 2.0, 0.25, 10.0


def _sample(picture: Picture) -> Picture:
    step = max(1, picture.shape[1] // _SAMPLES_ACROSS)
    return picture[::step, ::step]


def linear_light(picture: Picture) -> float:
    """The mean, from just above 0 to 1."""
    return float(_LINEAR[_sample(picture)].mean()) + 1e-4


def clipped_share(picture: Picture) -> float:
    """Of the pixels, those with two or three channels clipped. A vivid colour clips one and stays readable."""
    return float(((_sample(picture) >= _CLIPPED_LEVEL).sum(axis=2) >= 2).mean()) if picture.size else 0.0


def has_burnt_die(picture: Picture, dice: Sequence[SeenDie]) -> bool:
    def middle(centre: float, size: float) -> slice:
        return slice(max(0, round(centre - size * 0.35)), round(centre + size * 0.35))

    return any(
        clipped_share(picture[middle(die.y, die.size), middle(die.x, die.size)]) > _MAX_CLIPPED_OF_DIE for die in dice
    )


class LightDrift:
    """Tells when the room's light has left a locked exposure behind, for longer than a hand or a shadow stays."""

    def __init__(self) -> None:
        self._first: tuple[float, float] | None = None
        self._steady_at = 0.0

    def has_drifted(self, picture: Picture, time: float) -> bool:
        light, clipped = linear_light(picture), clipped_share(picture)
        first_light, first_clipped = self._first = self._first or (light, clipped)
        if 1 / _MAX_DRIFT < light / first_light < _MAX_DRIFT and clipped - first_clipped < _MAX_MORE_CLIPPED:
            self._steady_at = time
        return time - self._steady_at > _DRIFT_SECONDS
