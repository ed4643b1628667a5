"""The party file: characters, NPC templates, and the charts that their game needs."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from itertools import chain, count
from pathlib import Path
from types import GenericAlias
from typing import Any

from pydantic import create_model

from config.document import Document
from config.errors import ConfigError
from config.files.paths import example_party
from config.files.schema import schema_of
from config.files.text import TextFile, read_file
from config.files.toml_file import normalize_key
from config.files.validation import Section, Version
from config.house.registry import game_names, load_game
from config.party.charts import load_chart
from rules.game import GameKind
from rules.party import MAX_CHARACTERS, MAX_NAME_LENGTH, MAX_NPCS, Party, Sheet, SheetError, suggestion
from rules.registry import DEFAULT_GAME

VERSION = 1
MAX_SHEETS = MAX_CHARACTERS + MAX_NPCS


@dataclass(frozen=True)
class PartyFile:
    game: str
    party: Party[Any]
    files: tuple[Path, ...] = ()  # its own, and its charts'
    warnings: tuple[str, ...] = field(default=(), compare=False)

    def as_understood(self) -> dict[str, Any]:
        charts = {name: [list(row) for row in chart.rows] for name, chart in self.party.charts.items()}
        sheets = {"character": self.party.characters, "npc": self.party.npcs}
        tables = {kind: [asdict(sheet) for sheet in each] for kind, each in sheets.items() if each}
        own = {name: {key: asdict(row) for key, row in rows.items()} for name, rows in self.party.tables.items()}
        return {"version": VERSION, "game": self.game, **({"charts": charts} if charts else {}), **own, **tables}


def too_many(party: Party[Any]) -> str:
    """Empty unless the party is over a limit."""
    limits = (("characters", party.characters, MAX_CHARACTERS), ("NPCs", party.npcs, MAX_NPCS))
    excess = (f"that makes {len(each)} {kind}; keep at most {most}" for kind, each, most in limits if len(each) > most)
    return next(excess, "")


def new_id(name: str, taken: Collection[str]) -> str:
    """Vowel marks are kept: in many scripts they are all that tells two names apart."""
    kept = "".join(char if unicodedata.category(char)[0] in "LMN" or char == "_" else " " for char in name.casefold())
    base = "-".join(kept.split())[: MAX_NAME_LENGTH - 4] or "sheet"
    return next(key for key in chain([base], (f"{base}-{number}" for number in count(2))) if key not in taken)


def with_folded_id(sheet: Sheet) -> Sheet:
    return sheet if sheet.id == sheet.id.casefold() else replace(sheet, id=sheet.id.casefold())


def _game_name(written: object) -> str:
    return normalize_key(str(written)).replace("_", "-")


def declared_game(text: str) -> str | None:
    """Found without parsing, so that a party with a mistake elsewhere still says which game it is for."""
    match = re.search(r"""(?im)^\s*["']?game["']?\s*=\W*([^"'#\n\u2019\u201d]+)""", text)
    return _game_name(match[1]) if match else None


def read_party(document: Document, wanted: str | None = None, why: str = "") -> PartyFile:
    """`wanted` is the game that it must be for, and `why` is the explanation shown if it is for another."""
    name = wanted or _game_name(written := document.get("game", DEFAULT_GAME))
    if not wanted and name not in game_names():
        raise document.error(["game"], f"there is no game {written!r}; {suggestion(name, game_names())}")
    return read_party_for(load_game(name), document, why)


def read_party_for(
    game: GameKind,
    document: Document,
    why: str = "",
    *,
    allow_empty: bool = False,
    chart_files: Mapping[str, Path] | None = None,
) -> PartyFile:
    """`chart_files` stands in for the paths under [charts]."""
    if (name := _game_name(document.get("game", game.name))) != _game_name(game.name):
        raise document.error(["game"], f"this party is for {name}, but {why or f'the game is {game.name}'}")
    file = document.validate(_schema(game), VERSION)
    # A file that does not even name its game was more likely emptied by accident.
    if not (file.character or file.npc or (allow_empty and file.game)):
        raise document.error([], "there is nobody in this party; add a [[character]], or start from `dicetray example`")
    if excess := too_many(Party(file.character, file.npc)):
        raise document.error([], excess)
    seen = set()
    for kind in ("character", "npc"):
        for index, sheet in enumerate(getattr(file, kind)):
            if sheet.id.casefold() in seen:
                raise document.error([kind, index, "id"], f"{sheet.id!r} is taken; give each sheet an id of its own")
            seen.add(sheet.id.casefold())
            try:
                game.check_sheet(sheet)
            except SheetError as error:
                raise document.error([kind, index, *error.place], str(error)) from None
    characters, npcs = (tuple(map(with_folded_id, each)) for each in (file.character, file.npc))
    files = _chart_files(document, game, {name: str(path) for name, path in (chart_files or file.charts).items()})
    charts = {name: load_chart(each, game.charts[name]) for name, each in files.items()}
    return PartyFile(
        game.name,
        Party(characters, npcs, charts, {name: rows for name in game.tables if (rows := getattr(file, name))}),
        (document.path, *(each.path for each in files.values())),
        (*document.warnings, *(warning for each in files.values() for warning in each.warnings)),
    )


@cache
def example_sheets(game: GameKind) -> tuple[Sheet, ...]:
    with suppress(ConfigError):  # a group's own game has no example, or one with other keys
        return tuple(read_party_for(game, Document(example_party(game.name))).party.sheets.values())
    return ()


@cache
def _schema(game: GameKind) -> Any:
    sheets: Any = (list.__class_getitem__(schema_of(game.sheet_kind)), [])
    keys: dict[str, Any] = {"version": (Version, 1), "game": (str, ""), "charts": (dict[str, str], {})}
    keys |= {name: (schema_of(GenericAlias(Mapping, (str, row))), {}) for name, row in game.tables.items()}
    return create_model("PartyFile", __base__=Section, character=sheets, npc=sheets, **keys)


def _chart_files(document: Document, game: GameKind, written: dict[str, str]) -> dict[str, TextFile]:
    paths = {normalize_key(name): document.path.parent / path.replace("\\", "/") for name, path in written.items()}
    for name, path in paths.items():
        if name not in game.charts:
            raise document.error(["charts", name], f"{game.name} has no such chart; {suggestion(name, game.charts)}")
        if not path.is_file():
            raise document.error(["charts", name], f"there is no file {path}; give its path from the party file")
    for name, kind in game.charts.items():
        if kind.needed and name not in paths:
            remedy = f'add {name} = "FILE.csv" under [charts]'
            raise document.error(["charts"], f'{game.name} needs a chart "{name}"; {remedy}')
    return {name: read_file(path) for name, path in paths.items()}
