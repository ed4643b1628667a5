"""Is a die fair? Pearson's chi-squared test, in plain words."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from rules.dice import face_values

MIN_PER_FACE = 5  # expected throws of each face; with fewer, the p-value is unreliable


@dataclass(frozen=True)
class Fairness:
    counts: tuple[int, ...]  # of each face, lowest first

    @property
    def throws(self) -> int:
        return sum(self.counts)

    @property
    def lacking(self) -> int:
        """How many more throws a verdict needs."""
        return max(0, MIN_PER_FACE * len(self.counts) - self.throws)

    @property
    def chi_squared(self) -> float:
        expected = self.throws / len(self.counts)
        return sum((count - expected) ** 2 / expected for count in self.counts) if expected else 0.0

    @property
    def p(self) -> float:
        """The p-value. Every shape has an even number of faces, and odd degrees of freedom have a closed form."""
        x = self.chi_squared
        total, term = math.erfc(math.sqrt(x / 2)), math.sqrt(2 * x / math.pi) * math.exp(-x / 2)
        for odd in range(3, len(self.counts), 2):
            total, term = total + term, term * x / odd
        return min(1.0, total)

    @property
    def verdict(self) -> str:
        if self.lacking:
            return "too few throws to tell"
        return "probably unfair" if self.p < 0.01 else "suspect" if self.p < 0.05 else "no sign of bias"

    @property
    def reason(self) -> str:
        if self.lacking:
            return f"throw at least {self.lacking} more"
        if self.p >= 0.05:
            return f"a fair die is as uneven {self.p:.0%} of the time"
        return f"a fair die is as uneven {f'1 time in {round(1 / self.p)}' if self.p > 1e-4 else 'almost never'}"


def fairness(sides: int, faces: Sequence[int]) -> Fairness:
    """`faces` are the values thrown: 0 to 90 for a percentile die, whose `sides` is 100."""
    return Fairness(tuple(faces.count(face) for face in face_values(sides)))
