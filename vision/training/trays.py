"""Training examples for the finder: a patch of tray, and where its dice are."""

from functools import partial
from typing import NamedTuple

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.reading.model_spec import FINDER_DIE_PX, FINDER_RANGE, FINDER_STRIDE, KNOWN_DIE_PX
from vision.render.compositor import Compositor, turned
from vision.training.assets import Assets, draw_cube, lay_distant_tray, random_shadows, random_warp, squared_up
from vision.training.augment import degrade
from vision.training.props import scrap
from vision.training.sampling import Rng, between, pick, scaled
from vision.training.surfaces import cut

PATCH_PX = 112
_CELLS = (np.arange(PATCH_PX // FINDER_STRIDE) + 0.5) * FINDER_STRIDE - 0.5
# Those of a tray that is set up, those of a photo, and some that are too large or too small to be found.
_WIDTHS = [(0.7 * KNOWN_DIE_PX, 1.25 * KNOWN_DIE_PX)] * 8 + [(12, 50)] * 13 + [(55, 170)] * 3 + [(5, 7.5)]

Place = tuple[float, float, float]  # x, y, width


class Example(NamedTuple):
    picture: Picture
    heat: Array  # 1 at a die's centre, falling away round it
    counts: Array  # 0 where either answer is fair: a die just outside the finder's range
    place: Array  # from each cell to its die, in cells, and the die's log width


def random_tray(rng: Rng, assets: Assets) -> Example:
    picture, dice = (_photographed if rng.random() < 0.06 and assets.photos else _rendered)(rng, assets)
    heat, counts = np.zeros((len(_CELLS),) * 2, np.float32), np.ones((len(_CELLS),) * 2, np.float32)
    place = np.zeros((3, *heat.shape), np.float32)
    low, high = FINDER_RANGE
    for x, y, size in dice:
        dx, dy = np.meshgrid(x - _CELLS, y - _CELLS)
        distance = np.hypot(dx, dy)
        truth = np.stack([dx / FINDER_STRIDE, dy / FINDER_STRIDE, np.full_like(dx, np.log(size / FINDER_DIE_PX))])
        if low <= size <= high and min(x, y) >= 0 and max(x, y) < PATCH_PX:
            # Flat on top, so that the nearest cell is worth 1 wherever the centre falls in it.
            bump = np.exp(-0.5 * (np.maximum(distance - 4.5, 0) / (0.1 * size + 1)) ** 2)
            own = bump > heat
            heat[own] = bump[own]
            counts[own & (bump > 0.3)], place[:, own] = 1, truth[:, own]
        elif low * 0.7 <= size <= high * 1.25:
            unmarked = (distance < max(size * 0.25, FINDER_STRIDE)) & (heat < 0.3)
            counts[unmarked], place[:, unmarked] = 0, truth[:, unmarked]
    return Example(degrade(rng, picture, 0.65), heat, counts, place)


def _rendered(rng: Rng, assets: Assets) -> tuple[Picture, list[Place]]:
    compositor = Compositor(PATCH_PX, PATCH_PX)
    size = scaled(rng, *pick(rng, _WIDTHS))
    angle = between(rng, 0, 7) if rng.random() < 0.12 else None  # of rows of cubes that are pushed together
    count = int(between(rng, 0, 1.5 + min(pick(rng, [14, 14, 14, 40]), 0.55 * (PATCH_PX / size) ** 2)))
    dice = _scatter(rng, size, count) if angle is None else _rows(rng, size, angle)
    for _ in range(pick(rng, [0, 0, 1, 1, 3])):
        x, y = rng.uniform(0, PATCH_PX, 2)
        prop = pick(rng, assets.props) if rng.random() < 0.6 else scrap(rng, pick(rng, assets.surfaces))
        compositor.lay(prop, x, y, size * scaled(rng, 0.4, 2), random_warp(rng))
    if rng.random() < 0.1:
        x, y = rng.uniform(0, PATCH_PX, 2)
        compositor.lay(pick(rng, assets.hands), x, y, min(size, 40) * between(rng, 4, 12), random_warp(rng))
    if rng.random() < 0.1:
        lay_distant_tray(rng, assets, compositor, rng.uniform(0, PATCH_PX, 2), scaled(rng, 24, 52))
    draw = partial(assets.dice.draw, rng, blanks=0.09) if angle is None else partial(draw_cube, rng, assets)
    alike = draw() if rng.random() < (0.3 if angle is None else 0.7) else None  # a matched set is harder to tell apart
    for x, y, width in dice:
        sprite, truth = alike or draw()
        compositor.lay(sprite, x, y, width, random_warp(rng) if angle is None else squared_up(rng, truth, angle))
    surface = cut(rng, pick(rng, assets.surfaces), PATCH_PX, scaled(rng, 0.55, 1.6))
    return compositor.over(surface, random_shadows(rng, size, alike[0] if alike else None)), dice


def _scatter(rng: Rng, size: float, count: int) -> list[Place]:
    dice: list[Place] = []
    huddle = between(rng, 0, 0.8)
    for _ in range(count):
        width, (x, y) = size * scaled(rng, 0.85, 1.18), rng.uniform(-3, PATCH_PX + 3, 2)
        if dice and rng.random() < huddle:
            x, y = pick(rng, dice)[:2] + turned(between(rng, 0, 7))[0] * size * between(rng, 0.66, 1.1)
        if all(np.hypot(x - a, y - b) > 0.33 * (width + other) for a, b, other in dice):
            dice.append((x, y, width))
    return dice


def _rows(rng: Rng, size: float, angle: float) -> list[Place]:
    step, full, centre = size * between(rng, 0.72, 0.9), between(rng, 0.6, 1), rng.uniform(0.3, 0.7, 2) * PATCH_PX
    shape = pick(rng, [1, 2, 2, 3, 4]), pick(rng, [2, 3, 4, 6])
    cells = np.array([cell for cell in np.ndindex(shape) if rng.random() < full]).reshape(-1, 2) - np.array(shape) / 2
    return [(x, y, size) for x, y in centre + (cells + rng.normal(0, 0.03, cells.shape)) @ turned(angle).T * step]


def _photographed(rng: Rng, assets: Assets) -> tuple[Picture, list[Place]]:
    photo = pick(rng, assets.photos)
    height, width = photo.picture.shape[:2]
    centre, zoom = rng.uniform(0, 1, 2) * (width, height), 0.5
    if photo.dice:
        die = pick(rng, photo.dice)
        zoom = scaled(rng, 12, 56) / die.size
        centre = np.array([die.x, die.y]) + rng.normal(0, 30 / zoom, 2) if rng.random() < 0.7 else centre
    move = cv2.getRotationMatrix2D(tuple(centre), between(rng, 0, 360), zoom)
    move[:, 2] = move[:, 2] + PATCH_PX / 2 - centre
    smooth = cv2.GaussianBlur(photo.picture, (0, 0), 0.35 / zoom)
    picture = cv2.warpAffine(smooth, move, (PATCH_PX, PATCH_PX), borderValue=cv2.mean(smooth))
    places = [(move @ (die.x, die.y, 1), die.size * zoom) for die in photo.dice]
    return picture, [(x, y, size) for (x, y), size in places]
