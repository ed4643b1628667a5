"""A ray caster for one die. Points and colours are 3 x N arrays, a column for each pixel that hits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from vision.arrays import Array, Sprite
from vision.render.marks import PX_PER_RADIUS, TILE
from vision.render.solids import Solid, unit

SPRITE_FILL = 0.95  # the die's enclosing circle, as a share of the sprite
WIDTH_OF_CIRCLE = 0.92  # a die's width: its bounding box, averaged over turns, beside that circle


@dataclass(frozen=True)
class Body:
    """One physical die. Colours are blue first, from 0 to 1; lengths are in circumradii."""

    solid: Solid
    tiles: Sequence[Array]  # each face's ink
    inks: Array  # each face's ink colour
    colour: Callable[[Array], Array]  # of the material, at points in the camera's frame
    bevel: float = 0.02
    corner: float = 0.04
    ball: float = 9.0  # radius of the sphere that rounds the corners of a d6
    gloss: float = 0.4
    shine: float = 40.0
    depth: float = 1.0  # of the engraving
    dish: float = 1.0  # how far the engraving slopes, in tile pixels
    grime: float = 0.0  # how dark the walls of the engraving are
    ink_gloss: float = 0.3
    clear: float = 0.0  # translucency
    ghost: float = 0.5  # how plainly the far numerals show through a wholly clear die
    pale_ghost: float = 0.0  # how far they lose their colour, as the unpainted back of an engraving does
    frame: float = 0.0  # width of an inked or metal rim round each face
    metal: float = 0.0  # how far the ink's brightness follows the slope of the engraving, as gilt does
    drilled: float = 0.0  # the slope at the rim of a pip that is hollowed out
    bowl: float = 2.0  # from 1, a cone that catches the light in a wedge, to 2, a bowl that shows a spot


class Lamp(NamedTuple):
    towards: Array
    power: float
    glare: float = 0.0  # a broad source, which can whiten a whole face


@dataclass(frozen=True)
class Shot:
    rotation: Array  # from the die's frame to the camera's, which looks down -z with y up
    lamps: Sequence[Lamp]
    ambient: float = 0.4
    distance: float = 15.0


def pose(normal: Array, up: Array, tilt: float, lean: float, spin: float) -> Array:
    """The rotation that shows `normal` to the camera, then tips it by `tilt` towards `lean` (radians)."""
    face_on = np.stack([np.cross(up, normal), up, normal])
    tip = cv2.Rodrigues(np.array([-np.sin(lean), np.cos(lean), 0]) * tilt)[0]
    return np.asarray(cv2.Rodrigues(np.array([0, 0, spin], float))[0] @ tip @ face_on)


def render(body: Body, shot: Shot, px: int) -> Sprite:
    """The die, centred in a sprite `px` wide (at most 130)."""
    return render_with_projection(body, shot, px)[0]


def render_with_projection(body: Body, shot: Shot, px: int) -> tuple[Sprite, Callable[[Array], Array]]:
    """Also a function from points of the die (N x 3) to x + iy, in die widths from the sprite's centre, y down."""
    fine = px * 3 // 2
    hit, points, rays = _cast(body, shot, fine)
    canvas = np.zeros((fine * fine, 4), np.float32)
    opacity = 1 - 0.22 * body.clear
    canvas[hit, :3] = np.sqrt(np.clip(_shade(body, shot, points, rays), 0, 1)).T * opacity
    canvas[hit, 3] = opacity
    outline = cv2.findContours(hit.reshape(fine, fine).astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    (x, y), radius = cv2.minEnclosingCircle(np.vstack(outline[0]))
    scale, middle = px * SPRITE_FILL / (2 * radius + 1), (px - 1) / 2
    move = np.array([[scale, 0, middle - x * scale], [0, scale, middle - y * scale]])
    smooth = cv2.GaussianBlur(canvas.reshape(fine, fine, 4), (3, 3), 0.45)

    def project(points: Array) -> Array:
        right, up, near = shot.rotation @ points.T
        pixels = ((right - 1j * up) / (shot.distance - near) / _half_view(body, shot) + 1 + 1j) * (fine - 1) / 2
        return np.asarray((pixels - complex(x, y)) / (2 * radius + 1) / WIDTH_OF_CIRCLE)

    return cv2.convertScaleAbs(cv2.warpAffine(smooth, move, (px, px)), alpha=255), project


def _half_view(body: Body, shot: Shot) -> float:
    """The tangent of half the angle of view that just holds the die."""
    radius = min(body.ball, float(np.linalg.norm(body.solid.vertices, axis=1).max()) - body.corner / 2)
    return float(1.03 * radius / (shot.distance**2 - radius**2) ** 0.5)


def _cast(body: Body, shot: Shot, px: int) -> tuple[Array, Array, Array]:
    """Which pixels hit the die, where, and from what direction."""
    shape = body.solid
    normals = np.vstack([shape.normals, shape.edges, unit(shape.vertices)])
    cuts = np.repeat([0, body.bevel, body.corner], [len(shape.normals), len(shape.edges), len(shape.vertices)])
    reach = (normals @ shape.vertices.T).max(axis=1) - cuts
    normals = normals @ shot.rotation.T
    across = np.linspace(-1, 1, px, dtype=np.float32) * _half_view(body, shot)
    rays = np.stack([np.tile(across, px), np.repeat(-across, px), np.full(px * px, -1, np.float32)])
    # One over the distance to a plane is linear in the pixel, so a single product meets every plane.
    gaps = reach - normals[:, 2] * shot.distance
    nearness = (normals / gaps[:, None]).astype(np.float32)
    entry, leave = (nearness[gaps < 0] @ rays).min(axis=0), (nearness[gaps >= 0] @ rays).max(axis=0)
    length = (rays * rays).sum(axis=0)
    chord = shot.distance**2 - length * (shot.distance**2 - body.ball**2 if body.ball < 2 else 0)
    half = np.sqrt(np.maximum(chord, 0))
    entry = np.minimum(entry, length / np.maximum(shot.distance - half, 1e-3))
    hit = (chord > 0) & (entry > np.maximum(leave, length / (shot.distance + half)))
    rays = np.ascontiguousarray(rays[:, hit])
    points = rays / entry[hit]
    points[2] += shot.distance
    return hit, points, _unit_columns(rays)


class _Faces:
    """The die's faces in the camera's frame, and their ink."""

    def __init__(self, body: Body, rotation: Array) -> None:
        self.normals, self.ups, self.rights = (
            (rotation @ vectors.T).astype(np.float32)
            for vectors in (body.solid.normals, body.solid.ups, body.solid.rights)
        )
        self.reach = body.solid.reach.astype(np.float32)[:, None]
        self.ink = np.vstack(body.tiles).astype(np.float32) / 255

    def look_up(self, sheet: Array, face: Array, points: Array) -> Array:
        x = (self.rights.take(face, axis=1) * points).sum(axis=0) * PX_PER_RADIUS + TILE / 2
        y = TILE / 2 - (self.ups.take(face, axis=1) * points).sum(axis=0) * PX_PER_RADIUS
        y = np.clip(y, 0, TILE - 1) + face.astype(np.float32) * TILE
        return np.ascontiguousarray(cv2.remap(sheet, x[None], y[None], cv2.INTER_LINEAR)[0].T)


def _shade(body: Body, shot: Shot, points: Array, rays: Array) -> Array:
    faces = _Faces(body, shot.rotation)
    heights = faces.normals.T @ points - faces.reach
    face, highest = heights.argmax(axis=0), heights.max(axis=0)
    # Blending the normals of the nearest faces rounds an edge that is really a flat bevel.
    blend = np.exp(np.maximum((heights - highest) / (0.006 + 0.55 * body.bevel), -20))
    normal = _unit_columns(faces.normals @ blend)
    if body.ball < 2:
        rounded = np.clip(((points * points).sum(axis=0) ** 0.5 - body.ball) * 30 + 1, 0, 1)
        normal += rounded * (points / body.ball - normal)

    hollow = cv2.GaussianBlur(faces.ink, (0, 0), body.dish) * (body.depth * body.dish / 4)
    if body.drilled:
        hollow += _pip_depths(faces.ink, body.bowl) * (body.drilled / 8)
    slopes = [cv2.Sobel(hollow, -1, dx, 1 - dx) for dx in (1, 0)]
    ink, east, south = faces.look_up(cv2.merge([faces.ink, *slopes]), face, points)
    if body.frame:
        ink = np.maximum(ink, (heights > highest - body.frame).sum(axis=0) > 1)
    normal = _unit_columns(normal + east * faces.rights.take(face, axis=1) - south * faces.ups.take(face, axis=1))

    colour = body.colour(points)
    if body.clear:
        colour = _see_through(body, faces, colour, heights, points, _unit_columns(rays - 0.5 * normal))
        # Light escapes at the edges.
        colour += (1 - colour) * np.minimum(blend.sum(axis=0) - 1, 1) * body.clear * body.gloss
    paint = body.inks.T.astype(np.float32).take(face, axis=1)
    if body.metal:
        paint *= np.clip(1 + body.metal * (2.5 * east + 0.4 * np.sin(9 * points[0] + 5 * points[1])), 0.45, 1.5)
    colour = colour + ink * (paint - colour)
    colour *= 1 - np.minimum(body.grime * (1 - ink) * np.hypot(east, south), 0.65)

    facing = (normal * rays).sum(axis=0)
    mirrored = rays - 2 * facing * normal
    light, glint = shot.ambient * (0.55 - 0.45 * facing), np.zeros_like(facing)
    for lamp in shot.lamps:
        towards = lamp.towards.astype(np.float32)
        lit = np.maximum(towards @ normal, 0)
        light += lamp.power * (lit + body.clear * (0.6 - lit) * 0.7)
        aim = towards @ mirrored - 1
        glint += lamp.power * (2 * np.exp(np.maximum(aim * body.shine, -20)) + lamp.glare * np.exp(aim * 7))
    # A mirror image of the lamp that hid the whole numeral would leave nothing to read.
    glint = np.minimum(glint, 0.35 + 3 * np.abs(east) + 3 * np.abs(south) + 4 * (blend.sum(axis=0) - 1))
    return np.asarray(colour * colour * light + glint * (body.gloss + ink * (body.ink_gloss - body.gloss)))


def _pip_depths(ink: Array, bowl: float) -> Array:
    """In tile pixels, for a slope of 1 at the rim."""
    inside = cv2.distanceTransform((ink > 0.5).astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    inside = inside.reshape(-1, TILE * TILE)
    radius = inside.max(axis=1, keepdims=True) + 0.5
    depths: Array = (radius * (1 - (1 - inside / radius) ** bowl) / bowl).reshape(ink.shape)
    return cv2.blur(depths, (3, 3))


def _see_through(body: Body, faces: _Faces, colour: Array, heights: Array, points: Array, bent: Array) -> Array:
    """The far faces and their numerals, as they show through a translucent die."""
    outward = faces.normals.T @ bent
    travel = np.where(outward > 0, -heights / np.maximum(outward, 1e-4), 9)
    far = travel.argmin(axis=0)
    ghost = faces.look_up(faces.ink, far, points + bent * np.minimum(travel.min(axis=0), 2))
    facet = (faces.normals[0] * 0.4 + faces.normals[1] * 0.3)[far]
    tinted = body.inks[0].astype(np.float32)[:, None] * (0.35 + 0.65 * colour / max(0.05, float(colour.max())))
    tinted += body.pale_ghost * (tinted.max(axis=0) - tinted)
    colour = colour * (1 + body.clear * facet)
    colour += (1 - colour) * np.maximum(facet, 0) * (2.5 * body.clear * body.gloss)  # a polished far face is a mirror
    return np.asarray(colour + ghost * (body.ghost * body.clear) * (tinted - colour))


def _unit_columns(vectors: Array) -> Array:
    return np.asarray(vectors / np.sqrt((vectors * vectors).sum(axis=0)))
