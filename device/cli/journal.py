"""Commands on the journal. All but `restore` work while a tray is running."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from config.files.paths import default_data_dir, settings_file
from device.cli.common import Commands, complain, data_folder, emit, printable
from device.errors import TrayError

if TYPE_CHECKING:
    from config.settings import Settings

_BAR_WIDTH = 30


def _settings(config: Path | None) -> "Settings | None":
    """None without a settings file, which saves loading pydantic."""
    if not (path := settings_file(config)):
        return None
    from config.settings import load_settings

    return load_settings(path)


def _current_campaign(folder: Path, config: Path | None) -> str:
    from device.storage.campaign_files import current_campaign
    from device.storage.journal.schema import DEFAULT_CAMPAIGN

    settings = _settings(config)
    return current_campaign(folder, settings.table.campaign if settings else DEFAULT_CAMPAIGN)


def _campaign(folder: Path, named: str | None, config: Path | None) -> str:
    from device.storage.campaign_files import recorded_campaigns
    from device.storage.journal import queries

    if not named:
        return _current_campaign(folder, config)
    with queries.open_readonly(folder) as database:
        if not (database and queries.last_number(database, named)) and named not in recorded_campaigns(folder):
            raise TrayError(f"{folder}: there is no campaign {named!r}; `dicetray campaigns` lists them")
    return named


def history(
    data: Path | None, campaign: str | None, config: Path | None, form: str, evening: str | None, as_json: bool
) -> None:
    """Print the confirmed facts, oldest first."""
    from device.history.export import FORMATS
    from device.storage.journal import queries
    from device.storage.journal.evenings import find_evening

    folder = data_folder(data)
    name, bounds = _campaign(folder, campaign, config), (0, queries.NO_LIMIT)
    if form == "markdown" and not as_json:
        return _print_recap(folder, name, config, evening)
    if evening:
        with queries.open_readonly(folder) as database:
            found = find_evening(database, name, evening)
        bounds = found.first - 1, found.last + 1
    sys.stdout.writelines(FORMATS["json" if as_json else form](queries.read_history(folder, name, *bounds)))


def recap(data: Path | None, campaign: str | None, config: Path | None, evening: str) -> None:
    """Print one evening for the players, in Markdown: its highlights, what happened, and how the party stands."""
    folder = data_folder(data)
    _print_recap(folder, _campaign(folder, campaign, config), config, evening)


def _print_recap(folder: Path, campaign: str, config: Path | None, evening: str | None) -> None:
    from config.settings import Settings
    from device.history.games import stored_game
    from device.history.recap import markdown

    game = stored_game(folder, campaign, _settings(config) or Settings())
    sys.stdout.writelines(markdown(folder, campaign, game, evening))


def evenings(data: Path | None, campaign: str | None, config: Path | None, as_json: bool) -> None:
    """List a campaign's evenings."""
    from device.storage.journal import evenings, queries

    folder = data_folder(data)
    name = _campaign(folder, campaign, config)
    with queries.open_readonly(folder) as database:
        for each in evenings.evenings(database, name):
            emit(as_json, each._asdict(), f"{each.number}. {each.time[:10]}: facts {each.first} to {each.last}")


def campaigns(data: Path | None, config: Path | None, as_json: bool) -> None:
    """List the campaigns, and mark the current one."""
    from device.storage.campaign_files import recorded_campaigns
    from device.storage.journal import queries

    folder = data_folder(data)
    found = {name: queries.Campaign(name, game, 0) for name, game in recorded_campaigns(folder).items()}
    with queries.open_readonly(folder) as database:
        found |= {each.name: each for each in queries.campaigns(database)} if database else {}
    current = _current_campaign(folder, config)
    for each in sorted(found.values()):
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

    folder = data_folder(data)
    figures = StatsCache(folder, _campaign(folder, campaign, config)).figures()
    lines = [
        *_chart_lines("Everyone", figures),
        *(line for p in figures["players"] for line in _chart_lines(p["name"], p)),
    ]
    lines += [test["summary"] for test in figures["tests"]]
    print(json.dumps(figures) if as_json else "\n".join(map(printable, lines)).rstrip())


def backup(file: Path, data: Path | None, config: Path | None) -> None:
    """Copy the journal, the parties, the lessons and the camera's set-up to one checked file."""
    from device.storage.backup import back_up

    settings = _settings(config)
    back_up(data_folder(data), file, Path(settings.table.party) if settings and settings.table.party else None)


def restore(file: Path, data: Path | None) -> None:
    """Put a backup in the place of the tray's data. What was there is kept."""
    from device.storage.backup import restore_backup

    replaced = restore_backup(data or default_data_dir(), file)
    if replaced.journal:
        complain(f"the journal that was there is now {replaced.journal}")
    if replaced.files:
        complain(f"the other files that were there are now in {replaced.files}")


def add_to(commands: Commands) -> None:
    option = commands.add(history, "--data", "--campaign", "--config", "--json")
    option("--format", dest="form", choices=("text", "json", "csv", "markdown"), default="text")
    option("--evening", metavar="N|last", help="only this evening; `dicetray evenings` lists them")
    option = commands.add(recap, "--data", "--campaign", "--config")
    option("--evening", metavar="N|last", default="last", help="the last one, unless given")
    commands.add(evenings, "--data", "--campaign", "--config", "--json")
    commands.add(campaigns, "--data", "--config", "--json")
    commands.add(stats, "--data", "--campaign", "--config", "--json")
    commands.add(backup, "--data", "--config")("file", type=Path, metavar="FILE")
    commands.add(restore, "--data")("file", type=Path, metavar="FILE")
