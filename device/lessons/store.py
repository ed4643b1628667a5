"""Lessons on disk. Each is a picture of one die and its face, so it outlives any model."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from device.errors import TrayError
from device.storage.data_folder import DataFolder
from rules.dice import Die
from rules.party import spelt_as, suggestion

MAX_OF_A_FACE, MAX_LESSONS = 12, 1400  # in one set, and in all: 20 for each of the 70 faces, at 25 kB a crop

_SCHEMA = f"""
BEGIN;
CREATE TABLE IF NOT EXISTS sets (name TEXT PRIMARY KEY COLLATE NOCASE, in_use INTEGER NOT NULL DEFAULT 1);
CREATE TABLE IF NOT EXISTS lessons (
    id INTEGER PRIMARY KEY AUTOINCREMENT, dice_set TEXT NOT NULL COLLATE NOCASE, sides INTEGER NOT NULL,
    value INTEGER NOT NULL, origin TEXT NOT NULL, needed INTEGER NOT NULL, png BLOB NOT NULL,
    symbol TEXT NOT NULL DEFAULT '', taught INTEGER NOT NULL DEFAULT 1
);
PRAGMA user_version = {DataFolder.lessons.version};
COMMIT;
"""


class LessonRow(NamedTuple):
    sides: int
    value: int
    symbol: str
    origin: str  # a photo's name, or the fact that confirmed it
    taught: bool  # on purpose, and not by a correction in play
    needed: bool  # the reader could not read it untaught; other lessons are evicted first
    png: bytes

    @property
    def face(self) -> Die:
        return Die(self.sides, self.value, self.symbol)


_COLUMNS = ", ".join(LessonRow._fields)


class StoredLesson(NamedTuple):
    number: int
    dice_set: str
    row: LessonRow


class DiceSet(NamedTuple):
    name: str
    in_use: bool
    lessons: int


class Store:
    """Opened for each change, so that the command line can make one while a tray is running."""

    def __init__(self, folder: Path) -> None:
        self.path = DataFolder(folder).lessons

    @contextmanager
    def _transaction(self, *, create: bool = False) -> Iterator[sqlite3.Connection]:
        if create:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(self.path if create or self.path.exists() else ":memory:")) as database:
                if (version := database.execute("PRAGMA user_version").fetchone()[0]) > DataFolder.lessons.version:
                    raise TrayError(f"{self.path}: format {version} is newer than this dicetray; upgrade it")
                if not version:
                    database.executescript(_SCHEMA)
                with database:
                    yield database
        except sqlite3.OperationalError as error:
            raise TrayError(f"{self.path}: {error}; check the disk and the permissions") from None
        except sqlite3.DatabaseError as error:
            raise TrayError(f"{self.path}: damaged ({error}); move it away, and teach the dice again") from None

    def in_use(self) -> dict[int, LessonRow]:
        query = f"SELECT id, {_COLUMNS} FROM lessons JOIN sets ON name = dice_set WHERE in_use"
        with self._transaction() as database:
            return {key: LessonRow(*row) for key, *row in database.execute(f"{query} ORDER BY id")}

    def newest(self, count: int, skip: int = 0) -> list[StoredLesson]:
        query = f"SELECT id, dice_set, {_COLUMNS} FROM lessons ORDER BY id DESC LIMIT ? OFFSET ?"
        with self._transaction() as database:
            rows = database.execute(query, (count, skip))
            return [StoredLesson(number, dice_set, LessonRow(*row)) for number, dice_set, *row in rows]

    def sets(self) -> list[DiceSet]:
        query = "SELECT name, in_use, count(id) FROM sets LEFT JOIN lessons ON dice_set = name GROUP BY name"
        with self._transaction() as database:
            return [DiceSet(name, bool(in_use), count) for name, in_use, count in database.execute(query)]

    def named_faces(self) -> list[Die]:
        query = "SELECT DISTINCT sides, value, symbol FROM lessons WHERE symbol != '' ORDER BY sides, symbol"
        with self._transaction() as database:
            return [Die(*row) for row in database.execute(query)]

    def add(self, dice_set: str, rows: Sequence[LessonRow]) -> None:
        """All or none. A picture that was taught before takes its new face."""
        with self._transaction(create=True) as database:
            database.execute("INSERT OR IGNORE INTO sets (name) VALUES (?)", (dice_set,))
            for row in rows:
                database.execute("DELETE FROM lessons WHERE dice_set = ? AND png = ?", (dice_set, row.png))
                database.execute(
                    f"INSERT INTO lessons (dice_set, {_COLUMNS}) VALUES (?{', ?' * len(row)})", (dice_set, *row)
                )
                database.execute(
                    "DELETE FROM lessons WHERE id IN (SELECT id FROM lessons WHERE dice_set = ? AND sides = ?"
                    " AND value = ? AND symbol = ? ORDER BY needed DESC, taught DESC, id DESC LIMIT -1 OFFSET ?)",
                    (dice_set, *row.face, MAX_OF_A_FACE),
                )
            if database.execute("SELECT count(*) FROM lessons").fetchone()[0] > MAX_LESSONS:
                raise TrayError(f"{self.path}: no room for more than {MAX_LESSONS} lessons; forget a set of dice")

    def forget_origin(self, origin: str) -> None:
        with self._transaction() as database:
            database.execute("DELETE FROM lessons WHERE origin = ?", (origin,))

    def forget_lesson(self, number: int) -> None:
        with self._transaction() as database:
            if not database.execute("DELETE FROM lessons WHERE id = ?", (number,)).rowcount:
                raise TrayError(f"{self.path}: there is no lesson {number}; see `dicetray lessons --check`")

    def switch(self, dice_set: str, *, on: bool) -> None:
        name = self.dice_set(dice_set).name
        with self._transaction() as database:
            database.execute("UPDATE sets SET in_use = ? WHERE name = ?", (on, name))

    def forget(self, dice_set: str) -> None:
        name = self.dice_set(dice_set).name
        with self._transaction() as database:
            database.execute("DELETE FROM lessons WHERE dice_set = ?", (name,))
            database.execute("DELETE FROM sets WHERE name = ?", (name,))

    def dice_set(self, name: str) -> DiceSet:
        sets = {each.name: each for each in self.sets()}
        if (stored := spelt_as(name, list(sets))) is None:
            remedy = suggestion(name, list(sets)) if sets else "teach one first"
            raise TrayError(f"{self.path}: there is no set of dice {name!r}; {remedy}")
        return sets[stored]
