"""Training examples for the face reader: a crop, as roughly placed as the finder places it."""

import cmath
from typing import NamedTuple

import cv2
import numpy as np

from vision.arrays import Array, Picture, Sprite
from vision.reading.crops import cut_out
from vision.reading.model_spec import BLANK, CROP_PX, CROP_SPAN, FACE_INDEX, NOT_A_DIE, READER_FACES, SHAPES, SYMMETRY
from vision.render.compositor import Compositor, Shadow, turned
from vision.training.assets import (
    Assets,
    draw_cube,
    lay_distant_tray,
    long_shadow,
    random_shadows,
    random_warp,
    squared_up,
)
from vision.training.augment import degrade
from vision.training.dice import MAX_FACES, Truth
from vision.training.props import scrap
from vision.training.sampling import Rng, between, pick, scaled
from vision.training.surfaces import cut

_DIE_PX = CROP_PX / CROP_SPAN
_MIDDLE = (CROP_PX - 1) / 2
_ONE_HOT = np.eye(len(READER_FACES), dtype=np.float32)


class Example(NamedTuple):
    picture: Picture
    chances: Array
    place: tuple[float, float, float] = (0, 0, 0)  # the die's offset in die widths, and its log width
    placed: float = 0  # whether `place` is known
    up: tuple[float, float] = (0, 0)
    faces: Array = np.zeros((MAX_FACES, 7), np.float32)  # share, centre (2), tilt (2), spin and radius; or zeros
    symmetry: int = 1
    any_of: float = 0  # 1 if `chances` marks several answers, and any of them will do


def random_crop(rng: Rng, assets: Assets) -> Example:
    kind = rng.random()
    if kind < 0.05:
        return _prop(rng, assets)
    if kind < 0.07:
        return _shadow(rng, assets)
    if kind < 0.21:
        return _no_die(rng, assets)
    return (_photographed(rng, assets) if kind < 0.26 and assets.photos else None) or _rendered(rng, assets)


def _photographed(rng: Rng, assets: Assets) -> Example | None:
    """A numeral's value is left open, or the few that were photographed would be the answer to all that looks real."""
    photo = max(pick(rng, assets.photos), pick(rng, assets.photos), key=lambda each: len(each.dice))
    if not photo.dice or (die := pick(rng, photo.dice)).value is None or die.sides not in SHAPES:
        return None
    faces = [face for face in READER_FACES if face.sides == die.sides and face.pips == die.pips and not face.symbol]
    faces = [face for face in faces if face.value and (face.value == die.value or not die.pips)] or faces
    dx, dy, growth = rng.normal(0, (0.035, 0.035, 0.07))
    span, turn = die.size * CROP_SPAN * np.exp(growth), between(rng, 0, 360)
    picture = cut_out(photo.picture, die.x + dx * die.size, die.y + dy * die.size, span, CROP_PX, turn)
    return Example(degrade(rng, picture, 0.7), _ONE_HOT[[FACE_INDEX[face] for face in faces]].sum(axis=0), any_of=1)


def _finish(rng: Rng, assets: Assets, compositor: Compositor, shadows: list[Shadow] | None = None) -> Picture:
    surface = cut(rng, pick(rng, assets.surfaces), CROP_PX, scaled(rng, 0.8, 2.5))
    if rng.random() < 0.08:  # carpet or gravel, a few pixels to the die
        grains = cv2.resize(rng.normal(0, scaled(rng, 8, 45), (int(between(rng, 5, 18)),) * 2), (CROP_PX, CROP_PX))
        surface = cv2.convertScaleAbs(surface * 0.7 + grains[:, :, None] + 20)
    return degrade(rng, compositor.over(surface, shadows or random_shadows(rng, _DIE_PX)))


def _surround(
    rng: Rng, assets: Assets, compositor: Compositor, centre: Array, size: float, count: int, gap: float
) -> None:
    angle = between(rng, 0, 7)
    for _ in range(count):
        angle += between(rng, 1.1, 2.2 if count < 4 else 1.3)
        x, y = centre + turned(angle)[0] * size * between(rng, gap, gap + 0.3)
        compositor.lay(assets.dice.draw(rng)[0], x, y, size * scaled(rng, 0.85, 1.15), random_warp(rng))


def _pack(
    rng: Rng,
    assets: Assets,
    compositor: Compositor,
    centre: Array,
    size: float,
    angle: float,
    die: tuple[Sprite, Truth],
) -> None:
    """Cubes pushed up against a `die` at `centre`, often of its own set."""
    step, full, matched = size * between(rng, 0.72, 0.86), between(rng, 0.3, 1), rng.random() < 0.7
    for place in np.ndindex(3, 3):
        if place != (1, 1) and rng.random() < full:
            sprite, truth = die if matched else draw_cube(rng, assets)
            x, y = centre + turned(angle) @ (np.array(place) - 1 + rng.normal(0, 0.04, 2)) * step
            compositor.lay(sprite, x, y, size, squared_up(rng, truth, angle))


def _rendered(rng: Rng, assets: Assets) -> Example:
    sprite, truth = assets.dice.draw(rng, blanks=0.025)
    compositor, warp = Compositor(CROP_PX, CROP_PX), random_warp(rng)
    if any(truth.up) and rng.random() < 0.35:
        # The second look turns the numeral upright, so much of the practice goes there. It can get it upside down.
        x, y = warp @ truth.up
        warp = turned(rng.normal(0, 0.16) + np.pi * (rng.random() < 0.15) - np.arctan2(x, -y)) @ warp
    dx, dy, growth = rng.normal(0, 1, 3) * (0.035, 0.035, 0.07) * pick(rng, [0.7, 0.7, 1, 1, 1, 2.2]) - (0, 0, 0.02)
    if rng.random() < 0.06:  # the finder took the top face for the whole die, or took the shadow for part of it
        growth = pick(rng, [between(rng, 0.15, 0.5), between(rng, -0.4, -0.15)])
        dx, dy = rng.normal(0, 0.2 * abs(growth), 2)
    shadows = random_shadows(rng, _DIE_PX, sprite)
    # The spot slips towards a long shadow, and grows to take it in. A blank has no mark to hold it in place.
    if rng.random() < 0.05 + 0.3 * truth.chances[FACE_INDEX[BLANK]]:
        reach, slip = turned(between(rng, 0, 7))[0] * between(rng, 0.3, 0.9), between(rng, 0, 0.36)
        (dx, dy), growth = (dx, dy) - slip * reach, rng.normal(-slip, 0.05)
        shadows = long_shadow(rng, reach * _DIE_PX, _DIE_PX, sprite)
    centre, size = _MIDDLE + np.array([dx, dy]) * _DIE_PX, _DIE_PX * np.exp(growth)
    if truth.sides == 6 and rng.random() < 0.1:
        along = warp @ turned(truth.faces[0].spin)[:, 0]
        _pack(rng, assets, compositor, centre, size, float(np.arctan2(along[1], along[0])), (sprite, truth))
    else:
        _surround(rng, assets, compositor, centre, size, pick(rng, [0, 0, 0, 0, 0, 0, 1, 1, 1, 2, 3, 5]), 0.72)
    if rng.random() < 0.045:  # on top of another die
        x, y = centre + turned(between(rng, 0, 7))[0] * size * between(rng, 0.15, 0.4)
        compositor.lay(assets.dice.draw(rng)[0], x, y, size * between(rng, 0.88, 1), random_warp(rng))
    compositor.lay(sprite, centre[0], centre[1], size, warp)
    if rng.random() < 0.1:
        _surround(rng, assets, compositor, centre, size, 1, 0.85)
    picture = _finish(rng, assets, compositor, shadows)
    if rng.random() < 0.04:  # at the edge of the frame, where the reader repeats the last row of pixels
        edge, rows = np.rot90(picture, pick(rng, [0, 1, 2, 3])), int(between(rng, 2, 13))
        edge[:rows] = edge[rows]
    faces = _faces_in_crop(truth, warp, complex(dx, dy), np.exp(growth))
    up = tuple(warp @ truth.up)
    return Example(picture, truth.chances, (dx, dy, growth), 1, up, faces, SYMMETRY.get(truth.sides, 1))


def _faces_in_crop(truth: Truth, warp: Array, offset: complex, zoom: float) -> Array:
    """Lengths are in the crop's die widths, from its middle."""
    rows, ((a, b), (c, d)) = np.zeros((MAX_FACES, 7), np.float32), warp.tolist()
    turn = complex(a + d, c - b) / 2
    for row, face in zip(rows, truth.faces, strict=False):
        centre = offset + zoom * (complex(a, c) * face.centre.real + complex(b, d) * face.centre.imag)
        tilt, spin = face.tilt * turn / abs(turn), face.spin + cmath.phase(turn)
        row[:] = face.share, centre.real, centre.imag, tilt.real, tilt.imag, spin, face.radius * zoom * abs(turn)
    return rows


def _prop(rng: Rng, assets: Assets) -> Example:
    compositor, (x, y) = Compositor(CROP_PX, CROP_PX), _MIDDLE + rng.normal(0, 3, 2)
    zoom = scaled(rng, 0.8, 1.3) if rng.random() < 0.75 else scaled(rng, 1.5, 3)  # a part may look more like a die
    compositor.lay(pick(rng, assets.props), x, y, _DIE_PX * zoom, random_warp(rng))
    return Example(_finish(rng, assets, compositor), _ONE_HOT[FACE_INDEX[NOT_A_DIE]])


def _shadow(rng: Rng, assets: Assets) -> Example:
    """A cube's long shadow is a plain patch of its own shape, much like a blank."""
    (sprite, _), size = draw_cube(rng, assets), _DIE_PX * scaled(rng, 0.8, 1.15)
    reach, margin = turned(between(rng, 0, 7))[0] * size * between(rng, 0.65, 1.1), CROP_PX
    compositor, (x, y) = Compositor(3 * margin, 3 * margin), margin + _MIDDLE - reach * between(rng, 0.85, 1)
    compositor.lay(sprite, x, y, size, random_warp(rng))
    surface = np.pad(
        cut(rng, pick(rng, assets.surfaces), CROP_PX, scaled(rng, 0.8, 2.5)), [(margin,) * 2] * 2 + [(0, 0)]
    )
    picture = compositor.over(surface, long_shadow(rng, reach, size, sprite))[margin:-margin, margin:-margin]
    return Example(degrade(rng, picture.copy()), _ONE_HOT[FACE_INDEX[NOT_A_DIE]])


def _no_die(rng: Rng, assets: Assets) -> Example:
    """Everything that the finder might offer by mistake."""
    compositor, kind, middle = Compositor(CROP_PX, CROP_PX), rng.random(), np.array([_MIDDLE, _MIDDLE])
    if kind < 0.07:  # astride two or four cubes that touch, whose pips make up another face
        angle, size, (sprite, truth) = between(rng, 0, 7), _DIE_PX * scaled(rng, 0.85, 1.2), draw_cube(rng, assets)
        x, y = centre = middle + turned(angle) @ (0.4, pick(rng, [0, 0.4])) * size
        compositor.lay(sprite, x, y, size, squared_up(rng, truth, angle))
        x, y = centre - turned(angle)[:, 0] * 0.8 * size
        _pack(rng, assets, compositor, centre, size, angle, (sprite, truth))
        compositor.lay(sprite, x, y, size, squared_up(rng, truth, angle))
    elif kind < 0.12:
        size, warp = _DIE_PX * between(rng, 5, 12), random_warp(rng)
        x, y = middle - warp @ (between(rng, 0, 0.42), between(rng, -0.15, 0.15)) * size
        compositor.lay(pick(rng, assets.hands), x, y, size, warp)
    elif kind < 0.28:  # one pip or one numeral of a much larger die
        size = _DIE_PX * scaled(rng, 2.1, 4.5)
        x, y = middle + rng.normal(0, size * 0.2, 2)
        compositor.lay(assets.dice.draw(rng)[0], x, y, size, random_warp(rng))
    elif kind < 0.34:  # a huddle of much smaller dice
        size = _DIE_PX * between(rng, 0.25, 0.5)
        _surround(rng, assets, compositor, middle, size, pick(rng, [2, 3, 4, 5]), 0.5)
    elif kind < 0.48:
        x, y = middle + rng.normal(0, 3, 2)
        compositor.lay(scrap(rng, pick(rng, assets.surfaces)), x, y, _DIE_PX * scaled(rng, 0.8, 1.3), random_warp(rng))
    elif kind < 0.52:  # beside a die
        _surround(rng, assets, compositor, middle, _DIE_PX, pick(rng, [1, 2]), 0.5)
    elif kind < 0.69:  # the gap in a ring of dice, which is shaped much like a d4
        _surround(rng, assets, compositor, middle, _DIE_PX * scaled(rng, 0.9, 1.7), pick(rng, [3, 3, 4, 5]), 0.55)
    elif kind < 0.74:
        lay_distant_tray(rng, assets, compositor, middle, _DIE_PX * scaled(rng, 0.85, 1.2))
    return Example(_finish(rng, assets, compositor), _ONE_HOT[FACE_INDEX[NOT_A_DIE]])
