"""Tells format 1 by the shape of its files, since a version's digit may be the damaged part."""

import json
import sqlite3
from contextlib import suppress
from pathlib import Path
from typing import Any

from device.storage.data_folder import DataFolder
from device.storage.journal.files import connect_readonly, is_damage
from device.storage.journal.schema import format_of


def is_format_1(data: DataFolder) -> bool:
    """A journal from a later release is refused."""
    records = (loose_json(folder.record) for folder in data.campaign_folders())
    return has_old_journal(data) or has_old_lessons(data) or any(map(is_old_record, records))


def is_old_record(record: dict[str, Any]) -> bool:
    return record.keys() == {"version", "name", "game", "own_party"}


def has_old_journal(data: DataFolder) -> bool:
    try:
        if data.journal.exists():
            with connect_readonly(data.journal) as database:
                format_of(database, data.journal)
                if columns := _columns(database, "facts"):
                    return len(columns) == 5
    except (OSError, sqlite3.Error, ValueError) as error:
        if not is_damage(error):
            return False  # whoever opens it next says what is wrong
    return _has_old_rows(data.journal)


def has_old_lessons(data: DataFolder) -> bool:
    with suppress(OSError, sqlite3.Error, ValueError):
        if data.lessons.exists():
            with connect_readonly(data.lessons) as database:
                return len(_columns(database, "lessons")) == 7
    return False


def loose_json(path: Path) -> dict[str, Any]:
    """Empty if it is missing or damaged."""
    with suppress(OSError, ValueError, RecursionError):
        if isinstance(fields := json.loads(path.read_bytes()), dict):
            return fields
    return {}


def _columns(database: sqlite3.Connection, table: str) -> list[Any]:
    return database.execute(f"PRAGMA table_info({table})").fetchall()


def _has_old_rows(journal: Path) -> bool:
    """For a journal that SQLite cannot open. Format 1 has no checksum beside a fact."""
    from device.storage.journal.damaged_rows import damaged_rows  # noqa: PLC0415
    from device.storage.journal.salvage import is_fact_row  # noqa: PLC0415

    if not any(journal.parent.glob(f"{journal.name}*")):
        return False
    with suppress(OSError, sqlite3.Error):
        lacks_checksum = [row[5] is None for row in damaged_rows(journal) if is_fact_row(row)]
        return 2 * sum(lacks_checksum) > len(lacks_checksum)
    return False
