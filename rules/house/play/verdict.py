"""A judged roll: its screen, its summary and its record, and the values that the rules after it read."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from rules.dice.expression import Expression, Keep
from rules.dice.scoring import Rolled
from rules.house import wording
from rules.house.definition import ROLLED, Definition, Variant
from rules.house.formulas import (
    MAIN,
    MODIFIER,
    PUSHED,
    SCORE,
    TARGET,
    Measure,
    Values,
    measures_in,
)
from rules.house.pools import PoolDie
from rules.house.scoring import Hand, Numbers, Result, counted, final_values, judge, result_values
from rules.scene import Person
from rules.steps import ColouredDie, DiceRow, Outcome, Seat


class FirstThrow(NamedTuple):
    """A roll before any push or ruling. Luck goes by this, since only bad throws are pushed."""

    pools: tuple[tuple[PoolDie, ...], tuple[PoolDie, ...]]
    outcome: str
    bonus: Expression | None


@dataclass(frozen=True, kw_only=True)
class Verdict:
    key: str  # of the step that threw the dice
    rules: Definition
    variant: Variant
    numbers: Numbers  # the modifier includes the bonus
    hand: Hand
    second: Hand | None
    first_throw: FirstThrow
    person: Person[Any] | None
    thrower: str  # their short name, or else a Seat
    label: str  # the roll's name, if it has one
    title: str
    dial: str
    target_name: str = TARGET
    secret: Collection[str] = ()  # the numbers that the table must not see
    bonus: Rolled | None = None
    spare: tuple[ColouredDie, ...] = ()  # damage dice that were thrown with it
    ruling: str = ""  # the outcome, if the GM has overruled the dice
    may_push: int = 0

    @cached_property
    def result(self) -> Result:
        result = judge(self.variant, self.numbers, self.hand, self.second)
        return result._replace(outcome=self.ruling) if self.ruling else result

    @property
    def values(self) -> Values:
        variant, values = final_values(self.variant, self.numbers, self.hand, self.second)
        return result_values(self.rules, variant, values, self.result.outcome)

    @property
    def has_outcome(self) -> bool:
        return self.result.outcome != ROLLED

    @property
    def success(self) -> bool | None:
        return self.rules.succeeds(self.result.outcome)

    @property
    def _shown(self) -> Result:
        """Without the secret numbers, or anything that they could be worked out from."""
        result = self.result
        if MODIFIER in self.secret and MODIFIER in self.variant.names:
            result = judge(self.variant, {**self.numbers, MODIFIER: 0}, self.hand, self.second)._replace(
                outcome=result.outcome, remarks=(), counts={}
            )
        return result._replace(target=None, counts={}) if TARGET in self.secret else result

    def score_text(self, target_name: str = "") -> str:
        """Such as `12+5 = 17 v AC 15`."""
        if MODIFIER in self.secret and MODIFIER in self.variant.names:
            return wording.score_text(self._shown._replace(target=None)) + "+?"
        return wording.score_text(self._shown, target_name, self.bonus.total if self.bonus else 0)

    def details(self, target_name: str = "") -> list[str]:
        return [self.score_text(target_name), *self._notes()]

    def _notes(self) -> list[str]:
        return [*["GM's ruling"] * bool(self.ruling), *wording.remarks_text(self._shown)]

    def outcome(self) -> Outcome:
        headline, rest = wording.headline(self.result.outcome if self.has_outcome else self.total_text())
        lines = [", ".join(filter(None, (rest, *self._screen_details())))]
        if measures_in(self.variant.score) == (Measure("total"),) and not self.second:
            lines += wording.overflow_line(self.hand.dice)
        return Outcome(
            kind="opposed" if self.second else "check" if self.has_outcome else "roll",
            title=f"{self.person.short}: {self.title}" if self.person else self.title,
            headline=headline,
            lines=tuple(filter(None, lines)),
            summary=self.summary(),
            record=self.record(),
            success=self.success,
            can_wait=True,
            rows=self.rows(),
            dial=self.dial,
        )

    def total_text(self) -> str:
        """Such as `hits: 3`, or just the number if the game has no word for it."""
        return f"{self.variant.unit}: " * (self.variant.unit != SCORE) + self._total_number()

    def _total_number(self) -> str:
        return self.score_text() if MODIFIER in self.secret else str(self.result.score)

    def _screen_details(self) -> list[str]:
        result, unit, details = self._shown, self.variant.unit, []
        score = self.score_text(self.target_name)
        is_bare = score.partition(" v ")[0] == str(result.score) and isinstance(result.score, int)
        if self.has_outcome or score != self._total_number():
            details.append(f"{unit} {score}" if is_bare else score)
        details += self._notes()
        if not self.has_outcome and TARGET in self.variant.names and TARGET not in self.numbers:
            details.append("no target")
        if self.may_push:
            details.append(f"may push {self.may_push} {'die' if self.may_push == 1 else 'dice'}")
        return details

    def summary(self) -> str:
        name = ", ".join(filter(None, (self.person.name if self.person else self.thrower, self.label)))
        score = self.score_text()
        said, how = (self.result.outcome, score) if self.has_outcome else (f"rolled {score}", "")
        details = [how or wording.dice_text(self.hand.dice), *["pushed"] * self.numbers[PUSHED], *self._notes()]
        return f"{name}: {said} ({', '.join(details)})"

    def record(self) -> dict[str, Any]:
        """The table may read `score`, so a secret one has another key."""
        result, (pools, first_outcome, bonus) = self.result, self.first_throw
        numbers = {name: self.numbers.get(name) for name in self.rules.numbers if name in self.variant.names}
        throw: dict[str, object] = {"key": self.key, "rules": self.rules.key, "outcome": first_outcome}
        throw["pools"] = [[(die.sides, die.group) for die in pool] for pool in pools]
        return {
            **({"score": None, "secret_score": result.score} if MODIFIER in self.secret else {"score": result.score}),
            "outcome": result.outcome,
            "success": self.success,
            "who": self.person.id if self.person else None,
            "roll": self.label or None,
            "variant": self.variant.name,
            "target": numbers.pop(TARGET, None),
            "modifier": (numbers.pop(MODIFIER, 0) or 0) - (self.bonus.total if self.bonus else 0),
            "numbers": numbers,
            "pushed": bool(self.numbers[PUSHED]),
            "first_score": result.first_score,
            "second_score": result.second_score,
            "remarks": list(result.remarks),
            "counts": result.counts,
            **self._as_notation(),
            "throw": throw | ({"bonus": str(bonus)} if bonus else {}),
        }

    def _as_notation(self) -> dict[str, Any]:
        """The keys of a plain roll, if the score is a total of some of the dice. A virtual tabletop shows these."""
        variant, dice, result = self.variant, self.hand.dice, self.result
        measures = measures_in(variant.score)
        is_plain = all(len(die.faces) == 1 and die.group == MAIN for die in dice) and len(measures) == 1
        if not is_plain or self.secret or self.second or self.bonus or variant.worth or variant.picks:
            return {}
        kept, kind = counted(variant, self.numbers, self.hand, ""), measures[0].kind
        roll = Expression.of(sorted(die.sides for die in dice), result.modifier)
        if len(kept) < len(dice):
            roll = roll.with_dice(lambda group: replace(group, keep=Keep(kind == "highest", len(kept))))
        is_sum = kind == "total" or (kind in ("highest", "lowest") and len(roll.groups) == 1)
        if not is_sum or sum(dice[index].value for index in kept) + result.modifier != result.score:
            return {}
        faces = [{"sides": die.sides, "value": die.value, "kept": index in kept} for index, die in enumerate(dice)]
        return {"expression": str(roll), "dice": faces, "total": result.score}

    def _row(self, who: str, hand: Hand, groups: Collection[str] | None = None) -> DiceRow:
        dice = {index: die for index, die in enumerate(hand.dice) if groups is None or die.group in groups}
        outcome = self.result.outcome if hand is self.hand else ""
        return wording.dice_row(who, dice, counted(self.variant, self.numbers, hand, outcome))

    def rows(self) -> tuple[DiceRow, ...]:
        if self.second:
            return self._row(self.thrower, self.hand), self._row(Seat.GM, self.second)
        groups = list(dict.fromkeys(die.group for die in self.hand.dice if die.group != MAIN))
        main = self._row("", self.hand, [MAIN])
        if self.bonus:
            main = main._replace(counted=main.counted + self.bonus.faces(kept=True))
        extra = self._row(groups[0] if len(groups) == 1 else "extra", self.hand, groups)
        return tuple(row for row in (main, extra) if row.counted or row.others)
