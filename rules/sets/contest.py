"""Sets, the winner and the margin."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal, TypeAlias

Side: TypeAlias = Literal["first", "second"]


@dataclass(frozen=True)
class Set:
    size: int
    value: int

    @property
    def rank(self) -> tuple[int, int]:
        """Greater is better: more dice, then the lower number."""
        return self.size, -self.value

    def __str__(self) -> str:
        return f"{self.size}x{self.value}"


@dataclass(frozen=True)
class Hand:
    """A side's kept set, and how many dice it rolled."""

    kept: Set
    rolled: int


@dataclass(frozen=True)
class Verdict:
    winner: Side | None
    margin: int
    first: Set
    second: Set

    def as_record(self) -> dict[str, Any]:
        return asdict(self)


def sets_of(faces: Iterable[int], *, zero_is_best: bool = False) -> tuple[Set, ...]:
    """Best first."""
    counts = Counter(face % 10 if zero_is_best else face for face in faces)
    return tuple(sorted((Set(size, value) for value, size in counts.items()), key=lambda s: s.rank, reverse=True))


def best_hand(faces: Sequence[int], *, zero_is_best: bool = False) -> Hand:
    return Hand(sets_of(faces, zero_is_best=zero_is_best)[0], len(faces))


def compare(first: Hand, second: Hand) -> Verdict:
    ours, theirs = ((hand.kept.rank, -hand.rolled) for hand in (first, second))
    if ours == theirs:
        return Verdict(None, 0, first.kept, second.kept)
    winner, loser = (first.kept, second.kept) if ours > theirs else (second.kept, first.kept)
    margin = winner.size - (loser.size if loser.value <= winner.value else 0)
    return Verdict("first" if ours > theirs else "second", margin, first.kept, second.kept)


def explain(verdict: Verdict) -> tuple[str, ...]:
    """Why the winner won, and why by that margin."""
    if verdict.winner is None:
        return ("The same set from as many dice is a tie.",)
    winner, loser = (verdict.first, verdict.second) if verdict.winner == "first" else (verdict.second, verdict.first)
    reason = "more dice" if winner.size > loser.size else "lower" if winner != loser else "fewer dice rolled"
    margin = (
        f"{loser.value} is no higher than {winner.value}, so the margin is {winner.size} less {loser.size}."
        if loser.value <= winner.value
        else f"{loser.value} is higher than {winner.value}, so the margin is all {winner.size}."
    )
    return f"{winner} beats {loser}: {reason}.", margin
