"""The exact odds of a whole chain: whether it hits, for how much, and what its last roll comes to."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

from rules.dice import percent
from rules.dice.distribution import NoOddsError, distribution
from rules.dice.expression import Expression
from rules.house.definition import ROLLED, Definition
from rules.house.effects import CRITICAL, LEVEL, Deal, NextRoll
from rules.house.formulas import PUSHED, SCORE, Measure, Values, holds, leaves, measures_in
from rules.house.odds.outcomes import Plan, odds_line, weighed_throws
from rules.house.rolls.links import Defences, RuleValues, damage_roll, next_roll, previous
from rules.house.rolls.preparing import prepare
from rules.house.scoring import outcome_of, result_values

Pairs = tuple[tuple[str | Measure, int], ...]  # values in a form that can be hashed


class Side(NamedTuple):
    """All that the odds need to know of one person."""

    figures: Pairs = ()
    rolls: tuple[tuple[str, str], ...] = ()  # for each of the game's own rolls, their text for it
    preferred: str = ""  # of the rolls between which they may choose
    defences: Defences = Defences()


class Situation(NamedTuple):
    game: Definition
    sides: tuple[Side, Side] = (Side(), Side())  # whoever rolls first, and their target
    given: Pairs = ()
    damage: Expression | None = None  # the first side's


class Forecast(NamedTuple):
    hits: float = 0  # the chance that the first side deals its damage
    critical: float = 0
    damage: float = 0  # on average
    score: float = 0  # on average, of the last roll to which dice are handed on


def hands_on(rules: Definition) -> bool:
    return any(isinstance(effect, NextRoll) and effect.dice is not None for effect, _ in rules.after)


def forecast(situation: Situation, plan: Plan) -> Forecast:
    """Raises NoOddsError."""
    game, sides, given, damage = situation

    @cache
    def average_damage(deal: Deal) -> float:
        return _average_taken(deal, damage, sides[1].defences) if damage else 0

    @cache
    def follow(plan: Plan, side: int, earlier: Pairs) -> Forecast:
        hits = critical = dealt = score = 0.0
        for (outcome, results), chance in _results(plan).items():
            values = RuleValues(dict(given + earlier + results), *(dict(sides[side ^ n].figures) for n in (0, 1)))
            hit, last = 0.0, float(values[SCORE])
            for effect in (effect for effect, when in plan.rules.after if holds(when, values)):
                if isinstance(effect, Deal) and effect.theirs == side:
                    hit, dealt = 1, dealt + chance * average_damage(effect)
                elif isinstance(effect, NextRoll) and (then := following(effect, side ^ effect.theirs, values)):
                    hit, dealt = max(hit, then.hits), dealt + chance * then.damage
                    last = last if effect.dice is None else then.score
            hits, score = hits + chance * hit, score + chance * last
            critical += chance * hit * (CRITICAL in outcome.casefold().split())
        return Forecast(hits, critical, dealt, score)

    def following(link: NextRoll, side: int, values: Values) -> Forecast | None:
        name = sides[side].preferred if sides[side].preferred in link.names else link.names[0]
        rules, earlier = game.rolls[name], tuple(previous(values).items())
        if not (roll := next_roll(rules, link, values, dict(sides[side].rolls).get(name, ""))):
            return None
        known = RuleValues(dict(given + earlier), *(dict(sides[side ^ n].figures) for n in (0, 1)))
        roll = prepare(rules, roll, known).roll
        if not roll.dice:
            raise NoOddsError(f"the dice of {name!r} are not known until they are thrown")
        numbers = tuple({**rules.default_numbers, **roll.numbers}.items())
        read = {leaf for effect, when in rules.after for leaf in leaves((tuple(effect), when))}
        return follow(
            Plan(rules, roll.variant, numbers, roll.dice, roll.bonus), side, tuple(e for e in earlier if e[0] in read)
        )

    return follow(plan, 0, ())


def _results(plan: Plan) -> dict[tuple[str, Pairs], float]:
    """The chance of each outcome, told apart only by the values that the rules after it can read."""
    rules, variant, numbers, dice, bonus = plan
    read = {leaf for effect, when in rules.after for leaf in leaves((tuple(effect), when))} | {
        SCORE,
        LEVEL,
        *dict(numbers),
    }
    also = measures_in(variant.watched, *variant.remarks.values(), *variant.counts.values())
    weights = defaultdict[tuple[str, Pairs], float](float)
    for values, weight in weighed_throws(variant, {**dict(numbers), PUSHED: 0}, dice, bonus, also):
        if (outcome := outcome_of(variant, values)) == ROLLED and variant.outcomes:
            raise NoOddsError("there are no odds without a target")
        results = result_values(rules, variant, values, outcome)
        weights[outcome, tuple(pair for pair in results.items() if pair[0] in read)] += weight
    whole = sum(weights.values())
    return {key: weight / whole for key, weight in weights.items()}


def _average_taken(deal: Deal, written: Expression, defences: Defences) -> float:
    parts: dict[object, tuple[str, Expression]] = {}  # one type stands for all that the target meets alike
    for kind, part in damage_roll(deal, written).parts().items():
        _, alike = parts.get(defences.against(kind), (kind, Expression()))
        parts[defences.against(kind)] = kind, Expression(alike.terms + part.terms)
    return sum(
        defences.damage_taken({kind: total}, deal.halves) * float(chance)
        for kind, part in parts.values()
        for total, chance in distribution(part).chances().items()
    )


def forecast_line(situation: Situation, plan: Plan) -> str:
    """For the screen that waits for the first throw of an attack, or of a chain that hands on its dice."""
    try:
        result = forecast(situation, plan)
    except NoOddsError:
        return odds_line(plan)
    if hands_on(plan.rules):
        return f"average {result.score:.1f} at the end"
    average = f", avg damage {result.damage:.1f}" if situation.damage else ""
    return f"hits {percent(round(result.hits, 12))}{average}"
