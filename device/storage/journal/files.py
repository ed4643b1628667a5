"""The journal's files on disk: the lock, setting a journal aside, and putting another in its place."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from device.errors import TrayError

_SUFFIXES = ("-wal", "-shm", "-journal", "")


def lock_data(folder: Path) -> FileLock:
    """Held for as long as a tray runs. The system releases it if the tray is killed."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / "tray.lock", thread_local=False)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise TrayError(
            f"{folder}: another dicetray is using this data; stop it, or give this one its own --data"
        ) from None
    return lock


def set_aside(path: Path, label: str) -> Path | None:
    """Rename a database and its side files to a free name. A stale `-wal` would corrupt the next file of this name."""
    if not any(Path(f"{path}{suffix}").exists() for suffix in _SUFFIXES):
        return None
    names = (path.with_name(f"{path.stem}.{label}-{number}{path.suffix}") for number in count(1))
    aside = next(name for name in names if not any(Path(f"{name}{suffix}").exists() for suffix in _SUFFIXES))
    for suffix in _SUFFIXES:
        with suppress(FileNotFoundError):
            Path(f"{path}{suffix}").rename(f"{aside}{suffix}")
    return aside


def remove_database(path: Path) -> None:
    for suffix in _SUFFIXES:
        with suppress(OSError):
            Path(f"{path}{suffix}").unlink()


@contextmanager
def staged_copy(database: sqlite3.Connection, target: Path) -> Iterator[Path]:
    """A complete copy in a temporary file beside `target`, which is removed unless the caller renames it."""
    part = target.with_name(f".{target.name}.part")
    remove_database(part)
    try:
        with closing(sqlite3.connect(part)) as copy:
            database.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
        yield part
    finally:
        remove_database(part)


def move_into_place(part: Path, target: Path) -> None:
    """The rename is flushed too, or a power cut could undo it."""
    part.replace(target)
    with suppress(OSError):  # not every system can open a folder
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
