"""Commands on the files that people type."""

import gc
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
    from config.party.importers.result import Import
    from rules.party import Party

_IMPORTED_FILES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".json")
_MAX_ERRORS = 20


def _import(file: Path, system: str | None, columns: list[str], tab: str) -> "Import":
    """Says how it was understood on standard error. All the errors go in one line, as for any bad input."""
    from config.files.text import read_bytes
    from config.house.registry import load_game
    from config.party.importers import import_file
    from rules.party import Party

    if malformed := [choice for choice in columns if "=" not in choice]:
        raise TrayError(f"--column {malformed[0]}: write it like Sword=skill")
    roles, game = dict(choice.rsplit("=", 1) for choice in columns), load_game(system) if system else None
    result = import_file(game, file, read_bytes(file), Party(), roles=roles, tab=tab)
    if errors := result.errors:
        more = f" | and {len(errors) - _MAX_ERRORS} more" * (len(errors) > _MAX_ERRORS)
        raise ConfigError(f"{file}, {' | '.join(errors[:_MAX_ERRORS])}{more}")
    headings: dict[str, list[str]] = {}
    for column in result.columns:
        headings.setdefault(result.meaning_of(column), []).append(column.heading)
    if headings:
        complain(f"{file}: its columns were understood like this; change one with --column HEADING=ROLE")
    for meaning, each in headings.items():
        complain(f"  {', '.join(each)}: {meaning}")
    for warning in (*result.guesses, *result.warnings, *(f"not used: {each}" for each in result.unused)):
        complain(warning)
    complain(f"{file}: for {result.game}; characters: {len(result.characters)}, NPC templates: {len(result.npcs)}")
    return result


def _warn_of_lost_wounds(imported: "Import", data: Path, campaign: str | None, config: Path | None) -> None:
    from config.party.importers.result import wound_warnings
    from config.settings import load_settings
    from device.storage.campaign_records import current_campaign
    from device.storage.data_folder import DataFolder
    from device.storage.journal import queries
    from device.storage.migrations import readable
    from device.storage.stored_game import stored_game

    try:
        settings = load_settings(settings_file(config))
        folder = readable(data, settings)
        name = campaign or current_campaign(DataFolder(folder), settings.table.campaign)
        with queries.open_readonly(folder) as database:
            stored = queries.stored(database, name, 0) if database else None
        if stored and stored.game == imported.game:
            game = stored_game(folder, name, settings)
            party = game.party if game and game.party.sheets else None
            for warning in wound_warnings(stored.notes, party, imported.sheets):
                complain(f"campaign {name!r}: {warning}")
    except (ConfigError, TrayError) as error:
        complain(f"could not check whether anybody would lose their wounds: {error}")


def _remarks(party: "Party[Any]", game: str) -> list[str]:
    from config.house.registry import load_game

    check_sheet = load_game(game).check_sheet
    return [f"{sheet.name}: {remark}" for sheet in party.sheets.values() if (remark := check_sheet(sheet))]


def _understood(
    path: Path | None, system: str | None, columns: list[str], tab: str
) -> tuple[dict[str, Any], list[str]]:
    """The file's content with every default filled in, and remarks on it."""
    if path is None:
        from config.settings.store import open_store
        from device.storage.data_folder import DataFolder

        store = open_store(settings_file(None), DataFolder(default_data_dir()).settings_changes)
        remarks = [f"{key} was changed on the page, and is kept in {store.changes_path}" for key in store.overridden]
        return store.settings.as_understood(), remarks
    if path.suffix.lower() in _IMPORTED_FILES:
        from config.party import PartyFile

        imported = _import(path, system, columns, tab)
        return PartyFile(imported.game, imported.party).as_understood(), _remarks(
            imported.party, system or imported.game
        )
    return _understood_toml(path, system)


def _understood_toml(path: Path, system: str | None) -> tuple[dict[str, Any], list[str]]:
    """Only what this kind of file needs is imported, since the command has 0.3 s."""
    from config.files.toml_file import TomlFile
    from device.cli.file_kinds import is_house_game, is_party

    file = TomlFile(path)
    for warning in file.warnings:
        complain(warning)
    if is_house_game(file):
        from config.house.registry import read_house_game

        game = read_house_game(path, file.text)
        return {"name": game.name, "about": game.about}, []
    from config.document import Document

    document = Document.of(file)
    if not is_party(file):
        from config.settings import read_settings

        return read_settings(document).as_understood(), []
    from config.house.registry import load_game
    from config.party import read_party, read_party_for

    party = read_party_for(load_game(system), document) if system else read_party(document)
    for warning in party.warnings[len(file.warnings) :]:
        complain(warning)
    return party.as_understood(), _remarks(party.party, system or party.game)


def check(file: Path | None, system: str | None, columns: list[str], tab: str, as_json: bool) -> None:
    """Validate settings, a party with its charts, a house game or a file to import, and print it as understood."""
    gc.disable()  # collecting while the schemas are built would take a tenth of the command's time
    try:
        understood, remarks = _understood(file, system, columns, tab)
    finally:
        gc.enable()
    if as_json:
        print(json.dumps(understood))
        return
    from config.files.toml_text import dumps

    print(dumps(understood).rstrip())
    for remark in remarks:
        print(printable(f"# {remark}"))


def import_(
    file: Path,
    output: Path | None,
    system: str | None,
    columns: list[str],
    tab: str,
    data: Path | None,
    campaign: str | None,
    config: Path | None,
) -> None:
    """Turn a spreadsheet (CSV or .xlsx), a 5e bestiary or a Pathbuilder character (JSON) into a party file."""
    from config.files.writing import write_atomically

    if output and output.exists():
        raise TrayError(f"{output}: this exists; name a new file")
    folder, imported = data_folder(data), _import(file, system, columns, tab)
    if folder.exists():
        _warn_of_lost_wounds(imported, folder, campaign, config)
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
    tab = {"default": "", "metavar": "NAME", "help": "which tab of a workbook, in place of the first with headings"}
    option = commands.add(check, "--system", "--json")
    option("file", nargs="?", type=Path, metavar="FILE", help="without one, the settings in force")
    option("--column", **column)
    option("--tab", **tab)
    option = commands.add(import_, "--system", "--data", "--campaign", "--config")
    option("--column", **column)
    option("--tab", **tab)
    option("file", type=Path, metavar="FILE")
    option("-o", "--output", type=Path, metavar="FILE", help="write it here, and do not print it")
    commands.add(example, "--system")("folder", type=Path, metavar="DIR")
    commands.add(settings)
