"""Reads a spreadsheet's columns into any game's sheet, going by the fields of its dataclass."""

import re
from collections.abc import Collection, Mapping
from dataclasses import fields, is_dataclass
from typing import Any, get_args, get_origin, get_type_hints

from config.files.spreadsheet import Spreadsheet, whole_number
from config.files.toml_file import find_key
from config.party import example_sheets
from config.party.importers.columns import IGNORE, Column, RowCells, filled_cells, updated
from config.party.sheets import InvalidSheetError, make_sheet, sheet_values
from rules.game import GameKind
from rules.party import Sheet

_SPELLINGS = {
    "hp": "hp|hit_points|health",
    "hit_points": "hp|hit_points|health",
    "armour": "armou?r",
    "defence": "defen[cs]e",
    "resists": "resists|(damage_)?resistances?",
    "vulnerable": "vulnerable|(damage_)?vulnerabilit(y|ies)",
    "immune": "immune|(damage_)?immunit(y|ies)",
}
# `Sword: d20+5`, `Sword 4 (Agility)` or `Pistol (gun, 1d8, range 8)`.
_ITEM = re.compile(r"([^():=]+?)(?: ?[:=] ?([^()]+?)| ([+-]?d?[0-9][^()]*?))? ?(?:\((.*)\))?")


class FieldLayout:
    """A plain field is one column. A table such as `skills` is a column for each `skill`, or one column of them all."""

    def __init__(self, game: GameKind) -> None:
        self._game = game
        self._example = next(map(sheet_values, reversed(example_sheets(game))), {"id": "a", "name": "A"})
        common = {field.name for field in fields(Sheet)}
        hints = get_type_hints(game.sheet_kind)
        own = [field.name for field in fields(game.sheet_kind) if field.name not in common]
        self._entry_types = {name: get_args(hints[name])[1] for name in own if get_origin(hints[name]) is Mapping}
        self.single_roles: Collection[str] = [name for name in own if name not in self._entry_types]
        self.roles: Mapping[str, str] = {
            **{_entry_role(table): f"one of the {table}" for table in self._entry_types},
            **{table: f"a list of {table}" for table in self._entry_types},
            **{name: name.replace("_", " ") for name in self.single_roles},
        }
        self.headings: Mapping[str, str] = {
            **{name: _SPELLINGS.get(name, name) for name in self.single_roles},
            **{table: rf"({table}|{_entry_role(table)})_?\d*" for table in self._entry_types},
        }

    def recognise(self, sheet: Spreadsheet, key: str) -> Column | None:
        return None

    def guess(self, sheet: Spreadsheet, key: str, earlier: list[Column]) -> Column:
        """A weapon needs more than one number."""
        return self.first_that_fits(sheet, key, [table for table in self._entry_types if table != "weapons"])

    def first_that_fits(self, sheet: Spreadsheet, key: str, tables: list[str]) -> Column:
        """The first of these tables that takes most of the column's cells."""
        column, cells = Column(sheet.headings[key], IGNORE), filled_cells(sheet, key)[:5]
        for table in tables:
            fitting = [self._fits(table, column.name, cell) for cell in cells]
            if any(fitting) and 2 * sum(fitting) >= len(cells):
                return column._replace(role=_entry_role(table))
        return column

    def _fits(self, table: str, name: str, cell: str) -> bool:
        try:
            make_sheet(self._game, updated(self._example, {table: {name: _value(cell)}}))
        except InvalidSheetError as error:
            return all(table not in problem.place[:1] for problem in error.problems)
        return True

    def read(self, cells: RowCells, known: dict[str, Any]) -> dict[str, Any]:
        given: dict[str, Any] = {name: _value(cells.text(name)) for name in self.single_roles if cells.text(name)}
        for table, kind in self._entry_types.items():
            entries = [
                (column.name, [cell, *([column.attribute] if column.attribute else [])])
                for column, cell in cells.filled(_entry_role(table))
            ]
            entries += (_split_item(item, kind) for item in cells.items(table))
            given[table] = {}
            for name, words in entries:
                if (value := _entry(kind, words)) is None:
                    cells.errors.append(f"{table}: cannot read {name!r}; write it like {_pattern_of(kind)}")
                else:
                    given[table][name] = value
        return updated(known, given)


def _entry_role(table: str) -> str:
    return re.sub("ie$", "y", table[:-1]) if table.endswith("s") else f"{table}_entry"


def _value(cell: str) -> str | int:
    """A leading + is kept: in a roll it marks a modifier."""
    number = whole_number(cell)
    return cell if number is None or cell.startswith("+") else number


def _split_item(item: str, kind: Any) -> tuple[str, list[str]]:
    name, colon, value = item.partition(":")
    if kind is str and colon:  # a roll, which may have brackets of its own
        return name.strip(), value.split()
    if not (match := _ITEM.fullmatch(item)):
        return item, []
    name, after_colon, after_space, bracketed = match.groups("")
    return name, [word.strip() for word in (after_colon, after_space, *re.split("[,;]", bracketed)) if word.strip()]


def _entry(kind: Any, words: list[str]) -> Any:
    """A word goes to the field that it starts with, or else to the first free one. None if the words do not fit."""
    if not is_dataclass(kind):
        return _value(" ".join(words)) if words else None
    names, values, unnamed = [field.name for field in fields(kind)], {}, []
    for word in words:
        match = re.fullmatch(r"(.+?)[ :=]+([^ :=]+)", word)
        if match and (name := find_key(names, match[1])):
            values[name] = _value(match[2].replace("/", ","))
        else:
            unnamed.append(_value(word))
    free = [name for name in names if name not in values]
    return values | dict(zip(free, unnamed, strict=False)) if len(unnamed) <= len(free) else None


def _pattern_of(kind: Any) -> str:
    if not is_dataclass(kind):
        return "NAME: VALUE"
    return f"NAME ({', '.join(f'{field.name} VALUE' for field in fields(kind))})"
