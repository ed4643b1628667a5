"""Which dice a house game takes. Here a d100 is one die, though a percentile die and a d10 are thrown for it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations_with_replacement
from typing import NamedTuple, TypeAlias

from rules.dice import ALL_SHAPES, Pool, RulesError, shape_names
from rules.dice.notation import parse_pool

Sides: TypeAlias = tuple[int, ...]  # of each die, in ascending order
_MAX_MIXED = 4  # dice in `N of ...`, since every mixture of shapes is listed
_MAX_ALIKE = 10
_FUDGE = re.compile(r"(?i)(?<![a-z])df\b")


class PoolDie(NamedTuple):
    """A die of a pool whose odds are wanted."""

    sides: int
    group: str
    value: int | None = None  # None unless it stays as it lies while others are thrown again


class DiceChoice(NamedTuple):
    shapes: tuple[int, ...]
    pools: tuple[Sides, ...] = ()  # empty if any number of dice will do

    def allows(self, sides: Sequence[int]) -> bool:
        return tuple(sorted(sides)) in self.pools if self.pools else bool(sides) and set(sides) <= set(self.shapes)

    def __str__(self) -> str:
        return " or ".join(map(pool_name, self.pools)) or f"any number of {shape_names(self.shapes, 'or')}"


def pool_name(sides: Iterable[int]) -> str:
    return "+".join(f"{count}d{shape}" for shape, count in sorted(Counter(sides).items()))


def to_throw(sides: Sequence[int], *, shares_units: bool = False) -> Pool:
    """The real dice to pick up."""
    return Pool.of([*sides, *[10] * (100 in sides if shares_units else sides.count(100))])


def without(sides: Iterable[int], taken: Iterable[int]) -> Sides:
    return tuple(sorted((Counter(sides) - Counter(taken)).elements()))


def as_sides(real: Sequence[int]) -> Sides:
    """A d10 beside a d100 is taken for its units die."""
    return without(real, [10] * real.count(100))


def parse_sides(text: str) -> Sides:
    """Such as `2d6 + d8`."""
    return as_sides(parse_pool(text, ALL_SHAPES).shapes)


def is_fudge(text: str) -> bool:
    return bool(_FUDGE.search(text))


def parse_choice(text: str) -> DiceChoice:
    """`any`, `any d6`, `2 of d6 to d12`, `2 to 4 alike of d6, d8`, `2d6`, `4dF`, or `d20 or 2d20`."""
    text = _FUDGE.sub("d6", text.casefold().strip())
    if match := re.fullmatch(r"([0-9]{1,4}) to ([0-9]{1,4}) alike of (.+)", text):
        if not 1 <= int(match[1]) <= int(match[2]) <= _MAX_ALIKE:
            raise RulesError(f"{text!r} has too many dice, or none; use 1 to {_MAX_ALIKE}")
        shapes, counts = _parse_shapes(match[3]), range(int(match[1]), int(match[2]) + 1)
        return DiceChoice(shapes, tuple((sides,) * count for count in counts for sides in shapes))
    if match := re.fullmatch(r"any(?: number)?(?: of)?(?: dice)?(?: (.+))?", text):
        return DiceChoice(_parse_shapes(match[1]) if match[1] else ALL_SHAPES)
    if match := re.fullmatch(r"([0-9]{1,4}) of (.+)", text):
        if not 1 <= int(match[1]) <= _MAX_MIXED:
            raise RulesError(f'{text!r} mixes too many dice, or none; use 1 to {_MAX_MIXED}, or "any"')
        shapes = _parse_shapes(match[2])
        return DiceChoice(shapes, tuple(combinations_with_replacement(shapes, int(match[1]))))
    pools = tuple(dict.fromkeys(map(parse_sides, text.split(" or "))))
    return DiceChoice(tuple(sorted({sides for pool in pools for sides in pool})), pools)


def _parse_shapes(text: str) -> tuple[int, ...]:
    shapes: set[int] = set()
    for term in re.split(r"\s*,\s*(?:or |and )?| or | and ", text):
        ends = [sides for end in re.split(r"\s*(?:to|-)\s*", term) for sides in parse_sides(end.removesuffix("s"))]
        shapes.update(sides for sides in ALL_SHAPES if min(ends) <= sides <= max(ends))
    return tuple(sorted(shapes))
