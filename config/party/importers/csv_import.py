"""Turns a spreadsheet of characters, one a row, into sheets."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from functools import reduce
from typing import Any

import tomlkit
from pydantic import ValidationError

from config.files.schema import adapter_for
from config.files.spreadsheet import LineError, read_spreadsheet
from config.files.text import TextFile
from config.files.toml_file import normalize_key
from config.files.validation import problems_in
from config.party import VERSION, GameClass, new_id
from config.party.editing import edit_party, with_sheet
from config.party.importers.csv_columns import (
    NAME_HEADINGS,
    NOT_NPC,
    Column,
    Layout,
    RowCells,
    assign_roles,
    misspelt_headings,
    roles_of,
)
from config.party.importers.csv_fields import FieldLayout
from config.party.importers.csv_sets import SetsLayout
from rules.party import MAX_SHEETS, Party, Sheet, spelt_as
from rules.sets.notes import Hurts
from rules.sets.sheets import Character

_IS_NPC = ("yes", "y", "x", "true", "1", "npc")


@dataclass
class Import:
    """What was made of a spreadsheet. The sheets are complete only if there are no errors."""

    game: str
    roles: dict[str, str]  # that a column may have, each with its description
    columns: list[Column]
    samples: dict[str, str]  # the first filled cell, by heading
    characters: list[Sheet] = field(default_factory=list)
    npcs: list[Sheet] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    guesses: list[str] = field(default_factory=list)  # what the spreadsheet left open, and how it was settled
    errors: list[str] = field(default_factory=list)

    @property
    def sheets(self) -> list[Sheet]:
        return self.characters + self.npcs

    @property
    def party(self) -> Party[Any]:
        return Party(tuple(self.characters), tuple(self.npcs))

    def meaning_of(self, column: Column) -> str:
        return self.roles[column.role] + (f" on {column.attribute}" if column.attribute else "")

    def as_toml(self) -> str:
        return edit_party(tomlkit.dumps({"version": VERSION, "game": self.game}), Party(), self.party)

    def merged_into(self, party: Party[Any]) -> Party[Any]:
        """Sheets with the same id are replaced, and the rest of `party` stays."""
        return reduce(lambda merged, sheet: with_sheet(merged, sheet, npc=sheet in self.npcs), self.sheets, party)


def import_party(game: GameClass, file: TextFile, chosen: Mapping[str, str], existing: Party[Any]) -> Import:
    """`chosen` gives the roles of some columns. A row that names somebody in `existing` takes their id, and keeps
    whatever of their sheet the spreadsheet does not give."""
    layout: Layout = SetsLayout() if game.sheet_kind is Character else FieldLayout(game)
    name_headings = [normalize_key(heading) for heading, role in chosen.items() if role.strip().casefold() == "name"]
    spreadsheet = read_spreadsheet(file, [*NAME_HEADINGS, *name_headings])
    rows, columns = spreadsheet.rows, assign_roles(spreadsheet, layout, chosen)
    samples = {each.heading: next(filter(None, (row.cells[each.key] for row in rows)), "") for each in columns}
    result = Import(game.name, roles_of(layout), columns, samples, warnings=list(file.warnings))
    errors = [LineError(spreadsheet.heading_line, each) for each in misspelt_headings(columns, layout, chosen)]
    errors += spreadsheet.errors
    if len(rows) > MAX_SHEETS:
        errors.append(LineError(rows[MAX_SHEETS].line, f"more than {MAX_SHEETS} characters; take some out"))
    names_by_id: dict[str, str] = {}
    for row in rows[:MAX_SHEETS]:
        cells = RowCells(row, columns)
        if key := _id_of(cells, names_by_id, existing):
            known, is_npc = existing.sheets.get(key), _is_npc(cells, default=key in existing.templates)
            common = {role: cells.text(role) for role in ("name", "short", "count") if cells.text(role)}
            values = layout.read(cells, asdict(known) if known else {}) | common | {"id": key}
            try:
                sheet = adapter_for(game.sheet_kind).validate_python(values)
                (result.npcs if is_npc else result.characters).append(sheet)
            except ValidationError as problems:
                cells.errors += map(str, problems_in(problems))
            names_by_id[key] = cells.text("name")
        errors += [LineError(row.line, message) for message in cells.errors]
        result.guesses += [guess for guess in cells.guesses if guess not in result.guesses]
    result.errors = _group_by_message(errors)
    return result


def wound_warnings(notes: Iterable[str], before: Party[Any] | None, after: Iterable[Sheet]) -> list[str]:
    """For each wounded character whose id no imported sheet has. `notes` are the keys of the journal's notes."""
    wounded = {key.partition("/")[2] for key in notes if key.startswith(f"{Hurts.KEY}/")}
    names = {sheet.id: sheet.name for sheet in before.characters} if before else {key: key for key in wounded}
    return [
        f"{names[key]} has wounds under the id {key!r}, which no row has; if a row is theirs, give it that Id"
        for key in sorted((wounded & names.keys()) - {sheet.id for sheet in after})
        if "#" not in key  # an NPC in a fight
    ]


def _id_of(cells: RowCells, names_by_id: Mapping[str, str], existing: Party[Any]) -> str | None:
    """None if the row is nobody. `names_by_id` holds the rows above it."""
    name, written = cells.text("name"), cells.text("id")
    if not name:
        cells.errors.append("the name is empty; give one, or remove the row")
        return None
    if name.casefold().rstrip(":") in ("total", "totals", "sum", "average") and not written:
        cells.errors.append(f"{name!r} looks like a sum of the rows above; remove the row, or give it an id")
        return None
    namesake = next((sheet.id for sheet in existing.sheets.values() if spelt_as(name, [sheet.name])), None)
    key: str = written.casefold() or namesake or new_id(name, [*names_by_id, *existing.sheets])
    if key in names_by_id or (not written and spelt_as(name, names_by_id.values())):
        cells.errors.append(f"{written or name!r} is here twice; remove one, or give each an id of its own")
    return key


def _is_npc(cells: RowCells, *, default: bool) -> bool:
    if (word := cells.text("npc").casefold()) not in _IS_NPC + NOT_NPC:
        cells.errors.append(f"npc: {word!r} will not do; write yes, or leave it empty")
    return word in _IS_NPC if cells.has("npc") else default


def _group_by_message(errors: list[LineError]) -> list[str]:
    """A missing column would otherwise be reported once for every row."""
    lines = defaultdict(list)
    for line, message in sorted(errors, key=lambda error: error.line):
        lines[message].append(str(line))
    return [f"line{'s' * (len(each) > 1)} {', '.join(each)}: {message}" for message, each in lines.items()]
