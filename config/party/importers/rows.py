"""Turns a spreadsheet of characters, one a row, into sheets."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from config.files.spreadsheet import LineError, read_spreadsheet
from config.files.text import TextFile
from config.files.toml_file import normalize_key
from config.party import MAX_SHEETS, new_id
from config.party.importers.columns import (
    NAME_HEADINGS,
    NO,
    TEAMS,
    YES,
    Layout,
    RowCells,
    assign_roles,
    misspelt_headings,
    roles_of,
)
from config.party.importers.result import Import
from config.party.importers.sets_layout import SetsLayout
from config.party.sheets import InvalidSheetError, make_sheet, sheet_values
from rules.game import GameKind
from rules.party import Party, Sheet
from rules.sets.sheets import Character

if TYPE_CHECKING:
    from config.files.workbook import Workbook

_NPC_TAB = re.compile(r"(?i)\b(npcs?|monsters?|bestiary|enem(y|ies)|foes?)\b")
_MAX_LINES_LISTED = 10


def _layout(game: GameKind) -> Layout:
    if game.sheet_kind is Character:
        return SetsLayout()
    from config.party.importers.house_layout import layout_for  # noqa: PLC0415 (house games are slow to load)

    return layout_for(game)


def import_spreadsheet(
    game: GameKind, source: "TextFile | Workbook", roles: Mapping[str, str], existing: Party[Any]
) -> Import:
    """`roles` gives those of some columns, by heading."""
    layout = _layout(game)
    names = [
        *NAME_HEADINGS,
        *(normalize_key(heading) for heading, role in roles.items() if normalize_key(role) == "name"),
    ]
    spreadsheet = read_spreadsheet(source, names) if isinstance(source, TextFile) else source.read(names)
    rows, columns = spreadsheet.rows, assign_roles(spreadsheet, layout, roles)
    samples = {each.heading: next(filter(None, (row.cells[each.key] for row in rows)), "") for each in columns}
    result = Import(game.name, roles=roles_of(layout), columns=columns, samples=samples, tabs=list(spreadsheet.tabs))
    result.unused += [f"the column {each.heading!r}: {each.reason}" for each in columns if each.reason]
    result.unused += [f"the tab {tab!r}: import it by itself" for tab in spreadsheet.tabs[1:]]
    errors = [LineError(spreadsheet.heading_line, each) for each in misspelt_headings(columns, layout, roles)]
    errors += spreadsheet.errors
    if len(rows) > MAX_SHEETS:
        result.errors = [f"line {rows[MAX_SHEETS].line}: more than {MAX_SHEETS} characters and NPCs; take some out"]
        return result
    all_npcs = any(_NPC_TAB.search(tab) for tab in spreadsheet.tabs[:1]) and not any(c.role == "npc" for c in columns)
    guesses = dict.fromkeys([f"Everyone on the tab {spreadsheet.tabs[0]!r} is taken for an NPC"] if all_npcs else [])
    ids = _Ids(existing)
    for row in rows:
        cells = RowCells(row, columns)
        if key := ids.of(cells):
            known = existing.sheets.get(key)
            is_npc, flags = _standing(cells, known, was_npc=key in existing.templates if known else all_npcs)
            common = {role: cells.text(role) for role in ("name", "short", "count") if cells.text(role)}
            values = layout.read(cells, sheet_values(known) if known else {}) | common | flags | {"id": key}
            try:
                (result.npcs if is_npc else result.characters).append(make_sheet(game, values))
            except InvalidSheetError as error:
                cells.errors += error.messages
            if known and known.hidden and not values["hidden"]:
                result.warnings.append(f"{known.name} will no longer be hidden")
        errors += [LineError(row.line, message) for message in cells.errors]
        guesses |= dict.fromkeys(cells.guesses)
    result.guesses, result.errors = list(guesses), _group_by_message(errors)
    return result


class _Ids:
    """Gives each row an id: the one that it has, or else that of its namesake in the party, or else a new one."""

    def __init__(self, existing: Party[Any]) -> None:
        self._namesakes = {sheet.name.casefold(): sheet.id for sheet in reversed(existing.sheets.values())}
        self._taken, self._row_ids, self._row_names = set(existing.sheets), set[str](), set[str]()

    def of(self, cells: RowCells) -> str | None:
        """None if the row is nobody."""
        name, written = cells.text("name"), cells.text("id")
        if not name:
            cells.errors.append("the name is empty; give one, or remove the row")
            return None
        if name.casefold().rstrip(":") in ("total", "totals", "sum", "average") and not written:
            cells.errors.append(f"{name!r} looks like a sum of the rows above; remove the row, or give it an id")
            return None
        key = written.casefold() or self._namesakes.get(name.casefold()) or new_id(name, self._taken)
        if key in self._row_ids or (not written and name.casefold() in self._row_names):
            cells.errors.append(f"{written or name!r} is here twice; remove one, or give each an id of its own")
        self._taken.add(key)
        self._row_ids.add(key)
        self._row_names.add(name.casefold())
        return key


def _standing(cells: RowCells, known: Sheet | None, *, was_npc: bool) -> tuple[bool, dict[str, bool]]:
    """Whether the row is an NPC, and what it says of `hidden` and `ally`. An empty cell changes nothing."""
    said: dict[str, bool] = {}
    if team := TEAMS.get(cells.text("team").casefold()):
        said = {"npc": team != "party", "ally": team == "allies"}
    elif cells.text("team"):
        cells.errors.append(f"Team: {cells.text('team')!r} will not do; write party, allies or enemies")
    for role in ("npc", "hidden", "ally"):
        if (word := cells.text(role).casefold()) in (*YES, *NO, role):
            said[role] = word not in NO
        elif word:
            cells.errors.append(f"{role}: {word!r} will not do; write yes or no, or leave it empty")
    is_npc = said.pop("npc", was_npc or any(said.values()))
    if not is_npc and said.get("hidden", bool(known and known.hidden)):
        cells.errors.append("only an NPC can be hidden; write yes under NPC, or no under Hidden")
    return is_npc, said


def _group_by_message(errors: list[LineError]) -> list[str]:
    """A missing column would otherwise be reported once for every row."""
    lines = defaultdict(list)
    for line, message in sorted(errors, key=lambda error: error.line):
        lines[message].append(str(line))
    for each in lines.values():
        if len(each) > _MAX_LINES_LISTED:
            each[_MAX_LINES_LISTED:] = [f"and {len(each) - _MAX_LINES_LISTED} more"]
    return [f"line{'s' * (len(each) > 1)} {', '.join(each)}: {message}" for message, each in lines.items()]
