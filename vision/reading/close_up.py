"""Runs the close-up reader, which reads one face straightened and upright."""

import math
from collections.abc import Sequence
from itertools import chain, permutations, starmap
from typing import NamedTuple

import numpy as np

from vision.arrays import Array
from vision.reading.classifier import softmax
from vision.reading.crops import Pyramid
from vision.reading.geometry import TURNS, FacePose, close_up, faces_around
from vision.reading.model_spec import CLOSE_UP_SHAPES, CLOSE_UP_SIDES, FACE_INDEX, FACES, LEGIBLE, Face
from vision.reading.runtime import Network
from vision.render.numbering import D20_NEIGHBOURS

_OF_SHAPE = {sides: np.array(CLOSE_UP_SIDES) == sides for sides in TURNS}
_CERTAIN_THRESHOLD = 0.97
_UPRIGHT_CHANCE, _UPRIGHT_SHARE = 0.5, 0.75  # of one number: its chance, or its share of the readable answers
_D12_EDGE_PRIOR = 0.3  # most d12s have numerals that point at a corner, and some at an edge
_D4_MIN_FACING = 0.2
_D4_FACES = np.flatnonzero(_OF_SHAPE[4][: len(FACES)])
_D20_VALUES = np.array([FACE_INDEX[Face(20, value)] for value in D20_NEIGHBOURS])
_D20_ORDERS = np.array([list(permutations(near)) for near in D20_NEIGHBOURS.values()]) - 1
_COMMON_LAYOUT_SHARE = 0.6


class Target(NamedTuple):
    """A face to read, on a die that is taken to have this shape."""

    sides: int
    face: FacePose
    upright: float | None = None  # as the face reader gave it, if it read this face


class _View(NamedTuple):
    target: int
    turn: float
    prior: float = 1


def read_close_ups(network: Network, pyramid: Pyramid, targets: Sequence[Target]) -> list[Array]:
    """For each target, the chance of each of FACES."""
    rows = iter(_read_faces(network, pyramid, [target for target in targets if target.sides != 4]))
    readings = []
    for sides, face, _ in targets:
        chances = _read_d4(network, pyramid, face) if sides == 4 else next(rows)
        if sides == 20 and chances.max() < _CERTAIN_THRESHOLD:
            chances = _confirm_by_neighbours(network, pyramid, face, chances)
        readings.append(chances)
    return readings


def _read_faces(network: Network, pyramid: Pyramid, targets: Sequence[Target]) -> Array:
    """Tries the ways in which each numeral may stand, the likeliest first. Only the right one should give a number."""
    if not targets:
        return np.zeros((0, len(FACES)), np.float32)

    def read(views: Sequence[_View]) -> Array:
        crops = [close_up(pyramid, *targets[n][:2], turn) for n, turn, _ in views]
        possible = [_OF_SHAPE[targets[view.target].sides] for view in views]
        return softmax(np.where(possible, network.in_batches(crops), -np.inf))

    first, others = zip(*starmap(_views, enumerate(targets)), strict=True)
    answers = read(views := list(chain(*first)))
    done = {n for (n, *_), answer in zip(views, answers, strict=True) if _is_upright(targets[n].sides, answer)}
    if more := [view for view in chain(*others) if view.target not in done]:
        views, answers = views + more, np.concatenate([answers, read(more)])
    owners, _, priors = np.array(views, np.float32).T
    own, misaligned = owners == np.arange(len(targets))[:, None], answers[:, len(FACES) :].sum(axis=1)
    votes = (own * priors * (1 - misaligned) ** 2) @ answers[:, : len(FACES)]
    unread = np.where(own, misaligned, 1).min(axis=1) ** 2
    chances = votes * ((1 - unread) / (votes.sum(axis=1) + 1e-9))[:, None]
    illegible = [FACE_INDEX[Face(target.sides, None)] for target in targets]
    chances[np.arange(len(targets)), illegible] += np.maximum(0, 1 - chances.sum(axis=1))
    return np.asarray(chances)


def _is_upright(sides: int, answer: Array) -> bool:
    """Whether there is no need to try other turns. An ornate face is taken for an unreadable one at every turn."""
    clearest, unreadable = answer[: len(FACES)].max(where=LEGIBLE, initial=0), answer[FACE_INDEX[Face(sides, None)]]
    if sides == 12:  # a 1, turned by a tenth, is much like a 7
        return bool(clearest >= _CERTAIN_THRESHOLD)
    return bool(clearest > min(_UPRIGHT_CHANCE, _UPRIGHT_SHARE * (1 - unreadable)))


def _views(number: int, target: Target) -> tuple[list[_View], list[_View]]:
    """Those to try first, and the others."""
    count = TURNS[target.sides]
    views = [_View(number, step * math.tau / count) for step in range(count)]
    if target.sides == 12:
        return views[::2], [view._replace(prior=_D12_EDGE_PRIOR) for view in views[1::2]]
    if target.upright is None or target.sides in CLOSE_UP_SHAPES:
        return views, []
    return [views.pop(round(target.face.turn_for(target.upright) / math.tau * count) % count)], views


def _read_d4(network: Network, pyramid: Pyramid, pose: FacePose) -> Array:
    """Top-read or bottom-read, the value is the numeral that stands upright on each face in view."""
    faces = faces_around(4, pose, _D4_MIN_FACING)
    logits = network.in_batches([close_up(pyramid, 4, face, 0) for face in faces])[:, _D4_FACES]
    chances = np.zeros(len(FACES), np.float32)
    # The faces share their blur and their errors of pose, so together they count for less than their sum.
    chances[_D4_FACES] = softmax(logits.sum(axis=0) / len(faces) ** 0.3)
    return chances


def _confirm_by_neighbours(network: Network, pyramid: Pyramid, top: FacePose, chances: Array) -> Array:
    """Neighbours that fit the common layout speak for a value. Those that fit none change nothing."""
    beside = [face for face in faces_around(20, top, 0) if 0.7 < face.normal @ top.normal < 0.8]
    if len(beside) < 3:
        return chances
    readings = _read_faces(network, pyramid, [Target(20, face) for face in beside])[:, _D20_VALUES]
    readings += (1 - readings.sum(axis=1, keepdims=True)) / 20
    fit = (20 * readings)[np.arange(3), _D20_ORDERS].prod(axis=2).mean(axis=1)
    values = chances[_D20_VALUES] * (_COMMON_LAYOUT_SHARE * fit + 1 - _COMMON_LAYOUT_SHARE)
    confirmed = chances.copy()
    confirmed[_D20_VALUES] = values * chances[_D20_VALUES].sum() / (values.sum() + 1e-9)
    return confirmed
