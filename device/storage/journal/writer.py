"""The journal as the running tray holds it: one writer, and one transaction an action."""

import json
import logging
import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from device.errors import TrayError
from device.flow.facts import Fact
from device.storage.journal import evenings, queries
from device.storage.journal.files import lock_data, move_into_place, set_aside, staged_copy
from device.storage.journal.salvage import Salvage, salvage
from device.storage.journal.schema import FILE_NAME, OPTIONAL_TABLES, empty_journal, is_storable, storable_part, to_body

log = logging.getLogger(__name__)
_CORRUPT = ("SQLITE_CORRUPT", "SQLITE_NOTADB")
_IN_USE = "journal.in-use"  # an empty file that says that facts have been saved here


class Journal:
    """It opens even on a disk that takes no writes: each commit then fails, until one works."""

    def __init__(self, folder: Path, now: Callable[[], evenings.Moment] = evenings.now) -> None:
        if folder.exists() and not folder.is_dir():
            raise TrayError(f"{folder}: this is a file; --data names a folder")
        self._path, self._in_use, self._now = folder / FILE_NAME, folder / _IN_USE, now
        self._database: sqlite3.Connection | None = None
        self._salvage: Salvage | None = None  # until the disk lets it replace the damaged file
        self._data_lock: FileLock | None = None
        self._lock, self._checked = threading.RLock(), False
        self.notice = ""  # what `load` found wrong, short enough for the OLED
        self.report = ""  # the same in full, for the page
        with suppress(OSError):
            self._data_lock = lock_data(folder)

    def load(self, campaign: str, max_undos: int) -> queries.Stored:
        """A damaged journal is set aside, and replaced by one with every fact that could be read."""
        with self._lock:
            try:
                if self._salvage is None:
                    try:
                        return self._read(campaign, max_undos)
                    except (sqlite3.Error, ValueError, TypeError) as error:
                        if not queries.is_damage(error):
                            raise
                        self._salvage = self._start_salvage()
                stored = queries.stored(self._salvage.database, campaign, max_undos)
            except (OSError, sqlite3.Error) as error:
                advice = "check the disk and the permissions"
                raise TrayError(f"{self._path}: cannot be opened ({error}); {advice}") from None
            with suppress(TrayError), self._transaction():
                pass  # this puts the new journal in place; if the disk refuses, every commit tries again
            return stored

    def _read(self, campaign: str, max_undos: int) -> queries.Stored:
        with queries.opened(self._path) as database:
            if database and not self._checked:
                queries.check_integrity(database)
                queries.check_facts(database)
            if not self._checked and not (database and queries.campaigns(database)) and self._in_use.exists():
                self._tell("Journal is missing", "The journal is missing or empty, though this tray has saved facts.")
                with suppress(OSError):
                    self._in_use.unlink()
            self._checked = True
            return queries.stored(database, campaign, max_undos) if database else queries.Stored()

    def _start_salvage(self) -> Salvage:
        self._disconnect()
        truncated, found = queries.is_truncated(self._path), salvage(self._path)
        if truncated and not found.kept:
            self._tell("Journal was empty", "The journal was empty, and should not have been.")
        else:
            lost = f", and at least {found.lost} could not" if found.lost else ""
            report = f"The journal was damaged, and is set aside. Of its facts, {found.kept} could be read{lost}."
            self._tell("Journal was damaged", report)
        self._checked = True
        with suppress(OSError):
            self._in_use.unlink()  # the loss has been reported
        return found

    def _tell(self, notice: str, report: str) -> None:
        self.notice, self.report = notice, f"{report} If anything is missing, restore a backup."
        log.warning("%s: %s", self._path, self.report)

    def commit(self, campaign: str, game: str, facts: Sequence[Fact], bookmark: str) -> list[int]:
        """Safe to repeat. Returns the numbers of any facts that could only be saved in part."""
        with self._transaction() as database:
            database.execute("INSERT OR REPLACE INTO campaigns VALUES (?, ?, ?)", (campaign, game, bookmark))
            new, incomplete = {}, []
            for given in facts:
                fact = given if is_storable(given.as_stored()) else storable_part(given)
                query = "SELECT 1 FROM facts WHERE campaign = ? AND number = ? AND body = ?"
                if not database.execute(query, (campaign, fact.number, to_body(fact))).fetchone():
                    new[fact.number] = fact
                    if fact is not given:
                        incomplete.append(fact.number)
                        log.error("fact %d is saved without the values that JSON cannot hold: %r", fact.number, given)
            if new:
                moment = self._now()
                evenings.before_saving(database, campaign, range(min(new), max(new) + 1), moment)
                for fact in new.values():
                    _add(database, campaign, fact, moment.time.isoformat(timespec="seconds"))
                row = (campaign, max(new), queries.checksum(database, campaign))
                database.execute("INSERT OR REPLACE INTO checksums VALUES (?, ?, ?)", row)
        if new and not self._in_use.exists():
            with suppress(OSError):
                self._in_use.touch()
        return incomplete

    def mark_evening(self, campaign: str, first: int, *, starts: bool = True) -> None:
        """Start an evening at the fact with this number, or join that evening to the one before."""
        with self._transaction() as database:
            evenings.mark(database, campaign, first, starts=starts)

    @contextmanager
    def released(self) -> Iterator[None]:
        """The file is closed and nothing is saved meanwhile, so that a backup can be put in its place."""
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
            except (OSError, sqlite3.Error) as error:
                self._disconnect()
                if getattr(error, "sqlite_errorname", "").startswith(_CORRUPT) and not self._salvage:
                    with suppress(OSError, sqlite3.Error):  # damaged during play: the retry goes to a new file
                        self._salvage = self._start_salvage()
                raise TrayError(f"{self._path}: not saved ({error}); free some space, or check the disk") from None

    def _connection(self) -> sqlite3.Connection:
        if self._database is None:
            self._data_lock = self._data_lock or lock_data(self._path.parent)
            if self._salvage:
                self._install(self._salvage.database, "damaged")
                self._salvage.database.close()
                self._salvage = None
            with queries.opened(self._path) as existing:
                is_new = existing is None
            if is_new:
                with closing(empty_journal()) as empty:
                    self._install(empty, "empty")
            self._database = sqlite3.connect(self._path, check_same_thread=False)
            self._database.execute("PRAGMA journal_mode = WAL")
            self._database.execute("PRAGMA synchronous = FULL")  # NORMAL can lose the last commits in a power cut
            self._database.executescript(OPTIONAL_TABLES)
        return self._database

    def _install(self, database: sqlite3.Connection, label: str) -> None:
        """The file appears whole, so an empty one is always a sign of damage."""
        with staged_copy(database, self._path) as part:
            if aside := set_aside(self._path, label):
                log.warning("the journal that was there is kept as %s", aside)
            move_into_place(part, self._path)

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
                self._data_lock.release()


def _add(database: sqlite3.Connection, campaign: str, fact: Fact, time: str) -> None:
    row = (campaign, fact.number, time, fact.undoes, to_body(fact))
    database.execute("INSERT INTO facts VALUES (?, ?, ?, ?, ?)", row)
    for key, value in fact.changes.items():
        database.execute("DELETE FROM notes WHERE campaign = ? AND key = ?", (campaign, key))
        if value is not None:
            database.execute("INSERT INTO notes VALUES (?, ?, ?)", (campaign, key, json.dumps(value)))
