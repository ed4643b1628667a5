"""The interface between the tray and a game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeAlias

from rules.charts import ChartKind
from rules.dice import Die
from rules.party import Party
from rules.steps import Asking, Notes, Option, Outcome, Step

if TYPE_CHECKING:
    from rules.recap import Importance

Level: TypeAlias = bool | int | tuple[str, ...]

DEAD = "dead"  # the one state that healing and rest do not end


class Group(NamedTuple):
    """Dice that belong together, such as a set."""

    label: str
    dice: tuple[Die, ...]


@dataclass(frozen=True)
class Gauge:
    """A value that play changes and the GM may set: a boolean, a number or a list."""

    key: str
    label: str
    level: Level
    low: int = 0
    high: int = 999
    suggestions: tuple[str, ...] = ()  # for a list, since four buttons cannot type
    full_label: str = ""  # for the record, if `label` holds a short name
    condition: bool = True  # False for a list that is a log, whose entries are not conditions
    full: int = 0  # if given, it is shown as `5/18` with a bar
    minor: bool = False  # a number that is listed only while it is not 0, such as temporary HP

    def __str__(self) -> str:
        if isinstance(self.level, bool):
            return self.label if self.level else f"Not {self.label.lower()}"
        if isinstance(self.level, int):
            return f"{self.label} {self.level}"
        return f"{self.label}: {', '.join(self.level) or 'none'}"


@dataclass(frozen=True)
class RosterEntry:
    """One line of the roster."""

    id: str
    name: str
    npc: bool
    state: str  # such as "dead" or "fled"
    acting: bool
    secret: bool  # only the GM may see the gauges
    gauges: tuple[Gauge, ...]
    short: str = ""  # the name for the OLED
    condition: str = ""  # their wounds in a few characters; empty if they have none, or if the sheet is secret
    hidden: bool = False  # only the GM may see this entry
    down: bool = False  # unconscious, out of action or dead

    @property
    def tracks(self) -> dict[str, int]:
        """The level of each gauge that is a number, by its label."""
        listed = (gauge for gauge in self.gauges if gauge.level or not gauge.minor)
        return {gauge.full_label or gauge.label: gauge.level for gauge in listed if type(gauge.level) is int}

    @property
    def conditions(self) -> list[str]:
        lists = (gauge.level for gauge in self.gauges if gauge.condition and isinstance(gauge.level, tuple))
        return [entry for entries in lists for entry in entries]

    @property
    def line(self) -> str:
        """For the OLED's roster, such as `>Ada Trauma 6/34` or `Thug 2 dead`."""
        return f"{'>' * self.acting}{self.short or self.name} {self.state or self.condition}".strip()


class Game(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def party(self) -> Party[Any]: ...

    @property
    def face_names(self) -> tuple[str, ...]:
        """The named faces of the symbol dice that the game uses, such as `skull`."""

    @property
    def house_rules(self) -> Mapping[str, Any]:
        """The settings in force, which are recorded with each fact."""

    def default_action(self, notes: Notes) -> str:
        """The id of the action that starts without the menu."""

    def other_actions(self, notes: Notes) -> Sequence[Option]:
        """The actions that the menu offers now. One with no label is not listed, but may be played."""

    def shortcuts(self, notes: Notes) -> Sequence[Option]:
        """Those of `other_actions` that OK lists while the tray is idle, such as a check by each character."""

    def early_questions(self, notes: Notes) -> Sequence[Step]:
        """Steps that players may answer before the action reaches them."""

    def begin(self, action: str, notes: Notes) -> Asking[Outcome]: ...

    def group(self, dice: Sequence[Die]) -> tuple[Group, ...]:
        """A pool as this game's players see it, best part first."""

    def roster(self, notes: Notes) -> Sequence[RosterEntry]:
        """In a fight, the fighters in turn order. Otherwise the party."""

    def party_status(self, notes: Notes) -> Sequence[str]:
        """How each character stands, one line each. The table may see it."""

    def amend(self, notes: Notes, person: str, gauge: str, level: Level) -> Outcome:
        """Set one gauge. Raises RulesError for an unknown person or gauge, or a bad level."""


class GameKind(Protocol):
    """A game before it has a party: a subclass of SimpleGame, or the plain object that a house game's file gives."""

    @property
    def name(self) -> str: ...

    @property
    def about(self) -> str: ...

    @property
    def sheet_kind(self) -> type[Any]: ...

    @property
    def rulings_kind(self) -> type[Any]: ...

    @property
    def charts(self) -> Mapping[str, ChartKind]: ...

    @property
    def tables(self) -> Mapping[str, type[Any]]: ...

    def __hash__(self) -> int: ...

    def __call__(self, party: Party[Any], rulings: Any) -> Game:
        """The game, for this party to play."""

    def check_sheet(self, sheet: Any) -> str:
        """Raise SheetError if the game cannot use the sheet. Return what `dicetray check` says about it."""

    def luck_by_pool(self, fact: Mapping[str, Any]) -> Mapping[str, tuple[float, bool]]: ...

    def importance(self, fact: Mapping[str, Any]) -> "Importance": ...
