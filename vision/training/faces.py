"""The ink on a random die: its numbering, its pips or numerals, and any ornament."""

from dataclasses import dataclass, replace

import numpy as np

from vision.arrays import Array
from vision.reading.model_spec import FUDGE, OTHER_DIE, Face
from vision.render.marks import Numerals, Pips, blank_tile, paint_numeral, paint_pips
from vision.render.numbering import common_d20_layout, d4_tiles, numeral_text
from vision.render.solids import Solid
from vision.training import ornament
from vision.training.fonts import random_digits
from vision.training.sampling import Rng, between, pick, scaled
from vision.training.symbols import fudge_tiles, symbol_painter

_NUMERAL_HEIGHT = {
    6: (0.42, 0.88),
    8: (0.4, 0.68),
    10: (0.4, 0.68),
    12: (0.34, 0.58),
    20: (0.27, 0.4),
    100: (0.34, 0.52),
}
_TURNS = {6: [0] * 24 + [45], 12: [0, 0, 180], 100: [0, 0, 0, 90, 90, -90, -90, 180]}
_EXTRA_ONES = 0.5  # the chance of another try at a single pip, which is the face most like an emblem
_UNMARKED = {6: 6, 8: 3, 20: 1}  # the odds against five that nothing tells a 6 from a 9


@dataclass
class Ink:
    """Lists have an item for each face."""

    faces: list[Face]
    tiles: list[Array]
    legible: list[float]  # from 0 to 1
    turn: float = 0  # of the numerals on their faces, in degrees anticlockwise


def random_ink(rng: Rng, sides: int, shape: Solid, style: str, top: int, shown: Array) -> Ink:
    """`style` is pips, casino, numerals, symbols or fudge. Faces that are not `shown` stay blank, to save time."""
    if style == "fudge":
        return _fudge_ink(rng, shape)
    values = _numbering(rng, sides, shape)
    while style == "pips" and values[top] != 1 and rng.random() < _EXTRA_ONES:
        values = _numbering(rng, sides, shape)
    faces = [Face(sides, value, pips=style in ("pips", "casino")) for value in values]
    if sides == 4:
        ink = Ink(faces, d4_tiles(values, _d4_numerals(rng)), [1.0] * 4)
        if style == "symbols":
            ink.tiles, ink.legible = [ornament.emblem(rng, between(rng, 0.4, 0.7), 0) for _ in values], [0.0] * 4
        return ink
    if style == "symbols":
        return _symbol_ink(rng, faces, sides, shown)
    if style == "numerals":
        numerals, ten = random_numerals(rng, sides), pick(rng, ["0"] * 4 + ["10"])
        texts = [ten if (sides, value) == (10, 10) else numeral_text(sides, value) for value in values]
        tiles = [paint_numeral(text, numerals) if on else blank_tile() for text, on in zip(texts, shown, strict=True)]
        ink = Ink(faces, tiles, [1.0] * len(tiles), numerals.turn)
    else:
        ink = Ink(faces, (_casino_tiles if style == "casino" else _pip_tiles)(rng, values), [1.0] * 6)
    if style != "casino":
        _decorate(rng, ink, shape, top, sides, style == "pips")
    return ink


def odd_ink(rng: Rng, shape: Solid, numbered: list[int]) -> Ink:
    outline = shape.outlines[numbered[0]]
    height = min(0.75, float(np.ptp(outline, axis=0).min()) * between(rng, 0.4, 0.7))
    numerals = replace(random_numerals(rng, 8), height=height, drop=between(rng, -0.2, 0.2) * (len(numbered) < 7))
    values = (rng.permutation(len(shape.normals)) % max(4, len(numbered)) + 1).tolist()
    tiles = [paint_numeral(str(v), numerals) if face in numbered else blank_tile() for face, v in enumerate(values)]
    return Ink([OTHER_DIE] * len(tiles), tiles, [0.0] * len(tiles))


def _numbering(rng: Rng, sides: int, shape: Solid) -> list[int]:
    """Makers arrange the numbers differently, so keep only what nearly all agree on."""
    count = len(shape.normals)
    values = rng.permutation(count) + 1
    if sides == 6:
        pairs = rng.permutation(3)[np.abs(shape.normals).argmax(axis=1)] + 1
        values = np.where(shape.normals.sum(axis=1) > 0, pairs, 7 - pairs)
    elif sides == 20 and rng.random() < 0.2:
        values = np.array(common_d20_layout())
    elif count == 10 and rng.random() < 0.7:
        north = shape.normals[:, 2] > 0
        values[north], values[~north] = rng.permutation(5) * 2 + 1, rng.permutation(5) * 2 + 2
    return [int(value % 10 * 10 if sides == 100 else value) for value in values]


def random_numerals(rng: Rng, sides: int) -> Numerals:
    kite, height = sides in (10, 100), between(rng, *_NUMERAL_HEIGHT[sides])
    return Numerals(
        random_digits(rng),
        height,
        drop=between(rng, 0.01, 0.2) if kite else between(rng, -0.06, 0.03) * {6: 0, 12: 0.5, 20: 0.6}.get(sides, 1),
        width=scaled(rng, 0.7, 1.2),
        weight=between(rng, -0.45 if height > 0.4 else -0.1, 0.95),
        turn=pick(rng, _TURNS.get(sides, [0])),
        mark=pick(rng, ["dot", "dot", "bar", "bar", "dot below", *[""] * _UNMARKED.get(sides, int(kite))]),
        pair_height=between(rng, 0.7, 0.9) if sides == 10 else min(1, between(rng, 0.8, 1.15)),
        pair_width=between(rng, 0.72, 1),
        spacing=pick(rng, [0, 1, 2, 2, 3, 4]),
    )


def _d4_numerals(rng: Rng) -> Numerals:
    if rng.random() < 0.62:
        height = between(rng, 0.28, 0.46)
        drop = -between(rng, max(0.31, 0.12 + height * 0.62), 0.62 - height * 0.38)
    else:
        height = between(rng, 0.23, 0.32)
        drop = 0.47 - height / 2 - between(rng, 0.035, 0.09)
    return Numerals(random_digits(rng), height, drop, scaled(rng, 0.8, 1.15), between(rng, -0.2, 0.9))


def _pip_tiles(rng: Rng, values: list[int]) -> list[Array]:
    offset = between(rng, 0.19, 0.36)
    eastern = rng.random() < 0.4  # a big one, the two level, the six in narrow columns
    radius = offset * between(rng, 0.25, 0.54)
    columns = between(rng, 0.6, 1) if eastern or rng.random() < 0.25 else 1
    style = Pips(
        offset=offset,
        radius=min(radius, 0.49 - offset),
        one=between(rng, 1.2, 2.5) if eastern or rng.random() < 0.1 else 1,
        six=(max(columns, 1.1 * radius / offset), between(rng, 1, 1.18)),
        level_two=eastern and rng.random() < 0.6,
        squeeze=between(rng, 0.75, 1) if eastern else 1,
        ring=between(rng, 0.4, 0.65) if rng.random() < 0.04 else 0,
    )
    return [np.rot90(paint_pips(value, style), pick(rng, [0, 1])) for value in values]


def _casino_tiles(rng: Rng, values: list[int]) -> list[Array]:
    """Large pips near the edges, with a name round the one, a monogram on the two and a serial number on the six."""
    style = Pips(between(rng, 0.31, 0.39), between(rng, 0.13, 0.175), ring=0.5 * (rng.random() < 0.1))
    tiles, strength = [paint_pips(value, style) for value in values], between(rng, 0.5, 1)
    small_print = {
        1: lambda: ornament.ring_of_letters(rng, between(rng, 0.28, 0.42)),
        2: lambda: ornament.word(rng, between(rng, 0.14, 0.3), pick(rng, [1, 2, 3, 5]), pick(rng, [45, -45, -45])),
        6: lambda: ornament.word(rng, between(rng, 0.13, 0.22), pick(rng, [3, 4]), 90),
    }
    for face, value in enumerate(values):
        if value in small_print and rng.random() < 0.8:
            tiles[face] = np.maximum(tiles[face], (small_print[value]() * strength).astype(np.uint8))
    return tiles


def _symbol_ink(rng: Rng, faces: list[Face], sides: int, shown: Array) -> Ink:
    height = between(rng, 0.6, 1.05) if sides == 6 else _NUMERAL_HEIGHT[sides][1] * between(rng, 0.8, 1.1)
    paint = symbol_painter(rng, sides, height, random_numerals(rng, 6))
    return Ink(faces, [paint() if on else blank_tile() for on in shown], [0.0] * len(faces))


def _fudge_ink(rng: Rng, shape: Solid) -> Ink:
    """Some makers put like faces opposite each other, and some do not."""
    kinds = rng.permutation(3)[np.abs(shape.normals).argmax(axis=1)]
    faces = [FUDGE[kind] for kind in (kinds if rng.random() < 0.6 else rng.permutation(kinds))]
    tiles = fudge_tiles(rng, [str(face.symbol) for face in faces])
    if rng.random() < 0.12:
        pattern, outline = ornament.border(rng, shape.outlines[0]), shape.outlines[0]
        if rng.random() < 0.4:  # in the margin only, or a blank would not be one
            pattern |= ornament.filigree(rng, outline) & ~ornament.ground(outline * between(rng, 0.7, 0.85))
        tiles = [ornament.surround(tile, pattern, 3) for tile in tiles]
    return Ink(faces, tiles, [1.0] * 6)


def _decorate(rng: Rng, ink: Ink, shape: Solid, top: int, sides: int, pips: bool) -> None:
    kind, outline = rng.random(), shape.outlines[0]
    if rng.random() < (0.12 if sides == 6 else 0.06):
        face = top if rng.random() < 0.4 else int(rng.integers(len(ink.tiles)))
        height = between(rng, 0.6, 1.05) if sides == 6 else _NUMERAL_HEIGHT[sides][1] * between(rng, 0.7, 1.05)
        ink.tiles[face], ink.legible[face] = ornament.emblem(rng, height, 0.1 * (sides in (10, 100))), 0
    if kind < 0.09 and not pips:
        pattern = np.maximum(ornament.filigree(rng, outline), ornament.border(rng, outline))
        gap = pick(rng, [1, 2, 3, 5])
        ink.tiles = [ornament.surround(tile, pattern, gap) for tile in ink.tiles]
        if rng.random() < 0.45:  # raised numerals: the ink lies in the ground round them
            ink.tiles = [ornament.ground(outline) & ~tile for tile in ink.tiles]
        ink.legible = [clarity * (1 if gap > 3 else 0.5) for clarity in ink.legible]
    elif kind > 0.97:
        line = ornament.border(rng, outline)
        ink.tiles = [np.maximum(tile, line) for tile in ink.tiles]
