"""A cache of rendered dice on disk. Rendering a die costs ten times as much as placing it in a new scene."""

import pickle
from pathlib import Path

import numpy as np

from vision.arrays import Sprite
from vision.reading.model_spec import BLANK, FACE_INDEX
from vision.training.dice import Truth, random_die
from vision.training.sampling import Rng, pick

SHARD = 2000


def shard_path(folder: Path, number: int) -> Path:
    return folder / f"dice-{number:03}.pickle"


def render_shard(folder: Path, seed: int, number: int, count: int = SHARD) -> None:
    """Each shard has a seed of its own, so they can be made in any order. One that exists is kept."""
    path = shard_path(folder, number)
    if path.exists():
        return
    rng = np.random.default_rng([seed, number])
    path.with_suffix(".part").write_bytes(pickle.dumps([random_die(rng) for _ in range(count)]))
    path.with_suffix(".part").replace(path)


class SpriteCache:
    def __init__(self, paths: list[Path]) -> None:
        self._dice: list[tuple[Sprite, Truth]] = [die for path in paths for die in pickle.loads(path.read_bytes())]
        self._blanks = [die for die in self._dice if die[1].chances[FACE_INDEX[BLANK]] > 0.9]

    def draw(self, rng: Rng, blanks: float = 0) -> tuple[Sprite, Truth]:
        """`blanks` is the chance of an extra Fudge blank, seen nearly square on. With no mark, it is hard to find."""
        if blanks and self._blanks and rng.random() < blanks:
            return min(pick(rng, self._blanks), pick(rng, self._blanks), key=lambda die: abs(die[1].faces[0].tilt))
        return pick(rng, self._dice)
