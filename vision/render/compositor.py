"""Lays sprites on a surface, with their shadows."""

import math
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import cv2
import numpy as np

from vision.arrays import Array, Picture, Sprite
from vision.render.raycast import SPRITE_FILL, WIDTH_OF_CIRCLE

_SHADOW_STEP_PX = 6


class Shadow(NamedTuple):
    dx: float
    dy: float
    blur: float
    strength: float
    glow: tuple[float, ...] = ()  # the blue, green and red that a translucent die lets into its shadow


class Compositor:
    """A transparent layer over the surface. Later sprites cover earlier ones."""

    def __init__(self, width: int, height: int) -> None:
        self._layer = np.zeros((height, width, 4), np.uint8)

    def lay(self, sprite: Sprite, x: float, y: float, size: float, warp: Array) -> None:
        """Place a sprite so that its die is `size` wide. `warp` is 2 x 2: a turn, perhaps with a stretch."""
        span = size / WIDTH_OF_CIRCLE / SPRITE_FILL
        if span < 0.7 * len(sprite):
            sprite = cv2.resize(sprite, (int(span * 1.2) + 1,) * 2, interpolation=cv2.INTER_AREA)
        left, top = max(0, int(x - span * 0.65)), max(0, int(y - span * 0.65))
        under = self._layer[top : max(0, int(y + span * 0.65) + 2), left : max(0, int(x + span * 0.65) + 2)]
        if not under.size:
            return
        move = np.empty((2, 3))
        move[:, :2] = warp * (span / len(sprite))
        move[:, 2] = (x - left, y - top) - move[:, :2].sum(axis=1) * (len(sprite) - 1) / 2
        over = cv2.warpAffine(sprite, move, (under.shape[1], under.shape[0]))
        under[:] = cv2.add(over, cv2.multiply(under, cv2.merge([255 - over[:, :, 3]] * 4), scale=1 / 255))

    def over(self, surface: Picture, shadows: Sequence[Shadow]) -> Picture:
        cover = self._layer[:, :, 3].astype(np.float32) / 255
        size = (cover.shape[1], cover.shape[0])
        light = 1 - cover
        for dx, dy, blur, strength, glow in shadows:
            # Steps along the light join the shadow to the foot of what casts it.
            count = max(2, int(math.hypot(dx, dy) / _SHADOW_STEP_PX))
            moves = (np.array([[1, 0, dx * step / count], [0, 1, dy * step / count]]) for step in range(1, count + 1))
            shade = reduce(np.maximum, (cv2.warpAffine(cover, move, size) for move in moves))
            shade = cv2.blur(shade, (int(blur) * 2 + 1,) * 2)
            light *= 1 - strength * shade
            if glow:
                surface = cv2.convertScaleAbs(
                    surface + shade[:, :, None] * (np.array(glow, np.float32) - surface) * 0.6
                )
        lit = cv2.multiply(surface, cv2.merge([light] * 3), dtype=cv2.CV_8U)
        return cv2.add(lit, cv2.cvtColor(self._layer, cv2.COLOR_BGRA2BGR))


def turned(angle: float) -> Array:
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
