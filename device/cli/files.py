"""Commands on the files that people type."""

import json
import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Any

from config.errors import ConfigError
from config.files.paths import COMMENTED_SETTINGS, default_data_dir, default_settings_path, example_party, settings_file
from device.cli.common import Commands, complain, data_folder, printable
from device.errors import TrayError
from rules.registry import DEFAULT_GAME

if TYPE_CHECKING:
    from config.document import Document
    from config.party import PartyFile
    from config.party.importers.csv_import import Import
    from rules.party import Party

_SPREADSHEETS = (".csv", ".tsv")


def _import_spreadsheet(file: Path, system: str | None, columns: list[str]) -> "Import":
    """Says how it was understood on standard error. All the errors go in one line, as for any bad input."""
    from config.files.text import read_file
    from config.house.registry import load_game
    from config.party.importers.csv_import import import_party
    from rules.party import Party

    if malformed := [choice for choice in columns if "=" not in choice]:
        raise TrayError(f"--column {malformed[0]}: write it like Sword=skill")
    chosen = dict(choice.rsplit("=", 1) for choice in columns)
    result = import_party(load_game(system or DEFAULT_GAME), read_file(file), chosen, Party())
    if result.errors:
        raise ConfigError(f"{file}, {' | '.join(result.errors)}")
    headings: dict[str, list[str]] = {}
    for column in result.columns:
        headings.setdefault(result.meaning_of(column), []).append(column.heading)
    complain(f"{file}: its columns were understood like this; change one with --column HEADING=ROLE")
    for meaning, each in headings.items():
        complain(f"  {', '.join(each)}: {meaning}")
    for warning in (*result.guesses, *result.warnings):
        complain(warning)
    return result


def _warn_of_lost_wounds(
    imported: "Import", system: str | None, data: Path, campaign: str | None, config: Path | None
) -> None:
    from config.document import Document
    from config.party.importers.csv_import import wound_warnings
    from config.settings import load_settings
    from device.storage.campaign_files import CampaignFolder, current_campaign
    from device.storage.journal import queries

    try:
        table = load_settings(settings_file(config)).table
        folder = CampaignFolder(data, campaign or current_campaign(data, table.campaign))
        with queries.open_readonly(data) as database:
            stored = queries.stored(database, folder.name, 0) if database else None
        if stored and stored.game == imported.game:
            path = folder.party_in_use(table.party)
            party = _read_party(Document(path), system).party if path.exists() else None
            for warning in wound_warnings(stored.notes, party, imported.sheets):
                complain(f"campaign {folder.name!r}: {warning}")
    except (ConfigError, TrayError) as error:
        complain(f"could not check whether anybody would lose their wounds: {error}")


def _read_party(document: "Document", system: str | None) -> "PartyFile":
    from config.house.registry import load_game
    from config.party import read_party, read_party_for

    return read_party_for(load_game(system), document) if system else read_party(document)


def _remarks(party: "Party[Any]") -> list[str]:
    return [f"{sheet.name}: {sheet.remark}" for sheet in party.sheets.values() if sheet.remark]


def _understood(path: Path | None, system: str | None, columns: list[str]) -> tuple[dict[str, Any], list[str]]:
    """The file's content with every default filled in, and remarks on it."""
    from config.document import Document
    from config.house.registry import load_game
    from config.party import PartyFile, is_party
    from config.settings import read_settings

    if path is None:
        from config.settings.store import open_store

        store = open_store(settings_file(None), default_data_dir())
        remarks = [f"{key} was changed on the page, and is kept in {store.overrides_path}" for key in store.overridden]
        return store.settings.as_understood(), remarks
    if path.suffix.lower() in _SPREADSHEETS:
        imported = _import_spreadsheet(path, system, columns)
        return PartyFile(imported.game, imported.party).as_understood(), _remarks(imported.party)
    document = Document(path)
    warnings, remarks = document.warnings, []
    if document.get("dice") is not None or document.get("score") is not None:
        game = load_game(str(path))
        understood: dict[str, Any] = {"name": game.name, "about": game.about}
    elif is_party(document):
        file = _read_party(document, system)
        understood, warnings = file.as_understood(), file.warnings
        remarks = _remarks(file.party)
    else:
        understood = read_settings(document).as_understood()
    for warning in warnings:
        complain(warning)
    return understood, remarks


def check(file: Path | None, system: str | None, columns: list[str], as_json: bool) -> None:
    """Validate settings, a party with its charts, a house game or a spreadsheet, and print it as understood."""
    understood, remarks = _understood(file, system, columns)
    if as_json:
        print(json.dumps(understood))
        return
    import tomlkit

    print(tomlkit.dumps(understood).rstrip())
    for remark in remarks:
        print(printable(f"# {remark}"))


def import_(
    file: Path,
    output: Path | None,
    system: str | None,
    columns: list[str],
    data: Path | None,
    campaign: str | None,
    config: Path | None,
) -> None:
    """Turn a spreadsheet of characters, saved as CSV, into a party file."""
    from config.files.text import write_atomically

    if output and output.exists():
        raise TrayError(f"{output}: this exists; name a new file")
    folder, imported = data_folder(data), _import_spreadsheet(file, system, columns)
    if folder.exists():
        _warn_of_lost_wounds(imported, system, folder, campaign, config)
    write_atomically(output, imported.as_toml().encode()) if output else print(imported.as_toml(), end="")


def example(folder: Path, system: str | None) -> None:
    """Copy a game's example party, with any charts, into a folder."""
    if not (party := example_party(system or DEFAULT_GAME)).exists():
        raise TrayError(f"{system} has no example party; `dicetray systems` lists the games that have")
    files = sorted(party.parent.iterdir())
    if taken := [folder / file.name for file in files if (folder / file.name).exists()]:
        raise TrayError(f"{taken[0]}: this exists; name another folder")
    folder.mkdir(parents=True, exist_ok=True)
    for file in files:
        print(shutil.copyfile(file, folder / file.name))


def settings() -> None:
    """Print the commented settings file, to save and edit."""
    print(f"# Save this as {default_settings_path()}, or name it with --config.")
    print(COMMENTED_SETTINGS.read_text(encoding="utf-8"), end="")


def add_to(commands: Commands) -> None:
    column = {
        "dest": "columns",
        "action": "append",
        "default": [],
        "metavar": "HEADING=ROLE",
        "help": "what a spreadsheet's column holds: attribute, skill, skill:ATTRIBUTE, ignore, name, weapons...",
    }
    option = commands.add(check, "--system", "--json")
    option("file", nargs="?", type=Path, metavar="FILE", help="without one, the settings in force")
    option("--column", **column)
    option = commands.add(import_, "--system", "--data", "--campaign", "--config")
    option("--column", **column)
    option("file", type=Path, metavar="CSV")
    option("-o", "--output", type=Path, metavar="FILE", help="write it here, and do not print it")
    commands.add(example, "--system")("folder", type=Path, metavar="DIR")
    commands.add(settings)
