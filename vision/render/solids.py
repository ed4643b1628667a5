"""The dice as convex solids, with a circumradius of about 1."""

from dataclasses import dataclass
from functools import cache
from itertools import combinations, product

import numpy as np

from vision.arrays import Array

GOLDEN = (1 + 5**0.5) / 2


@dataclass(frozen=True)
class Solid:
    """A row for each face in every array but `vertices` and `edges`."""

    vertices: Array
    normals: Array
    reach: Array  # from the centre to the face
    ups: Array  # where the top of the face's numeral points
    rights: Array
    outlines: Array  # the face's corners in turn, as (right, up)
    edges: Array  # the direction halfway between two faces that meet


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


@cache
def solid(sides: int, pole: float = 1.0) -> Solid:
    """`pole` is a d10's half height, which differs between makers. A percentile die is a d10."""
    vertices = _trapezohedron(pole) if sides in (10, 100) else unit(_platonic(sides))
    normals = _face_normals(vertices)
    heights = normals @ vertices.T
    reach = heights.max(axis=1)
    touches = heights > reach[:, None] - 1e-6
    ups, rights, outlines = [], [], []
    for normal, height, own in zip(normals, reach, touches, strict=True):
        corners = vertices[own] - normal * height
        # A cube's numeral points at an edge. The others point at a corner: on a d10, the pole.
        up = unit(corners[0] + corners[1] if sides == 6 else corners[0])
        right = np.cross(up, normal)
        flat = corners @ np.stack([right, up], axis=1)
        ups.append(up)
        rights.append(right)
        outlines.append(flat[np.argsort(np.arctan2(flat[:, 1], flat[:, 0]))])
    meeting = np.argwhere(np.triu(touches.astype(int) @ touches.T == 2))
    edges = unit(normals[meeting].sum(axis=1))
    return Solid(vertices, normals, reach, np.array(ups), np.array(rights), np.array(outlines), edges)


def _platonic(sides: int) -> Array:
    def rings(a: float, b: float) -> Array:
        points = [np.roll((0, a * i, b * j), k) for i, j, k in product((1, -1), (1, -1), range(3))]
        return np.array(points)

    cube = np.array(list(product((1.0, -1.0), repeat=3)))
    corners: dict[int, Array] = {
        4: cube[cube.prod(axis=1) > 0],
        6: cube,
        8: np.vstack([np.eye(3), -np.eye(3)]),
        12: np.vstack([cube, rings(1 / GOLDEN, GOLDEN)]),
        20: rings(1, GOLDEN),
    }
    return corners[sides]


def _trapezohedron(pole: float) -> Array:
    turn = np.arange(10) * np.pi / 5
    zigzag = pole * np.tan(np.pi / 10) ** 2  # the only height at which the kites are flat
    equator = np.stack([np.cos(turn), np.sin(turn), zigzag * (-1) ** np.arange(10)], axis=1)
    return np.vstack([[0, 0, pole], [0, 0, -pole], equator])


def _face_normals(vertices: Array) -> Array:
    """The planes through three vertices that have every other vertex behind them."""
    found: list[Array] = []
    for a, b, c in combinations(vertices, 3):
        normal = unit(np.cross(b - a, c - a))
        normal *= 1 if normal @ a > 0 else -1
        outermost = (vertices @ normal).max() < normal @ a + 1e-6
        if outermost and not any(normal @ known > 0.999 for known in found):
            found.append(normal)
    return np.array(found)
