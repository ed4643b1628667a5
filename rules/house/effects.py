"""What a house game's file says beyond scoring: sheets, fights, and the rules that run before and after a roll."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypeAlias

from rules.dice.expression import Expression
from rules.house.formulas import NEVER, Formula, Predicate

THEIR, THEY_ARE, FULL = "their ", "they are ", "full "  # prefixes of names
NPC, DOWN, DEAD = "npc", "down", "dead"
LEVEL, SUCCEEDED, FAILED, STAKE, DICE = "level", "succeeded", "failed", "stake", "dice"
EARLIER_ATTACKS, HEALING, CRITICAL = "earlier attacks", "healing", "critical"
ATTACKS = "attacks"  # the number on a sheet that says how many attacks a turn has
MAX_ATTACKS_A_TURN = 20
AN_ATTACK = "an attack"  # as `uses`: the roll of one of the person's attacks


class Track(NamedTuple):
    name: str
    start: int | None = None  # None if it starts full
    full: int | None = None  # None if only a sheet can give it
    lasting: bool = False  # healing and rest leave it alone
    shared: bool = False  # there is one for the whole table
    minor: bool = False  # shown only while it is not 0
    stacks: bool = True  # if not, healing it keeps the higher of the old and the new


class ConditionKind(NamedTuple):
    name: str
    numbered: bool


@dataclass(frozen=True)
class SheetRules:
    """Each mapping is by the name in lower case."""

    tracks: Mapping[str, Track] = field(default_factory=dict)
    numbers: Mapping[str, str] = field(default_factory=dict)
    conditions: Mapping[str, ConditionKind] = field(default_factory=dict)
    words: tuple[str, ...] = ()  # that an attack may have, such as `agile`

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Those by which a rule reads one person's figures."""
        return *self.tracks, *(FULL + key for key in self.tracks), *self.numbers, *self.conditions, NPC, DOWN, DEAD


class Stake(NamedTuple):
    """Written `1/1d6`."""

    on_success: Expression
    on_failure: Expression

    def __str__(self) -> str:
        return f"{self.on_success}/{self.on_failure}"


class Change(NamedTuple):
    """`add 1 to Stress`. Of several places, each takes what the one before had no room for."""

    sign: int  # 0 sets the level
    amount: "Formula | Expression"
    places: tuple[str, ...]


class Become(NamedTuple):
    """`become Shaken`. A condition that is already there stays as it is."""

    place: str


class Use(NamedTuple):
    """`use disadvantage`."""

    variant: str


class NextRoll(NamedTuple):
    """`they roll dodge or fight back`."""

    names: tuple[str, ...]
    theirs: bool
    target: "Formula | None"
    dice: "Formula | None"


class Deal(NamedTuple):
    """`deal half damage`."""

    theirs: bool
    halves: int  # of the damage: 1, 2 or 4
    double_dice: bool
    exploding: bool
    plus: Expression | None


Effect: TypeAlias = Change | Become | Use | NextRoll | Deal


class Rule(NamedTuple):
    effect: Effect
    when: Predicate


@dataclass(frozen=True, kw_only=True)
class FightRules:
    order_roll: str = ""  # the name of a roll on the sheets
    order_number: "Formula | None" = None  # with neither, the GM sets the order
    attacks: int = 1  # in a turn, unless a sheet says
    down: Predicate = NEVER
    dead: Predicate = NEVER
    loses_turn: Predicate = NEVER
    damage: tuple[Rule, ...] = ()
    healing: tuple[Rule, ...] = ()
    always: tuple[Rule, ...] = ()
    while_down: tuple[Rule, ...] = ()
    turn_starts: tuple[Rule, ...] = ()
    turn_ends: tuple[Rule, ...] = ()
    fight_ends: tuple[Rule, ...] = ()
