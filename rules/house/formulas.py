"""The formulas, ranges and conditions of a house game as trees, and how they are evaluated."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from operator import add, floordiv, mod, mul, sub
from typing import Literal, NamedTuple, TypeAlias

MAIN = "main"  # the group of every die that is in no extra group
SCORE, NATURAL, TARGET, MODIFIER, PUSHED, TOP = "score", "natural", "target", "modifier", "pushed", "top"
SPARE = "spare"  # the sides of the largest die that the player has not picked
OR_ZERO = "or zero"  # the operator that reads a name, and gives 0 if it has no value
_OPERATORS: Mapping[str, Callable[[int, int], int]] = {
    "+": add,
    "-": sub,
    "x": mul,
    "/": floordiv,
    "rounded up": lambda left, right: -(-left // right),
    "units": mod,
    "greater": max,
    "lesser": min,
}

MeasureKind: TypeAlias = Literal["total", "highest", "lowest", "count", "width", "height", "sets", "different"]
Formula: TypeAlias = "int | str | Measure | Operation"  # a string names a number, such as the target
Values: TypeAlias = Mapping["str | Measure", int]


class Span(NamedTuple):
    """Both ends are included. None is no limit."""

    low: "Formula | None"
    high: "Formula | None"
    parity: int | None = None  # 0 for only the even numbers, and 1 for only the odd

    def ends(self, values: Values) -> tuple[float, float]:
        return (
            -math.inf if self.low is None else evaluate(self.low, values),
            math.inf if self.high is None else evaluate(self.high, values),
        )


Range: TypeAlias = tuple[Span, ...]
EVERYTHING: Range = (Span(None, None),)


class Measure(NamedTuple):
    """A number that is read off the dice."""

    kind: MeasureKind
    group: str = ""  # empty for all the dice
    size: int | str = 1  # how many of the highest or lowest are added up
    faces: Range = EVERYTHING  # those that are counted
    named: tuple[tuple[str, int, int], ...] = ()  # and those counted by name: each one's group, sides and number

    @property
    def compares_faces(self) -> bool:
        """Whether it depends on which dice match each other."""
        return self.kind in ("width", "height", "sets", "different")

    def size_for(self, numbers: Mapping[str, int]) -> int:
        return self.size if isinstance(self.size, int) else max(0, numbers[self.size])

    def covers(self, group: str) -> bool:
        return self.group in ("", group)

    def matches(self, sides: int, value: int, group: str, numbers: Values) -> bool:
        """Whether this count takes in such a die."""
        if not self.covers(group):
            return False
        return (group, sides, value) in self.named or in_range(value, self.faces, {**numbers, TOP: sides})


class Operation(NamedTuple):
    operator: str
    left: Formula
    right: Formula


class Comparison(NamedTuple):
    subject: Formula
    range: Range
    negated: bool = False


Predicate: TypeAlias = tuple[tuple[Comparison, ...], ...]  # it holds if all of any one tuple hold


class UnsetError(KeyError):
    """A formula needs a number that the GM has not set, or that a sheet lacks."""


def evaluate(formula: Formula, values: Values) -> int:
    if isinstance(formula, int):
        return formula
    if isinstance(formula, Operation):
        if formula.operator == OR_ZERO:
            return values.get(str(formula.left), 0)
        return _OPERATORS[formula.operator](evaluate(formula.left, values), evaluate(formula.right, values))
    if (value := values.get(formula)) is None:
        raise UnsetError(formula)
    return value


def in_range(number: int, spans: Range, values: Values) -> bool:
    for span in spans:
        low, high = span.ends(values)
        if low <= number <= high and span.parity in (None, number % 2):
            return True
    return False


def passes(comparison: Comparison, values: Values) -> bool:
    """A comparison with a number that is not set never passes."""
    try:
        return in_range(evaluate(comparison.subject, values), comparison.range, values) != comparison.negated
    except UnsetError:
        return False


def holds(condition: Predicate, values: Values) -> bool:
    return any(all(passes(comparison, values) for comparison in each) for each in condition)


ALWAYS: Predicate = ((),)
NEVER: Predicate = ()


def leaves(tree: object) -> Iterator[str | Measure]:
    """Every name and measure in a formula, range or condition, or in any tuple of them."""
    if isinstance(tree, str):
        yield tree
    elif isinstance(tree, Measure):
        yield tree
        yield from leaves((tree.size, tree.faces))
    elif isinstance(tree, tuple):
        for branch in tree[1:] if isinstance(tree, Operation) else tree:
            yield from leaves(branch)


def measures_in(*trees: object) -> tuple[Measure, ...]:
    return tuple(dict.fromkeys(leaf for leaf in leaves(trees) if isinstance(leaf, Measure)))


def comparisons_in(conditions: Iterable[Predicate]) -> list[Comparison]:
    return [comparison for condition in conditions for each in condition for comparison in each]


def bounds(formula: Formula, of_leaf: Callable[[str | Measure], tuple[int, int]]) -> tuple[int, int]:
    """The formula is never below the first or above the second."""
    if isinstance(formula, int):
        return formula, formula
    if not isinstance(formula, Operation):
        return of_leaf(formula)
    left, right = bounds(formula.left, of_leaf), bounds(formula.right, of_leaf)
    if formula.operator == "units":
        return 0, 9
    corners = [_OPERATORS[formula.operator](a, b) for a in left for b in right]
    return min(corners), max(corners)
