"""What a check of one part found, and the checks that need no hardware."""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from device.errors import TrayError
from device.storage.journal import queries
from device.storage.journal.checks import check_journal
from device.storage.migrations import readable
from vision.arrays import Picture
from vision.cameras.calibration import measure
from vision.errors import VisionError
from vision.sighting import SeenDie

_MIN_FREE_BYTES = 20_000_000


class Finding(NamedTuple):
    part: str
    ok: bool
    advice: str
    needed: bool = True

    def __str__(self) -> str:
        return f"{self.part:8} {'ok' if self.ok else 'FAILED' if self.needed else 'absent':6}  {self.advice}"


def run_check(part: str, check: Callable[[], str], *, needed: bool = True, remedy: str = "") -> Finding:
    """`check` returns what it found, or raises what is wrong. `remedy` is for errors that bring none."""
    try:
        return Finding(part, True, check(), needed)
    except (TrayError, VisionError) as error:
        return Finding(part, False, str(error).removeprefix(f"{part}: "), needed)
    except Exception as error:  # drivers raise all sorts, and the other parts are still worth trying
        return Finding(part, False, f"{error}; check its wiring and settings{remedy}", needed)


def describe_picture(picture: Picture, dice: list[SeenDie]) -> str:
    meter = measure(picture, dice)
    return "; ".join([f"{picture.shape[1]}x{picture.shape[0]}, {meter.dice} dice in sight", *meter.warnings])


def check_storage(data: Path) -> str:
    folder = next(path for path in (data.absolute(), *data.absolute().parents) if path.exists())
    try:
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise TrayError(f"{folder}: {error.strerror}; let this user write to it, or name another --data") from None
    if (free := shutil.disk_usage(folder).free) < _MIN_FREE_BYTES:
        raise TrayError(f"{folder}: the disk is full; free some space")
    with queries.open_readonly(readable(data)) as database:
        if database:
            check_journal(database)
    return f"{data}: {free // 10**6} MB free"
