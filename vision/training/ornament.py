"""Emblems and filigree, which the face reader must learn to doubt."""

import cv2
import numpy as np

from vision.arrays import Array
from vision.render.marks import blank_tile, on_tile, stamp
from vision.training.fonts import installed_fonts
from vision.training.sampling import Rng, between, pick


def emblem(rng: Rng, height: float, drop: float) -> Array:
    ink = pick(rng, installed_fonts().emblems)
    tile = stamp(ink, height * min(1, ink.shape[0] / ink.shape[1]), (0, -drop), turn=pick(rng, [0, 0, 45]))
    if rng.random() < 0.5:
        return tile
    # A crest: a smaller device between wings or supporters.
    tile = stamp(ink, height * between(rng, 0.4, 0.9), (0, -drop), width=between(rng, 0.4, 1))
    for _ in range(pick(rng, [1, 1, 2])):
        place = (height * between(rng, 0.1, 0.35), height * between(rng, -0.3, 0.3) - drop)
        tile |= stamp(
            pick(rng, installed_fonts().emblems), height * between(rng, 0.25, 0.5), place, turn=between(rng, 0, 360)
        )
    return np.maximum(tile, tile[:, ::-1])


def border(rng: Rng, outline: Array) -> Array:
    """A line round the face, or a ring on it."""
    tile, thickness = blank_tile(), pick(rng, [1, 2, 2, 3])
    inset = outline * between(rng, 0.74, 0.9)
    if rng.random() < 0.2:
        turns = np.linspace(0, 2 * np.pi, 32)
        inset = np.stack([np.cos(turns), np.sin(turns)], axis=1) * np.abs(inset[:, 1].min())
    return cv2.polylines(tile, [on_tile(inset)], True, 255, thickness, cv2.LINE_AA, 4)


def filigree(rng: Rng, outline: Array) -> Array:
    """Curls, leaves or runes over a whole face."""
    tile, fonts = blank_tile(), installed_fonts()
    runes, thickness = rng.random() < 0.35, pick(rng, [1, 1, 2])
    for _ in range(int(between(rng, 14, 50))):
        place = rng.uniform(-0.55, 0.55, 2)
        if runes:
            ink = pick(rng, pick(rng, [fonts.letters, fonts.emblems]))
            tile = np.maximum(tile, stamp(ink, between(rng, 0.12, 0.25), tuple(place), turn=between(rng, 0, 360)))
        else:
            along = np.linspace(0.2, 1, 14)
            turns = between(rng, 0, 7) + along * between(rng, -8, 8)
            curl = place + np.stack([np.cos(turns), np.sin(turns)], axis=1) * along[:, None] * between(rng, 0.06, 0.24)
            cv2.polylines(tile, [on_tile(curl)], False, 255, thickness, cv2.LINE_AA, 4)
    if rng.random() < 0.5:
        tile = np.maximum(tile[:, ::-1], tile) if rng.random() < 0.5 else 255 - tile
    return np.asarray(tile & ground(outline))


def ground(outline: Array) -> Array:
    """The face, less a margin."""
    return cv2.fillPoly(blank_tile(), [on_tile(outline * 0.84)], 255, cv2.LINE_AA, 4)


def surround(numeral: Array, pattern: Array, gap: int) -> Array:
    """A numeral amid a pattern that keeps `gap` pixels clear of it."""
    clearing = cv2.dilate(numeral, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * gap + 1,) * 2))
    return np.maximum(numeral, cv2.subtract(pattern, clearing))


def medallion(rng: Rng, height: float) -> Array:
    """An emblem in a ring, which may be spiked, or cut out of a disc."""
    turns = np.linspace(0, 2 * np.pi, 48, endpoint=False)
    spikes = 1 + between(rng, 0, 0.25) * (np.arange(48) % pick(rng, [3, 4, 6, 48]) == 0)
    rim = np.column_stack([np.cos(turns), np.sin(turns)]) * height * 0.46
    tile = cv2.fillPoly(blank_tile(), [on_tile(rim * spikes[:, None])], 255, cv2.LINE_AA, 4)
    if rng.random() < 0.75:
        cv2.fillPoly(tile, [on_tile(rim * between(rng, 0.75, 0.9))], 0, cv2.LINE_AA, 4)
    return cv2.absdiff(tile, emblem(rng, height * between(rng, 0.6, 0.85), 0))


def _character(rng: Rng) -> Array:
    fonts = installed_fonts()
    return pick(rng, fonts.letters) if rng.random() < 0.5 else pick(rng, fonts.upright)[str(rng.integers(10))]


def word(rng: Rng, height: float, letters: int, turn: float) -> Array:
    """Small print through the middle of a face."""
    step = np.array([np.cos(np.radians(turn)), np.sin(np.radians(turn))]) * min(height * 0.8, 0.9 / letters)
    places = np.outer(np.arange(letters) - (letters - 1) / 2, step)
    return np.asarray(np.max([stamp(_character(rng), height, tuple(at), 0.7, turn) for at in places], axis=0))


def ring_of_letters(rng: Rng, radius: float) -> Array:
    tile, height = blank_tile(), between(rng, 0.1, 0.19)
    for turn in np.arange(0, 2 * np.pi, height * 0.9 / radius):
        if rng.random() < 0.85:
            place = (radius * np.cos(turn), radius * np.sin(turn))
            tile |= stamp(_character(rng), height, place, 0.8, np.degrees(turn) - 90)
    return tile
