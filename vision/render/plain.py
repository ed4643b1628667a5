"""A plain die of any shape and colour with a chosen face up, as the mock camera shows it."""

import random
from functools import cache

import cv2
import numpy as np
from PIL import ImageFont

from rules.dice import FUDGE_FACES, face_values
from vision.arrays import Array, Sprite
from vision.render.marks import (
    Digits,
    FudgeMarks,
    Numerals,
    Pips,
    blank_tile,
    glyph,
    on_tile,
    paint_fudge,
    paint_numeral,
    paint_pips,
    stamp,
)
from vision.render.numbering import common_d20_layout, d4_tiles, numeral_text
from vision.render.raycast import Body, Lamp, Shot, pose, render
from vision.render.solids import solid, unit

_WHITE, _BLACK = (0.95, 0.97, 0.97), (0.08, 0.07, 0.07)
_NUMERAL_HEIGHT = {4: 0.38, 8: 0.56, 10: 0.52, 12: 0.46, 20: 0.34, 100: 0.48}
_LAMPS = (Lamp(unit(np.array([-0.45, 0.55, 0.8])), 0.55),)


def draw_plain_die(
    sides: int,
    value: int,
    plastic: tuple[float, float, float],
    tilt: float = 0,
    lean: float = 0,
    spin: float = 0,
    *,
    cocked: bool = False,
    logo: bool = False,
    bottom_read: bool = False,
    symbol: str = "",
) -> Sprite:
    """`plastic` is blue, green and red from 0 to 1. The top leans by `tilt` towards `lean`; angles are in radians.

    A cocked die rests on an edge, a logo is a star in place of the number, and `bottom_read` is for a d4.
    A `symbol` takes the place of the number: a Fudge face, or else a sign that is made from that name.
    """
    shape = solid(sides)
    top, values = _numbering(sides, face_values(sides)[0] if symbol else value)
    if sides == 4:
        tiles = d4_tiles(values, Numerals(_digits(), *((0.3, 0.25) if bottom_read else (0.38, -0.4)), weight=0.6))
    else:
        tiles = [_face(sides, each) for each in values]
    if logo:
        star = stamp(glyph(ImageFont.load_default(120), "*"), {6: 0.8, 20: 0.36}.get(sides, 0.55), (0, 0))
        tiles = [star if face == top or sides == 4 else tile for face, tile in enumerate(tiles)]
    if symbol:
        tiles = _symbol_tiles(sides, symbol, top)
    normals = shape.normals * (-1 if sides == 4 else 1)
    normal, up = normals[top], shape.ups[top]
    if cocked:  # on the edge between the top face and its nearest neighbour
        neighbour = normals[np.argsort(-(normals @ normal).round(6), kind="stable")[1]]
        normal, up, tilt = unit(1.03 * normal + neighbour), unit(np.cross(normal, neighbour)), 0
    body = Body(
        shape,
        tiles,
        np.tile(_BLACK if np.dot(plastic, (0.15, 0.55, 0.3)) > 0.5 else _WHITE, (len(tiles), 1)),
        lambda points: np.repeat(np.array(plastic, np.float32)[:, None], points.shape[1], axis=1),
        bevel=0.04 if sides in (4, 6) else 0.02,
        ball=0.88 if sides == 6 else 9,
        gloss=0.15,
        depth=0.5,
        ink_gloss=0.1,
    )
    return render(body, Shot(pose(normal, up, tilt, lean - spin, spin), _LAMPS, 0.5), 96 if sides in (4, 20) else 72)


@cache
def _digits() -> Digits:
    return {digit: glyph(ImageFont.load_default(64), digit) for digit in "0123456789"}


@cache
def _face(sides: int, value: int) -> Array:
    if sides == 6:
        return paint_pips(value, Pips())
    drop, pair_height = (0.11, 0.8) if sides in (10, 100) else (0, 0.92)
    style = Numerals(_digits(), _NUMERAL_HEIGHT[sides], drop, weight=0.6, pair_height=pair_height)
    return paint_numeral(numeral_text(sides, value), style)


def _symbol_tiles(sides: int, symbol: str, top: int) -> list[Array]:
    normals = solid(sides).normals
    if sides == 6 and symbol in FUDGE_FACES:  # like faces lie opposite each other
        names, axes = list(FUDGE_FACES), np.abs(normals).argmax(axis=1)
        return [paint_fudge(names[(names.index(symbol) + axis - axes[top]) % 3], FudgeMarks()) for axis in axes]
    height = _NUMERAL_HEIGHT.get(sides, 0.8)
    return [_sign(symbol if face == top or sides == 4 else str(face), height) for face in range(len(normals))]


def _sign(name: str, height: float) -> Array:
    """A knot of straight strokes, which is the same for the same name."""
    corners = random.Random(name).sample([(x, y) for x in (-3, -1, 1, 3) for y in (-3, -1, 1, 3)], 7)
    return cv2.polylines(blank_tile(), [on_tile(np.array(corners) * height / 6.5)], True, 255, 3, cv2.LINE_AA, 4)


def _numbering(sides: int, value: int) -> tuple[int, list[int]]:
    """The face that shows `value`, and each face's value. A d10's odd numbers share a pole."""
    normals = solid(sides).normals
    if sides == 20:
        return common_d20_layout().index(value), list(common_d20_layout())
    if sides == 6:  # opposite faces add up to 7
        axes = np.abs(normals).argmax(axis=1)
        others = [each for each in (1, 2, 3) if each not in (value, 7 - value)]
        near = np.insert(others, axes[0], value)[axes]
        return 0, np.where(normals.sum(axis=1) * normals[0].sum() > 0, near, 7 - near).tolist()
    if sides == 100:
        values = [(value + 10 * face) % 100 for face in range(10)]
    else:
        values = [(value - 1 + face) % sides + 1 for face in range(sides)]
    if len(normals) == 10:
        poles = {True: values[::2], False: values[1::2]}
        values = [poles[bool(normal[2] * normals[0, 2] > 0)].pop(0) for normal in normals]
    return 0, values
