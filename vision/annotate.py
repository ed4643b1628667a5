"""Draws the reader's answers on the picture, to show what it saw."""

from itertools import chain, count
from pathlib import Path

import cv2

from vision.arrays import Picture
from vision.sighting import SeenDie

_SURE, _UNSURE = (90, 220, 60), (0, 170, 255)


def annotate(picture: Picture, dice: list[SeenDie]) -> Picture:
    marked = picture.copy()
    for die in dice:
        colour, scale, radius = _SURE if die.sure else _UNSURE, max(0.4, die.size / 150), round(die.size * 0.6)
        weight = max(1, round(scale * 2))
        cv2.circle(marked, (round(die.x), round(die.y)), radius, colour, weight + 1, cv2.LINE_AA)
        (width, height), foot = cv2.getTextSize(str(die), cv2.FONT_HERSHEY_SIMPLEX, scale, weight)
        left = max(0, min(round(die.x - width / 2), picture.shape[1] - width))
        base = max(height, round(die.y) - radius)
        cv2.rectangle(marked, (left - 2, base - height - 2), (left + width + 2, base + foot), colour, -1)
        cv2.putText(marked, str(die), (left, base), cv2.FONT_HERSHEY_SIMPLEX, scale, (0, 0, 0), weight, cv2.LINE_AA)
    return marked


class Album:
    """A folder of annotated pictures. The names keep them from overwriting their sources, or each other."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        self._used: set[str] = set()

    def add(self, source: Path, picture: Picture, dice: list[SeenDie]) -> Path:
        stems = chain([source.stem], (f"{source.stem}-{number}" for number in count(2)))
        stem = next(stem for stem in stems if stem not in self._used)
        self._used.add(stem)
        path = self._folder / f"{stem}.read.jpg"
        path.write_bytes(cv2.imencode(".jpg", annotate(picture, dice))[1].tobytes())
        return path
