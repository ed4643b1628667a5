"""Backs a data folder up to one file, and restores it.

A backup is a copy of the journal with one more table, `files`, which holds the folder's other files.
A backup without that table, as earlier releases made, restores the journal alone.
"""

import json
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext, suppress
from itertools import count
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from config.errors import ConfigError
from config.files.text import write_atomically
from config.files.toml_file import TomlFile
from device.errors import TrayError
from device.storage.journal import queries
from device.storage.journal.files import lock_data, move_into_place, set_aside, staged_copy
from device.storage.journal.schema import FILE_NAME, empty_journal, has_table

_PARTY, _LESSONS, _SETTINGS = "party.toml", "lessons.sqlite", "settings-changes.json"
_NAMED_FILES = (_PARTY, _LESSONS, _SETTINGS, "camera.json", "camera-focus.json", "dice-colours.json")
_OUTSIDE_PARTY = "party-from-settings"  # a copy of a party that the settings name elsewhere
_FOLDERS = ("campaigns", _OUTSIDE_PARTY)
_CHART_SUFFIXES = (".csv", ".tsv", ".txt")
_SECRET_SETTINGS = ("discord.webhook",)


class Replaced(NamedTuple):
    """Where a restore has put what was there before."""

    journal: Path | None
    files: Path | None


def _belongs(name: str) -> bool:
    """An allow-list, so that no token gets into a backup and no backup can write outside the data folder."""
    path = PurePosixPath(name)
    if str(path) != name or path.is_absolute() or any(part.startswith(".") for part in path.parts):
        return False
    in_folder = len(path.parts) > 1 and path.parts[0] in _FOLDERS
    listed = name in _NAMED_FILES or in_folder or path.suffix.lower() in _CHART_SUFFIXES
    return listed and name.isprintable() and not {"\\", ":"} & set(name)


def _charts(party: Path) -> list[Path]:
    try:
        return [party.parent / name.replace("\\", "/") for name in TomlFile(party).get("charts", {}).values()]
    except (ConfigError, AttributeError):  # a broken party is backed up too, with whatever might be its charts
        return [*party.parent.glob("*.csv")] if party.exists() else []


def _file_names(folder: Path) -> list[str]:
    paths = [*(folder / name for name in _NAMED_FILES), *_charts(folder / _PARTY)]
    paths += [path for name in _FOLDERS for path in (folder / name).rglob("*")]
    names = {path.relative_to(folder).as_posix() for path in paths if path.is_file() and path.is_relative_to(folder)}
    return sorted(filter(_belongs, names))


def _settings_in(data: bytes, *, secret: bool) -> dict[str, Any]:
    with suppress(ValueError, AttributeError):
        return {key: value for key, value in json.loads(data).items() if (key in _SECRET_SETTINGS) == secret}
    return {}


def _content(path: Path) -> bytes:
    if path.name == _SETTINGS:
        return json.dumps(_settings_in(path.read_bytes(), secret=False), indent=2).encode()
    if path.name == _LESSONS:  # through SQLite, since it may be in the middle of a change
        with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(path)) as lessons:
            return lessons.serialize()
    return path.read_bytes()


def _files(folder: Path, party: Path | None) -> Iterator[tuple[str, bytes]]:
    yield from ((name, _content(folder / name)) for name in _file_names(folder))
    if party and party.is_file() and party.resolve() != (folder / _PARTY).resolve():
        yield f"{_OUTSIDE_PARTY}/{_PARTY}", party.read_bytes()
        for chart in filter(Path.is_file, _charts(party)):
            name = f"{_OUTSIDE_PARTY}/{chart.relative_to(party.parent) if chart.is_relative_to(party.parent) else ''}"
            yield name if _belongs(name) else f"{_OUTSIDE_PARTY}/{chart.name}", chart.read_bytes()


@contextmanager
def _reporting(source: Path, target: Path, remedy: str) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error, ValueError, TypeError) as error:
        if queries.is_damage(error):
            raise TrayError(f"{source}: damaged, or not a journal ({str(error)[:60]}); {remedy}") from None
        raise TrayError(f"{source} cannot be copied to {target} ({error}); check the path and the disk") from None


def back_up(folder: Path, target: Path, party: Path | None = None) -> None:
    """Safe while a tray is running. `party` is a party file outside the folder, if the tray uses one."""
    if target.exists():
        raise TrayError(f"{target}: this exists; name a new file")
    remedy = "start the tray, which keeps every fact that can be read, and back up again"
    with _reporting(folder / FILE_NAME, target.parent, remedy), ExitStack() as stack:
        database = stack.enter_context(queries.opened(folder / FILE_NAME))
        if database is None and not _file_names(folder):
            raise TrayError(f"{folder / FILE_NAME}: there is no journal here; check the path")
        part = stack.enter_context(staged_copy(database or stack.enter_context(closing(empty_journal())), target))
        with closing(sqlite3.connect(part)) as copy, copy:
            _check(copy)
            copy.execute("DROP TABLE IF EXISTS files")
            copy.execute("CREATE TABLE files (name TEXT PRIMARY KEY, data BLOB NOT NULL)")
            copy.executemany("INSERT OR REPLACE INTO files VALUES (?, ?)", _files(folder, party))
        move_into_place(part, target)


def _check(database: sqlite3.Connection) -> None:
    queries.check_integrity(database)
    queries.check_facts(database)
    for campaign in queries.campaigns(database):
        queries.stored(database, campaign.name, 1)


def restore_backup(folder: Path, backup: Path) -> Replaced:
    """For a data folder that no tray is using."""
    if not backup.is_file():
        raise TrayError(f"{backup}: no such file; check the path")
    with _reporting(backup, folder, "use an earlier backup"):
        lock = lock_data(folder)
    try:
        return replace_data(folder, backup, nullcontext())
    finally:
        lock.release()


def replace_data(folder: Path, backup: Path, swapping: AbstractContextManager[object]) -> Replaced:
    """The caller holds the folder's lock. `swapping` is entered once the whole backup is checked and unpacked."""
    journal = folder / FILE_NAME
    with _reporting(backup, folder, "use an earlier backup"), ExitStack() as stack:
        with queries.opened(backup) as database:
            if database is None:
                raise sqlite3.DatabaseError("it has no tables")
            _check(database)
            part = stack.enter_context(staged_copy(database, journal))
        unpacked = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix=".restoring-", dir=folder)))
        names = _unpack(part, unpacked, folder)
        with swapping:
            old_files = None if names is None else _swap_files(folder, unpacked, names)
            old_journal = set_aside(journal, "replaced")
            move_into_place(part, journal)
        return Replaced(old_journal, old_files)


def _unpack(part: Path, target: Path, folder: Path) -> list[str] | None:
    """Moves the files out of a copy of a backup, and gives their names. None if it is of the journal alone."""
    with closing(sqlite3.connect(part)) as database:
        if not has_table(database, "files"):
            return None
        names = []
        for name, data in database.execute("SELECT name, CAST(data AS BLOB) FROM files"):
            if not _belongs(name):
                raise sqlite3.DatabaseError(f"it holds {name!r}")
            write_atomically(target / name, data, make_folder=True)
            names.append(name)
        database.execute("DROP TABLE files")
    settings: dict[str, Any] = {}
    for source, secret in ((target / _SETTINGS, False), (folder / _SETTINGS, True)):  # this tray keeps its secrets
        settings |= _settings_in(source.read_bytes(), secret=secret) if source.exists() else {}
    names = [name for name in names if name != _SETTINGS]
    if settings:
        write_atomically(target / _SETTINGS, json.dumps(settings, indent=2).encode(), 0o600)
        names.append(_SETTINGS)
    return names


def _swap_files(folder: Path, unpacked: Path, names: list[str]) -> Path | None:
    """Returns the folder that now holds the files that were there."""
    aside = next(path for number in count(1) if not (path := folder / f"replaced-{number}").exists())
    for name in {*_file_names(folder), *names, f"{_LESSONS}-journal"}:
        if (folder / name).exists():
            _move(folder / name, aside / name)
    for name in names:
        _move(unpacked / name, folder / name)
    return aside if aside.exists() else None


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(source, target)
