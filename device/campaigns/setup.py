"""Decides which game and which party file a campaign uses, and gives a new campaign its files."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from config.document import Document
from config.errors import ConfigError
from config.files.paths import example_party
from config.files.text import read_text
from config.files.writing import write_changed
from config.house.registry import game_names, load_definition, load_game
from config.party import declared_game, read_party_for
from config.party.copying import party_files
from config.settings import Settings
from device.errors import TrayError
from device.storage.campaign_records import CampaignRecord, all_records, party_path, read_record
from device.storage.data_folder import DataFolder
from device.storage.journal.queries import Stored
from device.storage.stored_game import load_kind
from rules.game import GameKind
from rules.house.kind import HouseKind
from rules.registry import DEFAULT_GAME, GAMES

log = logging.getLogger(__name__)


class Prepared(NamedTuple):
    record: CampaignRecord
    kind: GameKind
    party: Path
    game_is_missing: bool  # `kind` then stands in for it, with plain rolls


@dataclass(frozen=True)
class CampaignSetup:
    data: DataFolder
    name: str
    settings: Settings
    stored: Stored
    system: str | None = None  # from the command line, as are the next two
    party: Path | None = None
    offer_example: bool = False

    def prepare(self) -> Prepared:
        """On a disk that takes no writes the campaign is still played, but not remembered."""
        folder, played, old = self.data.campaign(self.name), self.stored.game, self._record
        kind, missing = self._kind()
        own_party = folder.party.exists() or (old.own_party if old else not self._takes_tray_party(kind))
        path = self.party or (folder.party if own_party else self._tray_party)
        if self.system and not (played or self.party) and _game_of(path) not in (None, kind.name):
            raise self._other_game(_game_of(path))
        if self.party:
            read_party_for(kind, Document(path), self._why(kind.name) if played else "", allow_empty=True)
        rules = old.rules if old and old.game == kind.name else self._first_rules(kind)
        record, files = CampaignRecord(self.name, kind.name, own_party, rules), dict[Path, bytes | None]()
        try:
            if self._system_kind:
                files[folder.game] = read_text(self._system_file).encode() if self._system_file else None
            if not old and not path.exists() and (source := self._first_party(kind, own_party)):
                files |= party_files(Document(source), path)
            files |= record.as_change(self.data)
            write_changed(self.data.path, files)
        except ConfigError as error:
            log.warning("%s", error)
        return Prepared(record, kind, path, missing)

    @cached_property
    def _record(self) -> CampaignRecord | None:
        return read_record(self.data, self.name)

    @property
    def _tray_party(self) -> Path:
        return Path(self.settings.table.party or self.data.party)

    @property
    def _system_file(self) -> Path | None:
        return Path(self.system).expanduser() if self.system and self.system.lower().endswith(".toml") else None

    @cached_property
    def _system_kind(self) -> GameKind | None:
        """The game that `system` names, or None where the campaign's own copy of it is to be used."""
        has_copy = self.data.campaign(self.name).game.exists()
        if not self.system or (has_copy and self._record and self.system == self._record.game):
            return None
        try:
            return load_game(self.system)
        except ConfigError as error:
            if not (has_copy and self._system_file):
                raise
            log.warning("%s (the campaign plays on with its own copy)", error)
            return None

    def _kind(self) -> tuple[GameKind, bool]:
        """With whether it only stands in for a game whose file is lost or broken."""
        played, recorded = self.stored.game, self._record.game if self._record else None
        if kind := self._system_kind:
            if played not in (None, kind.name):
                raise self._other_game(played)
            return kind, False
        folder = self.data.campaign(self.name)
        declared = _game_of(self.party or party_path(self.data, self.name, self.settings.table.party))
        party_decides = declared in game_names() and not self.system and not folder.game.exists()
        name = played or (declared if party_decides else recorded) or DEFAULT_GAME
        try:
            return load_kind(folder, name), False
        except ConfigError as error:
            log.warning("%s (until it is mended, this campaign has plain rolls only)", error)
            plain = load_definition("any")
            assert plain is not None
            return HouseKind(replace(plain, name=name)), True

    def _takes_tray_party(self, kind: GameKind) -> bool:
        """The data folder's party is one campaign's. A party that the settings name is shared by those of its game."""
        table = self.settings.table
        if not self._fits_tray_party(kind):
            return self.name == table.campaign and not self.stored.game  # and is told that the games differ
        is_first = self.name == table.campaign or self._tray_party.exists()
        is_taken = any(not record.own_party for record in all_records(self.data))
        return bool(table.party) or (not is_taken and (is_first or not all_records(self.data)))

    def _fits_tray_party(self, kind: GameKind) -> bool:
        if declared := _game_of(self._tray_party):
            return declared == kind.name
        return kind.name == DEFAULT_GAME or not self._tray_party.exists() or _is_valid(self._tray_party, kind)

    def _first_party(self, kind: GameKind, own_party: bool) -> Path | None:
        """What a campaign's party starts as."""
        if own_party and _is_valid(self._tray_party, kind):
            return self._tray_party
        example = example_party(kind.name)
        wanted = self.offer_example and not self.stored.game and (own_party or not self.settings.table.party)
        return example if wanted and kind.name in game_names() and _is_valid(example, kind) else None

    def _first_rules(self, kind: GameKind) -> Mapping[str, Any]:
        """A campaign that has facts but has lost its record goes on with the rules of its last fact."""
        if kind.name not in GAMES:
            return {}
        last = self.stored.undoable[-1].rulings if self.stored.undoable else {}
        return {rule: last.get(rule, value) for rule, value in vars(self.settings.rulings(kind.name)).items()}

    def _why(self, game: str | None) -> str:
        return f"campaign {self.name!r} plays {game}; start another with --campaign NAME"

    def _other_game(self, game: str | None) -> TrayError:
        return TrayError(f"{self.data.path}: {self._why(game)}")


def _game_of(party: Path) -> str | None:
    """None if the file does not say, or cannot be read."""
    with suppress(ConfigError):
        return declared_game(read_text(party))
    return None


def _is_valid(party: Path, kind: GameKind) -> bool:
    with suppress(ConfigError):
        return bool(read_party_for(kind, Document(party), allow_empty=True))
    return False
