"""Turns a chance for every face into a few guesses: one for each shape, and one for the named faces."""

from collections.abc import Sequence

import numpy as np

from vision.arrays import Array
from vision.reading.model_spec import FACES, SHAPE_MASKS, SHAPES, Face
from vision.sighting import Guess

# Pips and numerals are separate classes to the networks, and one value to the table.
_READINGS = sorted({(face.sides, face.value) for face in FACES if face.sides and face.value is not None})
_VALUES = np.array([value for _, value in _READINGS])
_OF_READING = np.array([[face[:2] == reading for face in FACES] for reading in _READINGS], np.float32)
_READINGS_OF_SHAPE = np.array([[reading[0] == sides for reading in _READINGS] for sides in SHAPES])
_UNNAMED_OF_SHAPE = SHAPE_MASKS * [face.symbol is None for face in FACES]


def best_guesses(chances: Array, faces: Sequence[Face]) -> list[tuple[Guess, ...]]:
    """`chances` has a row for each die, and a column for each of `faces`: FACES, and then any taught names."""
    numbered = _numbered(chances[:, : len(FACES)])
    if not (named := [index for index, face in enumerate(faces) if face.symbol]):
        return numbered
    rows = zip(numbered, chances[:, named].tolist(), strict=True)
    return [(*guesses, _named([faces[index] for index in named], row)) for guesses, row in rows]


def _numbered(chances: Array) -> list[tuple[Guess, ...]]:
    readings = (chances @ _OF_READING.T)[:, None] - ~_READINGS_OF_SHAPE
    columns = (_VALUES[readings.argmax(axis=2)], readings.max(axis=2), chances @ _UNNAMED_OF_SHAPE.T)
    return [tuple(map(Guess, SHAPES, *row)) for row in zip(*(column.tolist() for column in columns), strict=True)]


def _named(faces: Sequence[Face], chances: list[float]) -> Guess:
    face = faces[chances.index(best := max(chances))]
    assert face.sides
    return Guess(face.sides, None, best, sum(chances), face.symbol)
