"""Real pictures to mix with the renders: labelled dice, and pictures with no dice for their texture."""

import json
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from vision.arrays import Picture
from vision.pictures import load_picture

# Those of scikit-image's samples that are CC0 or in the public domain.
_SAMPLES = (
    "astronaut.png brick.png camera.png chelsea.png coffee.png coins.png grass.png gravel.png "
    "hubble_deep_field.jpg ihc.png rocket.jpg text.png"
)


@dataclass(frozen=True)
class LabelledDie:
    x: float
    y: float
    size: float
    sides: int | None = None
    value: int | None = None  # None too if the face is a logo, is seen from the side or is otherwise hard to read
    pips: bool = False


@dataclass(frozen=True)
class Photo:
    picture: Picture
    dice: list[LabelledDie]


def load_photos(folder: Path) -> list[Photo]:
    """The pictures that `photos.jsonl` lists, reduced until their dice are no wider than the networks need."""
    photos = []
    for line in (folder / "photos.jsonl").read_text(encoding="utf-8-sig").splitlines():
        if line.strip():
            entry = json.loads(line)
            scale = min(1, 64 / min((die["size"] for die in entry["dice"]), default=64))
            picture = load_picture(folder / entry["image"])
            dice = [_labelled(die, scale) for die in entry["dice"]]
            photos.append(Photo(cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), dice))
    return photos


def _labelled(die: dict[str, Any], scale: float) -> LabelledDie:
    value = None if "hard" in die else die.get("value")
    x, y, size = (die[key] * scale for key in ("x", "y", "size"))
    return LabelledDie(x, y, size, sides=die.get("sides"), value=value, pips=bool(die.get("pips")))


def without_dice(photo: Photo) -> Picture:
    """The photo's surface, with its dice painted out."""
    holes = np.zeros(photo.picture.shape[:2], np.uint8)
    for die in photo.dice:
        cv2.circle(holes, (round(die.x), round(die.y)), round(die.size * 0.72), 255, -1)
    return cv2.inpaint(photo.picture, holes, 2, cv2.INPAINT_TELEA)


def sample_pictures() -> list[Picture]:
    return [load_picture(Path(str(files("skimage.data") / name))) for name in _SAMPLES.split()]
