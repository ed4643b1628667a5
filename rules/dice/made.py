"""How real dice make the others: a d3 from a d6, a d100 from a percentile die and a d10."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from rules.dice import FUDGE_NAMES, Die, Pool
from rules.dice.expression import FUDGE, Sides


class RolledDie(NamedTuple):
    """One die of a roll. Its `faces` are those of the real dice that made it."""

    sides: Sides
    value: int
    faces: tuple[Die, ...]
    colour: str = ""
    kept: bool = True  # it counts towards the total

    @classmethod
    def of(cls, die: Die, colour: str = "") -> "RolledDie":
        return cls(FUDGE if die.symbol else die.sides, die.value, (die,), colour)

    def as_json(self) -> dict[str, Any]:
        """A Fudge die is a d6 with a symbol."""
        shape = {"sides": 6, "symbol": FUDGE_NAMES.get(self.value)} if self.sides == FUDGE else {"sides": self.sides}
        return {**shape, "value": self.value, "kept": self.kept}


class Recipe(NamedTuple):
    """How to make a die from d6, d8 and d10."""

    throws: tuple[Pool, ...]
    how: str
    value: Callable[..., int]  # of the faces: throw by throw, the smaller shape first

    @property
    def shapes(self) -> tuple[int, ...]:
        return tuple(sides for pool in self.throws for sides in pool.shapes)


def _is_high(d6: int) -> bool:
    return d6 >= 4


def _percentile(tens: int, units: int) -> int:
    """Each die gives one digit, and two zeros are 100."""
    return tens % 10 * 10 + units % 10 or 100


RECIPES: dict[Sides, Recipe] = {
    FUDGE: Recipe((Pool(d6=1),), "or as many d6s", lambda d6: (d6 + 1) // 2 - 2),
    2: Recipe((Pool(d6=1),), "1-3 is 1, 4-6 is 2", lambda d6: 1 + _is_high(d6)),
    3: Recipe((Pool(d6=1),), "halved, rounded up", lambda d6: (d6 + 1) // 2),
    4: Recipe((Pool(d8=1),), "halved, rounded up", lambda d8: (d8 + 1) // 2),
    12: Recipe((Pool(d6=1), Pool(d6=1)), "+6 if the 2nd is 4-6", lambda d6, again: d6 + 6 * _is_high(again)),
    16: Recipe((Pool(d6=1, d8=1),), "d8, +8 if d6 is 4-6", lambda d6, d8: d8 + 8 * _is_high(d6)),
    20: Recipe((Pool(d6=1, d10=1),), "d10, +10 if d6 is 4-6", lambda d6, d10: d10 + 10 * _is_high(d6)),
    60: Recipe((Pool(d6=1, d10=1),), "(d6-1) tens, + d10", lambda d6, d10: (d6 - 1) * 10 + d10),
    66: Recipe((Pool(d6=1), Pool(d6=1)), "tens, then units", lambda tens, units: tens * 10 + units),
    100: Recipe((Pool(d10=1), Pool(d10=1)), "tens, then units", _percentile),
}


def make(sides: Sides, faces: Sequence[Die]) -> RolledDie:
    """From the dice of its recipe, in the recipe's order. A real Fudge die needs none."""
    value = faces[0].value if faces[0].symbol else RECIPES[sides].value(*(face.value for face in faces))
    return RolledDie(sides, value, tuple(faces))


def percentile_dice(number: int) -> tuple[Die, Die]:
    """The percentile die and the d10 that show a number from 1 to 100."""
    return Die(100, number % 100 // 10 * 10), Die(10, number % 10 or 10)


def pair_percentiles(thrown: Sequence[tuple[Die, str]]) -> list[RolledDie]:
    """Each percentile die takes a d10 as its units, one of its own colour if there is one. The d100s come last."""
    others = [RolledDie.of(die, colour) for die, colour in thrown if die.sides != 100]
    hundreds = [RolledDie.of(die, colour) for die, colour in thrown if die.sides == 100]
    for same_colour in (True, False):
        for index, tens in enumerate(hundreds):
            d10s = (die for die in others if die.sides == 10 and (die.colour == tens.colour or not same_colour))
            if len(tens.faces) == 1 and (units := next(d10s, None)):
                others.remove(units)
                value = _percentile(tens.value // 10, units.value)
                hundreds[index] = tens._replace(value=value, faces=tens.faces + units.faces)
    return others + hundreds
