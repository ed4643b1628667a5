"""What every game's sheets have in common. A game's dataclasses are also the schema of its party file."""

import difflib
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any, Generic, TypeVar

from rules.charts import Chart
from rules.dice import RulesError
from rules.dice.notation import MAX_ROLL_LENGTH

MAX_CHARACTERS, MAX_NPCS = 200, 2000
MAX_NAME_LENGTH = 64
MAX_SHORT_NAME_LENGTH = 8  # what the OLED has room for beside a row of sets


class SheetError(RulesError):
    """`place` is the path of keys from the sheet to the bad value."""

    def __init__(self, message: str, *place: str) -> None:
        super().__init__(message)
        self.place = place


@dataclass(frozen=True)
class Between:
    low: int
    high: int


@dataclass(frozen=True)
class MaxLength:
    characters: int


RollText = Annotated[str, MaxLength(MAX_ROLL_LENGTH)]
Rank = Annotated[int, Between(0, 100)]
Amount = Annotated[int, Between(0, 9999)]


@dataclass(frozen=True, kw_only=True)
class Sheet:
    id: str  # the journal knows the character by this, so the name may change
    name: str
    short: str = ""
    count: Annotated[int, Between(1, 50)] = 1  # of an NPC template: how many usually come
    ally: bool = False  # an NPC on the party's side
    hidden: bool = False  # an NPC that the table is not shown until the GM reveals it
    chosen: bool = False  # an NPC template that the buttons offer however many there are

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[^\s/#]+", self.id):
            raise SheetError(f"{self.id!r} is not a valid id; use one word without / or #, such as 'ada'", "id")
        if not self.name:
            raise SheetError("is empty; give a name", "name")

    @property
    def remark(self) -> str:
        """Derived figures for `dicetray check` to print."""
        return ""


S = TypeVar("S", bound=Sheet)


@dataclass(frozen=True)
class Party(Generic[S]):
    characters: tuple[S, ...] = ()
    npcs: tuple[S, ...] = ()
    charts: Mapping[str, Chart] = field(default_factory=dict)
    tables: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # a game's own, each with rows by name

    @cached_property
    def sheets(self) -> dict[str, S]:
        return {sheet.id: sheet for sheet in (*self.characters, *self.npcs)}

    @cached_property
    def templates(self) -> frozenset[str]:
        return frozenset(sheet.id for sheet in self.npcs)

    @cached_property
    def chosen(self) -> tuple[S, ...]:
        return tuple(sheet for sheet in self.npcs if sheet.chosen)

    @cached_property
    def hidden_npcs(self) -> tuple[S, ...]:
        return tuple(sheet for sheet in self.npcs if sheet.hidden)

    @cached_property
    def shorts(self) -> dict[str, str]:
        """Short names by id: the name if it fits, or else the first of its short forms that no other sheet has.

        A hidden sheet changes nobody else's, which would give it away.
        """
        shown = _short_names([sheet for sheet in self.sheets.values() if not sheet.hidden])
        return _short_names(list(self.sheets.values())) | shown if len(shown) < len(self.sheets) else shown


def _short_names(sheets: list[S]) -> dict[str, str]:
    forms = {sheet.id: _short_forms(sheet) for sheet in sheets}
    uses, names = Counter(form for each in forms.values() for form in set(each)), Counter(each.name for each in sheets)

    def short(sheet: Sheet) -> str:
        own = forms[sheet.id]
        if sheet.short or (own[0] == sheet.name and names[sheet.name] == 1):
            return own[0]
        fits = len(sheet.id) <= MAX_SHORT_NAME_LENGTH or names[sheet.name] > 1
        return next((form for form in own if uses[form] == 1), sheet.id if fits else own[-1])

    return {sheet.id: short(sheet) for sheet in sheets}


def _short_forms(sheet: Sheet) -> list[str]:
    """The last has the start of each word, as `Yo Re Dr` for one of many dragons."""
    words, room = sheet.name.replace(", ", " ").split(), MAX_SHORT_NAME_LENGTH
    whole = [sheet.name, *(word for word in words if len(word) > 3 or word == words[0] != "The")]
    cut = [words[0][:room], f"{words[0][: room - 2]} {words[-1][0]}"] if words[1:] else []
    starts = " ".join(word[: (room + 1) // len(words[:3]) - (len(words) > 2)] for word in words[:3])[:room].strip()
    return [sheet.short] if sheet.short else [form for form in (*whole, *cut, starts) if len(form) <= room]


def spelt_as(word: str, known: Iterable[str]) -> str | None:
    """The known name that differs from `word` by letter case at most."""
    return next((each for each in known if each.casefold() == word.casefold()), None)


def suggestion(word: str, known: Iterable[str]) -> str:
    """The remedy for a word that is not one of those known."""
    by_case = {each.casefold(): each for each in known}
    if close := difflib.get_close_matches(word.casefold(), by_case, 1):
        return f"did you mean {by_case[close[0]]!r}?"
    return f"use one of: {', '.join(by_case.values())}" if by_case else "add it, or remove this"


def check_reference(word: str, known: Iterable[str], kind: str, *place: str) -> None:
    """Refuse a reference to something that the sheet lacks. An empty one refers to nothing."""
    if word and spelt_as(word, known) is None:
        raise SheetError(f"there is no {kind} {word!r} on this sheet; {suggestion(word, known)}", *place)
