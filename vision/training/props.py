"""Things that lie in a tray and are not dice: coins, counters, beads, pawns, pencils and toy bricks."""

import cv2
import numpy as np

from vision.arrays import Array, Picture, Sprite
from vision.render.marks import TILE, blank_tile, stamp
from vision.render.noise import noise_field
from vision.training.fonts import installed_fonts
from vision.training.sampling import Rng, between, colour, pick
from vision.training.surfaces import cut


def random_prop(rng: Rng) -> Sprite:
    outline, relief = pick(rng, [_disc, _disc, _figure, _stick, _brick])(rng)
    fullness = np.minimum(cv2.distanceTransform(outline, cv2.DIST_L2, 3) / pick(rng, [3, 6, 40]), 1) ** 0.5
    height = cv2.GaussianBlur(fullness * 8 + relief * np.float32(between(rng, -2, 2) / 255), (0, 0), 1.5)
    slope = cv2.Sobel(height, -1, 1, 0) / 8
    light = 0.8 + np.clip(slope, -1, 1) * between(rng, 0.2, 0.8) + noise_field(rng, (TILE, TILE), 2, 1) * 0.05
    base = colour(rng)
    paint = base + (colour(rng) - base) * (relief[:, :, None] / 255) * pick(rng, [0, 0.3, 1])
    lit = np.clip(paint * light[:, :, None], 0, 1) * outline[:, :, None]
    return cv2.resize(np.dstack([lit, outline]).astype(np.uint8), (68, 68), interpolation=cv2.INTER_AREA)


def scrap(rng: Rng, surface: Picture) -> Sprite:
    """A ragged patch of some surface: what the gap between two things looks like, or a corner of one."""
    turns = np.sort(rng.uniform(0, 2 * np.pi, pick(rng, [4, 5, 6, 9])))
    corners = 32 + np.stack([np.cos(turns), np.sin(turns)], axis=1) * rng.uniform(20, 42, (len(turns), 1))
    if rng.random() < 0.4:
        half = (between(rng, 24, 31), between(rng, 10, 19))  # not square, or it would be a Fudge die's blank
        corners = 32 + np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * half + rng.normal(0, 3, (4, 2))
    outline = cv2.fillPoly(np.zeros((64, 64), np.uint8), [corners.astype(np.int32)], 255, cv2.LINE_AA)
    return np.dstack([cut(rng, surface, 64, between(rng, 0.6, 2)) * (outline[:, :, None] / 255), outline]).astype(
        np.uint8
    )


def _disc(rng: Rng) -> tuple[Array, Array]:
    middle, fonts = (TILE // 2, TILE // 2), installed_fonts()
    outline = cv2.ellipse(blank_tile(), middle, (48, int(between(rng, 40, 49))), 0, 0, 360, 255, -1)
    if rng.random() < 0.3:
        return outline, blank_tile()
    design = pick(rng, pick(rng, [fonts.emblems, fonts.letters, list(pick(rng, fonts.upright).values())]))
    relief = stamp(design, between(rng, 0.5, 1.1), (0, 0))
    return outline, cv2.circle(relief, middle, int(between(rng, 36, 44)), 255, pick(rng, [1, 2, 5]))


def _figure(rng: Rng) -> tuple[Array, Array]:
    ink = pick(rng, installed_fonts().emblems)
    relief = stamp(ink, 1.3 * min(1, ink.shape[0] / ink.shape[1]), (0, 0))
    return cv2.dilate(cv2.threshold(relief, 60, 255, cv2.THRESH_BINARY)[1], np.ones((3, 3), np.uint8)), relief


def _brick(rng: Rng) -> tuple[Array, Array]:
    """Its studs are outlined, where pips are filled."""
    studs, relief = np.array(pick(rng, [(2, 2), (2, 2), (3, 2), (4, 2), (2, 1)])), blank_tile()
    step = int(98 / np.hypot(*studs))
    corner = (TILE - studs * step) // 2
    for place in np.ndindex(*studs):
        cv2.circle(relief, (corner + np.array(place) * step + step // 2).tolist(), round(step * 0.3), 255, 2)
    return cv2.rectangle(blank_tile(), corner.tolist(), (corner + studs * step).tolist(), 255, -1), relief


def _stick(rng: Rng) -> tuple[Array, Array]:
    outline = cv2.line(blank_tile(), (12, TILE // 2), (TILE - 12, TILE // 2), 255, int(between(rng, 5, 22)))
    return outline, cv2.line(blank_tile(), (25, 0), (25, TILE), 255, 9)
