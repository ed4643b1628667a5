"""Ink on one face: numerals, pips and Fudge marks, painted on a square tile."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from vision.arrays import Array

TILE = 104
PX_PER_RADIUS = 56

Digits: TypeAlias = Mapping[str, Array]

_CORNERS = ((-1, -1), (1, 1), (-1, 1), (1, -1))
_PIPS = {
    1: ((0, 0),),
    2: _CORNERS[:2],
    3: (*_CORNERS[:2], (0, 0)),
    4: _CORNERS,
    5: (*_CORNERS, (0, 0)),
    6: (*_CORNERS, (-1, 0), (1, 0)),
}


@dataclass(frozen=True)
class Numerals:
    """A maker's lettering. Lengths are in circumradii."""

    digits: Digits
    height: float
    drop: float = 0.0  # below the point where the inscribed sphere touches the face
    width: float = 1.0
    weight: float = 0.0  # from -1, thin, to 1, fat
    turn: float = 0.0  # degrees, anticlockwise
    mark: str = "dot"  # what tells 6 from 9: "dot", "bar", "dot below" or ""
    pair_height: float = 0.8  # of a two-digit number, beside that of one digit
    pair_width: float = 1.0
    spacing: int = 2  # each side of a digit that is 48 tall


@dataclass(frozen=True)
class Pips:
    """A maker's spots. Lengths are in circumradii."""

    offset: float = 0.29
    radius: float = 0.105
    one: float = 1.0  # the single pip's size beside the others
    six: tuple[float, float] = (1.0, 1.0)  # spacing of its columns and of its rows
    level_two: bool = False  # side by side, not on the diagonal
    squeeze: float = 1.0  # spacing of the two and the four
    ring: float = 0.0  # the hole in a ring-shaped pip, as a share of its radius


@dataclass(frozen=True)
class FudgeMarks:
    """A maker's plus and minus. Lengths are in circumradii."""

    length: float = 0.66
    stroke: float = 0.19
    ends: str = "square"  # or "round", "flared" or "pointed"
    hollow: bool = False  # drawn in outline


def blank_tile() -> Array:
    return np.zeros((TILE, TILE), np.uint8)


def on_tile(points: Array) -> Array:
    """Face coordinates as tile pixels, in the sixteenths that OpenCV draws with at `shift=4`."""
    return np.asarray(np.rint((np.asarray(points) * (1, -1) * PX_PER_RADIUS + TILE / 2) * 16), np.int32)


def glyph(font: ImageFont.FreeTypeFont | ImageFont.ImageFont, text: str) -> Array:
    """The ink of `text`, cropped tight."""
    page = Image.new("L", (160, 160))
    ImageDraw.Draw(page).text((30, 20), text, fill=255, font=font)
    return np.asarray(page.crop(page.getbbox()))


def stamp(ink: Array, height: float, centre: tuple[float, float], width: float = 1, turn: float = 0) -> Array:
    """A tile with `ink` on it, `height` circumradii tall."""
    scale = height * PX_PER_RADIUS / ink.shape[0]
    size = (max(1, round(ink.shape[1] * scale * width)), max(1, round(ink.shape[0] * scale)))
    small = cv2.resize(ink, size, interpolation=cv2.INTER_AREA)
    middle = ((size[0] - 1) / 2, (size[1] - 1) / 2)
    move = cv2.getRotationMatrix2D(middle, turn, 1)
    move[:, 2] += on_tile(np.array(centre)) / 16 - middle
    return cv2.warpAffine(small, move, (TILE, TILE))


def paint_numeral(text: str, style: Numerals) -> Array:
    height = style.height * (style.pair_height if len(text) > 1 else 1)
    width, gap = (style.width * style.pair_width, style.spacing) if len(text) > 1 else (style.width, 2)
    parts = [cv2.copyMakeBorder(style.digits[digit], 0, 0, gap, gap, cv2.BORDER_CONSTANT) for digit in text]
    word = np.hstack([cv2.resize(part, (part.shape[1], 48)) for part in parts])
    tile = stamp(word, height, (0, -style.drop), width)
    if text in ("6", "9") and style.mark:
        _mark_foot(tile, style, height * word.shape[1] / 48 * style.width / 2)
    if style.turn:
        pivot = (TILE / 2, TILE / 2 + style.drop * PX_PER_RADIUS)
        tile = cv2.warpAffine(tile, cv2.getRotationMatrix2D(pivot, style.turn, 1), (TILE, TILE))
    return _with_weight(tile, style)


def paint_d4_face(corners: Array, values: Sequence[int], style: Numerals) -> Array:
    """Each corner's value points at that corner, from `style.drop` short of the face's centre.

    So a negative drop makes a top-read d4, with the value beside its corner, and a positive one a bottom-read d4.
    """
    tile = blank_tile()
    for (x, y), value in zip(corners / np.linalg.norm(corners, axis=1, keepdims=True), values, strict=True):
        centre, turn = (-x * style.drop, -y * style.drop), np.degrees(np.arctan2(y, x)) - 90
        tile |= stamp(style.digits[str(value)], style.height, centre, style.width, turn)
    return _with_weight(tile, style)


def _with_weight(tile: Array, style: Numerals) -> Array:
    spread = cv2.GaussianBlur(tile, (0, 0), min(0.9, 0.2 + 1.8 * style.height))
    return cv2.addWeighted(spread, 2.4, spread, 0, 127 - 2.4 * (125 - 50 * style.weight))


def _mark_foot(tile: Array, style: Numerals, half_width: float) -> None:
    foot, stroke = -style.drop - style.height / 2, style.height * 0.075
    if style.mark == "bar":
        a, b = on_tile(np.array([(-half_width * 0.8, foot - stroke), (half_width * 0.8, foot - 2.5 * stroke)]))
        cv2.rectangle(tile, tuple(a), tuple(b), 255, -1, cv2.LINE_AA, 4)
    elif style.mark == "dot":
        _spot(tile, (half_width + stroke, foot + stroke), stroke, 255)
    else:
        _spot(tile, (0, foot - 2 * stroke), stroke, 255)


def paint_pips(value: int, style: Pips) -> Array:
    places = np.array(((-1.1, 0), (1.1, 0)) if value == 2 and style.level_two else _PIPS[value], float)
    places *= style.offset * np.array(style.six if value == 6 else style.squeeze if value in (2, 4) else 1)
    radius = style.radius * (style.one if value == 1 else 1)
    tile = blank_tile()
    for x, y in places:
        _spot(tile, (x, y), radius, 255)
        if style.ring:
            _spot(tile, (x, y), radius * style.ring, 0)
    return tile


def paint_fudge(symbol: str, style: FudgeMarks) -> Array:
    """`symbol` is plus, minus or blank."""
    along = np.linspace(-1, 1, 33)
    from_end = (1 - np.abs(along)) * style.length / style.stroke  # in half strokes
    widths = {
        "square": np.ones_like(along),
        "round": np.sqrt(1 - (1 - from_end.clip(max=1)) ** 2),
        "flared": 0.7 + 0.8 * along**2,
        "pointed": from_end.clip(max=1),
    }[style.ends]
    edge = np.column_stack([along * style.length, widths * style.stroke]) / 2
    bar, tile = np.vstack([edge, -edge]), blank_tile()
    for outline in {"plus": [bar, bar[:, ::-1]], "minus": [bar], "blank": []}[symbol]:
        cv2.fillPoly(tile, [on_tile(outline)], 255, cv2.LINE_AA, 4)
    return cv2.morphologyEx(tile, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) if style.hollow else tile


def _spot(tile: Array, centre: tuple[float, float], radius: float, ink: int) -> None:
    cv2.circle(tile, tuple(on_tile(np.array(centre))), round(radius * PX_PER_RADIUS * 16), ink, -1, cv2.LINE_AA, 4)
