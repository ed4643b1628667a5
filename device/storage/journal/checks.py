"""Finds damage in a journal. Each check raises sqlite3.DatabaseError."""

import sqlite3

from device.storage.journal.schema import check_tables, checksum


def check_structure(database: sqlite3.Connection) -> None:
    if (verdict := database.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
        raise sqlite3.DatabaseError(verdict)


def check_journal(database: sqlite3.Connection) -> None:
    check_structure(database)
    check_tables(database)
    for table in ("campaigns", "notes", "facts"):
        if not all(row[-1] == checksum(*row[:-1]) for row in database.execute(f"SELECT * FROM {table}")):
            raise sqlite3.DatabaseError(f"one of its {table} does not match its checksum")
