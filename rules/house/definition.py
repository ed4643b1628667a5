"""A house game, as read from its file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from rules.dice import Pool
from rules.house.effects import FightRules, Rule, SheetRules, Stake
from rules.house.formulas import MAIN, NEVER, TARGET, Comparison, Formula, Measure, Predicate, leaves, measures_in
from rules.house.pools import DiceChoice, Sides, to_throw, without

ATTACK, SAVE = "attack", "save"  # the rolls that a fight uses
DAMAGE = "damage"  # a group of extra dice with this name is for the damage that is thrown with a roll
COLOURS = ("white", "grey", "black", "red", "orange", "yellow", "green", "blue", "purple", "pink", "brown")
ROLLED = "rolled"  # the outcome when the game names none, or when it needs a target and has none


class Number(NamedTuple):
    """One that the GM sets, such as the target."""

    low: int
    high: int
    default: int | None


class Extra(NamedTuple):
    """A named group of dice, told from the main ones by shape or by colour."""

    dice: DiceChoice
    colour: str = ""

    @property
    def fixed(self) -> Sides:
        """The dice that it adds to every pool."""
        return self.dice.pools[0] if self.dice.pools else ()


class Rerolls(NamedTuple):
    """Which dice are thrown again. Each is a count of the dice that it applies to."""

    reroll: Measure | None = None  # once, and the new face stands
    explode: Measure | None = None  # the new face is added to the old
    add: Measure | None = None  # likewise, but only once
    subtract: Measure | None = None  # once, and the new face is taken from the old
    again: Measure | None = None  # the new face is one more die
    push: Measure | None = None  # like `reroll`, if the player chooses


class Count(NamedTuple):
    """A number that is shown beside the score."""

    formula: Formula
    by_colour: bool
    condition: Predicate


class Price(NamedTuple):
    """What a push costs, and how many dice it buys."""

    amount: int
    track: str
    dice: int | None


@dataclass(frozen=True, kw_only=True, eq=False)
class Variant:
    """One kind of roll. Most games have only one."""

    name: str
    dice: DiceChoice
    score: Formula
    keeps_set: bool = False  # the score is the height of a set, which the player may choose
    written: str = ""  # another way to ask for it, such as 0d6
    unit: str = "score"  # what the score is called on screen
    found_when_thrown: bool = True  # throwing its dice is enough to select it
    found_when_written: bool = True  # and so is writing its dice on a sheet
    shares_units: bool = False  # its percentile dice have one d10 between them
    picks: int = 0  # how many dice the player picks for the score
    price: Price | None = None
    extras: Mapping[str, Extra] = field(default_factory=dict)
    faces: Mapping[tuple[str, int], tuple[str, ...]] = field(default_factory=dict)  # their names, by group and sides
    worth: tuple[tuple[Measure, int], ...] = ()  # a count of the dice that it applies to, and what each is worth
    limit: tuple[float, float]
    rerolls: Rerolls
    outcomes: Mapping[str, Comparison] = field(default_factory=dict)
    special: Mapping[str, Predicate] = field(default_factory=dict)  # the first that holds replaces the outcome
    remarks: Mapping[str, Predicate] = field(default_factory=dict)
    counts: Mapping[str, Count] = field(default_factory=dict)
    compare: tuple[Formula, ...] = ()  # against a second pool, the score is the first difference among these
    against: "Variant | None" = None
    watched: tuple[Measure, ...] = ()  # those that the rules after the roll use

    @cached_property
    def _trees(self) -> tuple[object, ...]:
        tables = (self.outcomes, self.special, self.remarks, self.counts)
        return self.score, self.compare, *(tree for table in tables for tree in table.values())

    @cached_property
    def measures(self) -> tuple[Measure, ...]:
        return measures_in(self._trees, self.watched, self.against._trees if self.against else ())

    @property
    def tells_groups_apart(self) -> bool:
        lists = {(sides, names) for (_, sides), names in self.faces.items()}
        differ = len(lists) > len(dict(lists))
        return differ or any(measure.group for measure in measures_in(self.measures, self.rerolls, self.worth))

    @property
    def face_names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for names in self.faces.values() for name in names))

    @cached_property
    def names(self) -> frozenset[str]:
        """Of the numbers that it uses."""
        own = frozenset(leaf for leaf in leaves(self._trees) if isinstance(leaf, str))
        return own | self.against.names if self.against else own

    @property
    def outcome_names(self) -> list[str]:
        return list({**self.outcomes, **self.special})

    @cached_property
    def has_plain_target(self) -> bool:
        """Whether the outcomes compare the score with the target, so that it can be shown as `17 v 15`."""
        return TARGET in leaves(tuple(self.outcomes.values()))

    @cached_property
    def fixed_extras(self) -> Sides:
        return tuple(sorted(sides for extra in self.extras.values() for sides in extra.fixed))

    @cached_property
    def _loose_shapes(self) -> frozenset[int]:
        """Those of which any number may lie beside the main dice."""
        shapes = (sides for extra in self.extras.values() if not extra.fixed for sides in extra.dice.shapes)
        return frozenset(shapes) - set(self.dice.shapes)

    @cached_property
    def whole(self) -> DiceChoice:
        """The main dice with the extra ones. It lists no pools if their number is open."""
        shapes = tuple(sorted({*self.dice.shapes, *self.fixed_extras, *self._loose_shapes}))
        return DiceChoice(shapes, () if self._loose_shapes else self.pools)

    @cached_property
    def pools(self) -> tuple[Sides, ...]:
        """Each pool of main dice, with the fixed extra ones."""
        return tuple(tuple(sorted(pool + self.fixed_extras)) for pool in self.dice.pools)

    def to_throw(self, sides: Sequence[int]) -> Pool:
        return to_throw(sides, shares_units=self.shares_units)

    def fits(self, sides: Sequence[int]) -> bool:
        main = [each for each in without(sides, self.fixed_extras) if each not in self._loose_shapes]
        only_extras = bool(self.fixed_extras) and not main and not self.dice.pools
        return not without(self.fixed_extras, sides) and (only_extras or self.dice.allows(main))

    def shapes_in(self, group: str) -> tuple[int, ...]:
        return self.whole.shapes if not group else (self if group == MAIN else self.extras[group]).dice.shapes


@dataclass(frozen=True, kw_only=True, eq=False)
class Definition:
    """The game's usual roll, with everything else in its file; or one of its other `rolls`."""

    name: str
    about: str
    digest: str  # changes whenever the rules do
    variants: Mapping[str, Variant]  # the default one first
    numbers: Mapping[str, Number]
    failures: frozenset[str]  # empty if the file does not say which outcomes are failures
    levels: tuple[str, ...] = ()  # the outcomes that have a level, from 1 up
    stakes: tuple[Stake, ...] = ()
    before: tuple[Rule, ...] = ()
    after: tuple[Rule, ...] = ()
    uses: str = ""  # the name of the roll on a sheet that gives its dice
    listed: Predicate = NEVER  # when a person's list of rolls has it
    sheet: SheetRules = field(default_factory=SheetRules)
    rolls: Mapping[str, "Definition"] = field(default_factory=dict)  # by name in lower case
    fight: FightRules | None = None

    @property
    def key(self) -> str:
        """Its place among the game's `rolls`. Empty for the usual roll."""
        return "" if self.digest else self.name.casefold()

    @cached_property
    def used_numbers(self) -> frozenset[str]:
        return frozenset(name for variant in self.variants.values() for name in variant.names)

    @cached_property
    def result_names(self) -> tuple[str, ...]:
        """Of its outcomes, remarks and counts, in lower case."""
        every = [each for variant in self.variants.values() for each in (variant, variant.against) if each]
        names = (name for each in every for name in (*each.outcome_names, *each.remarks, *each.counts))
        return tuple(dict.fromkeys(name.casefold() for name in names))

    @property
    def default(self) -> Variant:
        return next(iter(self.variants.values()))

    @property
    def default_numbers(self) -> dict[str, int]:
        return {name: number.default for name, number in self.numbers.items() if number.default is not None}

    def succeeds(self, outcome: str) -> bool | None:
        return outcome not in self.failures if self.failures and outcome != ROLLED else None
