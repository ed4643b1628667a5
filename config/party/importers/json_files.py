"""Tells which program a JSON file comes from, and makes sheets of those whom it describes."""

import json
from collections.abc import Callable
from typing import Any

from pydantic import ValidationError

from config.errors import ConfigError
from config.files.spreadsheet import inside_fences
from config.files.text import TextFile
from config.house.registry import load_game
from config.party import new_id
from config.party.importers.bestiary import read_monster
from config.party.importers.columns import updated
from config.party.importers.draft import Draft
from config.party.importers.pathbuilder import read_character
from config.party.importers.result import Import
from config.party.sheets import InvalidSheetError, make_sheet, sheet_values
from rules.game import GameKind
from rules.house.kind import HouseKind
from rules.party import MAX_NPCS, Party, Sheet, spelt_as

_KNOWN = "use a bestiary from the 5e API, or a character that Pathbuilder 2e has exported"


def import_json(game: GameKind | None, file: TextFile, existing: Party[Any]) -> Import:
    try:
        data = json.loads("".join(inside_fences(file.text)), strict=False)
    except json.JSONDecodeError as error:
        raise ConfigError(
            f"{file.path}, line {error.lineno}: not JSON ({error.msg}); mend it, or export it again"
        ) from None
    except (RecursionError, ValueError):
        raise ConfigError(f"{file.path}: a value is too long or too deeply nested; {_KNOWN}") from None
    if isinstance(build := data.get("build", data) if isinstance(data, dict) else None, dict) and "abilities" in build:
        game = _game_for(file, game, "a Pathbuilder character", "degrees")
        return _import(game, [build], read_character, existing, npcs=False)
    entries = data.get("results", [data]) if isinstance(data, dict) else data
    if not (isinstance(entries, list) and any(isinstance(each, dict) and "hit_points" in each for each in entries)):
        raise ConfigError(f"{file.path}: it describes nobody with hit points; {_KNOWN}")
    if len(entries) > MAX_NPCS:
        raise ConfigError(f"{file.path}: it has {len(entries)} monsters; import at most {MAX_NPCS}")
    return _import(_game_for(file, game, "a 5e bestiary", "d20"), entries, read_monster, existing, npcs=True)


def _game_for(file: TextFile, game: GameKind | None, what: str, default: str) -> GameKind:
    """A group's own game will do, if it has HP and AC. Of the shipped ones, only the usual one has the right rules."""
    if game is None:
        return load_game(default)
    fits = isinstance(game, HouseKind) and spelt_as("HP", game.track_names) and spelt_as("AC", game.number_names)
    if not fits or game.name in {"d20", "degrees"} - {default}:
        raise ConfigError(f"{file.path}: {what} does not fit the game {game.name}; import it for {default}")
    return game


def _import(
    game: GameKind, entries: list[Any], read: Callable[[Any], Draft], existing: Party[Any], *, npcs: bool
) -> Import:
    """A monster never replaces a character of the same name, nor a character an NPC."""
    result, taken, seen = Import(game.name), set(existing.sheets), set[str]()
    namesakes = {sheet.name.casefold(): sheet for sheet in (existing.npcs if npcs else existing.characters)}
    for number, entry in enumerate(entries, 1):
        name = " ".join(str(entry.get("name") or "").split())[:80] if isinstance(entry, dict) else ""
        if name.casefold() in seen:
            result.unused.append(f"{name}: all of entry {number}, since an earlier one has this name")
            continue
        try:
            draft, known = read(entry), namesakes.get(name.casefold())
            values = (
                updated(sheet_values(known), draft.values) if known else {"id": new_id(name, taken), **draft.values}
            )
            sheet = _usable_sheet(game, values, draft.unused)
        except (ValidationError, InvalidSheetError) as error:
            result.unused.append(f"{name or f'entry {number}'}: all of it, since {_reason(error)}")
            continue
        taken.add(sheet.id)
        seen.add(name.casefold())
        (result.npcs if npcs else result.characters).append(sheet)
        result.unused += [f"{sheet.name}: {'; '.join(dict.fromkeys(draft.unused))}"] * bool(draft.unused)
    if not result.sheets:
        result.errors, result.unused = [f"nobody can be imported. {result.unused[0]}"], []
    return result


def _usable_sheet(game: GameKind, values: dict[str, Any], unused: list[str]) -> Sheet:
    """Without each roll or attack that the game refuses, which is added to `unused`."""
    while True:
        try:
            return make_sheet(game, values)
        except InvalidSheetError as error:
            table, name, *_ = (*error.problems[0].place, "", "")
            if table not in ("rolls", "attacks") or name not in values[str(table)]:
                raise
            del values[str(table)][name]
            values["multiattack"] = [each for each in values.get("multiattack", ()) if each != name]
            unused.append(f"{name} ({error.problems[0].message.partition(';')[0]})")


def _reason(error: ValidationError | InvalidSheetError) -> str:
    if isinstance(error, InvalidSheetError):
        return f"of its {error}"
    first = error.errors()[0]
    place = ".".join(map(str, first["loc"])) or "entry"
    return f"its {place} {'is missing' if first['type'] == 'missing' else 'cannot be read'}"
