"""Takes lessons from photos, from the tray and from the GM's corrections, and loads them into the reader."""

import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from config.files.labels import read_labels
from device.errors import TrayError
from device.flow.facts import Fact
from device.lessons.store import LessonRow, Store
from rules.dice import Die
from vision.arrays import Picture
from vision.errors import VisionError
from vision.pictures import load_picture
from vision.reader import Reader
from vision.reading.crops import lesson_crop
from vision.reading.lessons import Lesson, Lessons


class Contradiction(NamedTuple):
    lessons: tuple[int, int]
    text: str


class LabelledCrop(NamedTuple):
    crop: Picture
    face: Die
    origin: str


class Learning(NamedTuple):
    """What some examples changed. The rest of them are still misread, or asked about."""

    examples: int
    known: int  # read right, and with no question, before
    learnt: int  # read so only now
    in_use: bool  # their set is switched on


class LessonService:
    def __init__(self, data: Path, reader: Reader) -> None:
        self.store, self._reader, self._lock = Store(data), reader, threading.Lock()
        self._studied: dict[int, tuple[LessonRow, Lesson]] = {}
        self._stamp: tuple[int, int] | None = None
        reader.lessons = None

    def poll(self) -> None:
        """Reload if the file has changed. A damaged file raises once, not at every poll."""
        status = self.store.path.stat() if self.store.path.exists() else None
        stamp, self._stamp = self._stamp, status and (status.st_mtime_ns, status.st_size)
        if stamp != self._stamp:
            self.load()

    def load(self) -> None:
        with self._lock:
            rows = self.store.in_use()
            known = {key: pair for key, pair in self._studied.items() if pair[0] == rows.get(key)}
            self._studied = {key: known.get(key) or (row, self._study(row)) for key, row in rows.items()}
            lessons = [lesson for _, lesson in self._studied.values()]
            self._reader.lessons = Lessons(lessons, self._reader.lessons) if lessons else None

    def _study(self, row: LessonRow) -> Lesson:
        crop = cv2.imdecode(np.frombuffer(row.png, np.uint8), cv2.IMREAD_COLOR)
        if crop is None:
            raise TrayError(f"{self.store.path}: a picture in it is damaged; move it away, and teach the dice again")
        return self._reader.study(crop, row.face, None if row.taught else row.origin)

    def contradictions(self) -> list[Contradiction]:
        """One for each lesson that looks like an earlier lesson of another face."""
        with self._lock:
            rows = {lesson: (key, row) for key, (row, lesson) in self._studied.items()}
            pairs = self._reader.lessons.contradictions if self._reader.lessons else []
        found: dict[Lesson, Contradiction] = {}
        for pair in pairs:
            both = [rows[lesson] for lesson in pair]
            described = [f"lesson {key} (d{row.sides}={row.symbol or row.value}, {row.origin})" for key, row in both]
            found.setdefault(
                pair[1], Contradiction((both[0][0], both[1][0]), f"{described[1]} looks like {described[0]}")
            )
        return list(found.values())

    def learn(self, dice_set: str, examples: Sequence[LabelledCrop], *, taught: bool = True) -> Learning:
        """Keep the examples as lessons. They are `taught` on purpose, or else come from corrections in play."""
        if not examples:
            return Learning(0, 0, 0, in_use=True)
        self.poll()
        studied = [self._reader.study(crop, face) for crop, face, _ in examples]
        before = self._known(studied)
        rows = [
            LessonRow(*face, origin, taught, lesson.needed, cv2.imencode(".png", crop)[1].tobytes())
            for (crop, face, origin), lesson in zip(examples, studied, strict=True)
        ]
        self.store.add(dice_set, rows)
        self.load()
        learnt = self._known(studied) - before
        return Learning(len(rows), len(before), len(learnt), self.store.dice_set(dice_set).in_use)

    def _known(self, examples: Sequence[Lesson]) -> set[Lesson]:
        return set(filter((self._reader.lessons or Lessons()).is_known, examples))

    def teach(self, labels: Path, dice_set: str) -> Learning:
        """From labelled photos. After an error nothing from them is kept."""
        examples = []
        for photo in read_labels(labels):
            try:
                picture = load_picture(photo.image)
            except VisionError as error:
                raise TrayError(f"{photo.place}: {error}") from None
            height, width = picture.shape[:2]
            for number, die in enumerate(photo.dice, 1):
                if die.x > width or die.y > height or die.size > 2 * max(width, height):
                    raise TrayError(
                        f"{photo.place}: die {number} is outside the picture, which is {width}x{height};"
                        " give its centre and width in pixels"
                    )
                if die.face:
                    crop = lesson_crop(picture, die.x, die.y, die.size)
                    examples.append(LabelledCrop(crop, die.face, photo.image.name))
        if not examples:
            raise TrayError(f"{labels}: no die in it has a value or a symbol; label at least one")
        return self.learn(dice_set, examples)

    def learn_from_fact(self, fact: Fact, campaign: str, dice_set: str, crops: Mapping[str, Picture]) -> None:
        """Learn the dice that the GM corrected or accepted in a confirmed fact. An undo forgets them."""
        origin = f"{campaign} fact {fact.undoes or fact.number}"
        if fact.undoes:
            self.store.forget_origin(origin)
            self.poll()
        crops = dict(crops)  # the camera's thread evicts from the original
        dice = [die for pool in fact.pools for die in pool.dice if die.crop in crops]
        self.learn(dice_set, [LabelledCrop(crops[die.crop], die.face, origin) for die in dice], taught=False)
