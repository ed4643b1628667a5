"""Has SQLite read the rows of a file that it refuses as a whole. Its own `.recover` is not available from Python.

A copy of the file gets a new first page, which is where the header and the list of tables are. That lists one table,
and each page in turn is named as its root. So damage to one page hides no other.
"""

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any

from device.storage.journal.files import decode_text, write_ahead_log

_PAGE = 4096  # SQLite's default, which every journal has; the header that says so may be the damaged part
_COLUMNS = "a, b, c, d, e, f"  # as many as the widest table has
_MAX_ROWS = _PAGE // 8  # on one page


def damaged_rows(path: Path) -> Iterator[tuple[Any, ...]]:
    """Every row that can be read, of any table, padded with None. A row may come more than once."""
    with tempfile.TemporaryDirectory() as folder:
        copy, log = Path(folder, "copy"), write_ahead_log(path)
        pages = max(1, _copy(path, copy))
        if log.exists():
            pages += _copy(log, write_ahead_log(copy))
            _replace_first_page(copy, pages, "WAL")
            with suppress(sqlite3.DatabaseError), closing(_connect(copy)) as database:
                database.execute("PRAGMA wal_checkpoint")
            write_ahead_log(copy).unlink(missing_ok=True)
            pages = max(pages, copy.stat().st_size // _PAGE)
        _replace_first_page(copy, pages, "DELETE")
        with closing(_connect(copy)) as database:
            for page in range(2, pages + 1):
                database.execute("UPDATE sqlite_master SET rootpage = ?", (page,))
                database.executescript("PRAGMA writable_schema = RESET; PRAGMA writable_schema = ON")
                yield from _rows(database)


def _copy(source: Path, target: Path) -> int:
    """Returns the number of pages. Zeros stand for a bad sector of the card."""
    pages = -(-source.stat().st_size // _PAGE) if source.exists() else 0
    with target.open("wb") as copy, suppress(FileNotFoundError), source.open("rb", buffering=0) as file:
        for start in range(0, pages * _PAGE, _PAGE):
            with suppress(OSError):
                file.seek(copy.seek(start))
                copy.write(file.read(_PAGE))
    return pages


def _replace_first_page(path: Path, pages: int, journal_mode: str) -> None:
    """The header gives the file's size, so it is taken from a database that is at least as large."""
    model = path.with_name(f"model-{journal_mode}")
    with closing(sqlite3.connect(model, isolation_level=None)) as database:
        database.executescript(f"PRAGMA synchronous = OFF; PRAGMA page_size = {_PAGE}; CREATE TABLE page ({_COLUMNS})")
        database.execute("INSERT INTO page (a) VALUES (zeroblob(?))", (pages * _PAGE,))
        database.execute(f"PRAGMA journal_mode = {journal_mode}")
    with model.open("rb") as source, path.open("rb+") as file:
        file.write(source.read(_PAGE))
        file.truncate(model.stat().st_size)
    model.unlink()


def _connect(path: Path) -> sqlite3.Connection:
    database = sqlite3.connect(path, isolation_level=None)
    database.text_factory = decode_text
    database.executescript("PRAGMA writable_schema = ON; PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY")
    return database


def _rows(database: sqlite3.Connection) -> Iterator[tuple[Any, ...]]:
    """An error ends a query, so after one each row is asked for by itself."""
    query = partial(database.execute, "SELECT * FROM page LIMIT ? OFFSET ?")
    try:
        yield from query((_MAX_ROWS, 0)).fetchall()
    except (sqlite3.DatabaseError, MemoryError):
        for offset in range(_MAX_ROWS):
            try:
                if not (row := query((1, offset)).fetchone()):
                    return
                yield row
            except (sqlite3.DatabaseError, MemoryError):
                if not _can_scan(database):
                    return


def _can_scan(database: sqlite3.Connection) -> bool:
    """False for a page that is no part of a table, such as an index's."""
    try:
        return bool(database.execute("SELECT 1 FROM page LIMIT 1").fetchone())
    except sqlite3.DatabaseError:
        return False
