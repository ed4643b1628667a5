"""Training examples for the close-up reader: one face, straightened as roughly as the face reader's pose allows."""

import cmath

import cv2
import numpy as np

from vision.arrays import Array, Picture, Sprite
from vision.reading.crops import Pyramid
from vision.reading.geometry import TURNS, FacePose, close_up, faces_around
from vision.reading.model_spec import CLOSE_UP_SIDES, FACE_INDEX, MISALIGNED, Face
from vision.render.raycast import SPRITE_FILL, WIDTH_OF_CIRCLE
from vision.training.assets import Assets
from vision.training.augment import degrade
from vision.training.dice import FaceTruth, Truth
from vision.training.sampling import Rng, between, pick
from vision.training.surfaces import cut

# The share of each shape's dice that is used. The face reader already reads the d6, d8 and d10.
_USED = {0: 0, 4: 0.65, 6: 0.4, 8: 0.2, 10: 0.2, 12: 1, 20: 0.65, 100: 0.4}


def random_close_up(rng: Rng, assets: Assets) -> tuple[Picture, Array, int]:
    """The picture, the chance of each of the close-up reader's answers, and the die's shape."""
    sprite, truth = assets.dice.draw(rng)
    while rng.random() >= _USED[truth.sides]:
        sprite, truth = assets.dice.draw(rng)
    sides, face = truth.sides, truth.faces[0] if rng.random() < 0.6 else pick(rng, truth.faces)
    if sides == 12:  # a 1 turned by a tenth is much like a 7, so these two get more practice
        face = next((each for each in truth.faces if each.face.value in (1, 7) and rng.random() < 0.7), face)
    pose = _measured(rng, face, len(sprite))
    if sides == 4:
        pose = pick(rng, faces_around(4, pose, 0.2))
    turn, aligned = _turn(rng, truth, face)
    if sides != 4 and rng.random() < 0.02:
        pose = pose._replace(centre=pose.centre + cmath.rect(pose.radius * between(rng, 0.3, 0.5), between(rng, 0, 7)))
        aligned = False
    chances = np.zeros(len(CLOSE_UP_SIDES), np.float32)
    chances[FACE_INDEX[face.face] if aligned else MISALIGNED[sides]] = face.legible
    chances[FACE_INDEX[Face(sides, None)]] = 1 - face.legible
    return close_up(Pyramid(degrade(rng, _on_a_surface(rng, assets, sprite))), sides, pose, turn), chances, sides


def _measured(rng: Rng, face: FaceTruth, px: int) -> FacePose:
    """In the sprite's pixels, with the errors of a measurement."""
    width = px * SPRITE_FILL * WIDTH_OF_CIRCLE
    x, y, tilt_x, tilt_y, spin, growth = rng.normal(0, pick(rng, [0.6, 1, 1, 1.7]), 6).tolist()
    return FacePose.of(
        (face.centre + complex(x, y) * 0.016) * width + (px - 1) / 2 * (1 + 1j),
        face.tilt + complex(tilt_x, tilt_y) * 0.045,
        face.spin + spin * (0.06 if face.face.sides == 4 else 0.1),
        face.radius * width * (1 + growth * 0.055),
    )


def _turn(rng: Rng, truth: Truth, face: FaceTruth) -> tuple[float, bool]:
    """One of the turns that the reader tries, and whether it stands the numeral up."""
    turns = TURNS[truth.sides]
    if face.face.pips or face.face.symbol:  # these have no right way up
        return np.pi / 2 * int(rng.integers(4)), True
    if turns == 1 or rng.random() < (0.55 if turns > 4 else 0.7):
        return truth.turn, True
    steps = pick(rng, [1, -1]) if rng.random() < 0.5 else int(rng.integers(1, turns))
    return truth.turn + steps * 2 * np.pi / turns, False


def _on_a_surface(rng: Rng, assets: Assets, sprite: Sprite) -> Picture:
    surface = cut(rng, pick(rng, assets.surfaces), len(sprite), 2)
    uncovered = cv2.multiply(surface, cv2.merge([255 - sprite[:, :, 3]] * 3), scale=1 / 255)
    return cv2.add(uncovered, cv2.cvtColor(sprite, cv2.COLOR_BGRA2BGR))
