"""The game's arithmetic: tests, their odds, damage and prices."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import comb

from rules.dice.expression import Expression

AVERAGE = 10
DEFAULT_DICE = 3
FIRST_LEVEL = {"specific": 2, "flexible": 4, "major": 8, "all": 16}


@dataclass(frozen=True)
class Result:
    success: bool
    by: int
    critical: bool
    fumble: bool

    @property
    def word(self) -> str:
        return "critical" if self.critical else "fumble" if self.fumble else "success" if self.success else "failure"


def judge(target: int, faces: Sequence[int]) -> Result:
    room = target - sum(faces)
    return Result(room >= 0, abs(room), room >= 0 and set(faces) == {1}, room <= -5)


def chance(target: int, dice: int) -> Fraction:
    """The chance that this many d6s total `target` or less, by inclusion and exclusion of dice over 6."""
    ways = sum((-1) ** k * comb(dice, k) * comb(target - 6 * k, dice) for k in range(dice + 1) if target >= 6 * k)
    return Fraction(ways, 6**dice)


@lru_cache(maxsize=100_000)
def contest_chance(first: int, second: int) -> float:
    """The chance that the side with room `first` wins a contest. On equal room, that side rolls first."""
    if first > second:
        return 1 - contest_chance(second, first)
    faces = range(1, 7)
    wins = (1.0 if b > second else contest_chance(first - a, second - b) for a in faces if a <= first for b in faces)
    return sum(wins) / 36


def weapon_damage(might: int, trades: int = 0) -> Expression:
    """`might` is Strength + skill. Each trade swaps +4 for a die."""
    if might <= 5:
        return Expression.of(plus=1)
    if might <= 21:
        return Expression.of((6,), (might - 14) // 2)
    return Expression.of((6,) * (2 + trades), (might - 22) // 2 - 4 * trades)


def max_trades(might: int) -> int:
    return max(0, (might - 22) // 8)


def power_damage(level: int) -> Expression:
    return Expression.of(plus=level) if level <= 2 else Expression.of((6,) * 2 ** (level - 3))


def attribute_price(rank: int) -> int:
    return (rank - AVERAGE) * abs(rank - AVERAGE)


def power_price(scope: str, level: int) -> int:
    return FIRST_LEVEL[scope] << (level - 1)


def attribute_raise(rank: int) -> int:
    """The experience needed to raise an attribute by one."""
    return max(2, 2 * attribute_price(rank + 1))


def skill_raise(level: int) -> int:
    return (level + 1) ** 2 - level**2 if level else 2
