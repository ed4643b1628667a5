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
from config.files.text import MAX_BYTES, TextFile, read_file, read_text, write_atomically
from config.party import GameClass, PartyFile, read_party_for
from config.party.charts import load_chart
from config.party.copying import start_party, with_chart
from config.party.editing import edit_party
from config.settings.store import SettingsStore
from device.flow.events import Event, Notice, PartyReloaded, StaleError
from device.storage.campaign_files import CampaignFolder
from rules.game import Game
from rules.party import Party
from rules.registry import GAMES

log = logging.getLogger(__name__)
BROKEN_NOTICE = "Party file: error"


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

    def __init__(
        self, folder: CampaignFolder, game_class: GameClass, path: Path, store: SettingsStore, *, needed: bool
    ) -> None:
        """Unless it is `needed`, a missing file is a party with nobody in it."""
        self.campaign, self.game_class, self.path, self._store = folder.name, game_class, path, store
        self._copy_path = folder.last_good_party_path
        self.file, self.trouble = PartyFile(game_class.name, Party(), (path,)), ""
        self._lock = threading.Lock()
        if needed or path.exists():
            self._load()
        if self.trouble:
            with suppress(ConfigError):
                self.file = self._parse(self.last_good_text())
        self._loaded = self._seen = _stamps(self._watched)

    @property
    def game(self) -> Game:
        name = self.game_class.name
        rulings = self._store.settings.rulings(name) if name in GAMES else self.game_class.rulings_kind()
        return self.game_class(self.file.party, rulings)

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
                return Notice(BROKEN_NOTICE)
            return self.reloaded() if was_broken or self.file != previous else None

    def text(self) -> str:
        return _text_of(self.path)

    def last_good_text(self) -> str:
        return _text_of(self._copy_path)

    def save(self, text: str, was: str) -> Event:
        """The file is untouched if `text` is not a good party, or if the file is no longer as it `was`."""
        with self._lock:
            if self.text() != was:
                raise StaleError("the party file has changed since it was shown; copy your changes, and load it again")
            file = self._parse(text)
            if not was and self.path.exists() and self.path.stat().st_size:
                self._set_aside()
            return self._write(text, file)

    def edit(self, change: Callable[[Party[Any]], Party[Any]]) -> Event:
        """`change` gets the party as the file has it now. The file's comments are kept."""
        with self._lock:
            text = read_text(self.path) if self.path.exists() else start_party(self.game_class.name, self.path.parent)
            before = self._parse(text).party
            after = change(before)
            file = self._parse(edited := edit_party(text, before, after))
            if (file.party.sheets, file.party.templates) != (after.sheets, after.templates):
                raise ConfigError(f"{self.path}: the form cannot follow this file's layout; edit it as text")
            return self._write(edited, file)

    def save_chart(self, name: str, chart: TextFile) -> Event:
        """It goes beside the party file. It is saved even if something else in the party is still broken."""
        load_chart(chart, self.game_class.charts[name])
        with self._lock:
            text = read_text(self.path) if self.path.exists() else start_party(self.game_class.name, self.path.parent)
            text = with_chart(Document(self.path, text), name, chart.text)
            write_atomically(self.path, text.encode())
            self._load()
            self._loaded = self._seen = _stamps(self._watched)
            return Notice(BROKEN_NOTICE) if self.trouble else self.reloaded()

    @property
    def _watched(self) -> list[Path]:
        """While the party is broken its charts are not known, and the fault may be in one of them."""
        return [*self.file.files, *(sorted(self.path.parent.glob("*.csv")) if self.trouble else ())]

    def _parse(self, text: str) -> PartyFile:
        why = f"campaign {self.campaign!r} plays {self.game_class.name}; start a new campaign for another game"
        return read_party_for(self.game_class, Document(self.path, text), why, allow_empty=True)

    def _load(self) -> None:
        try:
            source = read_file(self.path)
            file = self._parse(source.text)
        except ConfigError as error:
            self.trouble = str(error)
        else:
            self._accept(source.text, replace(file, warnings=source.warnings + file.warnings))

    def _accept(self, text: str, file: PartyFile) -> None:
        self.file, self.trouble = file, ""
        if text != self.last_good_text():
            with suppress(ConfigError):  # the party is in play without its copy
                write_atomically(self._copy_path, text.encode(), make_folder=True)

    def _write(self, text: str, file: PartyFile) -> Event:
        if len(text.encode()) > MAX_BYTES:
            raise ConfigError("a party file is 1 MB at most; take some of it out")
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
