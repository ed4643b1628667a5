"""Commands on the journal. All but `restore` work while a tray is running."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from config.files.paths import default_data_dir, settings_file
from device.cli.common import Commands, complain, data_folder, emit, printable
from device.errors import TrayError
from device.storage.data_folder import DataFolder

if TYPE_CHECKING:
    from config.settings import Settings
    from device.storage.backups.contents import Surroundings
    from rules.game import Game

_BAR_WIDTH = 30


def _settings(config: Path | None) -> "Settings | None":
    """None without a settings file, which saves loading pydantic."""
    if not (path := settings_file(config)):
        return None
    from config.settings import load_settings

    return load_settings(path)


def _folder(data: Path | None, config: Path | None) -> Path:
    from device.storage.migrations import readable

    return readable(data_folder(data), _settings(config))


def _current_campaign(folder: Path, config: Path | None) -> str:
    from device.storage.campaign_records import DEFAULT_CAMPAIGN, current_campaign

    settings = _settings(config)
    return current_campaign(DataFolder(folder), settings.table.campaign if settings else DEFAULT_CAMPAIGN)


def _campaign(data: Path | None, named: str | None, config: Path | None) -> tuple[Path, str]:
    """The folder to read, and the campaign's name."""
    from device.storage.campaign_records import read_record
    from device.storage.journal import queries

    folder = _folder(data, config)
    if not named:
        return folder, _current_campaign(folder, config)
    with queries.open_readonly(folder) as database:
        if not (database and queries.last_number(database, named)) and not read_record(DataFolder(folder), named):
            raise TrayError(f"{data_folder(data)}: there is no campaign {named!r}; `dicetray campaigns` lists them")
    return folder, named


def _game(folder: Path, campaign: str, config: Path | None) -> "Game | None":
    from device.storage.stored_game import stored_game

    return stored_game(folder, campaign, _settings(config))


def history(
    data: Path | None, campaign: str | None, config: Path | None, form: str, evening: str | None, as_json: bool
) -> None:
    """Print the confirmed facts, oldest first."""
    from device.history.export import FORMATS
    from device.storage.journal import queries
    from device.storage.journal.evenings import find_evening

    (folder, name), bounds = _campaign(data, campaign, config), (0, queries.NO_LIMIT)
    if form == "markdown" and not as_json:
        return _print_recap(folder, name, config, evening)
    if evening:
        with queries.open_readonly(folder) as database:
            found = find_evening(database, name, evening)
        bounds = found.first - 1, found.last + 1
    sys.stdout.writelines(FORMATS["json" if as_json else form](queries.read_history(folder, name, *bounds)))


def recap(data: Path | None, campaign: str | None, config: Path | None, evening: str) -> None:
    """Print one evening for the players, in Markdown: its highlights, what happened, and how the party stands."""
    _print_recap(*_campaign(data, campaign, config), config, evening)


def _print_recap(folder: Path, campaign: str, config: Path | None, evening: str | None) -> None:
    from device.history.recap import markdown

    sys.stdout.writelines(markdown(folder, campaign, _game(folder, campaign, config), evening))


def roster(data: Path | None, campaign: str | None, config: Path | None, as_json: bool) -> None:
    """Print how everyone stands now, hidden NPCs included."""
    from device.storage.journal import queries

    folder, name = _campaign(data, campaign, config)
    with queries.open_readonly(folder) as database:
        notes = queries.stored(database, name, 0).notes if database else {}
    if not (game := _game(folder, name, config)):
        if notes:
            raise TrayError(f"the game of campaign {name!r} cannot be loaded; start the tray to see why")
        return
    for each in game.roster(notes):
        tracks, conditions = dict(each.tracks), list(each.conditions)
        record = {"id": each.id, "name": each.name, "tracks": tracks, "conditions": conditions, "down": each.down}
        parts = [*(f"{track} {level}" for track, level in tracks.items()), *conditions, each.state]
        emit(as_json, record, f"{each.name}: {', '.join(filter(None, parts))}".removesuffix(": "))


def evenings(data: Path | None, campaign: str | None, config: Path | None, as_json: bool) -> None:
    """List a campaign's evenings."""
    from device.storage.journal import evenings, queries

    folder, name = _campaign(data, campaign, config)
    with queries.open_readonly(folder) as database:
        for each in evenings.evenings(database, name):
            emit(as_json, each._asdict(), f"{each.number}. {each.time[:10]}: facts {each.first} to {each.last}")


def campaigns(data: Path | None, config: Path | None, as_json: bool) -> None:
    """List the campaigns, and mark the current one."""
    from device.storage.journal import queries
    from device.storage.stored_game import all_campaigns

    folder = _folder(data, config)
    with queries.open_readonly(folder) as database:
        found, current = all_campaigns(DataFolder(folder), database), _current_campaign(folder, config)
    for each in sorted(found):
        facts = f"{each.facts} fact{'s' * (each.facts != 1)}"
        emit(as_json, each._asdict(), f"{each.name}: {each.game}, {facts}{' (current)' * (each.name == current)}")


def _chart_lines(title: str, figures: dict[str, Any]) -> Iterator[str]:
    camera = figures["camera"]
    yield f"{title}: the camera read {camera['read']} dice, and {camera['corrected']} were corrected"
    if luck := figures.get("luck"):
        yield f"  Won {luck['won']} of {luck['rolls']}, where the odds give {luck['expected']:.1f}: {luck['verdict']}"
    if outcomes := figures.get("outcomes"):
        yield f"  Outcomes: {', '.join(f'{name} {count}' for name, count in outcomes.items())}"
    for shape in figures["shapes"]:
        throws = f"{shape['throws']} throws, {shape['camera']['corrected']} corrected"
        yield f"  d{shape['sides']}, {throws}: {shape['verdict']} ({shape['reason']})"
        for face, count in zip(shape["faces"], shape["counts"], strict=True):
            yield f"  {face:4} {'#' * round(_BAR_WIDTH * count / max(shape['counts']))} {count}"
    yield ""


def stats(data: Path | None, campaign: str | None, config: Path | None, as_json: bool) -> None:
    """Face counts, fairness and luck, by shape and by player."""
    from device.history.stats_cache import StatsCache
    from rules.viewer import GM

    figures = StatsCache(*_campaign(data, campaign, config)).figures(GM)
    lines = [
        *_chart_lines("Everyone", figures),
        *(line for p in figures["players"] for line in _chart_lines(p["name"], p)),
    ]
    lines += [test["summary"] for test in figures["tests"]]
    print(json.dumps(figures) if as_json else "\n".join(map(printable, lines)).rstrip())


def _surroundings(folder: Path, config: Path | None) -> "Surroundings":
    from config.settings.store import open_store
    from device.storage.backups.contents import Surroundings

    path = settings_file(config)
    return Surroundings(open_store(path, DataFolder(folder).settings_changes) if path else None)


def backup(file: Path, data: Path | None, config: Path | None) -> None:
    """Copy every campaign, the lessons, the camera's set-up and the page's settings to one checked file."""
    from device.storage.backups.making import back_up

    folder = _folder(data, config)
    back_up(folder, file, _surroundings(folder, config))
    if DataFolder(data_folder(data)).not_saved.exists():
        complain("results that wait under NOT SAVED are not in this backup; one from the GM's page has them")


def restore(file: Path, data: Path | None, config: Path | None) -> None:
    """Put a backup in the place of the tray's data. What was there is backed up first."""
    from device.storage.backups.restoring import restore_backup

    folder = data or default_data_dir()
    if kept := restore_backup(folder, file, _surroundings(folder, config)):
        complain(f"what was there is kept as {kept}")


def add_to(commands: Commands) -> None:
    option = commands.add(history, "--data", "--campaign", "--config", "--json")
    option("--format", dest="form", choices=("text", "json", "csv", "markdown"), default="text")
    option("--evening", metavar="N|last", help="only this evening; `dicetray evenings` lists them")
    option = commands.add(recap, "--data", "--campaign", "--config")
    option("--evening", metavar="N|last", default="last", help="the last one, unless given")
    commands.add(evenings, "--data", "--campaign", "--config", "--json")
    commands.add(campaigns, "--data", "--config", "--json")
    commands.add(roster, "--data", "--campaign", "--config", "--json")
    commands.add(stats, "--data", "--campaign", "--config", "--json")
    commands.add(backup, "--data", "--config")("file", type=Path, metavar="FILE")
    commands.add(restore, "--data", "--config")("file", type=Path, metavar="FILE")
