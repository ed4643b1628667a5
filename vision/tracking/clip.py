"""Reads clips: the last moments of the camera, with all that decided what the tray made of them, in a ZIP file."""

import json
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import cv2
import numpy as np
from PIL import Image

from rules.dice import Die
from vision.arrays import Picture
from vision.errors import VisionError
from vision.pictures import MAX_PIXELS, check_file, too_large
from vision.reader import Reader
from vision.reading.crops import LESSON_CROP_PX
from vision.reading.die_sizes import MAX_REMEMBERED, SizedDie
from vision.reading.lessons import Lessons
from vision.reading.tint import Tint
from vision.tracking.frame import Frame
from vision.tracking.scene import WHOLE_PICTURE, Outline

SUFFIX, INDEX, VERSION = ".zip", "clip.json", 2
_MAX_INDEX_BYTES = 12_000_000
_DAMAGE = (AttributeError, LookupError, TypeError, ValueError, OSError, RuntimeError, cv2.error)
T = TypeVar("T")


def is_clip(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def frame_name(number: int) -> str:
    return f"frames/{number:04}.jpg"


def lesson_name(number: int) -> str:
    return f"lessons/{number:04}.png"


class Clip:
    def __init__(self, path: Path) -> None:
        check_file(path)
        self._path = path
        with self._opened() as archive, archive.open(INDEX) as file:
            self._index = index = json.loads(file.read(_MAX_INDEX_BYTES))
            if index["version"] > VERSION:
                raise VisionError(f"{path}: the clip's format is newer than this dicetray; upgrade it")
            self.die_px = min(5000, max(16, float(index["die_px"]))) if index["die_px"] else None
            corners = np.array(index.get("floor", WHOLE_PICTURE), float).reshape(-1, 2).clip(0, 1)
            if not cv2.contourArea(corners.astype(np.float32)) > 0:
                raise ValueError("the floor has no area")
            self.floor: Outline = [(x, y) for x, y in corners.tolist()]
            self.sizes = [
                SizedDie(
                    int(sides), float(x), float(y), max(1, float(radius)), Tint._make(np.clip(tint, 0, 255).tolist())
                )
                for sides, x, y, radius, tint in index.get("sizes", ())[:MAX_REMEMBERED]
            ]
            self.action_from = int(index.get("action_from", 0))  # the frames before it hold earlier actions' throws

    def reported(self, key: str, parse: Callable[[Any], T]) -> T | None:
        """Something that the tray added, if it did."""
        with self._opened():
            return parse(self._index[key]) if key in self._index else None

    def lessons(self, reader: Reader) -> Lessons | None:
        """What the tray had been taught. Without that record, the reader's own."""
        if "lessons" not in self._index:
            return reader.lessons
        with self._opened() as archive:
            lessons = [
                reader.study(
                    cv2.resize(self._picture(archive, lesson_name(number)), (LESSON_CROP_PX, LESSON_CROP_PX)),
                    Die(each["sides"], each["value"] or 0, each["symbol"] or ""),
                    each["correction"],
                )
                for number, each in enumerate(self._index["lessons"])
            ]
            return Lessons(lessons) if lessons else None

    def frames(self) -> Iterator[Frame]:
        index = self._index
        with self._opened() as archive:
            photos, reduced, repeats, read = (
                set(index.get(key, ())) for key in ("photos", "reduced", "repeats", "read")
            )
            whole = set(range(len(index["times"]))) - photos - reduced - repeats
            size = self._picture(archive, frame_name(min(whole))).shape[1::-1] if whole else None
            live, is_reduced = None, False
            for number, time in enumerate(index["times"]):
                if number in photos:
                    yield Frame(self._picture(archive, frame_name(number)), float(time), is_photo=True)
                    continue
                if size and number not in repeats:
                    live, is_reduced = self._picture(archive, frame_name(number)), number in reduced
                    if is_reduced:  # enlarged in blocks, so that reducing it again gives the same pixels
                        live = cv2.resize(live, size, interpolation=cv2.INTER_NEAREST_EXACT)
                if live is not None:
                    yield Frame(live, float(time), is_reduced=is_reduced, was_read=number in read)

    def _picture(self, archive: zipfile.ZipFile, name: str) -> Picture:
        with archive.open(name) as file, Image.open(file) as image:
            if image.width * image.height > MAX_PIXELS:
                raise too_large(self._path)
            return cv2.cvtColor(np.asarray(image.convert("RGB")), cv2.COLOR_RGB2BGR)

    @contextmanager
    def _opened(self) -> Iterator[zipfile.ZipFile]:
        try:
            with zipfile.ZipFile(self._path) as archive:
                yield archive
        except (zipfile.BadZipFile, Image.DecompressionBombError, *_DAMAGE):
            message = "not a clip from 'That was wrong', or a damaged one; download it again"
            raise VisionError(f"{self._path}: {message}") from None
