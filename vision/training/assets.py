"""Everything that training pictures are put together from."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from vision.arrays import Array, Picture, Sprite
from vision.reading.model_spec import BLANK, FACE_INDEX
from vision.render.compositor import Compositor, Shadow, turned
from vision.training.dice import Truth
from vision.training.photos import Photo, load_photos
from vision.training.props import scrap
from vision.training.sampling import Rng, between, pick, scaled
from vision.training.shards import load_shards


class RenderedDice:
    def __init__(self, dice: list[tuple[Sprite, Truth]]) -> None:
        self._dice = dice
        self._blanks = [die for die in dice if die[1].chances[FACE_INDEX[BLANK]] > 0.9]

    def draw(self, rng: Rng, blanks: float = 0) -> tuple[Sprite, Truth]:
        """`blanks` is the chance of an extra Fudge blank, seen nearly square on. With no mark, it is hard to find."""
        if blanks and self._blanks and rng.random() < blanks:
            return min(pick(rng, self._blanks), pick(rng, self._blanks), key=lambda die: abs(die[1].faces[0].tilt))
        return pick(rng, self._dice)


@dataclass(frozen=True)
class Assets:
    dice: RenderedDice
    surfaces: list[Picture]
    props: list[Sprite]
    hands: list[Sprite]
    photos: list[Photo]

    @classmethod
    def load(cls, shards: list[Path], photos: Path | None) -> "Assets":
        dice, surfaces, props, hands = load_shards(shards)
        return cls(RenderedDice(dice), surfaces, props, hands, load_photos(photos) if photos else [])


def random_shadows(rng: Rng, die_px: float, die: Sprite | None = None) -> list[Shadow]:
    """A shadow for each lamp, and the faint one that every die has round its foot. A translucent `die` tints them."""
    cast, glow = [], _glow(rng, die) if die is not None else ()
    for _ in range(pick(rng, [0, 1, 1, 1, 2])):
        across, down = rng.normal(0, die_px * pick(rng, [0.07, 0.07, 0.15, 0.15, 0.3, 0.55]), 2)
        cast.append(Shadow(across, down, die_px * scaled(rng, 0.02, 0.2), between(rng, 0.1, 0.75), glow))
    return [*cast, Shadow(0, 0, die_px * 0.1, between(rng, 0, 0.6))] if rng.random() < 0.6 else cast


def long_shadow(rng: Rng, reach: Array, die_px: float, die: Sprite) -> list[Shadow]:
    """The hard shadow of a low lamp, which ends `reach` from the die."""
    return [Shadow(reach[0], reach[1], die_px * scaled(rng, 0.01, 0.06), between(rng, 0.3, 0.85), _glow(rng, die))]


def _glow(rng: Rng, die: Sprite) -> tuple[float, ...]:
    quarter = len(die) // 4
    *body, opacity = cv2.mean(die[quarter:-quarter, quarter:-quarter])
    gain = between(rng, 0.6, 1.6)
    return tuple(level * gain for level in body) if opacity < 243 and rng.random() < 0.6 else ()


def random_warp(rng: Rng) -> Array:
    """Any turn, and now and then the stretch of a wide lens or of pixels that are not square. Never a mirror."""
    turn = turned(between(rng, 0, 2 * np.pi))
    if rng.random() < 0.8:
        return turn
    squash = np.diag([1, 1 - 0.46 * rng.random() ** 1.7])
    return np.asarray(turned(between(rng, 0, 2 * np.pi)) @ squash @ turn)


def squared_up(rng: Rng, truth: Truth, angle: float) -> Array:
    """The turn that lays a d6's edges along `angle`, as they are in a row of dice pushed together."""
    spin = truth.faces[0].spin if truth.faces else 0
    return turned(angle - spin + np.pi / 2 * int(rng.integers(4)) + rng.normal(0, 0.06))


def draw_cube(rng: Rng, assets: Assets) -> tuple[Sprite, Truth]:
    while (die := assets.dice.draw(rng))[1].sides != 6:
        pass
    return die


def lay_distant_tray(rng: Rng, assets: Assets, compositor: Compositor, centre: Array, width: float) -> None:
    """From far enough off, a tray with dice in it looks much like a die with pips."""
    tray, die_px = (
        pick(rng, assets.props) if rng.random() < 0.5 else scrap(rng, pick(rng, assets.surfaces)),
        width * scaled(rng, 0.09, 0.22),
    )
    compositor.lay(tray, centre[0], centre[1], width * 1.1, random_warp(rng))
    for x, y in centre + rng.uniform(-0.3, 0.3, (int(between(rng, 3, 11)), 2)) * width:
        sprite = cv2.resize(assets.dice.draw(rng)[0], (20, 20), interpolation=cv2.INTER_AREA)
        compositor.lay(sprite, x, y, max(3, die_px), random_warp(rng))
