"""The journal's files on disk: the lock, opening one to read, and putting another in its place."""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from config.files.writing import Content
from device.errors import TrayError
from device.storage.data_folder import DataFolder

if TYPE_CHECKING:
    from filelock import BaseFileLock

_SIDE_FILES = ("-wal", "-shm", "-journal")
_DISK_ERRORS = ("BUSY", "CANTOPEN", "FULL", "IOERR", "LOCKED", "NOMEM", "PERM", "PROTOCOL", "READONLY")


def lock_data(data: DataFolder) -> "BaseFileLock":
    """Held for as long as a tray runs. The system releases it if the tray is killed."""
    from filelock import FileLock, Timeout  # noqa: PLC0415 (commands that only read must start quickly)

    data.path.mkdir(parents=True, exist_ok=True)
    lock = FileLock(data.lock, thread_local=False)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        advice = "stop it, or give this one its own --data"
        raise TrayError(f"{data.path}: another dicetray is using this data; {advice}") from None
    return lock


def is_damage(error: Exception) -> bool:
    """Whether a database's content is at fault, and not the disk, the permissions or a lock."""
    name = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_")
    return not isinstance(error, OSError) and (name == "IOERR_READ" or not name.startswith(_DISK_ERRORS))


def write_ahead_log(path: Path) -> Path:
    return Path(f"{path}-wal")


def _has_log(path: Path) -> bool:
    """Any reader leaves an empty one."""
    return write_ahead_log(path).exists() and write_ahead_log(path).stat().st_size > 0


def is_truncated(path: Path) -> bool:
    """The file is empty, or only its write-ahead log is left. SQLite would take either for a new database."""
    return not path.stat().st_size if path.exists() else _has_log(path)


def decode_text(text: bytes) -> str:
    """A connection's `text_factory`. A damaged byte then fails its row's checksum, and not the whole query."""
    return text.decode(errors="replace")


@contextmanager
def connect_readonly(path: Path) -> Iterator[sqlite3.Connection]:
    if is_truncated(path):
        raise sqlite3.DatabaseError("it is empty, and should not be")
    with ExitStack() as stack:

        def connect(file: Path, options: str) -> sqlite3.Connection:
            database = sqlite3.connect(f"{file.resolve().as_uri()}?{options}", uri=True, check_same_thread=False)
            database.text_factory = decode_text
            try:
                database.execute("PRAGMA user_version")
            except sqlite3.Error:
                database.close()
                raise
            return stack.enter_context(closing(database))

        def connect_to_copy() -> sqlite3.Connection:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            shutil.copyfile(log, folder / log.name)
            return connect(shutil.copyfile(path, folder / path.name), "mode=rw")

        log = write_ahead_log(path)
        try:
            database = connect(path, "mode=ro")
        except sqlite3.OperationalError:
            # Even a reader writes to a scratch file beside the journal, which a full or read-only disk refuses.
            if not _has_log(path):
                database = connect(path, "immutable=1")
            elif Path(f"{path}-shm").exists():
                database = connect(path, "mode=ro&readonly_shm=1")
            else:
                database = connect_to_copy()
        yield database


@contextmanager
def staged_copy(database: sqlite3.Connection, target: Path) -> Iterator[Path]:
    """A complete copy in a temporary file beside `target`, which is removed unless the caller moves it."""
    part = target.with_name(f".{target.name}.part")
    _remove(part)
    try:
        with closing(sqlite3.connect(part)) as copy:
            copy.execute("PRAGMA synchronous = OFF")  # it is flushed once, when it is moved
            database.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
        yield part
    finally:
        _remove(part)


def replacing(path: Path, new: Path | None) -> dict[Path, Content]:
    """The changes that replace a database. A side file that was left would corrupt the new one."""
    return {**{Path(f"{path}{suffix}"): None for suffix in _SIDE_FILES}, path: new}


def keep_damaged(data: DataFolder) -> Path | None:
    """Copies the journal as it is, with its write-ahead log, to a free name. None if there is neither."""
    names = (DataFolder.damaged_journals.name.replace("*", f"{number}.sqlite") for number in count(1))
    kept = next(path for name in names if not (path := data.path / name).exists())
    found = [(data.journal, kept)] * data.journal.exists()
    found += [(write_ahead_log(data.journal), write_ahead_log(kept))] * _has_log(data.journal)
    for source, target in found:
        try:
            target.hardlink_to(source)  # which needs no space, and reads no bad sector
        except OSError:
            shutil.copyfile(source, target)
    return kept if found else None


def _remove(path: Path) -> None:
    for each in replacing(path, None):
        with suppress(OSError):
            each.unlink()
