"""A table that a group supplies: ranges of numbers, and the result for each."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple


class Row(NamedTuple):
    low: int
    high: int
    result: str


@dataclass(frozen=True)
class Chart:
    rows: tuple[Row, ...]  # in order, with no gap or overlap

    def clamp(self, number: int) -> int:
        """The nearest number that the chart covers."""
        return max(self.rows[0].low, min(self.rows[-1].high, number))

    def __getitem__(self, number: int) -> str:
        """A number beyond either end takes the end row."""
        return next((row for row in self.rows if number <= row.high), self.rows[-1]).result


@dataclass(frozen=True)
class ChartKind:
    """What a game requires of one of its charts."""

    check: Callable[[str], object] = str  # raises RulesError for an invalid result
    covers: tuple[int, int] | None = None
    needed: bool = True
