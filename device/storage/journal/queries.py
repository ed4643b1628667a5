"""Reads a journal without changing it, even while a tray is writing to it."""

import json
import logging
import shutil
import sqlite3
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from device.errors import TrayError
from device.flow.facts import SECRET, Fact
from device.storage.journal.schema import FILE_NAME, check_tables, from_body, has_table, has_tables
from rules.steps import Notes

log = logging.getLogger(__name__)
NO_LIMIT = 2**62
_BATCH = 200
# The newest facts that are parsed in full, and that are checked to be JSON. An older one cannot stop play.
_RECENT, _CHECKED = 1000, 20_000
_DISK_ERRORS = ("BUSY", "CANTOPEN", "FULL", "IOERR", "LOCKED", "NOMEM", "PERM", "PROTOCOL", "READONLY")


@dataclass(frozen=True)
class Stored:
    """A campaign as play left it."""

    notes: Notes = field(default_factory=dict)
    facts: int = 0
    undoable: tuple[Fact, ...] = ()
    bookmark: str | None = None
    game: str | None = None  # None until something has been confirmed


class Campaign(NamedTuple):
    name: str
    game: str
    facts: int


class Entry(NamedTuple):
    fact: Fact
    time: str
    undone: bool


def is_damage(error: Exception) -> bool:
    """Whether the journal's content is at fault, and not the disk, the permissions or a lock."""
    name = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_")
    return not isinstance(error, OSError) and (name == "IOERR_READ" or not name.startswith(_DISK_ERRORS))


def is_truncated(path: Path) -> bool:
    """The file is empty, or only its write-ahead log is left. SQLite would take either for a new database."""
    return not path.stat().st_size if path.exists() else Path(f"{path}-wal").exists()


@contextmanager
def opened(path: Path) -> Iterator[sqlite3.Connection | None]:
    """None if the journal is missing or new."""
    if is_truncated(path):
        raise sqlite3.DatabaseError("it is empty, and should not be")
    if not path.exists():
        yield None
        return
    with ExitStack() as stack:

        def connect(address: str) -> sqlite3.Connection:
            return stack.enter_context(closing(sqlite3.connect(address, uri=True, check_same_thread=False)))

        try:
            database = connect(f"{path.resolve().as_uri()}?mode=ro")
            ready = has_tables(database, path)
        except sqlite3.OperationalError:
            # Even a reader needs a scratch file beside the journal, which a full or read-only disk refuses.
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            for part in (path, path.with_name(path.name + "-wal")):
                if part.exists():
                    shutil.copyfile(part, Path(folder, part.name))
            database = connect(Path(folder, path.name).as_uri())
            ready = has_tables(database, path)
        yield database if ready else None


@contextmanager
def open_readonly(folder: Path) -> Iterator[sqlite3.Connection | None]:
    """As `opened`, for commands that only look: damage is reported and left alone."""
    path = folder / FILE_NAME
    try:
        with opened(path) as database:
            yield database
    except (sqlite3.Error, json.JSONDecodeError, UnicodeDecodeError) as error:
        if not is_damage(error):
            raise TrayError(f"{path}: cannot be read ({error}); check the disk and the permissions") from None
        advice = "start the tray, which keeps every fact that can be read, or restore a backup"
        raise TrayError(f"{path}: the journal is damaged ({str(error)[:60]}); {advice}") from None
    except PermissionError as error:
        raise TrayError(f"{path}: {error.strerror}; check its permissions") from None


def check_integrity(database: sqlite3.Connection) -> None:
    if (verdict := database.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
        raise sqlite3.DatabaseError(verdict)
    check_tables(database)


def check_facts(database: sqlite3.Connection) -> None:
    """SQLite's own check does not look inside a row. Fetching a column as text also proves that it is UTF-8."""
    query = "SELECT campaign, time, body, json_valid(body) AND typeof(number) = 'integer' FROM facts"
    query += " ORDER BY rowid DESC LIMIT ?"
    if not all(row[-1] for row in database.execute(query, (_CHECKED,))):
        raise sqlite3.DatabaseError("a fact is not whole")
    for (body,) in database.execute("SELECT body FROM facts ORDER BY rowid DESC LIMIT ?", (_RECENT,)):
        try:
            from_body(body)
        except ValueError as error:
            raise sqlite3.DatabaseError(str(error)) from None
    if has_table(database, "checksums"):
        for campaign, number, crc in database.execute("SELECT * FROM checksums").fetchall():
            # An earlier release may have added facts since, and then the checksum says nothing.
            if number == last_number(database, campaign) and crc != checksum(database, campaign):
                raise sqlite3.DatabaseError("a campaign's state does not match its checksum")


def checksum(database: sqlite3.Connection, campaign: str) -> int:
    """Of the game's name and its notes. One changed letter in those is still good JSON, but the game cannot start."""
    notes = database.execute("SELECT key, value FROM notes WHERE campaign = ? ORDER BY key", (campaign,)).fetchall()
    return zlib.crc32(json.dumps([game_of(database, campaign), notes]).encode())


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
    return Stored(
        {key: json.loads(value) for key, value in rows("SELECT key, value FROM notes WHERE campaign = :campaign")},
        last_number(database, campaign),
        tuple(from_body(body) for (body,) in standing)[::-1],
        rows("SELECT max(bookmark) FROM campaigns WHERE name = :campaign").fetchone()[0],
        game_of(database, campaign),
    )


def history(
    database: sqlite3.Connection, campaign: str, after: int = 0, before: int = NO_LIMIT, *, newest_first: bool = False
) -> Iterator[Entry]:
    """The facts numbered between `after` and `before`, leaving out any that is damaged.

    They are fetched in batches by index, so a slow reader holds neither memory nor a transaction.
    """
    query = (
        "SELECT number, CAST(body AS BLOB), CAST(time AS BLOB),"
        " EXISTS (SELECT 1 FROM facts WHERE campaign = fact.campaign AND undoes = fact.number)"
        " FROM facts AS fact WHERE campaign = ? AND number > ? AND number < ?"
        f" ORDER BY number {'DESC' if newest_first else 'ASC'} LIMIT {_BATCH}"
    )
    before = min(before, last_number(database, campaign) + 1)
    while rows := database.execute(query, (campaign, after, before)).fetchall():
        for number, body, time, undone in rows:
            try:
                entry = Entry(from_body(body), time.decode(errors="replace"), bool(undone))
            except ValueError:
                log.warning("fact %s of campaign %r is damaged, and is left out", number, campaign)
            else:
                yield entry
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
