"""The chance of each outcome of a house game's roll."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from rules.dice import percent
from rules.dice.distribution import NoOddsError
from rules.dice.distribution import distribution as totals_of
from rules.dice.expression import Expression
from rules.house.definition import ROLLED, Definition, Variant
from rules.house.formulas import (
    MAIN,
    MODIFIER,
    PUSHED,
    SCORE,
    Measure,
    UnsetError,
    Values,
    comparisons_in,
    evaluate,
    measures_in,
)
from rules.house.odds.distribution import distribution
from rules.house.pools import PoolDie
from rules.house.scoring import Numbers, as_values, outcome_of, second_numbers, with_score

_MAX_LINE_LENGTH = 44  # two rows of the OLED's smallest type
_MAX_PAIRS = 250_000  # of one side's scores with the other's
_TOO_MANY = "the odds of these two pools would take too long to count; use fewer dice"


class Plan(NamedTuple):
    """A roll that is about to be thrown."""

    rules: Definition
    variant: Variant
    numbers: tuple[tuple[str, int], ...]
    dice: tuple[PoolDie, ...]
    bonus: Expression | None = None  # dice that add to the modifier


class Odds(NamedTuple):
    outcomes: Mapping[str, float]
    success: float | None  # None if the game does not say which outcomes are failures
    average: float  # of the score


def odds(
    definition: Definition,
    variant: Variant,
    numbers: Numbers,
    dice: Sequence[PoolDie],
    second: Sequence[PoolDie] = (),
    *,
    pushed: bool = False,
    bonus: Expression | None = None,
) -> Odds:
    """`pushed` is for a player who pushes whatever the dice show. Raises NoOddsError."""
    numbers = {**numbers, PUSHED: int(pushed)}
    rules = variant.against if second and variant.against else variant
    throws = weighed_throws(rules, numbers, dice, bonus, pushed=pushed)
    if second:
        if _spread(rules, dice) * _spread(rules, second) > _MAX_PAIRS:
            raise NoOddsError(_TOO_MANY)
        throws = _against(rules, throws, weighed_throws(rules, second_numbers(numbers), second))
    weights, scores = defaultdict[str, float](int), 0.0
    for values, weight in throws:
        weights[outcome_of(rules, values)] += weight
        scores += values[SCORE] * weight
    whole = sum(weights.values())
    listed = [rules] if second else definition.variants.values()  # so that a game's odds always have the same keys
    names = dict.fromkeys(
        [*(name for each in listed for name in each.outcome_names if ROLLED not in weights), *weights]
    )
    verdicts = {name: definition.succeeds(name) for name in weights}
    success = None if None in verdicts.values() else sum(weights[name] for name in weights if verdicts[name]) / whole
    return Odds({name: weights.get(name, 0) / whole for name in names}, success, scores / whole)


def weighed_throws(
    variant: Variant,
    numbers: Numbers,
    dice: Sequence[PoolDie],
    bonus: Expression | None = None,
    also: Sequence[Measure] = (),
    *,
    pushed: bool = False,
) -> Iterator[tuple[Values, float]]:
    """The values that decide the outcome, and the measures in `also`, with the weight of each combination."""
    measures = measures_in(variant.score, variant.compare, *variant.special.values(), *also)
    for plus, share in (totals_of(bonus).weights if bonus else {0: 1}).items():
        shifted = {**numbers, MODIFIER: numbers.get(MODIFIER, 0) + plus}
        known = as_values(shifted)
        caps = _caps(variant, known, also)
        for values, weight in distribution(variant, shifted, dice, measures, caps, pushed=pushed):
            yield with_score(variant, known | values), weight * share


def _spread(variant: Variant, dice: Sequence[PoolDie]) -> int:
    """How many totals the dice have at least, if their total is the score. It is known before any counting."""
    adds_up = Measure("total") in measures_in(variant.score) and not variant.worth
    return sum(die.sides - 1 for die in dice) if adds_up else 1


def _against(
    variant: Variant, ours: Iterator[tuple[Values, float]], theirs: Iterator[tuple[Values, float]]
) -> Iterator[tuple[Values, float]]:
    compared = defaultdict[tuple[int, ...], float](int)
    for values, weight in theirs:
        compared[tuple(evaluate(formula, values) for formula in variant.compare)] += weight
    margins: dict[tuple[int, ...], dict[int, float]] = {}
    for values, weight in ours:
        if (own := tuple(evaluate(formula, values) for formula in variant.compare)) not in margins:
            if len(margins) * len(compared) > _MAX_PAIRS:
                raise NoOddsError(_TOO_MANY)
            margins[own] = defaultdict(int)
            for other, share in compared.items():
                margins[own][next((a - b for a, b in zip(own, other, strict=True) if a != b), 0)] += share
        yield from (({**values, SCORE: margin}, weight * share) for margin, share in margins[own].items())


def _caps(variant: Variant, numbers: Values, also: Sequence[Measure]) -> dict[Measure, int]:
    """A count that is only compared with fixed numbers need not be followed past the greatest of them."""
    caps, exact = defaultdict[Measure, int](int), {*measures_in(variant.score, variant.compare), *also}
    for subject, spans, _ in comparisons_in(variant.special.values()):
        try:
            ends = [end for low, high in (span.ends(numbers) for span in spans) for end in (low, high + 1)]
        except UnsetError:
            ends = []
        by_parity = any(span.parity is not None for span in spans)
        if ends and isinstance(subject, Measure) and subject.kind == "count" and not by_parity:
            caps[subject] = max(caps[subject], *(int(end) for end in ends if math.isfinite(end)))
        else:
            exact.update(measures_in(subject, spans))
    return {measure: cap for measure, cap in caps.items() if measure not in exact}


def odds_line(plan: Plan, *, pushed: bool = False) -> str:
    """For the screen that waits for the throw. It names each outcome that is no failure, if they fit."""
    definition, variant, numbers, dice, bonus = plan
    groups = {"", MAIN, *(die.group for die in dice)}
    in_full = all(measure.group in groups for measure in measures_in(*variant.special.values()))
    try:
        result = odds(definition, variant, dict(numbers), dice, pushed=pushed, bonus=bonus)
    except NoOddsError:
        return "no odds"
    if ROLLED in result.outcomes:
        return f"average {variant.unit} {result.average:z.1f}"
    good = {name: chance for name, chance in result.outcomes.items() if chance and name not in definition.failures}
    line = ", ".join(f"{name} {percent(chance)}" for name, chance in good.items())
    if result.success is None or (in_full and 0 < len(line) <= _MAX_LINE_LENGTH):
        return line
    return f"succeeds {percent(result.success)}"


def push_line(plan: Plan) -> str:
    """The odds of a push. Its new faces stand, so no rule about throwing them again applies."""
    rerolls = plan.variant.rerolls._replace(reroll=None, push=None)
    return odds_line(plan._replace(variant=replace(plan.variant, rerolls=rerolls, price=None)), pushed=True)
