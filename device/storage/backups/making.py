"""Makes a backup. It is safe while a tray is running."""

import sqlite3
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from config.files.writing import move_into_place
from device.errors import TrayError
from device.storage.backups.catalogue import Reason, automatic_backups, next_backup_path
from device.storage.backups.contents import Surroundings, backed_up_files
from device.storage.data_folder import DataFolder
from device.storage.journal import queries
from device.storage.journal.checks import check_journal
from device.storage.journal.files import is_damage, staged_copy
from device.storage.journal.schema import empty_journal

MAX_EVENING_BACKUPS = 10


@contextmanager
def reporting(source: Path, target: Path, remedy: str) -> Iterator[None]:
    """Turns what goes wrong in copying a journal into one line."""
    try:
        yield
    except (OSError, sqlite3.Error, ValueError, TypeError) as error:
        if is_damage(error):
            raise TrayError(f"{source}: damaged, or not a journal ({str(error)[:60]}); {remedy}") from None
        raise TrayError(f"{source} cannot be copied to {target} ({error}); check the path and the disk") from None


@contextmanager
def journal_copy(data: DataFolder, target: Path) -> Iterator[sqlite3.Connection]:
    """A checked, temporary copy. `target` is where it is going, for messages."""
    remedy = "start the tray, which keeps every fact that can be read, and back up again"
    with reporting(data.journal, target, remedy), closing(empty_journal()) as copy:
        with queries.opened(data.journal) as database:
            if database:
                database.backup(copy)
        check_journal(copy)
        yield copy


def add_files(database: sqlite3.Connection, files: Mapping[str, bytes]) -> None:
    with database:
        database.execute("DROP TABLE IF EXISTS files")
        database.execute("CREATE TABLE files (name TEXT PRIMARY KEY, data BLOB NOT NULL, checksum INTEGER NOT NULL)")
        rows = ((name, content, file_checksum(name, content)) for name, content in files.items())
        database.executemany("INSERT INTO files VALUES (?, ?, ?)", rows)


def file_checksum(name: str, content: bytes) -> int:
    return zlib.crc32(content, zlib.crc32(name.encode()))


def write_database(database: sqlite3.Connection, target: Path) -> None:
    with staged_copy(database, target) as part:
        move_into_place(part, target)


@contextmanager
def snapshot(data: DataFolder, surroundings: Surroundings, target: Path) -> Iterator[sqlite3.Connection]:
    """A backup as a temporary database, which needs no disk."""
    with journal_copy(data, target) as copy:
        if surroundings.add_unsaved:
            surroundings.add_unsaved(copy)
        add_files(copy, backed_up_files(data, surroundings))
        yield copy


def back_up(folder: Path, target: Path, surroundings: Surroundings | None = None) -> None:
    data = DataFolder(folder)
    if target.exists():
        raise TrayError(f"{target}: this exists; name a new file")
    if not has_data(data):
        raise TrayError(f"{data.journal}: there is no journal here; check the path")
    with snapshot(data, surroundings or Surroundings(), target.parent) as copy:
        write_database(copy, target)


def has_data(data: DataFolder) -> bool:
    return any(stored.backed_up for _, stored in data.files())


def keep_backup(data: DataFolder, reason: Reason, surroundings: Surroundings) -> Path:
    """A party that was named for one run is there as the one last played, and displaces no campaign's own."""
    data.backups.mkdir(exist_ok=True)
    back_up(data.path, path := next_backup_path(data, reason), replace(surroundings, parties={}))
    return path


def back_up_evening(data: DataFolder, surroundings: Surroundings) -> Path | None:
    """None if nothing has been confirmed since the last. Restarts during an evening push no earlier evening out."""
    older = [each.path for each in automatic_backups(data) if each.reason is Reason.EVENING]
    now, before = _progress(data.journal), _progress(older[0]) if older else {}
    if not now or now == before:
        return None
    path = keep_backup(data, Reason.EVENING, surroundings)
    if older and _is_same_evening(path, now, before):
        older.pop(0).unlink()
    for each in older[MAX_EVENING_BACKUPS - 1 :]:
        each.unlink()
    return path


def facts_by_campaign(journal: Path) -> dict[str, int]:
    """For a journal or a backup. Empty if it cannot be read."""
    return {campaign: progress[1] for campaign, progress in _progress(journal).items()}


_Progress = dict[str, tuple[int, int, int, int]]  # by campaign: evenings, facts, and the last's number and checksum


def _progress(journal: Path) -> _Progress:
    query = (
        "SELECT campaign, (SELECT count(*) FROM evenings WHERE campaign = facts.campaign AND starts),"
        " count(*), max(number), checksum FROM facts GROUP BY campaign"
    )
    with suppress(sqlite3.DatabaseError, TrayError), queries.opened(journal) as database:
        return {row[0]: row[1:] for row in database.execute(query)} if database else {}
    return {}


def _is_same_evening(backup: Path, now: _Progress, before: _Progress) -> bool:
    """Whether the new backup holds all that the one before does, and no further evening."""
    query = "SELECT count(*), max(number), checksum FROM facts WHERE campaign = ? AND number <= ?"
    with queries.opened(backup) as database:
        return now.keys() == before.keys() and all(
            database and (now[name][0], *database.execute(query, (name, old[2])).fetchone()) == old
            for name, old in before.items()
        )
