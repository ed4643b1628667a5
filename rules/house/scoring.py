"""Scores dice that have been thrown, and names the outcome."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import combinations
from typing import NamedTuple, TypeAlias

from rules.dice import Die
from rules.dice.made import pair_percentiles
from rules.house.definition import ROLLED, Count, Definition, Variant
from rules.house.effects import FAILED, LEVEL, SUCCEEDED
from rules.house.formulas import (
    MAIN,
    MODIFIER,
    NATURAL,
    SCORE,
    SPARE,
    TARGET,
    Measure,
    UnsetError,
    Values,
    evaluate,
    holds,
    measures_in,
    passes,
)
from rules.steps import ColouredDie

Numbers: TypeAlias = Mapping[str, int]  # those that the GM sets, and `pushed`
_MAX_CANDIDATES = 12  # the player picks among this many of the best dice


class ScoredDie(NamedTuple):
    """One die as the rules see it. An exploded die and a d100 are each made of several faces."""

    sides: int
    value: int
    faces: tuple[Die, ...]
    colour: str = ""
    group: str = MAIN

    def is_in(self, count: Measure | None, numbers: Numbers | None = None) -> bool:
        return count is not None and count.matches(self.sides, self.value, self.group, as_values(numbers or {}))

    def followed_by(self, throw: "ScoredDie", sign: int = 1) -> "ScoredDie":
        """With a further throw of it added, or subtracted."""
        return self._replace(value=self.value + sign * throw.value, faces=self.faces + throw.faces)


class Set(NamedTuple):
    """Two or more dice that show one face."""

    width: int
    height: int

    def __str__(self) -> str:
        return f"{self.width}x{self.height}" if self.width else "no set"


NO_SET = Set(0, 0)


class Hand(NamedTuple):
    """One side's dice, and the set that it keeps or the positions that it picks, if it has chosen."""

    dice: tuple[ScoredDie, ...]
    kept: Set | None = None
    picked: tuple[int, ...] = ()


class Result(NamedTuple):
    score: int | str  # text if it is a set
    modifier: int  # the part of the score that the modifier makes
    target: int | None  # if the outcomes compare the score with one
    outcome: str
    remarks: tuple[str, ...]
    counts: Mapping[str, int | Mapping[str, int]]  # each a number, or a number for each colour
    first_score: int | str | None = None  # each side's own, against a second pool
    second_score: int | str | None = None
    unlimited: int | None = None  # what the score would have been, if the limit has changed it


def as_values(numbers: Numbers) -> dict[str | Measure, int]:
    return dict(numbers.items())


def scored_dice(thrown: Sequence[ColouredDie], *, shares_units: bool = False) -> tuple[ScoredDie, ...]:
    """Each percentile die takes a d10 as its units, or with `shares_units` they all take the same one."""
    units = [each for each in thrown if each.die.sides == 10][:1] if shares_units else []
    repeats = sum(die.sides == 100 for die, _ in thrown) - 1
    paired = pair_percentiles([*thrown, *units * repeats])
    return tuple(ScoredDie(die.faces[0].sides, die.value, die.faces, die.colour) for die in paired)


def groups_showing(variant: Variant, die: ScoredDie) -> list[str]:
    """Those whose dice have a face with this one's name."""
    symbol = die.faces[0].symbol
    return [group for (group, sides), names in variant.faces.items() if sides == die.sides and symbol in names]


def numbered(variant: Variant, die: ScoredDie) -> ScoredDie:
    """A named face has the number of the first face with that name, so that a numbered die can stand in for it."""
    if not (symbol := die.faces[0].symbol):
        return die
    if not (groups := groups_showing(variant, die)):
        return die._replace(value=0)
    group = die.group if die.group in groups else groups[0]
    return die._replace(value=variant.faces[group, die.sides].index(symbol) + 1, group=group)


def worth_of(variant: Variant, sides: int, value: int, group: str) -> int:
    """What a die adds to a total."""
    return next((worth for dice, worth in variant.worth if dice.matches(sides, value, group, {})), value)


def set_rank(variant: Variant, numbers: Numbers, matching: Set) -> int:
    """The greatest is proposed: the widest, then the highest, of the sets that reach the target."""
    reaches = variant.keeps_set and matching.height >= numbers.get(TARGET, 0)
    return reaches << 32 | matching.width << 16 | matching.height


def sets_of(variant: Variant, numbers: Numbers, dice: Sequence[ScoredDie]) -> list[Set]:
    """The proposed one first."""
    found = (Set(width, height) for height, width in Counter(die.value for die in dice).items() if width > 1)
    return sorted(found, key=lambda each: set_rank(variant, numbers, each), reverse=True)


def _spare(variant: Variant, dice: Sequence[ScoredDie], picked: Sequence[int]) -> int:
    left = (die for index, die in enumerate(dice) if index not in picked)
    return max((die.sides for die in left if worth_of(variant, die.sides, die.value, die.group)), default=0)


def ways_to_pick(variant: Variant, dice: Sequence[ScoredDie]) -> list[tuple[int, ...]]:
    """The positions of each different choice. The proposed one is first: the highest, then the largest spare die."""
    worths = [worth_of(variant, die.sides, die.value, die.group) for die in dice]
    best = sorted(range(len(dice)), key=lambda index: (-worths[index], dice[index].sides))[:_MAX_CANDIDATES]
    ways = combinations(best, min(variant.picks, len(dice)))
    different = {tuple(dice[index][:2] for index in way): way for way in ways}
    return sorted(different.values(), key=lambda way: (-sum(worths[i] for i in way), -_spare(variant, dice, way)))


def _picked(variant: Variant, hand: Hand) -> tuple[int, ...]:
    return hand.picked or ways_to_pick(variant, hand.dice)[0]


def _dice_used(variant: Variant, numbers: Numbers, hand: Hand, measure: Measure) -> list[int]:
    """The positions of the dice that make up the measure."""
    dice = {index: die for index, die in enumerate(hand.dice) if measure.covers(die.group)}
    if variant.picks and measure == Measure("highest", size=variant.picks):
        return list(_picked(variant, hand))
    match measure.kind:
        case "total" | "different":
            return list(dice)
        case "count":
            return [index for index, die in dice.items() if die.is_in(measure, numbers)]
        case "highest" | "lowest":
            worths = {index: worth_of(variant, die.sides, die.value, die.group) for index, die in dice.items()}
            return sorted(dice, key=worths.__getitem__, reverse=measure.kind == "highest")[: measure.size_for(numbers)]
        case "sets":
            widths = Counter(die.value for die in dice.values())
            return [index for index, die in dice.items() if widths[die.value] > 1]
    chosen = [hand.kept] if hand.kept and not measure.group else sets_of(variant, numbers, list(dice.values()))
    return [index for index, die in dice.items() if chosen and die.value == chosen[0].height]


def _measure(variant: Variant, numbers: Numbers, hand: Hand, measure: Measure) -> int:
    dice = [hand.dice[index] for index in _dice_used(variant, numbers, hand, measure)]
    if measure.kind in ("count", "width"):
        return len(dice)
    if measure.kind == "height":
        return dice[0].value if dice else 0
    if measure.kind in ("sets", "different"):
        return len({die.value for die in dice})
    return sum(worth_of(variant, die.sides, die.value, die.group) for die in dice)


def counted(variant: Variant, numbers: Numbers, hand: Hand, outcome: str) -> set[int]:
    """The positions of the dice that make the score, and of any like them that make the outcome a special one."""

    def used_by(tree: object) -> set[int]:
        return {index for measure in measures_in(tree) for index in _dice_used(variant, numbers, hand, measure)}

    scoring = used_by(variant.score)
    values = {hand.dice[index].value for index in scoring}
    return scoring | {index for index in used_by(variant.special.get(outcome)) if hand.dice[index].value in values}


def with_score(variant: Variant, values: Values) -> Values:
    """`values` has the numbers and the measures."""
    low, high = variant.limit
    score = natural = int(min(max(evaluate(variant.score, values), low), high))
    if values.get(MODIFIER):
        natural = int(min(max(evaluate(variant.score, {**values, MODIFIER: 0}), low), high))
    return {**values, SCORE: score, NATURAL: natural}


def margin(variant: Variant, ours: Values, theirs: Values) -> int:
    differences = (evaluate(formula, ours) - evaluate(formula, theirs) for formula in variant.compare)
    return next(filter(None, differences), 0)


def outcome_of(variant: Variant, values: Values) -> str:
    special = (name for name, condition in variant.special.items() if holds(condition, values))
    ordinary = (name for name, comparison in variant.outcomes.items() if passes(comparison, values))
    return next(special, "") or next(ordinary, ROLLED)


def second_numbers(numbers: Numbers) -> Numbers:
    """The modifier is the first side's alone."""
    return {**numbers, MODIFIER: 0}


def _values(variant: Variant, numbers: Numbers, hand: Hand) -> Values:
    measured = {measure: _measure(variant, numbers, hand, measure) for measure in variant.measures}
    spare = {SPARE: _spare(variant, hand.dice, _picked(variant, hand))} if variant.picks else {}
    return with_score(variant, as_values({**numbers, **spare}) | measured)


def _shown_score(variant: Variant, numbers: Numbers, hand: Hand, values: Values) -> int | str:
    if variant.keeps_set:
        return str(hand.kept or next(iter(sets_of(variant, numbers, hand.dice)), NO_SET))
    return values[SCORE]


def _count(variant: Variant, numbers: Numbers, hand: Hand, count: Count, values: Values) -> int | dict[str, int]:
    if not count.by_colour:
        return evaluate(count.formula, values)
    colours = sorted({die.colour for die in hand.dice})
    hands = {colour: Hand(tuple(die for die in hand.dice if die.colour == colour)) for colour in colours}
    by_colour = {colour: evaluate(count.formula, _values(variant, numbers, each)) for colour, each in hands.items()}
    return {colour or "unknown": number for colour, number in by_colour.items() if number}


def final_values(variant: Variant, numbers: Numbers, hand: Hand, second: Hand | None) -> tuple[Variant, Values]:
    """The rules that name the outcome, and the values that they go by."""
    values = _values(variant, numbers, hand)
    if not (second and variant.against):
        return variant, values
    theirs = _values(variant, second_numbers(numbers), second)
    return variant.against, {**values, SCORE: margin(variant.against, values, theirs)}


def judge(variant: Variant, numbers: Numbers, hand: Hand, second: Hand | None = None) -> Result:
    rules, values = final_values(variant, numbers, hand, second)
    counts = {
        name: _count(rules, numbers, hand, count, values)
        for name, count in rules.counts.items()
        if holds(count.condition, values)
    }
    unlimited = evaluate(variant.score, values)
    result = Result(
        _shown_score(rules, numbers, hand, values),
        unlimited - evaluate(variant.score, {**values, MODIFIER: 0}),
        numbers.get(TARGET) if rules.has_plain_target else None,
        outcome_of(rules, values),
        tuple(name for name, condition in rules.remarks.items() if holds(condition, values)),
        {name: count for name, count in counts.items() if count},
    )
    if not (second and variant.against):
        return result if unlimited == values[SCORE] else result._replace(unlimited=unlimited)
    return result._replace(
        modifier=0,
        first_score=_shown_score(variant, numbers, hand, _values(variant, numbers, hand)),
        second_score=_shown_score(variant, numbers, second, _values(variant, second_numbers(numbers), second)),
    )


def result_values(rules: Definition, variant: Variant, values: Values, outcome: str) -> dict[str | Measure, int]:
    """`values`, with a number for each of the roll's outcomes, remarks and counts."""
    named = dict.fromkeys(rules.result_names, 0) | {outcome.casefold(): 1}
    named |= {name.casefold(): 1 for name, condition in variant.remarks.items() if holds(condition, values)}
    for name, count in variant.counts.items():
        with suppress(UnsetError):
            named[name.casefold()] = evaluate(count.formula, values) if holds(count.condition, values) else 0
    success = rules.succeeds(outcome)
    named |= {SUCCEEDED: success is True, FAILED: success is False}
    named[LEVEL] = rules.levels.index(outcome) + 1 if outcome in rules.levels else 0
    return dict([*named.items(), *values.items()])
