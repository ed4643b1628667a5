"""The journal as the running tray holds it: one writer, and one transaction an action."""

import logging
import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from config.errors import ConfigError
from config.files.writing import write_together
from device.errors import TrayError
from device.flow.facts import Fact
from device.storage.backups.catalogue import newest_backup
from device.storage.data_folder import DataFolder
from device.storage.journal import evenings, queries
from device.storage.journal.checks import check_journal
from device.storage.journal.files import is_damage, is_truncated, keep_damaged, lock_data, replacing, staged_copy
from device.storage.journal.salvage import Salvage, salvage
from device.storage.journal.schema import (
    FactRow,
    empty_journal,
    is_storable,
    put_campaign,
    put_note,
    storable_part,
    to_body,
)

if TYPE_CHECKING:
    from filelock import BaseFileLock

log = logging.getLogger(__name__)
DAMAGED = "Journal was damaged"
_CORRUPT = ("SQLITE_CORRUPT", "SQLITE_NOTADB")


class Journal:
    """It opens even on a disk that takes no writes: each commit then fails, until one works."""

    def __init__(self, folder: Path, now: Callable[[], evenings.Moment] = evenings.now) -> None:
        if folder.exists() and not folder.is_dir():
            raise TrayError(f"{folder}: this is a file; --data names a folder")
        self._data, self._now = DataFolder(folder), now
        self._database: sqlite3.Connection | None = None
        self._salvage: Salvage | None = None  # until the disk lets it replace the damaged file
        self._data_lock: BaseFileLock | None = None
        self._lock, self._checked = threading.RLock(), False
        self.notice = ""  # what was found wrong, short enough for the OLED
        self.report = ""  # the same in full, for the page
        with suppress(OSError):
            self._data_lock = lock_data(self._data)

    def load(self, campaign: str, max_undos: int) -> queries.Stored:
        """A damaged journal is set aside, and replaced by one with every fact that could be read."""
        with self._lock:
            try:
                if self._salvage is None:
                    try:
                        return self._read(campaign, max_undos)
                    except (sqlite3.Error, ValueError, TypeError) as error:
                        if not is_damage(error):
                            raise
                        self._salvage = self._start_salvage()
                stored = queries.stored(self._salvage.database, campaign, max_undos)
            except (OSError, sqlite3.Error) as error:
                advice = "check the disk and the permissions"
                raise TrayError(f"{self._data.journal}: cannot be opened ({error}); {advice}") from None
            with suppress(TrayError), self._transaction():
                pass  # this puts the new journal in place; if the disk refuses, every commit tries again
            return stored

    def _read(self, campaign: str, max_undos: int) -> queries.Stored:
        with queries.opened(self._data.journal) as database:
            if database and not self._checked:
                check_journal(database)
            if not self._checked and not (database and queries.campaigns(database)) and self._data.in_use.exists():
                self.report_loss("Journal is missing", "The journal is missing or empty, though it has had facts.")
            self._checked = True
            return queries.stored(database, campaign, max_undos) if database else queries.Stored()

    def _start_salvage(self) -> Salvage:
        self._disconnect()
        truncated, backup = is_truncated(self._data.journal), newest_backup(self._data)
        found = salvage(self._data, backup.path if backup else None)
        if truncated and not found.kept:
            self.report_loss("Journal was empty", "The journal was empty, and should not have been.")
        else:
            self.report_loss(DAMAGED, found.report)
        self._checked = True
        return found

    def report_loss(self, notice: str, report: str) -> None:
        backup = newest_backup(self._data)
        advice = f"restore a backup{f': the newest is {backup.path.name}' if backup else ''}"
        self.notice, self.report = notice, f"{report} If anything is missing, {advice}."
        log.warning("%s: %s", self._data.journal, self.report)
        _set_marker(self._data.in_use, present=False)  # so that it is reported once

    def commit(self, campaign: str, game: str, facts: Sequence[Fact], resume_point: str) -> list[int]:
        """Safe to repeat. Returns the numbers of any facts that could only be saved in part."""
        try:
            with self._transaction() as database:
                incomplete = add_facts(database, campaign, game, facts, resume_point, self._now())
        except TrayError:
            _set_marker(self._data.not_saved, present=bool(facts))
            raise
        _set_marker(self._data.not_saved, present=False)
        if facts:
            _set_marker(self._data.in_use, present=True)
        return incomplete

    def mark_evening(self, campaign: str, first: int, *, starts: bool = True) -> None:
        """Start an evening at the fact with this number, or join that evening to the one before."""
        with self._transaction() as database:
            evenings.mark(database, campaign, first, starts=starts)

    def evening_is_in_doubt(self, campaign: str) -> bool:
        with suppress(TrayError), queries.open_readonly(self._data.path) as database:
            return database is not None and evenings.is_in_doubt(database, campaign, self._now())
        return False

    def stop_playing(self) -> None:
        if self._data.journal.exists():
            with self._transaction() as database:
                evenings.stop_playing(database)

    @contextmanager
    def released(self) -> Iterator[None]:
        """The file is closed and nothing is saved meanwhile, so that another can be put in its place."""
        with self._lock:
            self._disconnect()
            yield
            if self._salvage:
                self._salvage.database.close()
            self._salvage, self.notice, self.report = None, "", ""

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                with self._connection() as database:
                    yield database
            except (OSError, sqlite3.Error, ConfigError) as error:
                self._disconnect()
                if getattr(error, "sqlite_errorname", "").startswith(_CORRUPT) and not self._salvage:
                    with suppress(OSError, sqlite3.Error):  # damaged during play: the retry goes to a new file
                        self._salvage = self._start_salvage()
                advice = "free some space, or check the disk"
                raise TrayError(f"{self._data.journal}: not saved ({error}); {advice}") from None

    def _connection(self) -> sqlite3.Connection:
        if self._database is None:
            self._data_lock = self._data_lock or lock_data(self._data)
            if self._salvage:
                self._install(self._salvage.database)
                self._salvage.database.close()
                self._salvage = None
            with queries.opened(self._data.journal) as existing:
                is_new = existing is None
            if is_new:
                with closing(empty_journal()) as empty:
                    self._install(empty)
            self._database = sqlite3.connect(self._data.journal, check_same_thread=False)
            self._database.execute("PRAGMA journal_mode = WAL")
            self._database.execute("PRAGMA synchronous = FULL")  # NORMAL can lose the last commits in a power cut
            self._database.execute("PRAGMA fullfsync = ON")  # without it, macOS leaves them in the drive's cache
        return self._database

    def _install(self, database: sqlite3.Connection) -> None:
        """The file appears whole, so an empty one is always a sign of damage."""
        with staged_copy(database, self._data.journal) as part:
            if kept := keep_damaged(self._data):
                log.warning("the journal that was there is kept as %s", kept)
            write_together(self._data.path, replacing(self._data.journal, part))

    def _disconnect(self) -> None:
        if self._database:
            self._database.close()
        self._database = None

    def close(self) -> None:
        with self._lock:
            self._disconnect()
            if self._salvage:
                self._salvage.database.close()
            if self._data_lock:
                _set_marker(self._data.not_saved, present=False)
                self._data_lock.release()


def _set_marker(path: Path, *, present: bool) -> None:
    """An empty file, which even a full disk usually has room for."""
    if present != path.exists():
        with suppress(OSError):
            path.touch() if present else path.unlink()


def add_facts(
    database: sqlite3.Connection,
    campaign: str,
    game: str,
    facts: Sequence[Fact],
    resume_point: str,
    moment: evenings.Moment,
) -> list[int]:
    """Leaves out those that are there already. Returns the numbers of any that could only be added in part."""
    put_campaign(database, campaign, game, resume_point)
    incomplete, time = [], moment.time.isoformat(timespec="seconds")
    for given in facts:
        fact = given if is_storable(given.as_stored()) else storable_part(given)
        row = FactRow(campaign, fact.number, time, fact.undoes, to_body(fact))
        query = "SELECT 1 FROM facts WHERE campaign = ? AND number = ? AND body = ?"
        if database.execute(query, (campaign, row.number, row.body)).fetchone():
            continue
        evenings.before_saving(database, campaign, fact.number, moment)
        row.insert_into(database)
        for key, value in fact.changes.items():
            put_note(database, campaign, key, value)
        if fact is not given:
            incomplete.append(fact.number)
            log.error("fact %d is saved without the values that JSON cannot hold: %r", fact.number, given)
    return incomplete
