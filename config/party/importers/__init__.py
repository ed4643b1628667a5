"""Characters and NPC templates from the files of other programs: CSV, Excel, the 5e API and Pathbuilder."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from config.errors import ConfigError
from config.files.text import decode
from config.house.registry import load_game
from config.party import too_many
from config.party.importers.result import Import
from config.party.importers.rows import import_spreadsheet
from rules.game import GameKind
from rules.party import Party
from rules.registry import DEFAULT_GAME

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def import_file(
    game: GameKind | None,
    path: Path,
    data: bytes,
    existing: Party[Any],
    *,
    roles: Mapping[str, str] | None = None,
    tab: str = "",
) -> Import:
    """The kind of file is told from `data`; `path` only names it. With no `game`, the file's usual one is taken.

    Somebody who is already in `existing` takes their id, and keeps whatever of their sheet the file does not give.
    `roles` says what some columns of a spreadsheet hold, by heading, and `tab` which tab of a workbook to read.
    """
    if data.startswith(_OLD_EXCEL):
        raise ConfigError(f"{path}: an old or locked Excel file; save it as .xlsx with no password, or as CSV")
    if data.startswith(_ZIP):
        from config.files.workbook import Workbook  # noqa: PLC0415 (openpyxl is slow to load)

        result = import_spreadsheet(game or load_game(DEFAULT_GAME), Workbook(path, data, tab), roles or {}, existing)
    else:
        file = decode(path, data)
        if path.suffix.casefold() == ".json" or file.text.lstrip().startswith(("{", "[{", "[\n")):
            from config.party.importers.json_files import import_json  # noqa: PLC0415 (likewise its models)

            result = import_json(game, file, existing)
        else:
            result = import_spreadsheet(game or load_game(DEFAULT_GAME), file, roles or {}, existing)
        result.warnings += file.warnings
    if excess := too_many(result.merged_into(existing)):
        result.errors.append(excess)
    return result
