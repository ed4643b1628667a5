"""The journal's tables, and a fact as a row of them."""

import json
import sqlite3
import zlib
from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from device.errors import TrayError
from device.flow.facts import Fact
from device.storage.data_folder import FORMAT

_MAX_FORMAT = 999  # a larger number is damage, and no later release

_TABLES = f"""
CREATE TABLE campaigns (name TEXT PRIMARY KEY, game TEXT NOT NULL, resume_point TEXT NOT NULL, checksum INTEGER);
CREATE TABLE facts (
    campaign TEXT NOT NULL, number INTEGER NOT NULL, time TEXT NOT NULL, undoes INTEGER, body TEXT NOT NULL,
    checksum INTEGER NOT NULL, PRIMARY KEY (campaign, number)
);
CREATE INDEX undos ON facts (campaign, undoes) WHERE undoes IS NOT NULL;

-- The fold of the facts, kept in step with them so that a long campaign opens at once.
CREATE TABLE notes (
    campaign TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, checksum INTEGER NOT NULL,
    PRIMARY KEY (campaign, key)
);

-- Each evening's first fact. `starts` is 0 once the GM has joined it to the evening before.
CREATE TABLE evenings (
    campaign TEXT NOT NULL, first INTEGER NOT NULL, starts INTEGER NOT NULL, PRIMARY KEY (campaign, first)
);

-- What the machine knew of the time when it saved a campaign's last fact.
CREATE TABLE last_saved (
    campaign TEXT PRIMARY KEY, boot TEXT, uptime REAL NOT NULL, clock_is_set INTEGER NOT NULL, playing INTEGER NOT NULL
);
PRAGMA user_version = {FORMAT};
"""
# The column that names the campaign, by table.
CAMPAIGN_COLUMNS = {"campaigns": "name"} | dict.fromkeys(("facts", "notes", "evenings", "last_saved"), "campaign")


def checksum(*values: object) -> int:
    """SQLite checks a file's structure, but not a changed letter or digit inside a row."""
    return zlib.crc32("\0".join(map(str, values)).encode(errors="replace"))


class FactRow(NamedTuple):
    campaign: str
    number: int
    time: str
    undoes: int | None
    body: str

    def insert_into(self, database: sqlite3.Connection) -> None:
        database.execute("INSERT INTO facts VALUES (?, ?, ?, ?, ?, ?)", (*self, checksum(*self)))


def put_campaign(database: sqlite3.Connection, name: str, game: str, resume_point: str) -> None:
    row = (name, game, resume_point)
    database.execute("INSERT OR REPLACE INTO campaigns VALUES (?, ?, ?, ?)", (*row, checksum(*row)))


def put_note(database: sqlite3.Connection, campaign: str, key: str, value: object) -> None:
    """None removes it."""
    database.execute("DELETE FROM notes WHERE campaign = ? AND key = ?", (campaign, key))
    if value is not None:
        row = (campaign, key, json.dumps(value))
        database.execute("INSERT INTO notes VALUES (?, ?, ?, ?)", (*row, checksum(*row)))


def scratch_database() -> sqlite3.Connection:
    """A temporary one. It stays in memory up to 64 MB, so that it works on a full disk."""
    database = sqlite3.connect("", check_same_thread=False)
    database.execute("PRAGMA cache_size = -64000")
    return database


def empty_journal() -> sqlite3.Connection:
    database = scratch_database()
    database.executescript(_TABLES)
    return database


def format_of(database: sqlite3.Connection, path: Path) -> int:
    """0 for a new file. One from a later release is refused."""
    version: int = database.execute("PRAGMA user_version").fetchone()[0]
    if FORMAT < version <= _MAX_FORMAT:
        raise TrayError(f"{path}: format {version} is newer than this dicetray, which reads {FORMAT}; upgrade it")
    if not version and database.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise sqlite3.DatabaseError("not a dicetray journal")
    return version


def check_tables(database: sqlite3.Connection) -> None:
    """A damaged letter in a column's name passes SQLite's own check, and would fail every save."""
    with closing(empty_journal()) as model:
        for name in CAMPAIGN_COLUMNS:
            found, wanted = (each.execute(f"PRAGMA table_info({name})").fetchall() for each in (database, model))
            if found != wanted:
                raise sqlite3.DatabaseError(f"its table of {name} is not as it was made")


def to_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False)


def to_body(fact: Fact) -> str:
    return to_json(fact.as_stored())


def from_body(body: str) -> Fact:
    """Raises ValueError unless it is a whole fact."""
    return Fact.from_stored(json.loads(body))


def is_storable(value: object) -> bool:
    try:
        to_json(value)
    except (TypeError, ValueError, RecursionError):
        return False
    return True


def storable_part(fact: Fact) -> Fact:
    """The fact without the entries that JSON cannot hold, which only a bug in a game produces."""

    def kept(entries: Mapping[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in entries.items() if is_storable({key: value})}

    return replace(
        fact,
        summary=str(fact.summary),
        record=kept(fact.record),
        rulings=kept(fact.rulings),
        changes=kept(fact.changes),
        before=kept(fact.before),
    )
