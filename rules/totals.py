"""Rolls whose total must beat a number or another total: their odds, their luck, and checks by name or as a group."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Generic, NamedTuple

from rules.asking import assume_number
from rules.checks import GroupResult, assume_group, choose_group_skill, group_outcome
from rules.dice import percent
from rules.dice.distribution import NoOddsError, chance_to_beat
from rules.dice.expression import Expression
from rules.expressions import parse_expression, roll
from rules.offers import announce
from rules.party import S
from rules.scene import Person, Scene, asks
from rules.simple import Luck
from rules.steps import Asking, OddsRequest, Outcome

_MAX_TARGET = 9999


class Attempt(NamedTuple):
    """Dice that succeed if their total is higher than that of `against`."""

    key: str  # as given to `roll`
    dice: Expression
    against: Expression

    @classmethod
    def to_reach(cls, key: str, dice: Expression, number: int) -> "Attempt":
        return cls(key, dice, Expression.of(plus=number - 1))

    def odds(self, verb: str, *, secret: bool) -> OddsRequest | None:
        """A line such as `62% to hit`. Odds give away the figures behind them, so a secret sheet has none."""
        return None if secret else OddsRequest(_odds_line, (verb, self.dice, self.against))

    def record(self, success: bool) -> dict[str, Any]:
        """For the list under `attempts` in a fact, which `luck_of_attempts` reads."""
        return {"key": self.key, "dice": _stored(self.dice), "against": _stored(self.against), "success": success}


def _stored(dice: Expression) -> dict[str, Any]:
    return {"dice": list(dice.added_dice), "plus": dice.plus} if dice.is_simple else {"roll": str(dice)}


def _from_stored(stored: Mapping[str, Any]) -> Expression:
    return parse_expression(stored["roll"]) if "roll" in stored else Expression.of(stored["dice"], stored["plus"])


def _odds_line(verb: str, first: Expression, second: Expression) -> str:
    try:
        return f"{percent(chance_to_beat(first, second))} to {verb}"
    except NoOddsError:
        return ""


def luck_of_attempts(fact: Mapping[str, Any]) -> dict[str, Luck]:
    """An attempt may take several throws. Its luck goes to the first."""
    luck = {}
    for attempt in fact.get("attempts", ()):
        if keys := [pool["key"] for pool in fact["pools"] if pool["key"].startswith(f"{attempt['key']}/")]:
            with suppress(NoOddsError):
                chance = chance_to_beat(_from_stored(attempt["dice"]), _from_stored(attempt["against"]))
                luck[keys[0]] = float(chance), attempt["success"]
    return luck


class Checks(NamedTuple, Generic[S]):
    """A game's checks: the total of someone's dice for one of `names` must reach the GM's target."""

    scene: Scene[S, Any]
    names: Sequence[str]
    dice_for: Callable[[Person[S], str], Expression]
    default_target: int

    def by_one(self, who: Person[S]) -> Asking[Outcome]:
        name = yield from choose_group_skill("skill", f"{who.short} uses", self.names, **asks(who))
        target = yield from assume_number("target", "Target", 1, _MAX_TARGET, self.default_target)
        result, attempt = yield from self._roll("check", "Check", who, name, target)
        headline, summary = "SUCCESS" if result.success else "FAILURE", f"{who.name}, {name}: {result.words} v {target}"
        record = {"who": who.id, "skill": name, "success": result.success, "target": target, **result.record}
        outcome = announce("check", f"{who.short}: {name}", headline, summary, **record, attempts=[attempt])
        return replace(outcome, lines=(f"total {result.record['total']}, needed {target}",), can_wait=True)

    def by_group(self, able: Sequence[Person[S]]) -> Asking[Outcome]:
        name = yield from choose_group_skill("skill", "Everyone rolls", self.names)
        people = yield from assume_group(self.scene, able)
        target = yield from assume_number("target", "Target", 1, _MAX_TARGET, self.default_target)
        rolls = []
        for number, who in enumerate(people, 1):
            title = f"Everyone: {number} of {len(people)}"
            rolls.append((yield from self._roll(f"group/{who.id}", title, who, name, target)))
        results, attempts = zip(*rolls, strict=True)
        outcome = group_outcome(name, results, target=target, attempts=list(attempts))
        return replace(outcome, title=f"{name}: needed {target}", summary=f"{outcome.summary} (target {target})")

    def _roll(
        self, key: str, title: str, who: Person[S], name: str, target: int
    ) -> Asking[tuple[GroupResult, dict[str, Any]]]:
        attempt = Attempt.to_reach(key, self.dice_for(who, name), target)
        lines, odds = (f"{name}: needs {target}", str(attempt.dice)), attempt.odds("succeed", secret=False)
        total = yield from roll(self.scene, who, key, attempt.dice, title, lines, odds=odds, dial="target", alone=True)
        success = total >= target
        words = f"{'succeeds' if success else 'fails'} with {total}"
        return GroupResult(who, success, f"with {total}", words, {"total": total}), attempt.record(success)
