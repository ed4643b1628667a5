"""Runs the close-up reader, which reads one face straightened and upright."""

from itertools import permutations

import numpy as np

from vision.arrays import Array, Picture
from vision.reading.classifier import softmax
from vision.reading.geometry import TURNS, FacePose, close_up, faces_around
from vision.reading.model_spec import CLOSE_UP_SIDES, FACE_INDEX, FACES, Face
from vision.reading.runtime import Network
from vision.render.numbering import D20_NEIGHBOURS

_OF_SHAPE = {sides: np.flatnonzero(np.array(CLOSE_UP_SIDES) == sides) for sides in TURNS}  # the last is MISALIGNED
_CERTAIN_THRESHOLD = 0.97
_D12_TURN_PRIOR = np.repeat([1, 0.3], 5)  # most d12s have numerals that point at a corner, and some at an edge
_D4_MIN_FACING = 0.2
_D20_VALUES = np.array([FACE_INDEX[Face(20, value)] for value in D20_NEIGHBOURS])
_D20_ORDERS = np.array([list(permutations(near)) for near in D20_NEIGHBOURS.values()]) - 1
_COMMON_LAYOUT_SHARE = 0.6


def read_close_up(network: Network, picture: Picture, sides: int, top: FacePose) -> Array:
    """The chance of each of FACES, given that the die has this shape and this top."""
    if sides == 4:
        return _read_d4(network, picture, top)
    chances = _read_face(network, picture, sides, top)
    if sides == 20 and chances.max() < _CERTAIN_THRESHOLD:
        return _confirm_by_neighbours(network, picture, top, chances)
    return chances


def _read_face(network: Network, picture: Picture, sides: int, face: FacePose) -> Array:
    """Tries every way in which the numeral may stand. Only the right one should give a number."""
    turns = np.arange(TURNS[sides]) * 2 * np.pi / TURNS[sides]

    def read(some: Array) -> Array:
        return softmax(network.in_batches([close_up(picture, sides, face, turn) for turn in some])[:, _OF_SHAPE[sides]])

    answers = read(turns[::2] if sides == 12 else turns)
    if sides == 12 and answers[:, :-1].max() < _CERTAIN_THRESHOLD:
        answers = np.vstack([answers, read(turns[1::2])])
    misaligned = answers[:, -1]
    prior = _D12_TURN_PRIOR[: len(answers)] if sides == 12 else 1
    votes = (prior * (1 - misaligned) ** 2) @ answers[:, :-1]
    chances = np.zeros(len(FACES), np.float32)
    chances[_OF_SHAPE[sides][:-1]] = votes / (votes.sum() + 1e-9) * (1 - misaligned.min() ** 2)
    chances[FACE_INDEX[Face(sides, None)]] += max(0, 1 - chances.sum())
    return chances


def _read_d4(network: Network, picture: Picture, pose: FacePose) -> Array:
    """Top-read or bottom-read, the value is the numeral that stands upright on each face in view."""
    faces = faces_around(4, pose, _D4_MIN_FACING)
    logits = network.in_batches([close_up(picture, 4, face, 0) for face in faces])[:, _OF_SHAPE[4][:-1]]
    chances = np.zeros(len(FACES), np.float32)
    # The faces share their blur and their errors of pose, so together they count for less than their sum.
    chances[_OF_SHAPE[4][:-1]] = softmax(logits.sum(axis=0) / len(faces) ** 0.3)
    return chances


def _confirm_by_neighbours(network: Network, picture: Picture, top: FacePose, chances: Array) -> Array:
    """Neighbours that fit the common layout speak for a value. Those that fit none change nothing."""
    beside = [face for face in faces_around(20, top, 0) if 0.7 < face.normal @ top.normal < 0.8]
    if len(beside) < 3:
        return chances
    readings = np.array([_read_face(network, picture, 20, face)[_D20_VALUES] for face in beside])
    readings += (1 - readings.sum(axis=1, keepdims=True)) / 20
    fit = (20 * readings)[np.arange(3), _D20_ORDERS].prod(axis=2).mean(axis=1)
    values = chances[_D20_VALUES] * (_COMMON_LAYOUT_SHARE * fit + 1 - _COMMON_LAYOUT_SHARE)
    confirmed = chances.copy()
    confirmed[_D20_VALUES] = values * chances[_D20_VALUES].sum() / (values.sum() + 1e-9)
    return confirmed
