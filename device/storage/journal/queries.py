"""Reads a journal without changing it, even while a tray is writing to it."""

import json
import logging
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from device.errors import TrayError
from device.flow.facts import SECRET, Fact
from device.storage.backups.catalogue import newest_backup
from device.storage.data_folder import FORMAT, DataFolder
from device.storage.journal.files import connect_readonly, is_damage, is_truncated
from device.storage.journal.schema import checksum, format_of, from_body
from rules.steps import Notes

log = logging.getLogger(__name__)
NO_LIMIT = 2**62
_BATCH = 200


@dataclass(frozen=True)
class Stored:
    """A campaign as play left it."""

    notes: Notes = field(default_factory=dict)
    facts: int = 0
    undoable: tuple[Fact, ...] = ()
    resume_point: str | None = None
    game: str | None = None  # None until something has been confirmed


class Campaign(NamedTuple):
    name: str
    game: str
    facts: int


class Entry(NamedTuple):
    fact: Fact
    time: str
    undone: bool


@contextmanager
def opened(path: Path) -> Iterator[sqlite3.Connection | None]:
    """None if the journal is missing or new."""
    if not path.exists() and not is_truncated(path):
        yield None
        return
    with connect_readonly(path) as database:
        if (version := format_of(database, path)) not in (0, FORMAT):
            raise sqlite3.DatabaseError(f"it says that its format is {version}")
        yield database if version else None


@contextmanager
def open_readonly(folder: Path) -> Iterator[sqlite3.Connection | None]:
    """As `opened`, for those who only look: damage is reported and left alone."""
    data = DataFolder(folder)
    try:
        with opened(data.journal) as database:
            yield database
    except (sqlite3.Error, json.JSONDecodeError, UnicodeDecodeError) as error:
        if not is_damage(error):
            raise TrayError(f"{data.journal}: cannot be read ({error}); check the disk and the permissions") from None
        newest = newest_backup(data)
        advice = "start the tray, which keeps every fact that can be read, or restore a backup"
        advice += f" (the newest is {newest.path})" if newest else ""
        raise TrayError(f"{data.journal}: the journal is damaged ({str(error)[:60]}); {advice}") from None
    except PermissionError as error:
        raise TrayError(f"{data.journal}: {error.strerror}; check its permissions") from None


def last_number(database: sqlite3.Connection, campaign: str) -> int:
    return database.execute("SELECT max(number) FROM facts WHERE campaign = ?", (campaign,)).fetchone()[0] or 0


def game_of(database: sqlite3.Connection, campaign: str) -> str | None:
    """None until something has been confirmed."""
    row = database.execute("SELECT game FROM campaigns WHERE name = ?", (campaign,)).fetchone()
    return row[0] or None if row and last_number(database, campaign) else None


def stored(database: sqlite3.Connection, campaign: str, max_undos: int) -> Stored:
    def rows(query: str) -> sqlite3.Cursor:
        return database.execute(query, {"campaign": campaign, "limit": max_undos})

    standing = rows(
        "SELECT body FROM facts AS fact WHERE campaign = :campaign AND undoes IS NULL"
        f" AND json_extract(body, '$.kind') != '{SECRET}' AND NOT EXISTS"
        " (SELECT 1 FROM facts WHERE campaign = :campaign AND undoes = fact.number) ORDER BY number DESC LIMIT :limit"
    )
    notes = rows("SELECT key, value, checksum FROM notes WHERE campaign = :campaign").fetchall()
    if any(stored_checksum != checksum(campaign, key, value) for key, value, stored_checksum in notes):
        raise sqlite3.DatabaseError("a campaign's state does not match its checksum")
    return Stored(
        {key: json.loads(value) for key, value, _ in notes},
        last_number(database, campaign),
        tuple(from_body(body) for (body,) in standing)[::-1],
        rows("SELECT max(resume_point) FROM campaigns WHERE name = :campaign").fetchone()[0],
        game_of(database, campaign),
    )


def history(
    database: sqlite3.Connection, campaign: str, after: int = 0, before: int = NO_LIMIT, *, newest_first: bool = False
) -> Iterator[Entry]:
    """The facts numbered between `after` and `before`, leaving out any that is damaged.

    They are fetched in batches by index, so a slow reader holds neither memory nor a transaction.
    """
    query = (
        "SELECT number, time, undoes, body, checksum,"
        " EXISTS (SELECT 1 FROM facts WHERE campaign = fact.campaign AND undoes = fact.number)"
        " FROM facts AS fact WHERE campaign = ? AND number > ? AND number < ?"
        f" ORDER BY number {'DESC' if newest_first else 'ASC'} LIMIT {_BATCH}"
    )
    before = min(before, last_number(database, campaign) + 1)
    while rows := database.execute(query, (campaign, after, before)).fetchall():
        for number, time, undoes, body, stored_checksum, undone in rows:
            if stored_checksum == checksum(campaign, number, time, undoes, body):
                yield Entry(from_body(body), time, bool(undone))
            else:
                log.warning("fact %s of campaign %r is damaged, and is left out", number, campaign)
        if not after < (reached := rows[-1][0]) < before:
            raise sqlite3.DatabaseError("its facts are out of order")
        after, before = (after, reached) if newest_first else (reached, before)


def notes_after(database: sqlite3.Connection, campaign: str, number: int) -> Notes:
    """The table as it stood after this fact. It works back from the present, since recent evenings are asked for."""
    notes = dict(stored(database, campaign, 0).notes)
    for entry in history(database, campaign, number, newest_first=True):
        notes.update(entry.fact.before)
    return {key: value for key, value in notes.items() if value is not None}


def campaigns(database: sqlite3.Connection) -> list[Campaign]:
    last = "(SELECT max(number) FROM facts WHERE campaign = name)"
    query = f"SELECT name, game, {last} AS last FROM campaigns WHERE last ORDER BY name"
    return [Campaign(*row) for row in database.execute(query)]


def read_history(
    folder: Path, campaign: str, after: int = 0, before: int = NO_LIMIT, *, newest_first: bool = False
) -> Iterator[Entry]:
    """As `history`, from a data folder."""
    with open_readonly(folder) as database:
        if database:
            yield from history(database, campaign, after, before, newest_first=newest_first)
