"""A rough hand and forearm: the thing most often in a tray that is not a die."""

import cv2
import numpy as np

from vision.arrays import Array, Sprite
from vision.render.noise import noise_field

_PX = 256


def hand(rng: np.random.Generator, colour: tuple[int, int, int] | None = None) -> Sprite:
    """Fingers to the right, the arm leaving by the left. The `colour` is blue first, and by default any skin's."""
    shape = np.zeros((_PX, _PX), np.uint8)
    cv2.line(shape, (0, 128), (110, 128), 255, int(rng.integers(44, 58)))
    cv2.ellipse(shape, (128, 128), (46, 38), 0, 0, 360, 255, -1)
    spread, length = rng.uniform(0, 0.22), rng.uniform(20, 75)
    fingers = [((160, 128 + 19 * k), k * spread, length * (1 - 0.1 * k * k)) for k in (-1.5, -0.5, 0.5, 1.5)]
    nails = np.zeros_like(shape)
    for root, angle, reach in [*fingers, ((120, 100), -rng.uniform(0.5, 1.2), 50)]:
        tip = np.array(root) + reach * np.array([np.cos(angle), np.sin(angle)])
        cv2.line(shape, _pixel(np.array(root)), _pixel(tip), 255, 17)
        cv2.ellipse(nails, _pixel(tip), (6, 5), np.degrees(angle), 0, 360, 1, -1)
    fullness = np.minimum(cv2.distanceTransform(shape, cv2.DIST_L2, 3) / 12, 1) ** 0.5
    side_light = cv2.Sobel(cv2.blur(fullness, (7, 7)), -1, 0, 1) * rng.uniform(-0.4, 0.4)
    creases = noise_field(rng, (_PX, _PX), 1.5, 1, 3) * rng.uniform(0.03, 0.12)
    light = 0.4 + 0.6 * fullness + side_light + creases + nails * rng.uniform(0, 0.2)
    skin = np.array([rng.uniform(0.5, 0.75), rng.uniform(0.66, 0.8), 1]) * rng.uniform(100, 240)
    skin = np.array(colour) if colour else skin
    cover = cv2.blur(shape, (3, 3))[:, :, None]
    return np.dstack([np.clip(light[:, :, None] * skin, 0, 255) * (cover / 255), cover]).astype(np.uint8)


def _pixel(point: Array) -> tuple[int, int]:
    return round(point[0]), round(point[1])
