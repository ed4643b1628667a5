"""Brings what an earlier release stored up to date. No other package knows an earlier format.

An upgrade first makes a backup that the earlier release can restore, and then changes all the files at once.
"""

import atexit
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from config.files.writing import PENDING_CHANGE, finish_pending_change
from device.errors import TrayError
from device.storage.data_folder import DataFolder
from device.storage.journal.files import lock_data
from device.storage.migrations.detection import is_format_1

if TYPE_CHECKING:
    from config.settings import Settings

# `format_1` is imported only where it is needed, so that commands start quickly.
# ruff: noqa: PLC0415


def upgrade(data: DataFolder, settings: "Settings | None") -> str:
    """The caller holds the folder's lock. Returns a report if the old journal was damaged.

    `settings` is what the settings file says, or None if that is not known.
    """
    finish_pending_change(data.path)
    if not is_format_1(data):
        return ""
    from device.storage.migrations import format_1

    try:
        format_1.back_up(data)
        return format_1.convert(data, settings)
    except (OSError, sqlite3.Error) as error:
        advice = "nothing has changed; free some space, or check the permissions"
        raise TrayError(f"{data.path}: cannot be upgraded from the earlier release ({error}); {advice}") from None


def writable(folder: Path, settings: "Settings | None" = None) -> Path:
    """For commands that change a file in the folder, and run no tray."""
    data = DataFolder(folder)
    _finish_unless_in_use(data)
    if is_format_1(data):
        lock = lock_data(data)
        try:
            upgrade(data, settings)
        finally:
            lock.release()
    return folder


def readable(folder: Path, settings: "Settings | None" = None) -> Path:
    """For commands that only look. An earlier release may be using the folder, so a temporary copy is upgraded."""
    data = DataFolder(folder)
    _finish_unless_in_use(data)
    if not is_format_1(data):
        return folder
    from device.storage.migrations import format_1

    copy = DataFolder(Path(tempfile.mkdtemp(prefix="dicetray-")))
    atexit.register(shutil.rmtree, copy.path, ignore_errors=True)
    try:
        format_1.copy_folder(data, copy)
        damage = format_1.convert(copy, settings)
    except (OSError, sqlite3.Error) as error:
        raise TrayError(f"{folder}: cannot be read ({error}); check the disk and the permissions") from None
    if damage:
        advice = "start the tray, which keeps every fact that can be read, or restore a backup"
        raise TrayError(f"{data.journal}: the journal is damaged; {advice}")
    return copy.path


def upgrade_unpacked(staged: DataFolder) -> None:
    """For a backup that has been unpacked."""
    if is_format_1(staged):
        from device.storage.migrations import format_1

        if format_1.convert(staged, None, is_backup=True):
            raise sqlite3.DatabaseError("a fact is not whole")


def files_of_old_backup(database: sqlite3.Connection) -> Iterator[tuple[str, bytes]]:
    from device.storage.migrations import format_1

    return format_1.files_of_backup(database)


def _finish_unless_in_use(data: DataFolder) -> None:
    """A tray that is running finishes its own changes."""
    if (data.path / PENDING_CHANGE).exists():
        with suppress(TrayError, OSError):
            lock = lock_data(data)
            try:
                finish_pending_change(data.path)
            finally:
                lock.release()
