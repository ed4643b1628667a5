"""The columns of a spreadsheet of characters, and the role of each. A Layout adds the roles of one game."""

import re
from collections.abc import Collection, Mapping
from difflib import get_close_matches
from typing import Any, NamedTuple, Protocol

from config.errors import ConfigError
from config.files.spreadsheet import Row, Spreadsheet
from config.files.toml_file import find_key, normalize_key
from rules.party import spelt_as, suggestion

NAME_HEADINGS = ("name", "character", "character_name", "pc", "pc_name", "hero")
YES, NO = ("yes", "y", "x", "true", "1", "\u2713", "\u2714"), ("no", "n", "false", "0")
TEAMS = {
    **dict.fromkeys(("party", "player", "players", "pc", "pcs", "heroes"), "party"),
    **dict.fromkeys(("ally", "allies", "friendly", "friends"), "allies"),
    **dict.fromkeys(("enemy", "enemies", "foe", "foes", "monster", "monsters", "npc", "npcs"), "enemies"),
}
EMPTY_CELLS = ("", "-", "\u2013", "\u2014")
IGNORE = "ignore"
_COMMON_ROLES = {
    "name": "the name",
    "id": "the id",
    "short": "the short name",
    "npc": "marks an NPC",
    "hidden": "marks a hidden NPC",
    "ally": "marks an ally",
    "team": "party, allies or enemies",
    "count": "how many usually come",
}
_COMMON_HEADINGS = {
    "id": "id",
    "short": "short(_name)?|nickname",
    "npc": r"(is_)?npc\??",
    "hidden": r"(is_)?(hidden(_until_revealed)?|hide)\??",
    "ally": r"(is_)?(ally|allied)\??",
    "count": "count",
}
_BOOKKEEPING = (
    r"(.*_)?(xp|exp|experience|money|gold|silver|copper|coins?|cash|credits|crowns|purse|total)(_.*)?"
    r"|gp|sp|cp|level|age|height|weight|ac|hp|hit_points|wounds|trauma|sessions?|#|no\.?|player|concept|notes?"
)


class Column(NamedTuple):
    heading: str
    role: str
    attribute: str = ""  # that a Skill is rolled with
    entry: str = ""  # the name that its cells get on the sheet, where that is not the heading
    reason: str = ""  # why it is left out, where the GM might expect it to be used

    @property
    def key(self) -> str:
        return normalize_key(self.heading)

    @property
    def name(self) -> str:
        """Of the Attribute, Skill or roll: the heading without `Skill:` or anything in brackets."""
        if self.entry:
            return self.entry
        name = re.sub(r"(?i)^skill[\s:_-]+|\s*\(.*\)$|\s+skill$", "", self.heading) or self.heading
        return name.title() if name.islower() or (name.isupper() and len(name) > 3) else name


class RowCells:
    """One row's cells by role. It collects every error and guess that is made in reading them."""

    def __init__(self, row: Row, columns: list[Column]) -> None:
        self._row, self._columns = row, columns
        self.errors: list[str] = []
        self.guesses: list[str] = []

    def has(self, role: str) -> bool:
        return any(column.role == role for column in self._columns)

    def filled(self, role: str) -> list[tuple[Column, str]]:
        cells = [(column, self._row.cells[column.key]) for column in self._columns if column.role == role]
        return [(column, cell) for column, cell in cells if cell not in EMPTY_CELLS]

    def text(self, role: str) -> str:
        return next((" ".join(cell.split()) for _, cell in self.filled(role)), "")

    def items(self, role: str) -> list[str]:
        """The parts of its cells, split at each comma, semicolon or line end that is outside brackets."""
        parts = [part for _, cell in self.filled(role) for part in re.split(r"[,;\n](?![^(){}]*[)}])", cell)]
        return [" ".join(part.split()) for part in parts if part.strip() not in EMPTY_CELLS]


class Layout(Protocol):
    """How one game's sheets are laid out in columns."""

    roles: Mapping[str, str]  # each with its description
    single_roles: Collection[str]  # that at most one column may have
    headings: Mapping[str, str]  # by role, a pattern for the normalized headings that always have it

    def recognise(self, sheet: Spreadsheet, key: str) -> Column | None:
        """For a heading that means something special in this game, before any other rule."""

    def guess(self, sheet: Spreadsheet, key: str, earlier: list[Column]) -> Column:
        """For a column whose heading is not known."""

    def read(self, cells: RowCells, known: dict[str, Any]) -> dict[str, Any]:
        """The values of a sheet: those `known` already, updated from the row."""


def filled_cells(sheet: Spreadsheet, key: str) -> list[str]:
    return [row.cells[key] for row in sheet.rows if row.cells[key] not in EMPTY_CELLS]


def roles_of(layout: Layout) -> dict[str, str]:
    return {**layout.roles, **_COMMON_ROLES, IGNORE: "left out"}


def updated(known: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    """Tables are merged name by name, so that an import keeps whatever the spreadsheet does not give."""
    result = dict(known)
    for written, value in given.items():
        old = known.get(name := spelt_as(written, known) or written)
        result[name] = updated(old, value) if isinstance(old, dict) and isinstance(value, dict) else value
    return result


def assign_roles(sheet: Spreadsheet, layout: Layout, chosen: Mapping[str, str]) -> list[Column]:
    """`chosen` overrides the guesses, by heading: a role, or `skill:ATTRIBUTE`."""
    overrides = dict(_override(sheet, layout, heading, choice) for heading, choice in chosen.items())
    name_key = next((key for key in NAME_HEADINGS if key in sheet.headings and key not in overrides), None)
    single_roles = {*_COMMON_ROLES, *layout.single_roles}
    columns: list[Column] = []
    for key, heading in sheet.headings.items():
        role = "name" if key == name_key else _role_by_heading(layout, key)
        if key in ("team", "side", "type") and {cell.casefold() for cell in filled_cells(sheet, key)} <= TEAMS.keys():
            role = "team"
        column = layout.recognise(sheet, key) or (Column(heading, role) if role else layout.guess(sheet, key, columns))
        if column.role in single_roles and any(other.role == column.role for other in (*overrides.values(), *columns)):
            column = Column(heading, IGNORE)
        columns.append(overrides.get(key, column))
    return columns


def misspelt_headings(columns: list[Column], layout: Layout, chosen: Mapping[str, str]) -> list[str]:
    """An error for each column that would be left out only because of a typing mistake."""
    known = ["short", "hidden", *(role for role, pattern in layout.headings.items() if re.fullmatch(pattern, role))]
    return [
        f"the column {column.heading!r} is unknown; did you mean {close[0]!r}? If not, say that it is left out"
        for column in columns
        if column.role == IGNORE and not _role_by_heading(layout, column.key) and not find_key(chosen, column.heading)
        if (close := get_close_matches(column.key, known, 1, 0.8))
    ]


def _override(sheet: Spreadsheet, layout: Layout, heading: str, choice: str) -> tuple[str, Column]:
    role, _, attribute = (part.strip() for part in choice.partition(":"))
    if (key := normalize_key(heading)) not in sheet.headings:
        raise ConfigError(f"there is no column {heading!r}; {suggestion(heading, sheet.headings.values())}")
    if (role := normalize_key(role)) not in roles_of(layout) or (attribute and role != "skill"):
        raise ConfigError(f"a column cannot be {choice!r}; {suggestion(role, roles_of(layout))}")
    recognised = layout.recognise(sheet, key)
    return key, Column(sheet.headings[key], role, attribute, recognised.entry if recognised and role != IGNORE else "")


def _role_by_heading(layout: Layout, key: str) -> str | None:
    patterns = {**_COMMON_HEADINGS, **layout.headings, IGNORE: _BOOKKEEPING}
    return next((role for role, pattern in patterns.items() if re.fullmatch(pattern, key)), None)
