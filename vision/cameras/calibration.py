"""Judges a picture of the tray, for its set-up: focus, light, the dice's width and where the floor is."""

import math
import statistics
from collections.abc import Sequence
from typing import TypeAlias

import cv2
import numpy as np

from vision.arrays import Picture
from vision.cameras.exposure import has_burnt_die
from vision.reading.crops import shrink
from vision.sighting import Meter, SeenDie

Floor: TypeAlias = tuple[tuple[float, float], ...]  # corners, as shares of the picture's width and height
WHOLE: Floor = ((0, 0), (1, 0), (1, 1), (0, 1))
SMALLEST_DIE_PX = 40


def focus(picture: Picture, dice: Sequence[SeenDie]) -> int:
    """How steep the strongest edges are for their height, so that light and contrast hardly count."""
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    boxes = [(int(max(0, die.y - die.size / 2)), int(max(0, die.x - die.size / 2)), int(die.size)) for die in dice]
    scores = []
    for patch in [grey[y : y + size, x : x + size] for y, x, size in boxes[:12]] or [grey]:
        if patch.size:
            step, height = (
                np.percentile(cv2.morphologyEx(patch, cv2.MORPH_GRADIENT, np.ones((n, n), np.uint8))[::2], 99.5)
                for n in (3, 15)
            )
            scores.append(step / (height + 5))
    return round(100 * float(np.median(scores))) if scores else 0


def measure(picture: Picture, dice: Sequence[SeenDie]) -> Meter:
    small = shrink(picture, min(1, 320 / picture.shape[1]))
    sharpness, light = focus(picture, dice), round(float(np.percentile(small.max(axis=2), 75)) / 2.55)
    die_px, scale = round(statistics.median([die.size for die in dice] or [0])), small.shape[1] / picture.shape[1]
    burnt = (small.min(axis=2) >= 250).astype(np.uint8)
    for die in dice:  # a white die is no glare
        cv2.circle(burnt, (round(die.x * scale), round(die.y * scale)), round(die.size * scale * 0.6), 0, -1)
    warnings = {
        "Too dim: add light": light < 15,
        "Glare: move the lamp": float(burnt.mean()) > 0.01,
        "Dice too bright: try a paler floor": has_burnt_die(picture, dice),
        "Dice too small: lower the camera": 0 < die_px < SMALLEST_DIE_PX,
        "Blurred: focus the lens": bool(dice) and sharpness < 45,
    }
    return Meter(sharpness, light, len(dice), die_px, tuple(text for text, holds in warnings.items() if holds))


def find_floor(picture: Picture, dice: Sequence[SeenDie]) -> Floor:
    """The plain, convex patch that the dice lie on. In any doubt it is the whole picture: no die is then ignored."""
    if not dice:
        return WHOLE
    small = shrink(picture, min(1, 240 / picture.shape[1]))
    height, width = small.shape[:2]
    scale, covered = width / picture.shape[1], np.zeros((height, width), np.uint8)
    for die in dice:
        cv2.circle(covered, (round(die.x * scale), round(die.y * scale)), math.ceil(die.size * scale * 0.9), 1, -1)
    colours = cv2.cvtColor(cv2.medianBlur(small, 5), cv2.COLOR_BGR2LAB).astype(np.float32)
    beside = cv2.dilate(covered, np.ones((7, 7), np.uint8)) > covered
    if not beside.any():
        return WHOLE
    # Lamps shade a floor far more than they tint it.
    alike = np.linalg.norm((colours - np.median(colours[beside], axis=0)) * (0.25, 1, 1), axis=2) < 12
    patches = cv2.morphologyEx(alike.astype(np.uint8) | covered, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
    outline = max(
        cv2.findContours(patches, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], key=cv2.contourArea, default=None
    )
    if outline is None:
        return WHOLE
    hull = cv2.convexHull(outline)
    if not 0.2 * width * height < cv2.contourArea(outline) > 0.93 * cv2.contourArea(hull):
        return WHOLE
    corners = cv2.approxPolyDP(hull, 0.006 * cv2.arcLength(hull, True), True).reshape(-1, 2)
    floor = tuple((round(float(x + 0.5) / width, 3), round(float(y + 0.5) / height, 3)) for x, y in corners)
    return floor if 2 * sum(on_floor(floor, die, picture) for die in dice) > len(dice) else WHOLE


def on_floor(floor: Floor, die: SeenDie, picture: Picture) -> bool:
    """A die against the wall leans out over it, so it has some leeway."""
    corners = (np.array(floor) * picture.shape[1::-1]).astype(np.float32)
    return cv2.pointPolygonTest(corners, (die.x, die.y), True) > -0.2 * die.size


def floor_box(floor: Floor, picture: Picture, margin: float) -> tuple[slice, slice]:
    """Rows and columns. Nothing that moves outside them can hold up a throw."""
    corners = np.array(floor) * picture.shape[1::-1]
    (left, top), (right, bottom) = (corners.min(axis=0) - margin).clip(0), corners.max(axis=0) + margin
    return slice(int(top), math.ceil(bottom)), slice(int(left), math.ceil(right))
