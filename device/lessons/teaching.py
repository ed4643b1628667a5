"""Turns what the camera sees into lessons for the reader."""

import secrets
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

from config.settings import Camera
from device.camera.pipeline import CameraPipeline
from device.flow.events import Notice, StaleError
from device.flow.facts import Fact
from device.lessons.service import LabelledCrop, Learning, LessonService
from rules.dice import Die
from vision.arrays import Picture
from vision.cameras.calibration import on_floor
from vision.reading.crops import lesson_crop
from vision.sighting import SeenDie

Disagreement: TypeAlias = Literal["shape", "value", "cocked"]
_MIN_SHAPE_CHANCE = 0.05
_SAME_BODY = {10, 100}  # only their numerals tell them apart


class Example(NamedTuple):
    """A die in the tray that could become a lesson."""

    name: str
    crop: Picture
    seen: SeenDie
    disagreement: Disagreement | None  # why it seems not to show the face being taught


def _disagreement(die: SeenDie, face: Die) -> Disagreement | None:
    shape_chance = sum(guess.shape_chance for guess in die.guesses if guess.sides == face.sides)
    other_shape = die.sides not in (None, face.sides) and {die.sides, face.sides} != _SAME_BODY
    if other_shape and (die.sure or shape_chance < _MIN_SHAPE_CHANCE):
        return "shape"
    if die.cocked:
        return "cocked"
    return "value" if die.sure and die.face != (face.sides, face.symbol or face.value) else None


def _remark(learning: Learning) -> str:
    if not learning.examples:
        return "No dice seen"
    if not learning.in_use:
        return "Kept, but set is off"
    if learning.learnt:
        return f"Learnt from {learning.learnt}"
    return "Reads these already" if learning.known == learning.examples else "Kept; needs more"


class Teaching:
    def __init__(self, lessons: LessonService, pipeline: CameraPipeline, settings: Camera) -> None:
        self._lessons, self._pipeline, self._settings = lessons, pipeline, settings
        self._previewed: dict[str, Picture] = {}
        self._questioned: tuple[Die, int] | None = None  # the face and count that the OLED last asked about

    def _examples(self, face: Die) -> list[Example]:
        picture, dice = self._pipeline.survey()
        return [
            Example(secrets.token_hex(6), lesson_crop(picture, die.x, die.y, die.size), die, _disagreement(die, face))
            for die in dice
            if not die.cut and on_floor(self._pipeline.calibration.floor, die, picture)
        ]

    def preview(self, face: Die) -> list[Example]:
        """The dice on the floor, for the GM to pick from. Nothing is learnt yet."""
        examples = self._examples(face)
        self._previewed = {example.name: example.crop for example in examples}
        return examples

    def teach_previewed(self, face: Die, names: Sequence[str]) -> Notice:
        previewed = self._previewed
        if not set(names) <= previewed.keys():
            raise StaleError("those pictures are from an earlier look at the tray; pick the face again")
        return self._learn(face, [previewed[name] for name in dict.fromkeys(names)])

    def teach(self, face: Die, *, ask: bool = True) -> Notice:
        """Learn the flat dice of this shape. With `ask`, it takes a second call if some clearly show another value."""
        if self._pipeline.latest is None:
            return Notice("No camera")
        examples = self._examples(face)
        usable = [example for example in examples if example.disagreement in (None, "value")]
        if examples and not usable:
            return Notice(f"No flat d{face.sides} seen")
        differing = sum(example.disagreement == "value" for example in usable)
        questioned, self._questioned = self._questioned, None
        if ask and differing and questioned != (face, differing):
            self._questioned = face, differing
            return Notice(f"{differing} not {face.label}? OK insists")
        return self._learn(face, [example.crop for example in usable])

    def _learn(self, face: Die, crops: Sequence[Picture]) -> Notice:
        before = self._lessons.contradictions()
        examples = [LabelledCrop(crop, face, "the tray") for crop in crops]
        learning = self._lessons.learn(self._settings.dice_set, examples)
        if any(each not in before for each in self._lessons.contradictions()):
            return Notice("Clashes with a lesson")
        return Notice(_remark(learning))

    def learn_from_fact(self, fact: Fact, campaign: str) -> None:
        crops = self._pipeline.crops if self._settings.learn_from_corrections else {}
        self._lessons.learn_from_fact(fact, campaign, self._settings.dice_set, crops)
