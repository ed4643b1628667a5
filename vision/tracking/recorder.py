"""Keeps the camera's last moments in memory, and writes them as a clip."""

import io
import json
import math
import threading
import zipfile
from collections import deque
from collections.abc import Collection, Mapping, Sequence
from typing import Any, Literal, NamedTuple

import cv2

from vision.arrays import Picture
from vision.reading.die_sizes import DieSizes
from vision.reading.lessons import Lessons
from vision.sighting import Sighting, Throw
from vision.tracking.clip import INDEX, VERSION, frame_name, lesson_name
from vision.tracking.scene import WHOLE_PICTURE, Outline

CLIP_SECONDS = 30.0
MAX_CLIP_BYTES = 12_000_000
_MAX_PAUSE_SECONDS = 1.5  # a still tray counts for no more, so the throw is still there when the GM finds the menu
_START_SECONDS = 5.0  # between the frames at which a clip may begin, which are costly
_QUALITY = 90


class _Recorded(NamedTuple):
    time: float
    seconds: float  # of the clip's length
    kind: Literal["whole", "reduced", "repeats", "photos"]
    jpeg: bytes
    seen: Sequence[Sighting]
    at_rest: bool  # a clip may begin here
    was_read: bool = False


class Recorder:
    """Any thread may call it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self.start((0, 0), None, WHOLE_PICTURE, DieSizes())

    @property
    def is_empty(self) -> bool:
        return not self._frames

    def start(self, size: tuple[int, int], die_px: float | None, floor: Outline, sizes: DieSizes) -> None:
        """The camera has another view, with pictures of this width and height."""
        with self._lock:
            self._size, self._die_px, self._floor, self._sizes = size, die_px, floor, sizes
            self._frames: deque[_Recorded] = deque()
            self._seconds = self._bytes = self._time = self._changed_at = 0.0
            self._rested_at = -math.inf

    def needs_start(self, time: float) -> bool:
        return time - self._rested_at > _START_SECONDS

    def add(
        self,
        time: float,
        picture: Picture | None,
        seen: Sequence[Sighting] = (),
        *,
        at_rest: bool = False,
        was_read: bool = False,
    ) -> None:
        """`picture` may be reduced, unless dice were read in it. It is None if nothing has changed."""
        self._time, self._changed_at = time, self._changed_at if picture is None else time
        if picture is not None:
            kind: Literal["whole", "reduced"] = "whole" if picture.shape[1::-1] == self._size else "reduced"
            self._rested_at = time if at_rest else self._rested_at
            self._keep(_Recorded(time, 0, kind, _jpeg(picture), seen, at_rest, was_read))
        elif seen or time - self._changed_at < _MAX_PAUSE_SECONDS:
            self._keep(_Recorded(time, 0, "repeats", b"", seen, at_rest=False))

    def add_photo(self, picture: Picture, throw: Throw | None) -> None:
        self._keep(_Recorded(self._time, 0, "photos", _jpeg(picture), [throw] if throw else [], at_rest=False))

    def _keep(self, frame: _Recorded) -> None:
        with self._lock:
            since = frame.time - self._frames[-1].time if self._frames else 0
            seconds = _MAX_PAUSE_SECONDS if frame.kind == "photos" else min(max(0, since), _MAX_PAUSE_SECONDS / 5)
            self._frames.append(frame._replace(seconds=seconds))
            self._seconds, self._bytes = self._seconds + seconds, self._bytes + len(frame.jpeg)
            while len(self._frames) > 1 and (self._seconds > CLIP_SECONDS or self._bytes > MAX_CLIP_BYTES):
                oldest = self._frames.popleft()
                self._seconds, self._bytes = self._seconds - oldest.seconds, self._bytes - len(oldest.jpeg)

    def clip(self, report: Mapping[str, Any], lessons: Lessons | None = None, ids: Collection[int] = ()) -> bytes:
        """The file's contents. `ids` are the dice of the action on screen, and `report` is added to the index."""
        with self._lock:
            frames = list(self._frames)
            set_up = {"die_px": self._die_px, "floor": self._floor, "sizes": self._sizes.known}
        # Dice that move in a clip's first frame would be a throw, and those that lie in it are none.
        latest = min(len(frames) // 2, _first_throw(frames, ids, default=len(frames)))
        starts = (n for n, frame in enumerate(frames[:latest]) if frame.at_rest or frame.kind == "photos")
        frames = frames[next(starts, 0) :]
        taught = lessons.lessons if lessons else ()
        index = {
            "version": VERSION,
            **set_up,
            "times": [round(frame.time - frames[0].time, 4) for frame in frames],
            **{
                kind: [n for n, frame in enumerate(frames) if frame.kind == kind]
                for kind in ("reduced", "repeats", "photos")
            },
            "read": [n for n, frame in enumerate(frames) if frame.was_read],
            "seen": [{"frame": n, **each.as_json()} for n, frame in enumerate(frames) for each in frame.seen],
            "action_from": _action_start(frames, ids),
            "lessons": [{**each.face._asdict(), "correction": each.correction} for each in taught],
            **report,
        }
        with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
            archive.writestr(INDEX, json.dumps(index, indent=1), zipfile.ZIP_DEFLATED)
            for number, frame in enumerate(frames):
                if frame.jpeg:
                    archive.writestr(frame_name(number), frame.jpeg)
            for number, lesson in enumerate(taught):
                archive.writestr(lesson_name(number), cv2.imencode(".png", lesson.crop)[1].tobytes())
        return file.getvalue()


def _jpeg(picture: Picture) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, _QUALITY])[1].tobytes()


def _action_start(frames: Sequence[_Recorded], ids: Collection[int]) -> int:
    """Half-way between the action's first throw and the one before it, since a replay may differ by a frame."""
    first = _first_throw(frames, ids, default=0)
    return max(((n + first + 1) // 2 for n, _ in _throws(frames) if n < first), default=0)


def _first_throw(frames: Sequence[_Recorded], ids: Collection[int], default: int) -> int:
    """The number of the frame in which any of these dice was first reported."""
    return next((n for n, throw in _throws(frames) if any(die.id in ids for die in throw.dice)), default)


def _throws(frames: Sequence[_Recorded]) -> list[tuple[int, Throw]]:
    return [(n, each) for n, frame in enumerate(frames) for each in frame.seen if isinstance(each, Throw)]
