"""How long reading takes, on one thread."""

import statistics
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import cycle, product

import cv2
import numpy as np

from config.files.labels import LabelledPhoto
from device.bench.metrics import Metric, median_ms, milliseconds
from rules.dice import ALL_SHAPES, SHAPES, face_values
from vision.arrays import Picture
from vision.pictures import load_photo
from vision.reader import Reader
from vision.render.compositor import Compositor, Shadow, turned
from vision.render.noise import noise_field
from vision.render.plain import draw_plain_die
from vision.watcher import Frame, Watcher

WIDTH, HEIGHT, DIE_PX = 1280, 720, 60
_PLACES = list(product(range(60, WIDTH - 40, 82), range(60, HEIGHT - 40, 85)))
_FRAMES, _PHOTOS = 12, 25
_FOCAL_PX = 1600
_PLASTICS = ((0.85, 0.93, 0.96), (0.14, 0.12, 0.7), (0.66, 0.3, 0.12), (0.2, 0.8, 0.9))


def textured_frame(dice: int, seed: int, shapes: Sequence[int] = SHAPES) -> Picture:
    """Dice of each of these shapes in turn, on a coarse, mottled cloth."""
    rng, compositor = np.random.default_rng(seed), Compositor(WIDTH, HEIGHT)
    weave = 1 + sum(0.14 * noise_field(rng, (WIDTH, HEIGHT), *grain) for grain in ((0.5, 1), (1, 3), (6, 14)))
    for place, sides in zip(rng.permutation(_PLACES)[:dice], cycle(rng.permutation(shapes).tolist())):
        dx, dy = place - (WIDTH / 2, HEIGHT / 2)
        tilt, lean = np.arctan(np.hypot(dx, dy) / _FOCAL_PX), np.arctan2(-dy, dx)
        value, plastic = int(rng.choice(face_values(sides))), _PLASTICS[rng.integers(len(_PLASTICS))]
        sprite = draw_plain_die(sides, value, plastic, tilt, lean, rng.uniform(0, 2 * np.pi))
        compositor.lay(sprite, place[0], place[1], DIE_PX, turned(0))
    return compositor.over(cv2.convertScaleAbs(np.dstack([weave] * 3) * (96, 128, 84)), (Shadow(5, 6, 4, 0.45),))


def _blob_method(picture: Picture) -> object:
    return cv2.SimpleBlobDetector.create().detect(cv2.cvtColor(cv2.medianBlur(picture, 7), cv2.COLOR_BGR2GRAY))


def _against_blobs(reader: Reader, pictures: Iterable[tuple[Picture, float]]) -> Iterator[float]:
    """The times of the reader and of the blob method, for pictures and their dice's widths.

    They are interleaved, so that a busy machine slows both alike.
    """
    cv2.setNumThreads(1)
    pairs = [
        (median_ms(partial(reader.read, die_px=die_px), [picture] * 3), median_ms(_blob_method, [picture]))
        for picture, die_px in pictures
    ]
    return map(statistics.median, zip(*pairs, strict=True))


def measure_photos(photos: Iterable[LabelledPhoto], reader: Reader) -> Iterator[Metric]:
    """On some of those that show ten dice, brought to 720p."""

    def at_720p(labelled: LabelledPhoto) -> tuple[Picture, float]:
        photo = load_photo(labelled.image)
        scale = HEIGHT / min(photo.picture.shape[:2])
        die_px = statistics.median(die.size for die in labelled.dice) * scale / photo.reduction
        return cv2.resize(photo.picture, None, fx=scale, fy=scale), die_px

    if tens := [photo for photo in photos if len(photo.dice) == 10]:
        ten, blobs = _against_blobs(reader, map(at_720p, tens[:: -(-len(tens) // _PHOTOS)]))
        yield Metric("photo_ten_dice", "Ten dice in a photo at 720p, their width known", ten)
        yield Metric("photo_ratio", "That as a share of a median blur and blob detector", ten / blobs, "", 0.1)


def measure(reader: Reader) -> Iterator[Metric]:
    frames, read = [textured_frame(10, seed) for seed in range(_FRAMES)], partial(reader.read, die_px=DIE_PX)
    ten, blobs = _against_blobs(reader, ((frame, DIE_PX) for frame in frames))
    yield Metric("ten_dice", "Ten dice in a 1280x720 frame, their width known", ten)
    yield Metric("tutorial", "Median blur and blob detector on the same frames", blobs)
    yield Metric("ratio", "The first as a share of the second", ten / blobs, "", 0.1)
    seven, blobs = _against_blobs(reader, ((textured_frame(7, seed, ALL_SHAPES), DIE_PX) for seed in range(_FRAMES)))
    yield Metric("mixed_seven", "One die of each of the seven shapes", seven)
    yield Metric("mixed_ratio", "That as a share of the blob detector on those frames", seven / blobs, "", 0.2)
    crowds = [textured_frame(100, seed) for seed in range(3)]
    growth = statistics.median(median_ms(read, [crowd]) / median_ms(read, frames) for crowd in crowds * 2)
    yield Metric("growth", "A hundred dice, in times ten dice", growth, "x", 10)
    yield Metric("unknown_scale", "The same ten dice, their width unknown", median_ms(reader.read, frames), most=150)

    watcher, noise = Watcher(reader, DIE_PX), np.random.default_rng(0).integers(0, 4, (4, HEIGHT, WIDTH, 3), np.uint8)
    still = [cv2.add(frames[0], each) for each in noise]
    times = [milliseconds(lambda: watcher.observe(Frame(still[n % 4], n / 30))) for n in range(300)]  # noqa: B023
    yield Metric("still_frame", "Watching a still tray, a frame", statistics.fmean(times[1:]), most=1)
