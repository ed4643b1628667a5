"""Builds a sound journal from whatever can be read of a damaged one."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from device.storage.campaign_records import recorded_campaigns
from device.storage.data_folder import DataFolder
from device.storage.journal import queries
from device.storage.journal.damaged_rows import damaged_rows
from device.storage.journal.files import connect_readonly
from device.storage.journal.schema import FactRow, checksum, empty_journal, put_campaign, put_note

NotesByCampaign = Mapping[str, Mapping[str, Any]]
_CRC_POLYNOMIAL = 0xEDB88320


class Salvage(NamedTuple):
    database: sqlite3.Connection  # temporary
    kept: int  # facts
    lost: int  # at least: nothing may be left to show that the newest ones existed

    @property
    def report(self) -> str:
        lost = f", and at least {self.lost} could not" if self.lost else ""
        return f"The journal was damaged, and is set aside. Of its facts, {self.kept} could be read{lost}."


def salvage(data: DataFolder, backup: Path | None) -> Salvage:
    """A lost fact is taken from `backup`, if that has it."""
    database, damaged, notes = empty_journal(), set[object](), dict[str, dict[str, Any]]()
    with database:
        for row in damaged_rows(data.journal):
            if is_fact_row(row):
                if sound_row := _mended(FactRow(*row[:5]), row[5]):
                    add_once(database, sound_row)
                else:
                    damaged.add(row)
        for name, game, resume_point in _checked(table_rows(data.journal, "campaigns", 4)):
            put_campaign(database, name, game, resume_point)
        stored = table_rows(data.journal, "notes", 4)
        for campaign, key, value in sound if len(sound := [*_checked(stored)]) == len(stored) else ():
            notes.setdefault(campaign, {})[key] = json.loads(value)
        database.executemany("INSERT OR IGNORE INTO evenings VALUES (?, ?, ?)", table_rows(data.journal, "evenings", 3))
        mended = _fill_gaps(database, backup) if backup else 0
        return complete(database, recorded_campaigns(data), notes, len(damaged) - mended)


def is_fact_row(row: tuple[Any, ...]) -> bool:
    match row:
        case (str(), int(), str(), int() | None, str(), *_):
            return True
    return False


def add_once(database: sqlite3.Connection, row: FactRow) -> bool:
    with suppress(sqlite3.IntegrityError):
        row.insert_into(database)
        return True
    return False


def table_rows(path: Path, table: str, width: int) -> list[tuple[Any, ...]]:
    """A whole table, or nothing."""
    with suppress(sqlite3.Error, ValueError), connect_readonly(path) as database:
        rows = database.execute(f"SELECT * FROM {table}").fetchall()
        return [row for row in rows if len(row) == width and not any(isinstance(cell, bytes) for cell in row)]
    return []


def complete(database: sqlite3.Connection, games: Mapping[str, str], notes: NotesByCampaign, damaged: int) -> Salvage:
    """Gives the facts their campaigns and their notes. `notes` are those that were stored."""
    counts = database.execute("SELECT campaign, count(*), max(number) FROM facts GROUP BY campaign").fetchall()
    for campaign, count, last in counts:
        if not queries.game_of(database, campaign):
            put_campaign(database, campaign, games.get(campaign, ""), "")
        folded: dict[str, Any] = {}
        for entry in queries.history(database, campaign):
            folded.update(entry.fact.changes)
        if (damaged > 0 or count < last) and (stored := notes.get(campaign)):
            folded = dict(stored)  # they still hold what a lost fact changed
        for key, value in folded.items():
            put_note(database, campaign, key, value)
    gaps = sum(last - count for _, count, last in counts)
    return Salvage(database, sum(count for _, count, _ in counts), max(gaps, damaged))


def _mended(row: FactRow, stored_checksum: object) -> FactRow | None:
    """The row if it is sound, or if only one byte of its body has changed. A CRC says which, and how."""
    if stored_checksum == checksum(*row):
        return row
    body = bytearray(row.body.encode("ascii", errors="replace"))
    if not isinstance(stored_checksum, int) or not 0 <= stored_checksum < 2**32:
        return None
    error = stored_checksum ^ checksum(*row._replace(body=body.decode()))
    for place in reversed(range(len(body))):
        for _ in range(8):  # runs the CRC backwards over one byte
            error = (error ^ _CRC_POLYNOMIAL) << 1 | 1 if error >> 31 else error << 1
        if error < 128:
            body[place] ^= error
            return row._replace(body=body.decode())
    return None


def _checked(rows: Iterable[tuple[Any, ...]]) -> Iterator[tuple[Any, ...]]:
    return (row[:-1] for row in rows if row[-1] == checksum(*row[:-1]))


def _fill_gaps(database: sqlite3.Connection, backup: Path) -> int:
    """Only from a backup that agrees with the facts that are left: after a restore, numbers are used again."""
    added = 0
    with suppress(sqlite3.Error, ValueError), connect_readonly(backup) as old:
        query = "SELECT number, checksum FROM facts WHERE campaign = ?"
        for (campaign,) in database.execute("SELECT DISTINCT campaign FROM facts").fetchall():
            ours, theirs = (dict(each.execute(query, (campaign,))) for each in (database, old))
            if (shared := ours.keys() & theirs.keys()) and all(ours[number] == theirs[number] for number in shared):
                rows = old.execute("SELECT * FROM facts WHERE campaign = ? AND number < ?", (campaign, max(ours)))
                added += sum(add_once(database, FactRow(*row)) for row in _checked(rows))
    return added
