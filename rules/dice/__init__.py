"""Dice and pools."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, SupportsFloat

ALL_SHAPES = (4, 6, 8, 10, 12, 20, 100)  # every shape that the tray reads; 100 is a percentile die
SHAPES = (6, 8, 10)  # those that a step allows unless it says otherwise
MAX_DICE = 100
FUDGE_FACES = {"minus": -1, "blank": 0, "plus": 1}
FUDGE_NAMES = {worth: name for name, worth in FUDGE_FACES.items()}


class RulesError(ValueError):
    """Something that the game does not allow. The message says what would do instead."""


class Die(NamedTuple):
    """A d10's `0` has the value 10 here, whatever a game makes of it. A percentile die's value is 0 to 90."""

    sides: int
    value: int
    symbol: str = ""  # the name of a face that is not a number; see `symbol_die`

    @property
    def label(self) -> str:
        """The face as it is drawn."""
        return "-0+"[self.value + 1] if self.symbol in FUDGE_FACES else self.symbol or str(self.value)

    def as_json(self) -> dict[str, Any]:
        return {"sides": self.sides, "value": self.value} | ({"symbol": self.symbol} if self.symbol else {})


def symbol_die(sides: int, symbol: str) -> Die:
    """A Fudge face is worth -1, 0 or 1. Any other symbol is worth 0, and a game may count it by name."""
    return Die(sides, FUDGE_FACES.get(symbol, 0), symbol)


def face_values(sides: int) -> range:
    """The values that a die of this shape can show."""
    return range(0, 100, 10) if sides == 100 else range(1, sides + 1)


def faces_of(sides: int) -> list[Die]:
    return [Die(sides, value) for value in face_values(sides)]


@dataclass(frozen=True)
class Pool:
    d6: int = 0
    d8: int = 0
    d10: int = 0
    d4: int = field(default=0, kw_only=True)
    d12: int = field(default=0, kw_only=True)
    d20: int = field(default=0, kw_only=True)
    d100: int = field(default=0, kw_only=True)

    def __post_init__(self) -> None:
        if min(self._sizes) < 0 or len(self) > MAX_DICE:
            raise RulesError(f"a pool of {sum(self._sizes)} dice is impossible; use 1 to {MAX_DICE}")

    @property
    def _sizes(self) -> tuple[int, ...]:
        """In the order of ALL_SHAPES."""
        return self.d4, self.d6, self.d8, self.d10, self.d12, self.d20, self.d100

    def count(self, sides: int) -> int:
        return int(getattr(self, f"d{sides}", 0))

    @property
    def counts(self) -> dict[int, int]:
        """By shape. The d6, d8 and d10 are always listed, and the others only if there are any."""
        return {sides: count for sides, count in zip(ALL_SHAPES, self._sizes, strict=True) if count or sides in SHAPES}

    @property
    def shapes(self) -> tuple[int, ...]:
        """The sides of each die."""
        return tuple(sides for sides, count in self.counts.items() for _ in range(count))

    @classmethod
    def of(cls, shapes: Iterable[int]) -> "Pool":
        counts = Counter(shapes)
        if unknown := counts.keys() - set(ALL_SHAPES):
            raise RulesError(f"there is no d{min(unknown)}; the tray's dice are {shape_names(ALL_SHAPES)}")
        return cls(**{f"d{sides}": count for sides, count in counts.items()})

    def __len__(self) -> int:
        return sum(self._sizes)

    def __str__(self) -> str:
        return "+".join(f"{count}d{sides}" for sides, count in self.counts.items() if count)


def shape_names(shapes: Sequence[int], joiner: str = "and") -> str:
    """Such as `d6, d8 and d10`."""
    *others, last = (f"d{sides}" for sides in shapes)
    return f"{', '.join(others)} {joiner} {last}" if others else last


def describe(shapes: Sequence[int | None]) -> str:
    """Such as `2d8 and 1 other`, where None is a die of some other shape."""
    known = "+".join(f"{shapes.count(sides)}d{sides}" for sides in ALL_SHAPES if sides in shapes)
    others = f"{shapes.count(None)} other" if None in shapes else ""
    return " and ".join(filter(None, (known, others))) or "no dice"


def percent(chance: SupportsFloat) -> str:
    """Only what is certain is 0% or 100%."""
    share = float(chance)
    return f"{min(0.99, max(0.01, share)) if 0 < share < 1 else share:.0%}"
