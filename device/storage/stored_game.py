"""The stored campaigns, and each one's game, house rules and party."""

import logging
import sqlite3
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from config.errors import ConfigError
from config.house.registry import load_game, read_house_game
from device.storage.campaign_records import party_path, read_record, recorded_campaigns
from device.storage.data_folder import CampaignFolder, DataFolder
from device.storage.journal import queries
from rules.party import Party

if TYPE_CHECKING:
    from config.document import Document
    from config.settings import Settings
    from rules.game import Game, GameKind

log = logging.getLogger(__name__)


def all_campaigns(data: DataFolder, database: sqlite3.Connection | None) -> list[queries.Campaign]:
    """Those with facts, and those that have only been started."""
    found = {name: queries.Campaign(name, game, 0) for name, game in recorded_campaigns(data).items()}
    found |= {each.name: each for each in (queries.campaigns(database) if database else ())}
    return sorted(found.values(), key=lambda each: each.name.casefold())


def load_kind(folder: CampaignFolder, game: str) -> "GameKind":
    """The campaign's own copy of a house game comes before a shipped game of that name."""
    return read_house_game(folder.game, name=game) if folder.game.exists() else load_game(game)


def stored_kind(folder: Path, campaign: str, game: str | None) -> "GameKind | None":
    """None if the game cannot be loaded."""
    with suppress(ConfigError):
        return load_kind(DataFolder(folder).campaign(campaign), game) if game else None
    return None


def rulings_of(kind: "GameKind", rules: Mapping[str, Any]) -> Any:
    """A rule that the game does not have, or a value that it does not allow, gives way to the default."""
    defaults, valid = vars(kind.rulings_kind()), dict[str, Any]()
    for key, value in rules.items():
        if key in defaults and value == defaults[key]:
            continue
        from config.settings.house_rules import checked_rules  # noqa: PLC0415 (it is slow to load)

        try:
            valid |= checked_rules(kind.rulings_kind, {key: value})
        except ValueError:
            log.warning("the house rule %s = %r is damaged, and is not used", key, value)
    return kind.rulings_kind(**valid)


def last_good_party(folder: CampaignFolder) -> "Document":
    """With the copies of its charts in place of the originals."""
    from config.document import Document  # noqa: PLC0415
    from config.party.copying import chart_paths, with_chart_paths  # noqa: PLC0415

    party = Document(folder.last_good_party)
    copies = {name: f"{folder.last_good_charts.name}/{name}.csv" for name in chart_paths(party)}
    return Document(party.path, with_chart_paths(party, copies)) if copies else party


def stored_game(folder: Path, campaign: str, settings: "Settings | None") -> "Game | None":
    """For commands that run no tray. None if the game cannot be loaded."""
    data = DataFolder(folder)
    record = read_record(data, campaign)
    with queries.open_readonly(folder) as database:
        played = queries.game_of(database, campaign) if database else None
    if not (kind := stored_kind(folder, campaign, played or (record.game if record else None))):
        return None
    party = _party(kind, party_path(data, campaign, settings.table.party if settings else ""), data.campaign(campaign))
    return kind(party, rulings_of(kind, record.rules if record else {}))


def _party(kind: "GameKind", path: Path, folder: CampaignFolder) -> Party[Any]:
    from config.document import Document  # noqa: PLC0415
    from config.party import read_party_for  # noqa: PLC0415

    try:
        if path.exists():
            return read_party_for(kind, Document(path), allow_empty=True).party
    except ConfigError as error:
        log.warning("%s (the party as it was last played is used)", error)
    with suppress(ConfigError):
        return read_party_for(kind, last_good_party(folder), allow_empty=True).party
    return Party()
