"""What cheap cameras do to a picture."""

import cv2
import numpy as np

from vision.arrays import Picture
from vision.training.sampling import Rng, between, pick, scaled

_LEVELS = np.arange(256, dtype=np.float32)[:, None] / 255
_GRAIN = np.random.default_rng(0).normal(size=(512, 512, 3)).astype(np.float32)


def degrade(rng: Rng, picture: Picture, softness: float = 1) -> Picture:
    """`softness` scales the blur: a frame reduced for the finder is sharper than a crop."""
    height, width = picture.shape[:2]
    chance = rng.random(8)
    if chance[0] < 0.3:
        picture = cv2.GaussianBlur(picture, (5, 5), scaled(rng, 0.4, 1.15) * softness)
    elif chance[0] < 0.33:
        smear = np.zeros((5, 5), np.float32)
        cv2.line(smear, (2, 2), tuple(rng.integers(0, 5, 2).tolist()), 1)
        picture = cv2.filter2D(picture, -1, smear / smear.sum())
    if chance[1] < 0.13 * softness:
        shrink = between(rng, 0.3 if softness == 1 and rng.random() < 0.4 else 0.5, 0.9)
        picture = cv2.resize(picture, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    if chance[2] < 0.25:
        amount = between(rng, 0.3, 1.3)
        picture = cv2.addWeighted(picture, 1 + amount, cv2.blur(picture, (3, 3)), -amount, 0)
    picture = _recolour(rng, picture)
    if chance[5] < 0.05:
        picture = _burn_out(rng, picture)
    if chance[3] < 0.5:
        x, y = rng.integers(0, 512 - width, 2)
        grain = _GRAIN[y : y + picture.shape[0], x : x + picture.shape[1]]
        picture = cv2.addWeighted(picture, 1, grain, scaled(rng, 1, 6), 0, dtype=cv2.CV_8U)
    if chance[4] < 0.3:
        packed = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(between(rng, 55, 97))])[1]
        picture = np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))
    return cv2.resize(picture, (width, height), interpolation=pick(rng, [cv2.INTER_LINEAR, cv2.INTER_CUBIC]))


def _burn_out(rng: Rng, picture: Picture) -> Picture:
    """Exposed for a dark floor: pale faces clip to white, and their glow eats into the ink."""
    bright = picture.astype(np.float32) * scaled(rng, 1.3, 2.4)
    glow = cv2.GaussianBlur(np.maximum(bright - 255, 0), (0, 0), between(rng, 0.7, 2))
    return cv2.convertScaleAbs(bright + glow * between(rng, 0, 0.7))


def _recolour(rng: Rng, picture: Picture) -> Picture:
    """White balance, exposure, contrast and saturation."""
    saturation = 0 if rng.random() < 0.04 else scaled(rng, 0.55, 1.45)
    mix = saturation * np.eye(3) + (1 - saturation) / 3
    if rng.random() < 0.15:
        mix = mix[rng.permutation(3)]
    warmth = rng.normal(0.03, 0.13)
    gains = np.exp(np.array([-1.3 * warmth, rng.normal(0, 0.04), warmth]) * (saturation > 0)) * scaled(rng, 0.7, 1.45)
    black = between(rng, -0.1, 0.15) * (rng.random() < 0.5)
    curve = black + (1 - black) * _LEVELS ** scaled(rng, 0.68, 1.35) * gains
    return cv2.LUT(cv2.transform(picture, mix), np.clip(curve * 255, 0, 255).astype(np.uint8)[None])
