"""Holds one campaign's party: reads its file, notices when that changes, and saves edits from the web page."""

import logging
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from config.document import Document
from config.errors import ConfigError
from config.files.text import MAX_BYTES, TextFile, read_text
from config.files.toml_file import TomlFile
from config.files.writing import finish_pending_change, write_atomically, write_changed, write_together
from config.party import PartyFile, read_party_for
from config.party.charts import load_chart
from config.party.copying import chart_copies, party_files, start_party, with_chart, write_missing
from config.party.editing import edit_party
from device.campaigns.setup import Prepared
from device.flow.events import Event, Notice, PartyReloaded, StaleError
from device.storage.data_folder import DataFolder
from device.storage.stored_game import last_good_party, rulings_of
from rules.game import Game
from rules.party import Party

log = logging.getLogger(__name__)


def _stamps(paths: Sequence[Path]) -> list[tuple[int, int] | None]:
    def stamp(path: Path) -> tuple[int, int] | None:
        try:
            status = path.stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size

    return [stamp(path) for path in paths]


def _text_of(path: Path) -> str:
    """Empty if there is no file, or it is not text."""
    try:
        return read_text(path)
    except ConfigError:
        return ""


class PartyLoader:
    """A broken file never raises: `trouble` says what is wrong, and the last good party, or none, stays in play."""

    def __init__(self, data: DataFolder, campaign: Prepared, *, needed: bool, trial: bool = False) -> None:
        """A missing file is a party with nobody in it, unless it is `needed` or the campaign has had a party.

        In a `trial`, a file outside the data folder is copied there before it is changed.
        """
        self.record, self.game_kind, self.path, _ = campaign
        self._data, self._folder, self._trial = data, data.campaign(self.record.name), trial
        self.file, self.trouble = PartyFile(self.game_kind.name, Party(), (self.path,)), ""
        self._lock, self._accepted_text = threading.Lock(), ""
        if not self.path.is_relative_to(data.path):
            with suppress(ConfigError):
                finish_pending_change(self.path.parent)
        if needed or self.path.exists() or self._folder.last_good_party.exists():
            self._load()
        if self.trouble:
            with suppress(ConfigError):
                self.file = replace(self._parse(last_good_party(self._folder)), files=(self.path,))
        self._loaded = self._seen = _stamps(self._watched)

    @property
    def campaign(self) -> str:
        return self.record.name

    @property
    def rules(self) -> dict[str, Any]:
        """Every house rule of the game, as it is in force."""
        return dict(vars(rulings_of(self.game_kind, self.record.rules)))

    @property
    def game(self) -> Game:
        return self.game_kind(self.file.party, self.game_kind.rulings_kind(**self.rules))

    @property
    def notice(self) -> str:
        """For the OLED, while there is trouble."""
        return ("Party file: error" if self.path.exists() else "Party file is missing") if self.trouble else ""

    def reloaded(self) -> PartyReloaded:
        return PartyReloaded(self.game, self.campaign)

    def poll(self) -> Event | None:
        """Called once a second. A file is read only once it has stopped changing."""
        with self._lock:
            before, self._seen = self._seen, _stamps(self._watched)
            if self._seen != before or self._seen == self._loaded:
                return None
            previous, was_broken = self.file, bool(self.trouble)
            self._loaded = self._seen
            self._load()
            if self.trouble:
                log.warning("%s (the last good party is still in play)", self.trouble)
                return Notice(self.notice)
            return self.reloaded() if was_broken or self.file != previous else None

    def text(self) -> str:
        return _text_of(self.path)

    def last_good_text(self) -> str:
        return _text_of(self._folder.last_good_party)

    def save(self, text: str, was: str) -> Event:
        """The file is untouched if `text` is not a good party, or if the file is no longer as it `was`."""
        with self._lock:
            if self.text() != was:
                raise StaleError("the party file has changed since it was shown; copy your changes, and load it again")
            self._leave_outside_file()
            file = self._parse(Document(self.path, text))
            if not was and self.path.exists() and self.path.stat().st_size:
                self._set_aside()
            return self._write(text, file)

    def edit(self, change: Callable[[Party[Any]], Party[Any]]) -> Event:
        """`change` gets the party as the file has it now. The file's comments are kept."""
        with self._lock:
            text = self._text_to_edit()
            is_loaded = text == self._accepted_text and not self.trouble and _stamps(self._watched) == self._loaded
            file = self.file if is_loaded else self._parse(Document(self.path, text))
            after = change(file.party)
            return self._write(edit_party(text, file.party, after), replace(file, party=after))

    def save_chart(self, name: str, chart: TextFile) -> Event:
        """It goes beside the party file. It is saved even if something else in the party is still broken."""
        load_chart(chart, self.game_kind.charts[name])
        with self._lock:
            text = self._text_to_edit()
            folder = self._data.path if self.path.is_relative_to(self._data.path) else self.path.parent
            write_together(folder, with_chart(TomlFile(self.path, text), name, chart.text))
            self._load()
            self._loaded = self._seen = _stamps(self._watched)
            return Notice(self.notice) if self.trouble else self.reloaded()

    def _text_to_edit(self) -> str:
        """Without a file, an edit starts from the party that is in play."""
        self._leave_outside_file()
        if self.path.exists():
            return read_text(self.path)
        if not self._folder.last_good_party.exists():
            return start_party(self.game_kind.name, self.path.parent)
        files = party_files(last_good_party(self._folder), self.path)
        text = files.pop(self.path).decode()
        write_missing(files)
        return text

    def _leave_outside_file(self) -> None:
        if self._trial and not self.path.is_relative_to(self._data.path):
            with suppress(ConfigError):  # a broken file is not worth a copy
                write_together(self._data.path, party_files(TomlFile(self.path), self._folder.party))
            self.path = self._folder.party

    @property
    def _watched(self) -> list[Path]:
        """While the party is broken its charts are not known, and the fault may be in one of them."""
        return [*self.file.files, *(sorted(self.path.parent.glob("*.csv")) if self.trouble else ())]

    def _parse(self, document: Document) -> PartyFile:
        why = f"campaign {self.campaign!r} plays {self.game_kind.name}; start a new campaign for another game"
        return read_party_for(self.game_kind, document, why, allow_empty=True)

    def _load(self) -> None:
        try:
            file = self._parse(document := Document(self.path))
        except ConfigError as error:
            self.trouble = str(error)
        else:
            self._accept(document.text, file)

    def _accept(self, text: str, file: PartyFile) -> None:
        self.file, self.trouble, self._accepted_text = file, "", text
        copies = {self._folder.last_good_party: text.encode()}
        with suppress(ConfigError):  # the party is in play without its copy
            if file.party.charts:
                copies |= chart_copies(TomlFile(self.path, text), self._folder.last_good_charts)
            write_changed(self._data.path, copies)

    def _write(self, text: str, file: PartyFile) -> Event:
        if len(text.encode()) > MAX_BYTES:
            raise ConfigError(f"a party file is {MAX_BYTES // 10**6} MB at most; take some of it out")
        write_atomically(self.path, text.encode(), make_folder=True)
        self._accept(text, file)
        self._loaded = self._seen = _stamps(self._watched)
        return self.reloaded()

    def _set_aside(self) -> None:
        """A file that the page could not show is kept, since the GM has not seen what it holds."""
        try:
            self.path.replace(self.path.with_suffix(".damaged"))
        except OSError as error:
            raise ConfigError(f"{self.path}: not saved ({error.strerror}); check the permissions") from None
