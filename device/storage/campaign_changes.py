"""Renames or deletes a campaign: its rows and its files in one change. The caller has released the journal."""

import shutil
import sqlite3
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from config.files.writing import Changes, Content, write_together
from device.storage.backups.catalogue import Reason
from device.storage.backups.contents import Surroundings
from device.storage.backups.making import journal_copy, keep_backup
from device.storage.campaign_records import read_record
from device.storage.data_folder import DataFolder
from device.storage.journal.files import replacing, staged_copy
from device.storage.journal.schema import CAMPAIGN_COLUMNS, checksum


def rename_campaign(data: DataFolder, old: str, new: str, also: Changes) -> None:
    source, target = data.campaign(old).path, data.campaign(new).path
    changes: dict[Path, Content] = {target / path.relative_to(source): path.read_bytes() for path in _files(source)}
    if record := read_record(data, old):
        changes |= replace(record, name=new).as_change(data)

    def rename(database: sqlite3.Connection) -> None:
        database.create_function("checksum", -1, checksum)
        for table, column in CAMPAIGN_COLUMNS.items():
            database.execute(f"DELETE FROM {table} WHERE {column} = ?", (new,))
            database.execute(f"UPDATE {table} SET {column} = ? WHERE {column} = ?", (new, old))
            *covered, last = (row[1] for row in database.execute(f"PRAGMA table_info({table})"))
            if last == "checksum":
                database.execute(
                    f"UPDATE {table} SET checksum = checksum({', '.join(covered)}) WHERE {column} = ?", (new,)
                )

    _change(data, old, rename, {**dict.fromkeys(_files(target)), **changes, **also})


def delete_campaign(data: DataFolder, name: str, surroundings: Surroundings, also: Changes) -> Path:
    """Returns the backup that still has it."""
    backup, record = keep_backup(data, Reason.DELETE, surroundings), read_record(data, name)
    configured = surroundings.store and surroundings.store.settings.table.party
    takes_party = record and not record.own_party and not configured  # or the next new campaign would inherit it

    def delete(database: sqlite3.Connection) -> None:
        for table, column in CAMPAIGN_COLUMNS.items():
            database.execute(f"DELETE FROM {table} WHERE {column} = ?", (name,))

    _change(data, name, delete, {**({data.party: None} if takes_party else {}), **also})
    return backup


def _files(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*") if path.is_file() and not path.name.startswith(".")]


def _change(data: DataFolder, leaving: str, edit: Callable[[sqlite3.Connection], None], files: Changes) -> None:
    folder = data.campaign(leaving).path
    with journal_copy(data, data.path) as copy:
        with copy:
            edit(copy)
        copy.execute("VACUUM")  # rows left in free pages would come back if the journal were ever salvaged
        markers = {} if copy.execute("SELECT 1 FROM facts").fetchone() else {data.in_use: None}
        with staged_copy(copy, data.journal) as part:
            write_together(
                data.path, {**replacing(data.journal, part), **markers, **files, **dict.fromkeys(_files(folder))}
            )
    shutil.rmtree(folder, ignore_errors=True)
