"""Reads a spreadsheet's columns into any game's sheet, going by the fields of its dataclass."""

import re
from collections.abc import Collection, Mapping
from dataclasses import asdict, fields, is_dataclass
from typing import Any, get_args, get_origin, get_type_hints

from pydantic import ValidationError

from config.files.schema import adapter_for
from config.files.spreadsheet import Spreadsheet, whole_number
from config.files.toml_file import find_key
from config.files.validation import problems_in
from config.party import GameClass, example_sheets
from config.party.importers.csv_columns import EMPTY_CELLS, IGNORE, Column, RowCells, updated
from rules.party import Sheet

_SPELLINGS = {"hp": "hp|hit_points", "hit_points": "hp|hit_points", "armour": "armou?r", "defence": "defen[cs]e"}
# `Sword: d20+5`, `Sword 4 (Agility)` or `Pistol (gun, 1d8, range 8)`.
_ITEM = re.compile(r"([^():=]+?)(?: ?[:=] ?([^()]+?)| ([+-]?d?[0-9][^()]*?))? ?(?:\((.*)\))?")


class FieldLayout:
    """A plain field is one column. A table such as `skills` is a column for each `skill`, or one column of them all."""

    def __init__(self, game: GameClass) -> None:
        self._game = game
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

    def guess(self, sheet: Spreadsheet, key: str, earlier: list[Column]) -> Column:
        """The first table that takes most of the column's cells. A weapon needs more than one number."""
        column = Column(sheet.headings[key], IGNORE)
        cells = [row.cells[key] for row in sheet.rows if row.cells[key] not in EMPTY_CELLS][:5]
        example = next(map(asdict, reversed(example_sheets(self._game))), {"id": "a", "name": "A"})
        for table in (each for each in self._entry_types if each != "weapons"):
            fitting = [self._fits(updated(example, {table: {column.name: _value(cell)}}), table) for cell in cells]
            if any(fitting) and 2 * sum(fitting) >= len(cells):
                return column._replace(role=_entry_role(table))
        return column

    def _fits(self, values: dict[str, Any], table: str) -> bool:
        try:
            adapter_for(self._game.sheet_kind).validate_python(values)
        except ValidationError as errors:
            return all(table not in problem.place[:1] for problem in problems_in(errors))
        return True

    def read(self, cells: RowCells, known: dict[str, Any]) -> dict[str, Any]:
        given: dict[str, Any] = {name: _value(cells.text(name)) for name in self.single_roles if cells.text(name)}
        for table, kind in self._entry_types.items():
            entries = [
                (column.name, [cell, *([column.attribute] if column.attribute else [])])
                for column, cell in cells.filled(_entry_role(table))
            ]
            entries += map(_split_item, cells.items(table))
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


def _split_item(item: str) -> tuple[str, list[str]]:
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
