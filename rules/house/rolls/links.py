"""How one roll of a chain leads to the next. Play and the odds both go by this."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from rules.dice.expression import Expression
from rules.house.definition import Definition
from rules.house.effects import LEVEL, THEIR, THEY_ARE, Deal, NextRoll
from rules.house.formulas import MODIFIER, SCORE, TARGET, Measure, UnsetError, Values, evaluate
from rules.house.rolls.parsing import SheetRoll
from rules.house.rolls.preparing import roll_from, with_dice
from rules.house.sheets import HouseSheet


class RuleValues(Mapping[str | Measure, int]):
    """All that a rule can name: the values of the moment, one person's figures, and `their` for the other's."""

    def __init__(self, given: Values, own: Values, theirs: Values) -> None:
        self.given, self.own, self.theirs = given, own, theirs

    def __getitem__(self, key: str | Measure) -> int:
        if key in self.given:
            return self.given[key]
        if isinstance(key, str) and key.startswith((THEIR, THEY_ARE)):
            return self.theirs[key.removeprefix(THEIR).removeprefix(THEY_ARE)]
        return self.own[key]

    def __iter__(self) -> Iterator[str | Measure]:
        return iter({*self.given, *self.own})

    def __len__(self) -> int:
        return len({*self.given, *self.own})


class Defences(NamedTuple):
    """Types of damage, in lower case."""

    resists: frozenset[str] = frozenset()
    vulnerable: frozenset[str] = frozenset()
    immune: frozenset[str] = frozenset()

    @classmethod
    def of(cls, sheet: HouseSheet) -> "Defences":
        return cls(*(frozenset(map(str.casefold, kinds)) for kinds in (sheet.resists, sheet.vulnerable, sheet.immune)))

    def against(self, kind: str) -> tuple[bool, bool, bool]:
        """Types for which this is the same are added up before any rounding."""
        return kind in self.resists, kind in self.vulnerable, kind in self.immune

    def damage_taken(self, by_type: Mapping[str, int], halves: int) -> int:
        """A save or a critical hit applies first, then resistance, then vulnerability. Each halving rounds down."""
        parts = Counter[tuple[bool, bool, bool]]()
        for kind, amount in by_type.items():
            parts[self.against(kind)] += amount
        return sum(
            max(0, amount) * halves // 2 // (1 + resists) * (1 + vulnerable)
            for (resists, vulnerable, immune), amount in parts.items()
            if not immune
        )


def damage_roll(deal: Deal, written: Expression) -> Expression:
    """What is added has the type of the first term."""
    roll = written.doubled() if deal.double_dice else written
    if deal.plus:
        added = (term._replace(label=written.labels[0]) for term in deal.plus.terms)
        roll = Expression((*roll.terms, *added)) if written.labels[0] else roll + deal.plus
    return roll.exploding() if deal.exploding else roll


def next_roll(rules: Definition, link: NextRoll, values: Values, text: str) -> SheetRoll | None:
    """`text` is the thrower's roll on their sheet. None if it would have no dice, or needs a missing figure."""
    roll = roll_from(rules, text)
    passed_on = {name: values[name] for name in rules.numbers if name not in (TARGET, MODIFIER) and name in values}
    numbers = {**passed_on, **roll.numbers}
    with suppress(UnsetError):
        if link.target is not None:
            numbers[TARGET] = evaluate(link.target, values)
        if link.dice is not None and not rules.default.pools:
            roll = with_dice(roll, count := evaluate(link.dice, values))
            return roll._replace(numbers=numbers) if count > 0 else None
        return roll._replace(numbers=numbers)
    return None


def previous(values: Values) -> Values:
    """What the next roll's rules may read of this one."""
    return {THEIR + name: values[name] for name in (SCORE, LEVEL) if name in values}
