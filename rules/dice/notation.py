"""The one reader of rolls, as Roll20, Foundry and Avrae write them.

    roll    = sum ["#" comment]
    sum     = product {("+" | "-") product}
    product = factor {("*" | "/") factor}
    factor  = (number | dice | "(" sum ")" | "{" sum {"," sum} "}" [keep]) ["[" label "]"]
    dice    = [number] "d" (number | "%" | "F") {modifier}

A bare `>8` means 8 or more, as in Roll20, except after a word that Roll20 does not have, such as `x` or `rr`, and
after `cs`. In Foundry's dialect it always means above 8, and `r1` throws again only once.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, NoReturn

from rules.dice import ALL_SHAPES, MAX_DICE, SHAPES, Pool, RulesError, shape_names
from rules.dice.expression import (
    FUDGE,
    Best,
    Counting,
    Dice,
    Explode,
    Expression,
    Faces,
    Keep,
    Node,
    Product,
    Reroll,
    Sides,
    Term,
    top_face,
    values_of,
)
from rules.dice.made import RECIPES

MAX_ROLL_LENGTH = 200
MAX_TOTAL = 10**9
_NUMBERED_SIDES = sorted({*ALL_SHAPES, *(sides for sides in RECIPES if sides != FUDGE)})
_EXAMPLE = "write it like 2d6+1, 2d20kh1+5, 4d6kh3 or 1d8!"
_TYPOGRAPHY = str.maketrans("\u2212\u2013\u00d7\u00f7", "--*/")
_MULTIPLY = r"\*|x(?= *[0-9(])"


@lru_cache(maxsize=4096)
def parse_notation(text: str, *, foundry: bool = False) -> Expression:
    """Raises RulesError, which names the place, unless every word of the text is understood."""
    if len(text) > MAX_ROLL_LENGTH:
        raise RulesError(f"that roll is too long; use at most {MAX_ROLL_LENGTH} characters")
    expression = _Parser(text, foundry).roll()
    if (count := sum(dice.count * (1 + (dice.sides == 100)) for dice in expression.groups)) > MAX_DICE:
        raise RulesError(f"{text!r} has {count} dice; use at most {MAX_DICE}")
    if _magnitude(expression) > MAX_TOTAL:
        raise RulesError(f"{text!r} can come to more than {MAX_TOTAL:,}; use smaller numbers")
    return expression


def parse_dice_roll(text: str, *, foundry: bool = False) -> Expression:
    """A roll that must have something to throw."""
    expression = parse_notation(text, foundry=foundry)
    if not any(dice.count for dice in expression.groups):
        raise RulesError(f"{text!r} has no dice; throw at least one, and {_EXAMPLE}")
    return expression


def parse_pool(text: str, shapes: Sequence[int] = SHAPES) -> Pool:
    """Real dice of these shapes, with nothing done to them: `2d6+3d8`, `2d6, 3d8` or `2d6 3d8`."""
    parser, counts = _Parser(text), Counter[int]()
    while not counts or not parser.at_end():
        if counts:
            parser.take(r"[+,]|and\b")
        if not (group := parser.count_and_sides()):
            raise RulesError(f"{text[:MAX_ROLL_LENGTH]!r} is not a pool; write it like 2d6+3d8")
        count, sides = group
        if sides == FUDGE or sides not in shapes:
            raise RulesError(f"{text!r} has a d{sides}; the dice here are {shape_names(shapes)}")
        counts[sides] += count
    if not 1 <= counts.total() <= MAX_DICE:
        raise RulesError(f"{text!r} has {counts.total()} dice; a pool has 1 to {MAX_DICE}")
    return Pool.of(counts.elements())


def _magnitude(node: Node) -> int:
    """The most that it can be from zero, before any die explodes."""
    match node:
        case Dice():
            return node.count * max(1, node.clamp(values_of(node.sides)[-1]))
        case Product():
            return _magnitude(node.left.node) * (1 if node.divides else max(1, _magnitude(node.right.node)))
        case Best():
            return sum(map(_magnitude, node.rolls))
        case Expression():
            return sum(_magnitude(term.node) for term in node.terms)
    return node


class _Parser:
    """Recursive descent, one method for each rule of the grammar."""

    def __init__(self, text: str, foundry: bool = False) -> None:
        self._written, self._foundry = text, foundry
        self._text = re.sub(r"\s", " ", text).translate(_TYPOGRAPHY)  # as long as the text, so that places agree
        self._at = 0

    def take(self, pattern: str) -> re.Match[str] | None:
        """Move past this, and any spaces before it, if it comes next."""
        match = re.compile(pattern, re.IGNORECASE | re.ASCII).match(self._text, self._place())
        self._at = match.end() if match else self._at
        return match

    def at_end(self) -> bool:
        return self._place() == len(self._text)

    def _place(self) -> int:
        return len(self._text) - len(self._text[self._at :].lstrip())

    def _fail(self, reason: str, place: int | None = None) -> NoReturn:
        place = self._place() if place is None else place
        rest = self._written[place:].strip()
        where = f"at character {place + 1}, {rest[:12]!r}" if rest else "at its end"
        raise RulesError(f"{self._written!r} cannot be read {where}: {reason}")

    def _close(self, bracket: str) -> None:
        if not self.take(re.escape(bracket)):
            self._fail(f"expected {bracket}")

    def _number(self) -> int | None:
        return int(match[0]) if (match := self.take("[0-9]{1,9}")) else None

    def _text_of(self, match: re.Match[str]) -> str:
        if not (text := " ".join(self._written[slice(*match.span(1))].split())).isprintable():
            self._fail("a label may hold only printable characters", match.start())
        return text

    def roll(self) -> Expression:
        expression = self._sum()
        if match := self.take("#(.*)"):
            return replace(expression, comment=self._text_of(match))
        if not self.at_end():
            self._fail(f"{_EXAMPLE}, and put any words after a #")
        return expression

    def _sum(self) -> Expression:
        terms = [self._product(self._sign() or 1)]
        while sign := self._sign():
            terms.append(self._product(sign))
        return Expression(tuple(terms))

    def _sign(self) -> int:
        """0 if there is none. Character sheets that fill in a modifier write `d20+-1`."""
        match = self.take(r"\+ *-|[+-]")
        return 0 if not match else -1 if "-" in match[0] else 1

    def _product(self, sign: int) -> Term:
        term = self._factor(1)
        while operator := self.take(f"{_MULTIPLY}|/"):
            place, right = self._place(), self._factor(self._sign() or 1)
            if operator[0] == "/" and not (isinstance(right.node, int) and right.node):
                self._fail("divide by a number other than 0", place)
            term = Term(1, Product(term, operator[0] == "/", right))
        return term._replace(sign=sign)

    def _factor(self, sign: int) -> Term:
        node = self._node()
        label = self.take(r"\[([^][]*)\]")
        return Term(sign, node, self._text_of(label) if label else "")

    def _node(self) -> Node:
        place = self._place()
        if group := self.count_and_sides():
            return self._dice(*group, place)
        if self.take(r"(floor *)?\("):  # every division rounds down anyway
            inner = self._sum()
            self._close(")")
            return inner
        if self.take(r"\{"):
            return self._best()
        if (number := self._number()) is None:
            self._fail(f"expected dice or a number; {_EXAMPLE}")
        return number

    def _best(self) -> Best:
        rolls = [self._sum()]
        while self.take(","):
            rolls.append(self._sum())
        self._close("}")
        place, keep = self._place(), self._keep(len(rolls), "rolls")
        if keep and len(rolls) == 1:
            self._fail("there is one roll to keep from; put commas between the rolls", place)
        return Best(tuple(rolls), keep)

    def count_and_sides(self) -> tuple[int, Sides] | None:
        if not (match := self.take("([0-9]{0,9}) *[dw] *([0-9]{1,9}|%|f)")):
            return None
        return int(match[1] or 1), 100 if match[2] == "%" else FUDGE if match[2] in "fF" else int(match[2])

    def _dice(self, count: int, sides: Sides, start: int) -> Dice:
        if sides != FUDGE and sides not in _NUMBERED_SIDES:
            self._fail(f"there is no d{sides}; use dF, {shape_names(_NUMBERED_SIDES, 'or')}", start)
        dice = Dice(count, sides)
        while True:
            place = self._place()
            if not (change := self._modifier(dice)):
                break
            name, value = change
            if getattr(dice, name) is not None and not _extends(getattr(dice, name), value):
                self._fail("these dice already have a modifier of this kind; use one", place)
            dice = replace(dice, **{name: value})
        values = values_of(sides)
        if 6 * sum(dice.rerolls(value) or dice.explodes(value) for value in values) > 5 * len(values):
            self._fail("these dice would hardly ever stop; throw again on at most 5 faces in 6", start)
        if dice.low is not None and dice.high is not None and dice.low > dice.high:
            self._fail("its min is above its max; swap them", start)
        return dice

    def _modifier(self, dice: Dice) -> tuple[str, Any] | None:
        """The field of Dice that the next modifier sets, and its value."""
        if match := self.take("(min|mi|max|ma) *([0-9]{1,9})"):
            return "low" if "i" in match[1].lower() else "high", int(match[2])
        if match := self.take("r[ro]?"):
            word, earlier = match[0].lower(), dice.reroll.faces if dice.reroll else ()
            faces = self._faces_of(dice, strict=word == "rr") or Faces("=", values_of(dice.sides)[0])
            return "reroll", Reroll((*earlier, faces), once=word == "ro" or (word == "r" and self._foundry))
        if match := self.take(r"!!?|xo|(?<! )x|x(?! *[0-9(])|e(?= *[0-9<>=])"):
            word = match[0].lower()
            faces = self._faces_of(dice, strict="!" not in word) or top_face(dice.sides)
            return "explode", Explode(faces, once=word == "xo", compound=word == "!!")
        if dice.counting and self.take("d?f"):
            failures = self._faces(strict=False) or self._fail("say which faces fail, as in f1")
            return "counting", Counting(dice.counting.successes, failures)
        if match := self.take("cs|(?=[<>=\u2264\u2265])"):
            return "counting", Counting(self._faces(strict=bool(match[0])) or self._fail("say which faces count"))
        keep = self._keep(dice.count, "dice")
        return ("keep", keep) if keep else None

    def _keep(self, count: int, things: str) -> Keep | None:
        place = self._place()
        if self.take(r"(?<= )d *(4|6|8|10|12|20|100)\b"):
            self._fail("put + between two groups of dice, or write dl to drop some", place)
        if not (match := self.take(r"[kd][hl]?|p[hl]|- *[hl](?![a-z])")):
            return None
        word, number = match[0].lower(), self._number()
        if word == "d" and number is None:
            self._fail(_EXAMPLE, place)
        drops = word[0] != "k"
        keep = Keep(word[-1] != ("h" if drops else "l"), 1 if number is None else number, drops)
        if not 1 <= (kept := keep.out_of(count)) <= count:
            self._fail(f"it keeps {max(kept, 0)} of {count} {things}; keep at least one, and no more than all", place)
        return keep

    def _faces(self, *, strict: bool) -> Faces | None:
        """`strict` is whether `>8` leaves out the 8."""
        match = self.take("(?:([<>]=?|[=\u2264\u2265]) *(-?))?([0-9]{1,9})")
        if not match:
            return None
        written, number = match[1] or "=", int((match[2] or "") + match[3])
        step = (strict or self._foundry) and written in ("<", ">")
        if written[0] in ">\u2265":
            return Faces(">=", number + step)
        return Faces("=", number) if written == "=" else Faces("<=", number - step)

    def _faces_of(self, dice: Dice, *, strict: bool) -> Faces | None:
        place, faces = self._place(), self._faces(strict=strict)
        if faces and not any(map(faces.match, values_of(dice.sides))):
            hint = "; to multiply, write *" * self._text[:place].rstrip().endswith(("x", "X"))
            self._fail(f"a d{dice.sides} has no such face{hint}", place)
        return faces


def _extends(old: object, new: object) -> bool:
    """Whether a second modifier of one kind adds to the first, as in `r1r2` and `>7f1`."""
    if isinstance(old, Reroll) and isinstance(new, Reroll):
        return old.once == new.once
    return isinstance(old, Counting) and isinstance(new, Counting) and not old.failures and bool(new.failures)
