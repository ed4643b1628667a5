"""Finds where dice may be, from the finder network's heat map."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.reading.crops import Pyramid, shrink
from vision.reading.model_spec import FINDER_DIE_PX, FINDER_RANGE, FINDER_STRIDE, KNOWN_DIE_PX
from vision.reading.runtime import Network

MIN_HEAT = 0.3
_MAX_SPOTS = 400
_SAME_DIE = 0.38  # the intersection over the union of two spots' squares
_FIRST_LOOK_PX = 800  # the long side at the finest scale: it finds dice down to a fiftieth of the picture


class Candidate(NamedTuple):
    x: float
    y: float
    size: float
    heat: float

    def overlaps(self, other: "Candidate") -> bool:
        return math.hypot(self.x - other.x, self.y - other.y) < 0.5 * max(self.size, other.size)


def find_spots(network: Network, pyramid: Pyramid, die_px: float | None) -> list[Candidate]:
    """The likeliest first. Spots of very different sizes may overlap: the face reader settles which is a die."""
    spots = np.concatenate([_spots(network, level, pyramid.picture) for level in _levels(pyramid, die_px)])
    boxes = np.column_stack([spots[:, :2] - spots[:, 2:3] / 2, spots[:, 2], spots[:, 2]])
    kept = cv2.dnn.NMSBoxes(boxes.tolist(), spots[:, 3].tolist(), 0, _SAME_DIE)
    return list(map(Candidate._make, spots[list(kept[:_MAX_SPOTS])].tolist()))


def _levels(pyramid: Pyramid, die_px: float | None) -> Iterator[Picture]:
    if die_px:
        yield pyramid.shrink(KNOWN_DIE_PX / die_px)
        return
    level = pyramid.shrink(min(1, _FIRST_LOOK_PX / max(pyramid.picture.shape[:2])))
    while True:
        yield level
        if min(level.shape[:2]) <= FINDER_RANGE[1]:
            return
        level = shrink(level, 0.5)


def _spots(network: Network, level: Picture, picture: Picture) -> Array:
    """A row for each cell that may hold a die's centre, with the fields of a Candidate."""
    below, beside = (-length % FINDER_STRIDE for length in level.shape[:2])
    padded = cv2.copyMakeBorder(level, 0, below, 0, beside, cv2.BORDER_REPLICATE)
    if min(level.shape[:2]) > FINDER_RANGE[1]:
        answer = network(padded[None])[0]
    else:  # one die may fill it, and the finder expects some floor round a die
        floor = np.median(np.vstack([level[0], level[-1], level[:, 0], level[:, -1]]), axis=0).tolist()
        framed = cv2.copyMakeBorder(padded, *(FINDER_STRIDE,) * 4, cv2.BORDER_CONSTANT, value=floor)
        answer = network(framed[None])[0, :, 1:-1, 1:-1]
    rows, columns = np.nonzero(answer[0] > np.log(MIN_HEAT / (1 - MIN_HEAT)))
    logit, dx, dy, growth = answer[:, rows, columns]
    zoom_x, zoom_y = picture.shape[1] / level.shape[1], picture.shape[0] / level.shape[0]
    x, y = (columns + 0.5 + dx) * FINDER_STRIDE * zoom_x - 0.5, (rows + 0.5 + dy) * FINDER_STRIDE * zoom_y - 0.5
    return np.column_stack([x, y, FINDER_DIE_PX * np.exp(growth.clip(-1, 1)) * zoom_x, 1 / (1 + np.exp(-logit))])
