"""Decides which game and which party file a campaign uses, and gives a new campaign its files."""

import logging
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from config.document import Document
from config.errors import ConfigError
from config.files.paths import example_party
from config.files.text import read_file, read_text
from config.house.registry import game_names, load_game
from config.party import GameClass, declared_game, read_party_for
from config.party.copying import copy_party
from config.settings import Table
from device.errors import TrayError
from device.storage.campaign_files import CampaignFolder
from rules.offers import plain_roll
from rules.registry import DEFAULT_GAME
from rules.scene import Scene
from rules.simple import SimpleGame
from rules.steps import Asking, Outcome

log = logging.getLogger(__name__)


class MissingGame(SimpleGame[Any, Any]):
    """Stands in, under its name, for a game whose file is lost or broken, so that the tray still starts."""

    about = "Plain rolls"

    def quick_roll(self, scene: Scene[Any, Any]) -> Asking[Outcome]:
        return plain_roll()


@dataclass(frozen=True)
class CampaignSetup:
    folder: CampaignFolder
    table: Table  # the settings, which name the default campaign and may name a shared party
    played_game: str | None  # that of its facts, if it has any
    is_only_campaign: bool
    system: str | None = None  # from the command line, as are the next two
    party: Path | None = None
    offer_example: bool = False

    def prepare(self) -> tuple[GameClass, Path]:
        """Its game and its party file. On a disk that takes no writes it is still played, but not remembered."""
        folder, game = self.folder, self._game()
        own_party = folder.has_own_party or (folder.game is None and self._needs_own_party(game))
        path = self.party or (folder.party_path if own_party else self._shared_party)
        if self.system and not (self.played_game or self.party) and _game_of(path) not in (None, game.name):
            raise self._other_game(_game_of(path))
        if self.party:
            read_party_for(game, Document(path), self._why(game.name) if self.played_game else "", allow_empty=True)
        try:
            if self._system_file and self._system_game:
                folder.keep_game_file(read_file(self._system_file))
            if folder.game is None and not path.exists() and (source := self._first_party(game, own_party)):
                copy_party(source, path)
            folder.record(game.name, own_party=own_party)
        except ConfigError as error:
            log.warning("%s", error)
        return game, path

    @property
    def _shared_party(self) -> Path:
        return Path(self.table.party or self.folder.data / "party.toml")

    @property
    def _system_file(self) -> Path | None:
        return Path(self.system).expanduser() if self.system and self.system.lower().endswith(".toml") else None

    @cached_property
    def _system_game(self) -> GameClass | None:
        """The game that `system` names, or None where the campaign's own copy of it is to be used."""
        copy = self.folder.game_file
        if not self.system or (copy and self.system == self.folder.game):
            return None
        try:
            return load_game(self.system)
        except ConfigError as error:
            if not (copy and self._system_file and copy.stem == self._system_file.stem):
                raise
            log.warning("%s (the campaign plays on with its own copy)", error)
            return None

    def _game(self) -> GameClass:
        folder = self.folder
        if game := self._system_game:
            if self.played_game not in (None, game.name):
                raise self._other_game(self.played_game)
            return game
        declared = _game_of(self.party or folder.party_in_use(self.table.party))
        name = self.played_game or (declared if declared in game_names() and not self.system else folder.game)
        name = name or DEFAULT_GAME
        try:
            return load_game(str(folder.game_file) if folder.game_file and name == folder.game else name)
        except ConfigError as error:
            log.warning("%s (until it is mended, this campaign has plain rolls only)", error)
            return type(name, (MissingGame,), {"name": name})

    def _needs_own_party(self, game: GameClass) -> bool:
        """Decided once. A campaign keeps to the shared party where earlier releases would have played it."""
        is_default = self.folder.name == self.table.campaign
        if not self._fits_shared_party(game):
            return bool(self.played_game) or not is_default
        if self.played_game or is_default or self.party or self.table.party:
            return False
        if not self._shared_party.exists():
            return self.offer_example or not self.is_only_campaign
        return not self.is_only_campaign and _is_valid(self._shared_party, game)

    def _fits_shared_party(self, game: GameClass) -> bool:
        if declared := _game_of(self._shared_party):
            return declared == game.name
        return game.name == DEFAULT_GAME or not self._shared_party.exists() or _is_valid(self._shared_party, game)

    def _first_party(self, game: GameClass, own_party: bool) -> Path | None:
        """What a campaign's party starts as."""
        if own_party and _is_valid(self._shared_party, game):
            return self._shared_party
        example = example_party(game.name)
        wanted = self.offer_example and not self.played_game and (own_party or not self.table.party)
        return example if wanted and _is_valid(example, game) else None

    def _why(self, game: str | None) -> str:
        return f"campaign {self.folder.name!r} plays {game}; start another with --campaign NAME"

    def _other_game(self, game: str | None) -> TrayError:
        return TrayError(f"{self.folder.data}: {self._why(game)}")


def _game_of(party: Path) -> str | None:
    """None if the file does not say, or cannot be read."""
    with suppress(ConfigError):
        return declared_game(read_text(party))
    return None


def _is_valid(party: Path, game: GameClass) -> bool:
    with suppress(ConfigError):
        return bool(read_party_for(game, Document(party), allow_empty=True))
    return False
