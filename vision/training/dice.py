"""A random die, lying a random way under random lamps, with the truth about it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from vision.arrays import Array, Sprite
from vision.reading.geometry import tilt_and_spin
from vision.reading.model_spec import CLOSE_UP_SHAPES, FACE_INDEX, OTHER_DIE, READER_FACES, Face
from vision.render.raycast import Body, Lamp, Shot, pose, render_with_projection
from vision.render.solids import Solid, solid, unit
from vision.training import materials
from vision.training.faces import Ink, odd_ink, random_ink
from vision.training.odd_shapes import random_odd_shape
from vision.training.sampling import Rng, between, brightness, pick, scaled

_SIDES = [6] * 23 + [8] * 7 + [10] * 9 + [4] * 5 + [12] * 5 + [20] * 7 + [100] * 4 + [0] * 2  # 0 is an odd shape
_D6_STYLES = ["pips"] * 9 + ["casino"] * 2 + ["numerals"] * 10 + ["fudge"] * 7 + ["symbols"] * 6
_OTHER_STYLES = ["numerals"] * 24 + ["symbols"]
_CLEAR = {"casino": 0.9, "fudge": 0.45}  # the share of a style's dice that are translucent
_PLAIN = {"casino": 1, "numerals": 0.3, "fudge": 0.4}  # the share of a style's dice that have no pattern
_SPRITE_PX = {4: 104, 20: 88}  # their numerals are small
_MAX_BEVEL = {4: 0.09, 6: 0.1, 8: 0.06, 10: 0.06, 100: 0.06}
_MAX_CORNER = {4: 0.2, 6: 0.14, 8: 0.14, 10: 0.13, 100: 0.13}
_GRIME = [(0, 0), (0, 0), (0, 0.8), (0, 0.8), (0.5, 2.2)]
_GHOST = [(0.35, 1.1)] * 4 + [(0.0, 0.2)]  # a cloudy die glows, but hides its far faces
_FAINT_GHOST = {"casino": [(0.2, 0.7)], "fudge": [(0.0, 0.3)]}  # a plainer mark behind a blank would be no blank
MAX_FACES = 5
_MIN_FACING = 0.5


class FaceTruth(NamedTuple):
    """Lengths are in die widths from the sprite's centre. See FacePose."""

    centre: complex
    tilt: complex
    spin: float
    radius: float
    share: float  # of being the face most squarely seen
    face: Face
    legible: float


class Truth(NamedTuple):
    sides: int
    chances: Array  # of each of READER_FACES: shared out where the picture leaves doubt
    up: tuple[float, float] = (0, 0)  # where the top numeral points in the sprite, or (0, 0)
    faces: tuple[FaceTruth, ...] = ()  # those in view, the most squarely seen first
    turn: float = 0  # of the numerals on their faces, in radians anticlockwise


def random_die(rng: Rng) -> tuple[Sprite, Truth]:
    sides, chances = pick(rng, _SIDES), np.zeros(len(READER_FACES), np.float32)
    if not sides:
        chances[FACE_INDEX[OTHER_DIE]] = 1
        return _odd_die(rng), Truth(0, chances)
    style = pick(rng, _D6_STYLES if sides == 6 else _OTHER_STYLES)
    shape = solid(sides, round(between(rng, 0.9, 1.17), 2) if sides in (10, 100) else 1.0)
    normals, top = shape.normals * (-1 if sides == 4 else 1), int(rng.integers(len(shape.normals)))
    rotation = _lie(rng, normals, shape.ups, top)
    clear = between(rng, 0.25, 1) if rng.random() < _CLEAR.get(style, 0.24) else 0
    ink = random_ink(rng, sides, shape, style, top, (shape.normals @ rotation[2] > 0) | bool(clear))
    body = _body(rng, shape, ink, sides, style, clear)
    sprite, project = render_with_projection(body, random_shot(rng, rotation), _SPRITE_PX.get(sides, 72))

    faces = _face_truths(sides, shape, rotation, ink, project)
    for face in faces:
        clarity = face.legible * (sides not in CLOSE_UP_SHAPES)
        chances[FACE_INDEX[Face(sides, None)]] += face.share * (1 - clarity)
        if clarity:
            chances[FACE_INDEX[face.face]] += face.share * clarity
    x, y, _ = rotation @ shape.ups[(normals @ rotation[2]).argmax()]
    has_up = style == "numerals" and sides not in CLOSE_UP_SHAPES and faces[0].share > 0.9 and faces[0].legible
    return sprite, Truth(sides, chances, (x, -y) if has_up else (0, 0), faces, float(np.radians(ink.turn)))


def _face_truths(
    sides: int, shape: Solid, rotation: Array, ink: Ink, project: Callable[[Array], Array]
) -> tuple[FaceTruth, ...]:
    to_picture = rotation * [[1], [-1], [1]]
    normals, ups = shape.normals @ to_picture.T * (-1 if sides == 4 else 1), shape.ups @ to_picture.T
    order = np.argsort(-normals[:, 2])[: 1 if sides == 4 else MAX_FACES]
    order = order[normals[order, 2] > _MIN_FACING]
    points = shape.normals[order] * shape.reach[order, None] * (sides != 4)
    centres = project(points)
    radii = np.abs(project(points + rotation[0]) - centres)
    shares = np.exp(-np.arccos(normals[order, 2].clip(max=1)) / np.radians(3))
    return tuple(
        FaceTruth(
            complex(centre),
            *tilt_and_spin(normals[face], ups[face]),
            float(radius),
            float(share),
            ink.faces[face],
            ink.legible[face],
        )
        for face, centre, radius, share in zip(order, centres, radii, shares / shares.sum(), strict=True)
    )


def _odd_die(rng: Rng) -> Sprite:
    shape, numbered = random_odd_shape(rng)
    top = pick(rng, numbered)
    rotation = pose(shape.normals[top], shape.ups[top], between(rng, 0, 0.45), between(rng, 0, 7), between(rng, 0, 7))
    body = _body(rng, shape, odd_ink(rng, shape, numbered), 0, "numerals", between(rng, 0.25, 1) * (rng.random() < 0.2))
    return render_with_projection(body, random_shot(rng, rotation), 72)[0]


def _lie(rng: Rng, normals: Array, ups: Array, top: int) -> Array:
    """Mostly near square on. Now and then so far over that another face is as squarely seen."""
    if rng.random() < 0.16:
        return _on_an_edge(rng, normals, top)
    any_way = rng.random() < 0.1
    while True:
        low, high = (15, 50) if any_way else pick(rng, [(0, 16), (5, 30), (10, 42)])
        tilt = np.radians(between(rng, low, high))
        rotation = pose(normals[top], ups[top], tilt, between(rng, 0, 2 * np.pi), between(rng, 0, 2 * np.pi))
        if any_way or (normals @ rotation[2]).argmax() == top:
            return rotation


def _on_an_edge(rng: Rng, normals: Array, top: int) -> Array:
    """As a cocked die lies: tipped about an edge, up to halfway to the next face."""
    nearness = normals @ normals[top]
    neighbour = normals[pick(rng, np.flatnonzero(np.isclose(nearness, np.sort(nearness)[-2], atol=1e-3)).tolist())]
    upward = unit(normals[top] + neighbour * min(1, between(rng, 0.45, 1.15)))
    edge = unit(np.cross(normals[top], neighbour))
    return pose(upward, edge, between(rng, 0, 0.2), between(rng, 0, 2 * np.pi), between(rng, 0, 2 * np.pi))


def _body(rng: Rng, shape: Solid, ink: Ink, sides: int, style: str, clear: float) -> Body:
    pips, casino = style == "pips", style == "casino"
    base, paint = materials.casino_colours(rng) if casino else materials.random_colours(rng, pips)
    inks = np.tile(paint, (len(ink.tiles), 1))
    if pips and brightness(base) > 0.6 and rng.random() < 0.5:
        inks[:] = pick(rng, [materials.BLACK, materials.BLUE])
        inks[np.isin([face.value or 0 for face in ink.faces], pick(rng, [[1], [1, 4]]))] = materials.RED
    rounded = sides == 6 and not casino and rng.random() < (0.7 if pips else 0.3)
    framed = style == "numerals" and rng.random() < (0.1 if sides == 4 else 0.045)
    unpainted = pips and np.linalg.norm(paint - base) < 0.25  # then only their hollows show
    drilled = unpainted or (pips and rng.random() < 0.45)
    tumbled = sides in (8, 10, 100) and rng.random() < 0.3  # polished until the edges are round
    filled = style == "numerals" and rng.random() < (0.3 if clear else 0.04)
    sharp = casino or (filled and rng.random() < 0.6)  # cast in resin and polished flat
    material = materials.random_material(rng, base, paint, _PLAIN.get(style, 0.6))
    return Body(
        shape,
        ink.tiles,
        inks,
        materials.with_inclusions(rng, material, paint) if filled else material,
        bevel=0.008 if sharp else scaled(rng, 0.03 if tumbled else 0.008, _MAX_BEVEL.get(sides, 0.05)),
        corner=0.02 if sharp else between(rng, 0.06 if tumbled else 0.02, _MAX_CORNER.get(sides, 0.08)),
        ball=between(rng, 0.74, 0.92) if rounded and not sharp else 9,
        gloss=scaled(rng, 0.03, 0.55),
        shine=scaled(rng, 15, 200),
        depth=0 if casino else between(rng, 0, 0.5 if drilled else 1.6),
        dish=scaled(rng, 1.5, 6) if pips else between(rng, 0.7, 1.4),
        grime=between(rng, *((0.5, 2.2) if unpainted else pick(rng, _GRIME))),
        ink_gloss=scaled(rng, 0.3, 3) if drilled else scaled(rng, 0.03, 1.2 if pips else 0.4),
        clear=clear,
        ghost=between(rng, *pick(rng, _FAINT_GHOST.get(style, _GHOST))),
        pale_ghost=between(rng, 0, 1),
        frame=between(rng, 0.04, 0.11) * {6: 1.3, 4: 0.85, 12: 0.5, 20: 0.4}.get(sides, 0.7) if framed else 0,
        metal=between(rng, 0.2, 0.8) if rng.random() < 0.18 else 0,
        drilled=between(rng, 0.7 if unpainted else 0.3, 1.1) * drilled,
        bowl=between(rng, 1, 2.2),
    )


def random_shot(rng: Rng, rotation: Array) -> Shot:
    count, ambient = pick(rng, [1, 1, 2, 3]), between(rng, 0.12, 0.85)
    lamps = [
        Lamp(
            unit(np.array([rng.normal(0, 0.7), rng.normal(0, 0.7), between(rng, 0.3, 1)])),
            between(rng, 0.7, 1.5) * (1 - ambient) / count,
            glare=between(rng, 0, 0.8) * (rng.random() < 0.5),
        )
        for _ in range(count)
    ]
    overexposure = between(rng, 0.4, 1.4) if rng.random() < 0.07 else 0  # which hides the edges between faces
    return Shot(rotation, lamps, ambient + overexposure, distance=scaled(rng, 7, 40))
