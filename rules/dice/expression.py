"""A roll as a tree of terms. `rules.dice.notation` reads one from text, and `str` writes it back."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Final, Literal, NamedTuple, TypeAlias

from rules.dice import SHAPES

Sides: TypeAlias = int | Literal["F"]
FUDGE: Final = "F"


def values_of(sides: Sides) -> Sequence[int]:
    """What a die of a roll can come to. Here a d100 is one die, from 1 to 100."""
    if sides == FUDGE:
        return (-1, 0, 1)
    return [tens * 10 + units for tens in range(1, 7) for units in range(1, 7)] if sides == 66 else range(1, sides + 1)


class Faces(NamedTuple):
    """The faces that a modifier applies to, such as `>=8`."""

    comparison: Literal["=", ">=", "<="]
    number: int

    def match(self, value: int) -> bool:
        return value == self.number or self.comparison == (">=" if value > self.number else "<=")

    def __str__(self) -> str:
        return str(self.number) if self.comparison == "=" and self.number >= 0 else f"{self.comparison}{self.number}"


class Reroll(NamedTuple):
    faces: tuple[Faces, ...]
    once: bool


class Explode(NamedTuple):
    faces: Faces
    once: bool = False  # a die that was earned earns no other
    compound: bool = False  # the new throw adds to the die that earned it, and is no die of its own


class Keep(NamedTuple):
    highest: bool  # which end is kept
    number: int
    drops: bool = False  # `number` is of those that are dropped, from the other end

    def out_of(self, count: int) -> int:
        return count - self.number if self.drops else self.number

    def __str__(self) -> str:
        return f"{'d' if self.drops else 'k'}{'h' if self.highest != self.drops else 'l'}{self.number}"


class Counting(NamedTuple):
    successes: Faces
    failures: Faces | None = None  # each takes one away


@dataclass(frozen=True)
class Dice:
    """A group such as `4d6kh3`. The modifiers apply in the order of these fields, however they were written."""

    count: int
    sides: Sides
    reroll: Reroll | None = None
    explode: Explode | None = None
    low: int | None = None
    high: int | None = None
    keep: Keep | None = None
    counting: Counting | None = None

    @property
    def is_plain(self) -> bool:
        return self == Dice(self.count, self.sides)

    def rerolls(self, value: int) -> bool:
        return self.reroll is not None and any(faces.match(value) for faces in self.reroll.faces)

    def explodes(self, value: int) -> bool:
        return self.explode is not None and self.explode.faces.match(value)

    def clamp(self, value: int) -> int:
        value = value if self.low is None else max(value, self.low)
        return value if self.high is None else min(value, self.high)

    def worth(self, value: int) -> int:
        """What a kept die adds to the total."""
        value = self.clamp(value)
        if not self.counting:
            return value
        successes, failures = self.counting
        return successes.match(value) - bool(failures and failures.match(value))


@dataclass(frozen=True)
class Product:
    left: "Term"
    divides: bool
    right: "Term"

    def apply(self, left: int, right: int) -> int:
        return left // right if self.divides else left * right


@dataclass(frozen=True)
class Best:
    """`{1d8,1d6}kh`: the sum of those rolls that are kept."""

    rolls: tuple["Expression", ...]
    keep: Keep | None


Node: TypeAlias = "int | Dice | Product | Best | Expression"


class Term(NamedTuple):
    sign: int
    node: Node
    label: str = ""


@dataclass(frozen=True)
class Expression:
    terms: tuple[Term, ...] = ()
    comment: str = ""

    @classmethod
    def of(cls, sides: Iterable[int] = (), plus: int = 0) -> "Expression":
        """The sum of these dice and a number."""
        terms = [Term(1, Dice(len(list(alike)), shape)) for shape, alike in groupby(sides)]
        return cls((*terms, *_number(plus)))

    def __add__(self, other: "Expression") -> "Expression":
        """Plain dice of one shape are put together, and so are the numbers, unless that could move a label."""
        both = Expression(self.terms + other.terms, self.comment or other.comment)
        if not both.is_simple or any(both.labels):
            return both
        # Dice that may be made from others keep their order, which is the order of throwing.
        dice = sorted(both.added_dice, key=lambda sides: sides if sides in SHAPES else math.inf)
        return replace(Expression.of(dice, both.plus), comment=both.comment)

    def __str__(self) -> str:
        return write(self)

    @property
    def plus(self) -> int:
        """The sum of the terms that are numbers."""
        return sum(sign * node for sign, node, _ in self.terms if isinstance(node, int))

    @property
    def groups(self) -> tuple[Dice, ...]:
        """Every group of dice, in the order written."""
        return tuple(term.node for term in terms_in(self) if isinstance(term.node, Dice))

    @property
    def added_dice(self) -> tuple[int, ...]:
        """The sides of each numbered die that is simply added."""
        return tuple(sides for term in self.terms for sides in _added_dice(term) or ())

    @property
    def is_simple(self) -> bool:
        """Whether `added_dice` and `plus` are all that there is to it."""
        return all(isinstance(term.node, int) or _added_dice(term) is not None for term in self.terms)

    @property
    def labels(self) -> tuple[str, ...]:
        """The label that covers each term: in `1d8+3[fire]` and in `1d8[fire]+3`, both terms are fire."""
        runs: list[list[str]] = []  # each is a term with dice, and the numbers after it
        for term in self.terms:
            inner = {each.label for each in terms_in(term.node)} - {""}
            label = term.label or (inner.pop() if len(inner) == 1 else "")
            if not runs or not isinstance(term.node, int) or (label and any(runs[-1])):
                runs.append([])
            runs[-1].append(label)
        return tuple(max(run) for run in runs for _ in run)

    def parts(self) -> dict[str, "Expression"]:
        """The terms under each label."""
        parts: dict[str, Expression] = {}
        for label, term in zip(self.labels, self.terms, strict=True):
            parts[label] = Expression((*parts.get(label, Expression()).terms, term))
        return parts

    def with_dice(self, change: Callable[[Dice], Node]) -> "Expression":
        """With each group of dice replaced."""

        def changed(term: Term) -> Term:
            match node := term.node:
                case Dice():
                    node = change(node)
                case Product():
                    node = replace(node, left=changed(node.left), right=changed(node.right))
                case Best():
                    node = replace(node, rolls=tuple(roll.with_dice(change) for roll in node.rolls))
                case Expression():
                    node = node.with_dice(change)
            return term._replace(node=node)

        return replace(self, terms=tuple(map(changed, self.terms)))

    def doubled(self) -> "Expression":
        """With the dice thrown twice and the numbers added once, as for a critical hit."""
        return self.with_dice(
            lambda dice: Expression((Term(1, dice),) * 2) if dice.keep else replace(dice, count=2 * dice.count)
        )

    def exploding(self) -> "Expression":
        """With every die exploding on its top face, unless it has a rule of its own for throwing again."""
        return self.with_dice(
            lambda dice: dice if dice.explode or dice.reroll else replace(dice, explode=Explode(top_face(dice.sides)))
        )


def top_face(sides: Sides) -> Faces:
    return Faces("=", values_of(sides)[-1])


def _number(plus: int) -> tuple[Term, ...]:
    return (Term(1 if plus > 0 else -1, abs(plus)),) if plus else ()


def _added_dice(term: Term) -> list[int] | None:
    sign, node, _ = term
    if sign > 0 and isinstance(node, Dice) and node.is_plain and node.sides != FUDGE:
        return [node.sides] * node.count
    return None


def terms_in(node: Node) -> Iterator[Term]:
    """At any depth, in the order written."""
    match node:
        case Expression():
            terms = node.terms
        case Product():
            terms = (node.left, node.right)
        case Best():
            terms = tuple(term for roll in node.rolls for term in roll.terms)
        case _:
            terms = ()
    for term in terms:
        yield term
        yield from terms_in(term.node)


def write(expression: Expression, *, foundry: bool = False) -> str:
    """In the tray's notation, with no word that the dialects read differently; or else as Foundry writes it."""

    def term(each: Term) -> str:
        match node := each.node:
            case Dice():
                text = _write_dice(node, foundry)
            case Product():
                text = f"{term(node.left)}{'/' if node.divides else '*'}{term(node.right)}"
                text = f"floor({text})" if foundry and node.divides else text
            case Best():
                text = f"{{{','.join(write(roll, foundry=foundry) for roll in node.rolls)}}}{node.keep or ''}"
            case Expression():
                text = f"({write(node, foundry=foundry)})"
            case _:
                text = str(node)
        return "-" * (each.sign < 0) + text + f"[{each.label}]" * bool(each.label)

    text = "".join("+" * (each.sign > 0) + term(each) for each in expression.terms).removeprefix("+") or "0"
    return f"{text} # {expression.comment}" if expression.comment and not foundry else text


def _write_dice(dice: Dice, foundry: bool) -> str:
    words = [f"{dice.count}d{dice.sides}"]
    if reroll := dice.reroll:
        words += [f"{('r' if foundry else 'ro') if reroll.once else 'rr'}{faces}" for faces in reroll.faces]
    if explode := dice.explode:
        words.append("xo" if explode.once else "x" if foundry else "!!" if explode.compound else "!")
        words.append("" if explode.faces == top_face(dice.sides) else str(explode.faces))
    words += [f"{word}{limit}" for word, limit in (("min", dice.low), ("max", dice.high)) if limit is not None]
    words.append(str(dice.keep or ""))
    if dice.counting:
        (comparison, number), failures = dice.counting
        words.append(f"{'cs' * bool(foundry or explode)}{comparison}{number}")
        words.append(f"{'df' if foundry else 'f'}{failures}" if failures else "")
    return "".join(words)
