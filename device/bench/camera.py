"""What a live camera's frames cost to decode and watch, in CPU time on one thread."""

import statistics
from collections.abc import Iterator

import cv2
import numpy as np

from device.bench import evening
from device.bench.metrics import Metric, cpu_milliseconds
from device.bench.speed import DIE_PX, textured_frame
from vision.arrays import Array, Picture
from vision.cameras.formats import JPEG, YUV420, Format
from vision.cameras.still_gate import StillGate
from vision.reader import Reader
from vision.watcher import Watcher

_WARM_UP_SECONDS, _SECONDS = 3, 10


def _as_jpeg(picture: Picture) -> Array:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 90])[1]


def _watching(reader: Reader, form: Format, frames: list[Array], fps: int) -> float:
    """The mean for a frame of a still tray, as the camera's thread handles it."""
    gate, watcher = StillGate(form), Watcher(reader, DIE_PX)

    def watch(start: int, stop: int) -> None:
        for number in range(start * fps, stop * fps):
            for frame in gate.frames(frames[number % len(frames)], number / fps):
                watcher.observe(frame)

    watch(0, _WARM_UP_SECONDS)
    return cpu_milliseconds(lambda: watch(_WARM_UP_SECONDS, _WARM_UP_SECONDS + _SECONDS)) / (_SECONDS * fps)


def measure(reader: Reader) -> Iterator[Metric]:
    cv2.setNumThreads(1)
    tray, rng = textured_frame(10, 0), np.random.default_rng(0)
    pictures = [cv2.add(tray, rng.integers(0, 6, tray.shape, np.uint8)) for _ in range(5)]
    jpegs, planes = [*map(_as_jpeg, pictures)], [cv2.cvtColor(each, cv2.COLOR_BGR2YUV_I420) for each in pictures]

    def decoding(form: Format, frames: list[Array]) -> float:
        return statistics.median(cpu_milliseconds(lambda: form.decode(each)) for each in frames * 3)  # noqa: B023

    # OpenCV's decoder is the yardstick, since it is a little quicker than the tray's own.
    opencv = JPEG._replace(decode=lambda data: cv2.imdecode(data, cv2.IMREAD_COLOR))
    before, webcam, after = decoding(opencv, jpegs), _watching(reader, JPEG, jpegs, 30), decoding(opencv, jpegs)
    plain = (before + after) / 2
    yield Metric("jpeg_decode", "Decoding a webcam's 1280x720 JPEG", decoding(JPEG, jpegs))
    yield Metric("still_jpeg", "Watching a still tray by webcam, with decoding, a frame", webcam)
    yield Metric("still_jpeg_ratio", "That as a share of a full decode by OpenCV", webcam / plain, "", 0.3)
    yield Metric("yuv_decode", "Converting a Pi Camera's 1280x720 frame", decoding(YUV420, planes))
    yield Metric("still_yuv", "Watching a still tray by Pi Camera, a frame", _watching(reader, YUV420, planes, 20))
    yield from evening.measure(reader)
