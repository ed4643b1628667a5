"""Finds the game that a campaign's facts were made in, for reading them without a running tray."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from config.errors import ConfigError
from config.house.registry import load_game
from device.storage.campaign_files import CampaignFolder
from device.storage.journal import queries
from rules.party import Party
from rules.registry import GAMES
from rules.simple import SimpleGame

if TYPE_CHECKING:
    from config.settings import Settings

log = logging.getLogger(__name__)
GameClass: TypeAlias = type[SimpleGame[Any, Any]]


def game_class(data: Path, campaign: str, game: str | None) -> GameClass:
    """If the game cannot be loaded, the base class gives the defaults for luck and importance."""
    try:
        return load_game(str(CampaignFolder(data, campaign).game_file or game))
    except ConfigError:
        return SimpleGame


def stored_game(data: Path, campaign: str, settings: "Settings") -> SimpleGame[Any, Any] | None:
    """With the campaign's party, or with nobody if that cannot be read. None if the game cannot be loaded."""
    from config.document import Document  # noqa: PLC0415 (`stats` starts sooner without pydantic)
    from config.party import read_party_for  # noqa: PLC0415

    with queries.open_readonly(data) as database:
        game = game_class(data, campaign, queries.game_of(database, campaign) if database else None)
    if game is SimpleGame:
        return None
    path, party = CampaignFolder(data, campaign).party_in_use(settings.table.party), Party[Any]()
    try:
        party = read_party_for(game, Document(path), allow_empty=True).party if path.exists() else party
    except ConfigError as error:
        log.warning("%s (the recap cannot say how the party stands)", error)
    return game(party, settings.rulings(game.name) if game.name in GAMES else game.rulings_kind())
