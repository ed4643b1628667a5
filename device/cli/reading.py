"""Commands that read dice from files."""

import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from device.cli.common import BAD_INPUT, Json, complain, emit
from rules.dice import Pool, describe, parse_pool
from vision.errors import VisionError
from vision.sighting import SeenDie, as_expected

commands = typer.Typer()
DiePx = Annotated[float | None, typer.Option(min=16, max=5000, metavar="N", help="About how many pixels wide a die is.")]


def _as_json(die: SeenDie) -> dict[str, Any]:
    place = {"x": round(die.x), "y": round(die.y), "size": round(die.size)}
    flags = {name: True for name, raised in (("cocked", die.cocked), ("cut", die.cut)) if raised}
    return {"sides": die.sides, "value": die.value, **place, "confidence": round(die.confidence, 3), "sure": die.sure, **flags}


def _as_text(dice: Sequence[SeenDie]) -> str:
    return ", ".join(map(str, sorted(dice, key=lambda die: (die.sides or 99, die.value)))) or "no dice"


def _mismatch(dice: Sequence[SeenDie], expected: Pool) -> str | None:
    shapes = [die.sides for die in dice]
    return None if Counter(shapes) == Counter(expected.shapes) else f"needs {expected}, sees {describe(shapes)}"


@commands.command()
def read(
    images: Annotated[list[str], typer.Argument(metavar="IMAGE...")],
    die_px: DiePx = None,
    expect: Annotated[str | None, typer.Option(metavar="POOL", help="The pool thrown, to settle doubtful shapes.")] = None,
    annotate: Annotated[Path | None, typer.Option(metavar="DIR", help="Save each picture here with its dice marked.")] = None,
    as_json: Json = False,
) -> None:
    """Read the dice in photos. A ? marks one that the tray would ask about."""
    expected = parse_pool(expect) if expect is not None else None
    from vision.annotate import Album
    from vision.pictures import load_picture
    from vision.reader import Reader

    reader, album, failed = Reader(), Album(annotate) if annotate else None, False
    for image in images:
        try:
            picture = load_picture(Path(image))
        except VisionError as error:
            complain(error)
            failed = True
            if as_json:
                emit(as_json, {"image": image, "error": str(error)}, "")
            continue
        began = time.perf_counter()
        dice = reader.read(picture, die_px)
        dice = list(as_expected(dice, expected.counts)) if expected else dice
        record = {"image": image, "ms": round((time.perf_counter() - began) * 1000, 1), "dice": list(map(_as_json, dice))}
        text = f"{image}: {_as_text(dice)}"
        if expected and (mismatch := _mismatch(dice, expected)):
            record["mismatch"], text = mismatch, f"{text} ({mismatch})"
        if album:
            record["annotated"] = str(album.add(Path(image), picture, dice))
        emit(as_json, record, text)
    if failed:
        raise typer.Exit(BAD_INPUT)


@commands.command()
def watch(video: Path, die_px: DiePx = None, as_json: Json = False) -> None:
    """Run the tray's throw detection over a video."""
    from vision.reader import Reader
    from vision.video import video_frames
    from vision.watcher import Watcher

    watcher = Watcher(Reader(), die_px)
    for number, frame in enumerate(video_frames(video)):
        if throw := watcher.see(frame):
            record = {"frame": number, "dice": list(map(_as_json, throw.dice)), "knocked": len(throw.knocked)}
            emit(as_json, record, f"{frame.time:.2f} s (frame {number}): {_as_text(throw.dice)}")
