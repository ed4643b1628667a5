"""Builds a sound journal from whatever can be read of a damaged one."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from device.storage.campaign_files import recorded_campaigns
from device.storage.journal import queries
from device.storage.journal.raw_rows import raw_rows
from device.storage.journal.schema import empty_journal, from_body, to_body


class Salvage(NamedTuple):
    database: sqlite3.Connection  # temporary
    kept: int  # facts
    lost: int  # at least: nothing may be left to show that the newest ones existed


def salvage(path: Path) -> Salvage:
    database, damaged = empty_journal(), 0
    with database:
        for row in raw_rows(path):
            match row:
                case (bytes(campaign), int(), bytes(time), int() | None, bytes(body)):
                    try:
                        fact, date = from_body(body), time.decode(errors="replace")
                        values = (campaign.decode(), fact.number, date, fact.undoes, to_body(fact))
                        database.execute("INSERT OR IGNORE INTO facts VALUES (?, ?, ?, ?, ?)", values)
                    except (ValueError, OverflowError):
                        damaged += 1
        counts = database.execute("SELECT campaign, count(*), max(number) FROM facts GROUP BY campaign").fetchall()
        for table, width in (("campaigns", 3), ("evenings", 2), ("last_saved", 4)):
            marks = ", ".join("?" * width)
            database.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({marks})", _rows(path, table, width))
        games, notes = recorded_campaigns(path.parent), _rows(path, "notes", 3)
        database.executemany("UPDATE campaigns SET game = ? WHERE name = ?", ((games[name], name) for name in games))
        for campaign, count, last in counts:
            database.execute("INSERT OR IGNORE INTO campaigns VALUES (?, ?, NULL)", (campaign, games.get(campaign, "")))
            # The stored notes still hold what a lost fact changed. With no fact lost, the fold is exact.
            known = {key: value for name, key, value in notes if name == campaign} if damaged or count < last else {}
            rows = ((campaign, key, value) for key, value in _notes(database, campaign, known))
            database.executemany("INSERT INTO notes VALUES (?, ?, ?)", rows)
    gaps = sum(last - count for _, count, last in counts)
    return Salvage(database, sum(count for _, count, _ in counts), max(gaps, damaged))


def _rows(path: Path, table: str, width: int) -> list[tuple[Any, ...]]:
    """A whole table, or nothing."""
    with suppress(sqlite3.Error, ValueError), queries.opened(path) as database:
        if database:
            rows = database.execute(f"SELECT * FROM {table}").fetchall()
            return [row for row in rows if len(row) == width and not any(isinstance(cell, bytes) for cell in row)]
    return []


def _notes(database: sqlite3.Connection, campaign: str, known: dict[str, str]) -> Iterator[tuple[str, str]]:
    folded: dict[str, Any] = {}
    for entry in queries.history(database, campaign):
        folded.update(entry.fact.changes)
    for key in known or folded:
        try:
            value = json.loads(known[key])
        except (KeyError, TypeError, ValueError):
            value = folded.get(key)
        if value is not None:
            yield key, json.dumps(value)
