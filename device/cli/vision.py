"""The command that reads dice in photos."""

import re
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from device.cli.common import BAD_INPUT, Commands, complain, data_folder, emit, number
from rules.dice import ALL_SHAPES, Pool, describe
from rules.dice.notation import parse_pool
from vision.errors import VisionError

if TYPE_CHECKING:
    from vision.reader import Reader
    from vision.sighting import SeenDie


def as_text(dice: Sequence["SeenDie"]) -> str:
    return (
        ", ".join(map(str, sorted(dice, key=lambda die: (die.sides or 999, die.symbol or "", die.value or 0))))
        or "no dice"
    )


def _mismatch(dice: Sequence["SeenDie"], expected: Pool) -> str | None:
    shapes = [die.sides for die in dice]
    return None if Counter(shapes) == Counter(expected.shapes) else f"needs {expected}, sees {describe(shapes)}"


def taught_reader(data: Path | None) -> "Reader":
    """With the lessons in that folder, if one is named."""
    from vision.reader import Reader

    reader = Reader()
    if data:
        from device.lessons.service import LessonService
        from device.storage.migrations import readable

        LessonService(readable(data_folder(data)), reader).load()
    return reader


def read(
    images: list[str], die_px: float | None, expect: str | None, annotate: Path | None, data: Path | None, as_json: bool
) -> int:
    """Read the dice in photos. A ? marks one that the tray would ask about."""
    shapes, fudge = re.subn("dF", "d6", expect or "", flags=re.IGNORECASE)
    expected = parse_pool(shapes, ALL_SHAPES) if expect is not None else None
    from vision.annotate import Album
    from vision.pictures import load_photo
    from vision.sighting import FROM_ABOVE, as_expected

    reader, album, failed = taught_reader(data), Album(annotate) if annotate else None, False
    for image in images:
        try:
            photo = load_photo(Path(image), die_px)
        except VisionError as error:
            complain(error)
            failed = True
            if as_json:
                emit(as_json, {"image": image, "error": str(error)}, "")
            continue
        began = time.perf_counter()
        dice = reader.read(photo.picture, die_px and die_px / photo.reduction)
        dice = list(as_expected(dice, expected.counts, named=bool(fudge))) if expected else dice
        record = {
            "image": image,
            "ms": round((time.perf_counter() - began) * 1000, 1),
            "dice": [die.as_json() for die in photo.at_full_size(dice)],
        }
        text = f"{image}: {as_text(dice)}"
        if expected and (mismatch := _mismatch(dice, expected)):
            record["mismatch"], text = mismatch, f"{text} ({mismatch})"
        if any(die.aslant for die in dice):
            record["advice"], text = FROM_ABOVE, f"{text} ({FROM_ABOVE})"
        if album:
            record["annotated"] = str(album.add(Path(image), photo.picture, dice))
        emit(as_json, record, text)
    return BAD_INPUT if failed else 0


def add_to(commands: Commands) -> None:
    from device.cli import watch

    option = commands.add(read, "--data", "--json")
    option("images", nargs="+", metavar="IMAGE")
    option("--expect", metavar="POOL", help="the pool thrown, to settle doubtful shapes")
    option("--annotate", type=Path, metavar="DIR", help="save each picture here with its dice marked")
    option("--die-px", type=number(16, 5000, float), metavar="N", help="about how many pixels wide a die is")
    watch.add_to(commands)
