"""What a busy evening costs to watch and record, in CPU time on one thread."""

import statistics
from collections.abc import Iterator
from itertools import count

import cv2
import numpy as np

from device.bench.metrics import Metric, cpu_milliseconds
from device.camera.calibration import Calibration
from device.camera.pipeline import CameraPipeline
from device.mock.dice import parse_die
from device.mock.tray_scene import DIE_PX, FPS, TrayScene
from vision.arrays import Array, Picture
from vision.reader import Reader
from vision.sighting import Throw
from vision.watcher import Frame

_SIZE, _DIE_PX = (1280, 720), 88  # as the camera of the build page sees the tray
_POOLS = {"bottom": "d6=3 d6=5 d8=3 d10=3 d10=9", "left": "d8=2:yellow d8=7:yellow d8=7:yellow d8=4:yellow"}
_CHECKS = 4


def _check(felt: TrayScene) -> Iterator[Picture]:
    """Eleven seconds, in more than half of which something moves. It ends as it began."""
    for side, words in _POOLS.items():
        yield from [felt.picture()] * (FPS // 2)
        yield from felt.reach(side, 0.6)
        yield from felt.throw([parse_die(word) for word in words.split()], side=side)
        yield from [felt.picture()] * FPS
        yield from felt.reach(side, 1.2)
    yield from felt.reach("top", 1.5)
    yield from felt.clear()


def _filmed() -> list[Array]:
    """As a webcam sends it."""
    felt = TrayScene(0, (_SIZE[0] * DIE_PX // _DIE_PX, _SIZE[1] * DIE_PX // _DIE_PX))
    grain = np.random.default_rng(0).integers(0, 6, (3, _SIZE[1], _SIZE[0], 3), np.uint8)
    pictures = (cv2.add(cv2.resize(picture, _SIZE), grain[n % len(grain)]) for n, picture in enumerate(_check(felt)))
    return [cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 90])[1] for picture in pictures]


def measure(reader: Reader) -> Iterator[Metric]:
    pipeline, clock = CameraPipeline(reader, Calibration(), _DIE_PX), count(0, 1 / FPS)
    decoded, seen, decoding, watching = list[Picture | None](), list[object](), list[float](), list[float]()
    for jpeg in _filmed() * _CHECKS:
        decoding.append(cpu_milliseconds(lambda: decoded.append(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))))  # noqa: B023
        picture = decoded.pop()
        assert picture is not None
        frame = Frame(picture, next(clock))
        watching.append(cpu_milliseconds(lambda: seen.extend(pipeline.observe(frame))))  # noqa: B023
    mean, decode = statistics.fmean(watching), statistics.fmean(decoding)
    slowest = statistics.quantiles(watching, n=100)[-1]
    miscounted = abs(sum(isinstance(each, Throw) for each in seen) - _CHECKS * len(_POOLS))
    yield Metric("evening_frame", "Watching and recording a busy evening, a frame", mean)
    yield Metric("evening_ratio", "That as a share of decoding the frame", mean / decode, "", 0.6)
    yield Metric("evening_p99_ratio", "The same for the slowest hundredth of the frames", slowest / decode, "")
    yield Metric("evening_miscounted", "Throws missed or imagined in that evening", miscounted, "", 0)
