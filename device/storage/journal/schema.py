"""The journal's tables, and a fact as a row of them."""

import json
import sqlite3
from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from device.errors import TrayError
from device.flow.facts import Fact

FILE_NAME = "journal.sqlite"
VERSION = 1
DEFAULT_CAMPAIGN = "main"

# `notes` is the fold of `facts`, kept in step with them so that a long campaign opens at once.
_TABLES = f"""
CREATE TABLE campaigns (name TEXT PRIMARY KEY, game TEXT NOT NULL, bookmark TEXT);
CREATE TABLE facts (
    campaign TEXT NOT NULL, number INTEGER NOT NULL, time TEXT NOT NULL, undoes INTEGER, body TEXT NOT NULL,
    PRIMARY KEY (campaign, number)
);
CREATE INDEX undos ON facts (campaign, undoes) WHERE undoes IS NOT NULL;
CREATE TABLE notes (campaign TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (campaign, key));
PRAGMA user_version = {VERSION};
"""
# These are optional in format 1: a journal without them is read as it is, and a release without them ignores them.
OPTIONAL_TABLES = """
BEGIN;
CREATE TABLE IF NOT EXISTS evenings (campaign TEXT NOT NULL, first INTEGER NOT NULL, PRIMARY KEY (campaign, first));
CREATE TABLE IF NOT EXISTS last_saved (campaign TEXT PRIMARY KEY, number INTEGER NOT NULL, boot TEXT, uptime REAL);
CREATE TABLE IF NOT EXISTS checksums (campaign TEXT PRIMARY KEY, number INTEGER NOT NULL, crc INTEGER NOT NULL);
COMMIT;
"""
_REQUIRED_TABLES = ("campaigns", "facts", "notes")


def empty_journal() -> sqlite3.Connection:
    """A temporary one, which SQLite keeps in memory until it grows large."""
    database = sqlite3.connect("", check_same_thread=False)
    database.executescript(_TABLES + OPTIONAL_TABLES)
    return database


def has_tables(database: sqlite3.Connection, path: Path) -> bool:
    """False for a new journal. One from a later release is refused."""
    version: int = database.execute("PRAGMA user_version").fetchone()[0]
    if version > VERSION:
        raise TrayError(f"{path}: format {version} is newer than this dicetray, which reads {VERSION}; upgrade it")
    if not version and database.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise sqlite3.DatabaseError("not a dicetray journal")
    return version > 0


def check_tables(database: sqlite3.Connection) -> None:
    """A damaged letter in a column's name passes SQLite's own check, and would fail every save."""
    with closing(empty_journal()) as model:
        for (name,) in model.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            found, wanted = (each.execute(f"PRAGMA table_info({name})").fetchall() for each in (database, model))
            if found != wanted and (found or name in _REQUIRED_TABLES):
                raise sqlite3.DatabaseError(f"its table of {name} is not as it was made")


def has_table(database: sqlite3.Connection, name: str) -> bool:
    return bool(database.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (name,)).fetchone())


def _dumps(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False)


def to_body(fact: Fact) -> str:
    return _dumps(fact.as_stored())


def from_body(body: str | bytes) -> Fact:
    """Raises ValueError unless it is a whole fact."""
    return Fact.from_stored(json.loads(body if isinstance(body, str) else body.decode()))


def is_storable(value: object) -> bool:
    try:
        _dumps(value)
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
