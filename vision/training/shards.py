"""Renders kept on disk. Rendering a die costs six times as much as placing it in a new scene."""

import pickle
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vision.arrays import Picture, Sprite
from vision.render.hand import hand
from vision.training.dice import Truth, random_die
from vision.training.photos import load_photos, sample_pictures, without_dice
from vision.training.pieces import random_piece
from vision.training.props import random_prop
from vision.training.sampling import pick
from vision.training.surfaces import random_surface

SHARD_DICE = 2000
_DICE_PER_SURFACE, _DICE_PER_PROP, _DICE_PER_HAND = 35, 12, 1000


class Shard(NamedTuple):
    dice: list[tuple[Sprite, Truth]]
    surfaces: list[Picture]
    props: list[Sprite]
    hands: list[Sprite]


def render_shard(folder: Path, photos: Path | None, seed: int, number: int, dice: int = SHARD_DICE) -> Path:
    """Each shard has a seed of its own, so they can be made in any order. One that exists is kept."""
    path = folder / f"shard-{number:03}.pickle"
    if not path.exists():
        rng = np.random.default_rng([seed, number])
        shard = Shard(
            [random_die(rng) for _ in range(dice)],
            [random_surface(rng, _textures(photos)) for _ in range(0, dice, _DICE_PER_SURFACE)],
            [pick(rng, [random_prop, random_piece, random_piece])(rng) for _ in range(0, dice, _DICE_PER_PROP)],
            [hand(rng) for _ in range(0, dice, _DICE_PER_HAND)],
        )
        path.with_suffix(".part").write_bytes(pickle.dumps(shard))
        path.with_suffix(".part").replace(path)
    return path


def load_shards(paths: list[Path]) -> Shard:
    """Joins them into one."""
    shards = [pickle.loads(path.read_bytes()) for path in paths]
    return Shard._make([each for part in parts for each in part] for parts in zip(*shards, strict=True))


@cache
def _textures(photos: Path | None) -> list[Picture]:
    return sample_pictures() * 8 + [without_dice(photo) for photo in (load_photos(photos) if photos else [])[::5]]
