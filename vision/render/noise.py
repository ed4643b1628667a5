"""Smooth random fields, from which marble, speckle, felt and wood are made."""

from functools import cache

import cv2
import numpy as np

from vision.arrays import Array

_SIDE = 256


@cache
def _sheet(slope: float) -> Array:
    """Tileable noise of spread 1. The steeper the slope of its spectrum, the smoother it is."""
    frequency = np.hypot(np.fft.fftfreq(_SIDE)[:, None], np.fft.rfftfreq(_SIDE)) + 0.02
    white = np.random.default_rng(round(slope * 10)).normal(size=(_SIDE, _SIDE))
    sheet = np.fft.irfft2(np.fft.rfft2(white) / frequency**slope)
    return np.asarray((sheet - sheet.mean()) / sheet.std(), np.float32)


def noise_at(x: Array, y: Array, slope: float) -> Array:
    """The noise at two-dimensional arrays of positions, which wrap round."""
    x, y = x.astype(np.float32), y.astype(np.float32)
    return cv2.remap(_sheet(slope), x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)


def noise_field(
    rng: np.random.Generator, size: tuple[int, int], slope: float, grain: float, streak: float = 1
) -> Array:
    """A field of `size` (width, height), magnified by `grain` and drawn out `streak` times in one direction."""
    angle = rng.uniform(0, np.pi)
    along, across = np.array([np.cos(angle), np.sin(angle)]), np.array([-np.sin(angle), np.cos(angle)])
    move = np.column_stack([np.stack([along / streak, across]) / grain, rng.uniform(0, _SIDE, 2)])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(_sheet(slope), move, size, flags=flags, borderMode=cv2.BORDER_WRAP)
