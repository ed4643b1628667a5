"""Clips: the last moments of the camera, with what the tray made of them, in a ZIP file that can be played again."""

import io
import json
import math
import zipfile
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
from PIL import Image

from vision.errors import VisionError
from vision.pictures import MAX_PIXELS, check_file, too_large
from vision.reading.crops import shrink
from vision.watcher import Frame

SUFFIX = ".zip"
CLIP_SECONDS = 10.0
MAX_CLIP_BYTES = 12_000_000  # the frames are kept in memory
_MAX_FPS = 16
_MIN_QUALITY, _MAX_QUALITY = 40, 85
_MAX_PAUSE_SECONDS = 0.3  # a still tray counts for no more, so the throw is still there when the GM finds the menu
_MAX_SIDE_PX = 1280
_DAMAGE = (AttributeError, KeyError, TypeError, ValueError, OSError, RuntimeError)
_INDEX, _VERSION = "clip.json", 1


class _Recorded(NamedTuple):
    time: float
    jpeg: bytes
    seconds: float  # of the clip's length
    notes: tuple[Mapping[str, Any], ...]


class Recorder:
    """One thread adds frames, and any may take the clip."""

    def __init__(self, die_px: float | None) -> None:
        self._die_px, self._scale = die_px, 1.0
        self._frames: deque[_Recorded] = deque()
        self._seconds, self._bytes, self._quality = 0.0, 0, _MAX_QUALITY

    def add(self, frame: Frame, notes: tuple[Mapping[str, Any], ...] = ()) -> None:
        """Some frames of a fast camera are skipped, but never one in which something was seen."""
        if self._frames and not notes and frame.time - self._frames[-1].time < 1 / _MAX_FPS:
            return
        self._scale = min(1, _MAX_SIDE_PX / max(frame.picture.shape))
        picture = shrink(frame.picture, self._scale) if self._scale < 1 else frame.picture
        jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, self._quality])[1].tobytes()
        # Grainy pictures lose quality, so that the clip keeps its length.
        too_big = len(jpeg) > MAX_CLIP_BYTES / (CLIP_SECONDS * _MAX_FPS)
        self._quality = max(_MIN_QUALITY, self._quality - 5) if too_big else min(_MAX_QUALITY, self._quality + 1)
        seconds = min(_MAX_PAUSE_SECONDS, frame.time - self._frames[-1].time) if self._frames else 0
        self._frames.append(_Recorded(frame.time, jpeg, seconds, notes))
        self._seconds, self._bytes = self._seconds + seconds, self._bytes + len(jpeg)
        while self._seconds > CLIP_SECONDS or self._bytes > MAX_CLIP_BYTES:
            oldest = self._frames.popleft()
            self._seconds, self._bytes = self._seconds - oldest.seconds, self._bytes - len(oldest.jpeg)

    def clip(self, report: Mapping[str, Any]) -> bytes:
        """The file's contents. `report` is whatever else would help the reader of a bug report."""
        frames, file = list(self._frames), io.BytesIO()
        index = {
            "version": _VERSION,
            "die_px": self._die_px and self._die_px * self._scale,
            "scale": self._scale,
            "times": [round(frame.time - frames[0].time, 4) for frame in frames],
            "seen": [{"frame": number, **note} for number, frame in enumerate(frames) for note in frame.notes],
            **report,
        }
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr(_INDEX, json.dumps(index, indent=1), zipfile.ZIP_DEFLATED)
            for number, frame in enumerate(frames):
                archive.writestr(_frame_name(number), frame.jpeg)
        return file.getvalue()


def is_clip(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def clip_die_px(path: Path) -> float | None:
    """The dice's width, if the tray that made the clip knew it."""
    with _opened(path) as (_, index):
        return min(5000, max(16, float(index["die_px"]))) if index["die_px"] else None


def clip_frames(path: Path) -> Iterator[Frame]:
    with _opened(path) as (archive, index):
        read_in = {seen["frame"] for seen in index["seen"] if seen.get("dice")}
        for number, (time, next_time) in enumerate(pairwise([*index["times"], math.inf])):
            with archive.open(_frame_name(number)) as file, Image.open(file) as image:
                if image.width * image.height > MAX_PIXELS:
                    raise too_large(path)
                picture = cv2.cvtColor(np.asarray(image.convert("RGB")), cv2.COLOR_RGB2BGR)
            # Skipped frames can make rest begin later than it did, so a frame in which dice were read is held back.
            lag = min(2 / _MAX_FPS, (next_time - time) / 2) if number in read_in else 0
            yield Frame(picture, float(time) + lag)


def _frame_name(number: int) -> str:
    return f"frames/{number:04}.jpg"


@contextmanager
def _opened(path: Path) -> Iterator[tuple[zipfile.ZipFile, dict[str, Any]]]:
    check_file(path)
    try:
        with zipfile.ZipFile(path) as archive:
            with archive.open(_INDEX) as file:
                index = json.loads(file.read(MAX_CLIP_BYTES))
            if index["version"] > _VERSION:
                raise VisionError(f"{path}: the clip's format is newer than this dicetray; upgrade it")
            yield archive, index
    except (zipfile.BadZipFile, Image.DecompressionBombError, *_DAMAGE):
        raise VisionError(f"{path}: not a clip from 'That was wrong', or a damaged one; download it again") from None
