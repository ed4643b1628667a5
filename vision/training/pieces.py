"""Solid game pieces, which the networks must not take for dice: meeples, pawns, tokens, buttons, blocks and gems."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np

from vision.arrays import Array, Sprite
from vision.render.marks import TILE, blank_tile, on_tile, paint_numeral, stamp
from vision.render.noise import noise_field
from vision.render.raycast import Body, pose, render
from vision.render.solids import Solid, convex_solid, platonic
from vision.training import materials
from vision.training.dice import random_shot
from vision.training.faces import random_numerals
from vision.training.fonts import installed_fonts
from vision.training.sampling import Rng, between, colour, pick, scaled

_PX = 68
_HALF_MEEPLE = [(0, 1), (0.22, 0.9), (0.28, 0.5), (0.9, 0.25), (0.9, 0), (0.45, -0.1), (0.85, -0.9), (0.25, -0.9)]


def random_piece(rng: Rng) -> Sprite:
    if rng.random() < 0.22:
        return _block(rng)
    if rng.random() < 0.15:
        return _turned(rng)
    outline, design = pick(rng, [_meeple, _token, _token, _token, _button, _tiles])(rng)
    return _extruded(rng, outline, design)


def _polygon(points: Array) -> Array:
    return cv2.fillPoly(blank_tile(), [on_tile(points)], 255, cv2.LINE_AA, 4)


def _regular(corners: int, radius: float) -> Array:
    turns = (np.arange(corners) + 0.5) * 2 * np.pi / corners
    return np.column_stack([np.sin(turns) * radius, np.cos(turns) * radius])


def _meeple(rng: Rng) -> tuple[Array, Array]:
    half = np.array([*_HALF_MEEPLE, (0, -0.5)]) + rng.normal(0, 0.05, (9, 2))
    outline = _polygon(np.vstack([half, half[::-1] * (-1, 1)]) * 0.62)
    return cv2.threshold(cv2.blur(outline, (7, 7)), 110, 255, cv2.THRESH_BINARY)[1], blank_tile()


def _token(rng: Rng) -> tuple[Array, Array]:
    """A counter or a poker chip. None is square, or it would be a d6 seen square on."""
    corners, fonts = pick(rng, [48, 48, 48, 48, 6, 8]), installed_fonts()
    if rng.random() < 0.6:
        numerals = replace(random_numerals(rng, 6), height=between(rng, 0.45, 0.95))
        design = paint_numeral(str(pick(rng, [1, 1, 2, 3, 4, 5, 5, 6, 8, 9, 10, 20, 25])), numerals)
    else:
        design = stamp(pick(rng, pick(rng, [fonts.emblems, fonts.signs])), between(rng, 0.5, 0.85), (0, 0))
    if rng.random() < 0.5:
        cv2.polylines(
            design, [on_tile(_regular(corners, between(rng, 0.55, 0.72)))], True, 255, pick(rng, [1, 3]), 8, 4
        )
    if corners == 48 and rng.random() < 0.3:
        for spoke in _regular(pick(rng, [4, 6, 8]), 1):
            cv2.polylines(design, [on_tile(np.outer([0.66, 0.85], spoke))], False, 255, 8, 8, 4)
    return _polygon(_regular(corners, 0.78)), design


def _button(rng: Rng) -> tuple[Array, Array]:
    """Its holes are like pips, but huddle in the middle of a round face."""
    design, middle = blank_tile(), (TILE // 2, TILE // 2)
    for hole in on_tile(_regular(pick(rng, [2, 4, 4]), between(rng, 0.14, 0.22))):
        cv2.circle(design, tuple(hole), int(between(rng, 50, 85)), 255, -1, cv2.LINE_AA, 4)
    return _polygon(_regular(48, 0.78)), cv2.circle(design, middle, int(between(rng, 28, 39)), 120, 2)


def _tiles(rng: Rng) -> tuple[Array, Array]:
    """Squares joined edge to edge, each with a raised rim."""
    cells, outline, design = {(0, 0)}, blank_tile(), blank_tile()
    for _ in range(pick(rng, [2, 3, 5, 7])):
        (x, y), (dx, dy) = pick(rng, sorted(cells)), pick(rng, [(0, 1), (1, 0), (0, -1), (-1, 0)])
        cells.add((x + dx, y + dy))
    places = np.array(sorted(cells), float)
    places -= (places.min(axis=0) + places.max(axis=0)) / 2
    step, inset = 0.78 / np.hypot(*(np.abs(places) + 0.5).T).max(), between(rng, 0.35, 0.6)
    for place in places:
        outline |= _polygon((place + _regular(4, 0.72)) * step)
        cv2.polylines(design, [on_tile((place + _regular(4, inset)) * step)], True, 150, 2, cv2.LINE_AA, 4)
    return outline, design


def _extruded(rng: Rng, outline: Array, design: Array) -> Sprite:
    """A flat top with `design` printed on it, and the wall that shows below it."""
    base, ink = materials.random_colours(rng, pips=False)
    rim = np.minimum(cv2.distanceTransform(outline, cv2.DIST_L2, 3) / pick(rng, [1.5, 3, 6]), 1)
    slope = cv2.Sobel(cv2.blur(rim + design * np.float32(between(rng, -0.5, 0.5) / 255), (3, 3)), -1, 1, 0) / 4
    light = 0.9 + slope * between(rng, 0.1, 0.9) + noise_field(rng, (TILE, TILE), 2, 1, 4) * between(rng, 0, 0.05)
    top = (base + (ink - base) * (design[:, :, None] / 255) * pick(rng, [0.15, 1, 1])) * light[:, :, None]
    whole = cv2.dilate(outline, np.ones((int(scaled(rng, 1, 10)), 1), np.uint8), anchor=(0, 0))
    cover = outline[:, :, None] / 255
    lit = np.clip(top * cover + base * between(rng, 0.35, 1.1) * (1 - cover), 0, 1) * whole[:, :, None]
    return cv2.resize(np.dstack([lit, whole]).astype(np.uint8), (_PX, _PX), interpolation=cv2.INTER_AREA)


def _turned(rng: Rng) -> Sprite:
    """A pawn or a glass bead: glossy rounds, one upon another."""
    canvas, base = np.zeros((_PX, _PX, 4), np.float32), colour(rng)
    y, x = np.mgrid[-1 : 1 : _PX * 1j, -1 : 1 : _PX * 1j]
    lean, gloss, rounds = between(rng, 0, 0.6), scaled(rng, 0.1, 1), pick(rng, [1, 1, 2, 3, 4])
    for level in np.linspace(-1, 1, rounds) if rounds > 1 else [0]:
        radius = (0.93 - lean * (rounds > 1)) * (1 if level <= -1 or rounds == 1 else between(rng, 0.35, 0.8))
        across, down = x / radius, (y + level * lean) / radius
        inside = across**2 + down**2 < 1
        light = 0.45 + 0.5 * np.sqrt(np.maximum(1 - across**2 - down**2, 0)) + 0.2 * across
        glint = gloss * np.exp(-((across - 0.35) ** 2 + (down + 0.2) ** 2) * 40)
        canvas[inside] = np.dstack([base * light[:, :, None] + glint[:, :, None], np.ones_like(x)])[inside]
    return cv2.convertScaleAbs(cv2.blur(canvas.clip(0, 1), (2, 2)), alpha=255)


def _block(rng: Rng) -> Sprite:
    """Plain wood or clear plastic, with no mark on any face."""
    shape, base = _block_shape(int(rng.integers(40))), colour(rng)
    clear, top = between(rng, 0.4, 1) * (rng.random() < 0.35), int(rng.integers(len(shape.normals)))
    body = Body(
        shape,
        [blank_tile()] * len(shape.normals),
        np.tile(base, (len(shape.normals), 1)),
        materials.random_material(rng, base, 1 - base, plain=0.85),
        bevel=scaled(rng, 0.004, 0.02),
        corner=0.02,
        gloss=0.5 if clear else scaled(rng, 0.01, 0.1),
        clear=clear,
    )
    rotation = pose(shape.normals[top], shape.ups[top], between(rng, 0, 0.8), between(rng, 0, 7), between(rng, 0, 7))
    return render(body, random_shot(rng, rotation), _PX)


@cache
def _block_shape(number: int) -> Solid:
    """A bar, a house, a prism or a rough gem, by its number. No cube, which would be a Fudge die's blank."""
    rng, cube = np.random.default_rng(number), platonic(6)
    base = _regular(pick(rng, [3, 6, 8]), 1)
    points = [
        cube * (1, between(rng, 2, 4), between(rng, 0.4, 1)),
        np.vstack([cube, [(0, 1, 1.9), (0, -1, 1.9)]]) * (1, between(rng, 1, 1.5), 0.7),
        np.vstack([np.insert(base, 2, height, axis=1) for height in np.array([-1, 1]) * between(rng, 0.3, 1)]),
        platonic(20) * (1, between(rng, 0.6, 1), 0.7) + rng.normal(0, 0.15, (12, 3)),
    ][number % 4]
    points = points - points.mean(axis=0)
    return convex_solid(points / np.linalg.norm(points, axis=1).max())
