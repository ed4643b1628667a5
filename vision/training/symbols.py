"""Faces that show no number: those of Fudge dice, which are read, and letters, runes and icons, which are not."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from vision.arrays import Array
from vision.render.compositor import turned
from vision.render.marks import FudgeMarks, Numerals, blank_tile, on_tile, paint_fudge, paint_numeral, stamp
from vision.training import ornament
from vision.training.fonts import installed_fonts
from vision.training.sampling import Rng, between, pick, scaled

Painter = Callable[[], Array]  # gives the ink of one more face of the same die


def fudge_tiles(rng: Rng, symbols: list[str]) -> list[Array]:
    length = between(rng, 0.42, 0.88)
    style = FudgeMarks(
        length,
        length * pick(rng, [between(rng, 0.2, 0.36), between(rng, 0.2, 0.36), between(rng, 0.12, 0.22)]),
        ends=pick(rng, ["square"] * 6 + ["round"] * 3 + ["flared", "pointed"]),
        hollow=rng.random() < 0.05,
    )
    return [np.ascontiguousarray(np.rot90(paint_fudge(symbol, style), pick(rng, [0, 1]))) for symbol in symbols]


def symbol_painter(rng: Rng, sides: int, height: float, numerals: Numerals) -> Painter:
    """One maker's style of faces, about `height` tall. Only on a d6 is an empty face taken for a Fudge die's."""
    alphabet, weight = pick(rng, installed_fonts().alphabets), replace(numerals, turn=0, mark="", drop=0)
    letters = pick(rng, [sorted(alphabet), *[[letter for letter in alphabet if letter.isupper()]] * 4])
    lettering = replace(weight, digits=alphabet, height=height * between(rng, 0.6, 0.85), width=scaled(rng, 0.85, 1.1))
    stroke, bordered = pick(rng, [2, 3, 3, 4, 5]), rng.random() < 0.15

    def letter() -> Array:
        tile = paint_numeral(pick(rng, letters), lettering)
        return _underlined(tile, lettering.height) if rng.random() < 0.1 else tile

    def large_number() -> Array:
        text = pick(rng, ["16", "32", "64", "7", "8", "0", str(rng.integers(10, 100))])
        return paint_numeral(text, replace(weight, height=height * 0.7))

    def icons() -> Array:
        return _icons(rng, height) if sides == 6 or rng.random() < 0.85 else blank_tile()

    painters: list[Painter] = [
        *[lambda: _rune(rng, height * 0.8, stroke)] * 3,
        *[lambda: ornament.medallion(rng, height)] * 2,
        *[lambda: ornament.emblem(rng, height, 0)] * 2,
        *[icons] * 4,
        *[lambda: _asterisk(rng, height)] * 2,
        lambda: ornament.word(rng, height * between(rng, 0.22, 0.4), pick(rng, [2, 3, 4, 5]), pick(rng, [0, 0, 45])),
        *([letter] * 11 + [large_number] * 3 if sides == 6 else [letter]),
    ]
    painter = pick(rng, painters)
    if bordered and sides == 6:
        frame = ornament.border(rng, np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * 0.577)
        return lambda: np.maximum(painter(), frame)
    return painter


def _underlined(tile: Array, height: float) -> Array:
    a, b = on_tile(np.array([(-0.35, -0.6), (0.35, -0.7)]) * height)
    return cv2.rectangle(tile, tuple(a), tuple(b), 255, -1, cv2.LINE_AA, 4)


def _icons(rng: Rng, height: float) -> Array:
    """One bold sign, or two or three small ones, as on the dice of a skirmish game."""
    fonts, count = installed_fonts(), pick(rng, [1, 1, 1, 2, 2, 3])
    inks = [pick(rng, pick(rng, [fonts.signs, fonts.emblems])) for _ in range(2)]
    start, spread = pick(rng, [np.pi / 4, np.pi / 2]), 0.27 * height * (count > 1)
    size = height * (between(rng, 0.55, 0.95) if count == 1 else between(rng, 0.38, 0.5))
    tile = blank_tile()
    for turn in start + np.arange(count) * 2 * np.pi / count:
        ink = pick(rng, inks)
        tile |= stamp(ink, size * min(1, ink.shape[0] / ink.shape[1]), (spread * np.cos(turn), spread * np.sin(turn)))
    return tile


def _asterisk(rng: Rng, height: float) -> Array:
    """With four arms, it would be a Fudge die's plus."""
    arms, tile = pick(rng, [3, 5, 5, 5, 6, 6, 8]), blank_tile()
    root, tip = between(rng, 0.04, 0.12) * np.array([1, scaled(rng, 0.5, 1.6)])
    arm = np.array([(0, root), (0.5, tip), (0.5, -tip), (0, -root)]) * height
    for angle in np.pi / 2 + np.arange(arms) * 2 * np.pi / arms:
        cv2.fillPoly(tile, [on_tile(arm @ turned(angle))], 255, cv2.LINE_AA, 4)
    return tile


def _rune(rng: Rng, height: float, stroke: int) -> Array:
    """A stave with branches, or the crossing strokes of a Chinese character."""
    tile = blank_tile()
    if rng.random() < 0.65:
        stave, rows = pick(rng, [-0.25, -0.25, 0]), [-0.5, -0.25, 0, 0.25, 0.5]
        lines = [[(stave, -0.5), (stave, 0.5)]]
        for _ in range(pick(rng, [2, 2, 3])):
            row, side = pick(rng, rows), pick(rng, [0.3, 0.3, -0.3]) if stave == 0 else 0.3
            tip = (side, float(np.clip(row + pick(rng, [-0.3, 0.3]), -0.5, 0.5)))
            lines.append([(stave, row), tip, *([(stave, pick(rng, rows))] if rng.random() < 0.35 else [])])
    else:
        starts = rng.uniform(-0.5, 0.4, (int(between(rng, 4, 9)), 2))
        ends = (starts + [pick(rng, [(0.8, 0), (0, 0.8), (0.4, 0.4), (0.4, -0.4)]) for _ in starts]).clip(-0.5, 0.5)
        lines = np.stack([starts, ends], axis=1).tolist()
    return cv2.polylines(tile, [on_tile(np.array(line) * height) for line in lines], False, 255, stroke, cv2.LINE_AA, 4)
