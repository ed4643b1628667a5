"""The angle of the camera, as the dice show it.

A flat die's top leans in the picture by the camera's own lean, and more the further the die lies from the middle.
Neither the lean nor the lens is known, so a grid of cameras is weighed by how many of the dice each one explains.
"""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from vision.arrays import Array
from vision.reading.die_sizes import DieSizes

_MEMORY = 16  # dice
_MIN_EXPONENT = -25  # keeps products clear of denormal floats, which are slow
# The share of dice that are cocked, spread over every tilt. Dice in a photo have mostly been laid out for it.
_COCKED_DENSITY_MOUNTED, _COCKED_DENSITY_HAND_HELD = 0.012, 0.001

# A lean is the x and y of the floor's normal. A hand-held camera looks forward, so its floor leans up the picture.
_LEANS = np.array([complex(x, y) for x, y in product(range(-5, 6), range(-14, 6))]) * 0.07
_INVERSE_FOCAL_LENGTHS = {0.0: 0.1, 0.6: 0.2, 1.0: 0.3, 1.35: 0.3, 1.8: 0.1}  # in picture widths, with their priors
# Seen from above, cubes in a neat row all have a face edge on, just as if that were their top and the camera lay low.
_EDGE_ON, _EDGE_ON_WEIGHT = 0.96, 0.4
_SPREADS = {0.055: 0.7, 0.13: 0.3}  # the error in a flat die's tilt: small, or large on dice that are hard to measure


def _normal_density(mean: complex, spread: float) -> Array:
    return np.asarray(np.exp(-0.5 * (np.abs(_LEANS - mean) / spread) ** 2) / spread**2)


def _log_prior(lean_density: Array) -> Array:
    """By spread, focal length and lean."""
    rest = np.outer(list(_SPREADS.values()), list(_INVERSE_FOCAL_LENGTHS.values()))
    return np.asarray(np.log(rest[:, :, None] * lean_density), np.float32)


_HAND_HELD_DENSITY = 0.93 * _normal_density(-0.09j, 0.19) + 0.07 * _normal_density(-0.8j, 0.19)
_HAND_HELD, _MOUNTED = _log_prior(_HAND_HELD_DENSITY), _log_prior(0.02 * _HAND_HELD_DENSITY + _normal_density(0, 0.06))
_LEAN_X, _LEAN_Y = np.unique(_LEANS.real).astype(np.float32), np.unique(_LEANS.imag).astype(np.float32)
_LENSES = np.array(list(_INVERSE_FOCAL_LENGTHS), np.float32)
_SPREAD = np.array(list(_SPREADS), np.float32)[:, None, None, None]


class Observation(NamedTuple):
    place: complex  # from the middle of the picture, in picture widths
    size: float  # likewise
    tilts: Array  # complex, of each face that may be the top


class Judgement(NamedTuple):
    top: Array  # the chance of each of the observation's faces, if the die is flat
    cocked: float


class Viewpoint:
    """What the last few dice have shown of a camera that stays put. Keep one for each camera."""

    def __init__(self, sizes: DieSizes | None = None) -> None:
        self._earlier: list[tuple[Observation, Array]] = []
        self.sizes = sizes or DieSizes()

    def judge(self, dice: Sequence[Observation], mounted: bool) -> list[Judgement]:
        """A `mounted` camera is expected to look straight down."""
        if not dice:
            return []
        across, down = _flat_densities(dice)
        densities = (across.swapaxes(-1, -2) @ down).reshape(len(dice), -1)
        densities += _COCKED_DENSITY_MOUNTED if mounted else _COCKED_DENSITY_HAND_HELD
        now = list(zip(dice, np.log(densities), strict=True))
        # A die that is read again must not count twice.
        gone = [old for old in self._earlier if all(abs(old[0].place - die.place) > die.size / 4 for die in dice)]
        log_weights = (_MOUNTED if mounted else _HAND_HELD).ravel() + sum(evidence for _, evidence in gone + now)
        self._earlier = (gone + now)[-_MEMORY:]
        weights = np.exp((log_weights - log_weights.max()).clip(_MIN_EXPONENT))
        shares = (weights / weights.sum() / densities).reshape(*across.shape[:3], len(_LEAN_X), len(_LEAN_Y))
        tops = np.vecdot(across @ shares, down).sum(axis=(1, 2))
        flat = tops.sum(axis=1, keepdims=True)
        rows = zip(dice, tops / flat, flat.ravel().tolist(), strict=True)
        return [Judgement(top[: len(die.tilts)], 1 - chance) for die, top, chance in rows]


def _flat_densities(dice: Sequence[Observation]) -> tuple[Array, Array]:
    """The density of a face's tilt if it is the top of a flat die, as a factor for each axis of the lean.

    Each is by die, spread, focal length, face and lean.
    """
    counts = np.array([len(die.tilts) for die in dice])
    in_view = np.arange(counts.max()) < counts[:, None]
    tilts = np.zeros(in_view.shape, complex)
    tilts[in_view] = np.concatenate([die.tilts for die in dice])
    off_axis = np.array([die.place for die in dice])[:, None, None] * _LENSES[:, None]
    lean = (tilts[:, None] - off_axis / np.sqrt(1 + np.abs(off_axis) ** 2)).astype(np.complex64)[:, None, :, :, None]
    across, down = (
        np.exp(np.maximum(-0.5 * ((part - grid) / _SPREAD) ** 2, _MIN_EXPONENT)) / (_SPREAD * (2 * np.pi) ** 0.5)
        for part, grid in ((lean.real, _LEAN_X), (lean.imag, _LEAN_Y))
    )
    weights = in_view * np.where(np.abs(tilts) > _EDGE_ON, _EDGE_ON_WEIGHT, 1).astype(np.float32)
    return across * weights[:, None, None, :, None], down
