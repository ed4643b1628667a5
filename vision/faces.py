"""Reads the face at each spot, and looks again at those in doubt."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.classes import CROP_PX, CROP_SPAN, FACES
from vision.finder import Spot
from vision.runtime import Network

_SETTLED = 0.975  # a first look this confident needs no second
_SECOND_LOOKS = ((40, 1.0), (130, 0.94), (200, 1.06), (290, 1.0))  # turn in degrees, and zoom
_BATCH = 16


class Look(NamedTuple):
    spot: Spot  # as the face reader places it, which is closer than the finder does
    chances: Array  # of each of FACES
    cocked: float


def look_at(network: Network, frames: Sequence[Picture], spots: Sequence[Spot]) -> list[Look]:
    """`frames` show the same resting dice. Second looks are shared among them, to average out noise."""
    looks = _look(network, [_crop(frames[0], spot) for spot in spots], spots)
    for index, first in enumerate(looks):
        if first.chances.max() < _SETTLED:
            crops = [_crop(frames[i % len(frames)], first.spot, *view) for i, view in enumerate(_SECOND_LOOKS)]
            more = _look(network, crops, [first.spot] * len(crops))
            chances = np.mean([look.chances for look in more], axis=0)
            looks[index] = Look(first.spot, chances, float(np.mean([look.cocked for look in more])))
    return looks


def _look(network: Network, crops: Sequence[Picture], spots: Sequence[Spot]) -> list[Look]:
    answers = [row for i in range(0, len(crops), _BATCH) for row in network(np.stack(crops[i : i + _BATCH]))]
    looks = []
    for (x, y, size, heat), answer in zip(spots, answers, strict=True):
        logits, (lean, *place) = answer[: len(FACES)], answer[len(FACES) : len(FACES) + 4].tolist()
        chances = np.exp(logits - logits.max())
        dx, dy, growth = np.clip(np.array(place) / 8, -0.25, 0.25).tolist()
        spot = Spot(x + dx * size, y + dy * size, size * float(np.exp(growth)), heat)
        looks.append(Look(spot, chances / chances.sum(), float(1 / (1 + np.exp(-lean)))))
    return looks


def _crop(picture: Picture, spot: Spot, turn: float = 0, zoom: float = 1) -> Picture:
    """Cut at a multiple of the size wanted and then averaged down, since warping alone would alias."""
    span = spot.size * CROP_SPAN / zoom
    px = CROP_PX * min(8, max(1, round(span / CROP_PX + 0.2)))
    move = cv2.getRotationMatrix2D((spot.x, spot.y), turn, px / span)
    move[:, 2] += (px - 1) / 2 - np.array([spot.x, spot.y])
    large = cv2.warpAffine(picture, move, (px, px), borderMode=cv2.BORDER_REPLICATE)
    return cv2.resize(large, (CROP_PX, CROP_PX), interpolation=cv2.INTER_AREA)
