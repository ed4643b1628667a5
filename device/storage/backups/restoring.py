"""Puts a backup in the place of a data folder's files, whole or not at all."""

import json
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

from config.files.writing import Content, Restricted, write_together
from config.settings.store import local_changes, portable_changes
from device.errors import TrayError
from device.storage import migrations
from device.storage.backups.catalogue import Reason, newest_backup, next_backup_path
from device.storage.backups.contents import CHARTS, Surroundings, backed_up_files, belongs_in_backup
from device.storage.backups.making import add_files, file_checksum, has_data, keep_backup, reporting, write_database
from device.storage.data_folder import FORMAT, DataFolder
from device.storage.journal import queries
from device.storage.journal.checks import check_journal, check_structure
from device.storage.journal.files import connect_readonly, is_damage, keep_damaged, lock_data, replacing
from device.storage.journal.salvage import salvage
from device.storage.journal.schema import format_of

_REMEDY = "use an earlier backup"


def restore_backup(folder: Path, backup: Path, surroundings: Surroundings | None = None) -> Path | None:
    """As `replace_data`, for a data folder that no tray is using."""
    data, surroundings = DataFolder(folder), surroundings or Surroundings()
    if not backup.is_file():
        raise TrayError(f"{backup}: no such file; check the path")
    with reporting(backup, folder, _REMEDY):
        lock = lock_data(data)
    try:
        return replace_data(data, backup, surroundings, _upgraded(data, surroundings))
    finally:
        lock.release()


@contextmanager
def _upgraded(data: DataFolder, surroundings: Surroundings) -> Iterator[None]:
    """What is there must be of the present format before it is backed up."""
    migrations.upgrade(data, surroundings.store.file_settings if surroundings.store else None)
    yield


def replace_data(
    data: DataFolder, backup: Path, surroundings: Surroundings, swapping: AbstractContextManager[object]
) -> Path | None:
    """The caller holds the folder's lock. `swapping` is entered once the whole backup is checked and unpacked.

    Returns the backup that is kept of what was there.
    """
    with reporting(backup, data.path, _REMEDY), _staging(data) as staged:
        has_files = _unpack(backup, staged)
        migrations.upgrade_unpacked(staged)
        with connect_readonly(staged.journal) as database:
            check_journal(database)
            has_facts = bool(queries.campaigns(database))
        with swapping:
            kept = _keep_present(data, surroundings)
            changes = replacing(data.journal, staged.journal) | {data.in_use: b"" if has_facts else None}
            write_together(data.path, changes | (_file_changes(data, staged) if has_files else {}))
        return kept


def _keep_present(data: DataFolder, surroundings: Surroundings) -> Path | None:
    """Backs up what a restore is about to replace. A damaged journal is also kept as it is."""
    if not has_data(data):
        return None
    try:
        with queries.opened(data.journal) as database:
            if database:
                check_journal(database)
    except (sqlite3.Error, ValueError) as error:
        if not is_damage(error):
            raise
        keep_damaged(data)
        newest, path = newest_backup(data), next_backup_path(data, Reason.RESTORE)
        with closing(salvage(data, newest.path if newest else None).database) as readable:
            add_files(readable, backed_up_files(data, Surroundings(surroundings.store)))
            data.backups.mkdir(exist_ok=True)
            write_database(readable, path)
        return path
    return keep_backup(data, Reason.RESTORE, surroundings)


@contextmanager
def _staging(data: DataFolder) -> Iterator[DataFolder]:
    """Inside the data folder, so that its files can be moved into place."""
    folder = data.path / ".restoring"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    try:
        yield DataFolder(folder)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _unpack(backup: Path, staged: DataFolder) -> bool:
    """False if it is a journal alone, which replaces no other file."""
    with connect_readonly(backup) as database:
        check_structure(database)
        if not (version := format_of(database, backup)):
            raise sqlite3.DatabaseError("it has no tables")
        write_database(database, staged.journal)
    with closing(sqlite3.connect(staged.journal)) as database:
        if not database.execute("SELECT 1 FROM sqlite_master WHERE name = 'files'").fetchone():
            return False
        for name, content in _files(database) if version == FORMAT else migrations.files_of_old_backup(database):
            (staged.path / name).parent.mkdir(parents=True, exist_ok=True)
            (staged.path / name).write_bytes(content)
        database.execute("DROP TABLE files")
    return True


def _files(database: sqlite3.Connection) -> Iterator[tuple[str, bytes]]:
    for name, content, checksum in database.execute("SELECT name, CAST(data AS BLOB), checksum FROM files"):
        if not (isinstance(name, str) and belongs_in_backup(name)):
            raise sqlite3.DatabaseError(f"it holds {name!r}")
        if checksum != file_checksum(name, content):
            raise sqlite3.DatabaseError(f"{name} does not match its checksum")
        yield name, content


def _file_changes(data: DataFolder, staged: DataFolder) -> dict[Path, Content]:
    """A spreadsheet that the backup does not have stays, since it may be no chart at all."""
    changes = replacing(data.lessons, None)
    changes |= {path: None for path, stored in data.files() if stored.backed_up and stored not in CHARTS}
    changes |= {data.path / path.relative_to(staged.path): path for path in staged.path.rglob("*") if path.is_file()}
    del changes[data.journal]
    theirs, ours = (
        path.read_bytes() if path.exists() else b"" for path in (staged.settings_changes, data.settings_changes)
    )
    settings = {key: {"value": value} for key, value in portable_changes(theirs).items()} | local_changes(ours)
    changes[data.settings_changes] = Restricted(json.dumps(settings, indent=2).encode(), 0o600) if settings else None
    return changes
