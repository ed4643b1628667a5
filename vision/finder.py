"""Finds where dice may be, from the finder network's heat map."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from vision.arrays import Picture
from vision.classes import FINDER_DIE_PX, FINDER_RANGE, FINDER_STRIDE
from vision.runtime import Network

_FAINTEST = 0.2
_MOST_SPOTS = 400
_FIRST_LOOK_PX = 800  # the long side at the finest scale: it finds dice down to a fiftieth of the picture


class Spot(NamedTuple):
    x: float
    y: float
    size: float
    heat: float


def shrink(picture: Picture, scale: float) -> Picture:
    """As INTER_AREA does, in a fraction of the time: OpenCV is only quick at halving."""
    size = (max(1, round(picture.shape[1] * scale)), max(1, round(picture.shape[0] * scale)))
    while picture.shape[1] >= size[0] * 2 and picture.shape[0] >= size[1] * 2:
        even = picture[: picture.shape[0] // 2 * 2, : picture.shape[1] // 2 * 2]
        picture = cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.resize(picture, size, interpolation=cv2.INTER_LINEAR)


def find_spots(network: Network, picture: Picture, die_px: float | None) -> list[Spot]:
    """The likeliest first. Spots of very different sizes may overlap: the face reader settles which is a die."""
    spots = [spot for level in _levels(picture, die_px) for spot in _spots(network, level, picture)]
    kept: list[Spot] = []
    for spot in sorted(spots, key=lambda spot: -spot.heat):
        if not any(_same_die(spot, other) for other in kept):
            kept.append(spot)
        if len(kept) == _MOST_SPOTS:
            break
    return kept


def _levels(picture: Picture, die_px: float | None) -> Iterator[Picture]:
    if die_px:
        yield shrink(picture, FINDER_DIE_PX / die_px)
        return
    level = shrink(picture, min(1, _FIRST_LOOK_PX / max(picture.shape[:2])))
    while True:
        yield level
        if min(level.shape[:2]) <= FINDER_RANGE[1]:
            return
        level = shrink(level, 0.5)


def _spots(network: Network, level: Picture, picture: Picture) -> Iterator[Spot]:
    logit, dx, dy, growth = network(level[None])[0]
    heat = 1 / (1 + np.exp(-logit.clip(-20, 20)))
    zoom_x, zoom_y = picture.shape[1] / level.shape[1], picture.shape[0] / level.shape[0]
    for row, column in np.argwhere(heat > _FAINTEST):
        yield Spot(
            float((column + 0.5 + dx[row, column]) * FINDER_STRIDE * zoom_x - 0.5),
            float((row + 0.5 + dy[row, column]) * FINDER_STRIDE * zoom_y - 0.5),
            float(FINDER_DIE_PX * np.exp(growth[row, column].clip(-1, 1)) * zoom_x),
            float(heat[row, column]),
        )


def _same_die(a: Spot, b: Spot) -> bool:
    reach = 0.45 * min(a.size, b.size)
    return abs(a.x - b.x) < reach and abs(a.y - b.y) < reach and 0.65 < a.size / b.size < 1.55
