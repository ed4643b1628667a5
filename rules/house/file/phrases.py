"""Parses the phrases of a house game's file, such as `count of 6s is 2 or more`.

condition  = comparison, joined by "and" and "or"; "and" binds tighter
comparison = formula "is" ["not"] range | ["not"] (an outcome's name | "pushed" | "doubles" ["in" group])
range      = span, joined by "," or "or"
span       = formula ["to" formula | "or more" | "or less"] | "above" formula ["up to" formula] | "below" formula...
formula    = numbers, names, measures and such as "half of" formula, joined by + - x /
measure    = ("total" | "highest" [N] | "lowest" [N] | "count of" range | "width" ...) ["in" group]
"""

import re
from collections.abc import Callable, Collection, Mapping
from functools import lru_cache
from typing import TypeAlias, TypeVar

from rules.dice import MAX_DICE, RulesError
from rules.house.formulas import OR_ZERO, PUSHED, TOP, Comparison, Formula, Measure, Operation, Predicate, Range, Span
from rules.party import suggestion

T = TypeVar("T")
NamedFaces: TypeAlias = Mapping[str, tuple[tuple[str, int, int], ...]]  # by name, as in `Measure.named`
MAX_PHRASE_LENGTH = 200
_MAX_BRACKETS = 10
_MAX_DIGITS = 4
_SYNONYMS = {"plus": "+", "minus": "-", "times": "x", "*": "x", "\u00d7": "x", "are": "is", "over": "above"}
_SYNONYMS |= {"under": "below", "fewer": "less", "higher": "more", "lower": "less", "\u2013": "-", "\u2212": "-"}
_SYNONYMS |= {"sum": "total", "number": "count"}
_MEASURES = ("total", "highest", "lowest", "count of", "pairs of", "dice", "width", "height", "sets", "different")
_FUNCTIONS = ("half of", "tens of", "units of", "greater of", "lesser of")
_PARITIES = {"even": 0, "odd": 1}
_STATEMENTS = (PUSHED, "doubles", "not")  # these start a comparison, and never a range
_PERCENTILE_DOUBLES = tuple(Span(face, face) for face in (*range(11, 100, 11), 100))
_JOINING_WORDS = ("is", "not", "and", "or", "to", "of", "in", "up", "at", "least", "most", "more", "less", "than")
RESERVED_WORDS = frozenset(
    {words.split()[0] for words in (*_MEASURES, *_FUNCTIONS, *_JOINING_WORDS, *_SYNONYMS, *_PARITIES, *_STATEMENTS)}
    | {"above", "below", "x", "set", "rounded", TOP}
)
_AFTER_OPEN_END = ("", ",", ")", "+", "-", "and", "or", "in", "is")  # these make `5+` mean 5 or more


@lru_cache(maxsize=1024)
def _words(text: str) -> tuple[str, ...]:
    """A number loses its plural: `6s` is `6`."""
    found = re.findall(r"([0-9]+)(?:['\u2019]?s\b)?|([^\W\d]+|\S)", text.casefold())
    return tuple(number or _SYNONYMS.get(word, word) for number, word in found)


def _is_number(word: str) -> bool:
    return word.isascii() and word.isdigit()


class Phrase:
    """One phrase. `names` are the numbers that it may use, and `groups` gives the shapes in each group of dice.

    With `flags`, a name by itself is a comparison, which passes if that number is 1 or more.
    """

    def __init__(
        self,
        text: str,
        names: Collection[str] = (),
        groups: Mapping[str, tuple[int, ...]] | None = None,
        symbols: NamedFaces | None = None,
        *,
        flags: bool = False,
    ) -> None:
        if len(text) > MAX_PHRASE_LENGTH or text.count("(") > _MAX_BRACKETS:
            raise RulesError(f"is too long; use at most {MAX_PHRASE_LENGTH} characters and {_MAX_BRACKETS} brackets")
        self._text, self._words, self._at = text, list(_words(text)), 0
        self._names, self._groups, self._symbols, self._flags = names, groups or {}, symbols or {}, flags

    def formula(self) -> Formula:
        return self._finish(self._sum(), "join numbers with +, -, x or /")

    def formulas(self) -> tuple[Formula, ...]:
        formulas = [self._sum()]
        while self._take(","):
            formulas.append(self._sum())
        return self._finish(tuple(formulas), "put commas between them")

    def range(self) -> Range:
        return self._finish(self._range(self._sum), 'write a range like "7 to 9", "10 or more" or "below target"')

    def faces(self) -> Measure:
        """As a count of the dice that show them."""
        return self._finish(self._count(), 'write faces like "6", "2 to 5" or "top"')

    def condition(self, outcomes: Mapping[str, Comparison]) -> Predicate:
        """`outcomes` gives what the name of each outcome stands for."""
        alternatives: list[tuple[Comparison, ...]] = []
        while not alternatives or self._take("or"):
            comparisons = [self._comparison(outcomes)]
            while self._take("and"):
                comparisons.append(self._comparison(outcomes))
            alternatives.append(tuple(comparisons))
        return self._finish(tuple(alternatives), 'join comparisons with "and" or "or"')

    def _peek(self, ahead: int = 0) -> str:
        return "".join(self._words[self._at + ahead : self._at + ahead + 1])

    def _take(self, *choices: str) -> bool:
        """Move past the first of these runs of words that comes next."""
        for words in map(str.split, choices):
            if self._words[self._at : self._at + len(words)] == words:
                self._at += len(words)
                return True
        return False

    def _take_name(self, names: Collection[str], plural: str = "") -> str:
        """Move past the longest of these names that comes next, and return it."""
        rest = tuple(self._words[self._at :])
        forms = ((_words(name + ending), name) for name in names for ending in {"", plural})
        words, name = max((each for each in forms if each[0] == rest[: len(each[0])]), default=((), ""))
        self._at += len(words)
        return name

    def _error(self, remedy: str) -> RulesError:
        word = self._peek()
        if word in ("<", ">", "=", "\u2264", "\u2265"):
            remedy = 'use words, as in "10 or more", "below 7" and "score is 6"'
        trouble = f"cannot read {word!r} in {self._text!r}" if word else f"{self._text!r} is unfinished"
        return RulesError(f"{trouble}; {remedy}")

    def _finish(self, result: T, remedy: str) -> T:
        if self._peek():
            raise self._error(remedy)
        return result

    def _comparison(self, outcomes: Mapping[str, Comparison]) -> Comparison:
        for name in sorted(outcomes, key=len, reverse=True):
            words = _words(name)
            if self._peek(len(words)) in ("", "and", "or") and self._take(" ".join(words)):
                return outcomes[name]
        if self._take("not"):
            comparison = self._comparison(outcomes)
            return comparison._replace(negated=not comparison.negated)
        if self._take("doubles"):
            if self._groups.get(group := self._group()) == (100,):
                return Comparison(Measure("count", group, faces=_PERCENTILE_DOUBLES), (Span(1, None),))
            return Comparison(Measure("width", group), (Span(2, None),))
        subject = self._sum(also_known=(*outcomes, "doubles"))
        if subject == PUSHED and self._peek() != "is":
            return Comparison(PUSHED, (Span(1, 1),))
        if self._flags and isinstance(subject, str) and self._peek() != "is":
            return Comparison(Operation(OR_ZERO, subject, 0), (Span(1, None),))
        if not self._take("is"):
            raise self._error('write a comparison like "count of 6s is 2 or more"')
        negated = self._take("not")
        return Comparison(subject, self._range(self._sum), negated)

    def _range(self, end: Callable[[], Formula]) -> Range:
        spans = [self._span(end)]
        while self._peek() in (",", "or") and self._continues_range(of_faces=end == self._face):
            self._at += 1
            spans.append(self._span(end))
        return tuple(spans)

    def _continues_range(self, *, of_faces: bool) -> bool:
        """Tells `is 1 or 2` from `is 1 or target is 2`."""
        if of_faces:
            return _is_number(self._peek(1)) or self._peek(1) == TOP
        if self._flags:
            return _is_number(self._peek(1))
        following = re.split(r" (?:and|or) ", " ".join(self._words[self._at + 1 :]))[0].split()
        starts_well = _is_number(self._peek(1)) or self._peek(1) in (*RESERVED_WORDS, *self._names, "-")
        counts_a_range = self._peek(1) in ("count", "pairs") and "is" in self._words[self._at :]
        return starts_well and not counts_a_range and "is" not in following and self._peek(1) not in _STATEMENTS

    def _span(self, end: Callable[[], Formula]) -> Span:
        for word, parity in _PARITIES.items():
            if self._take(word):
                return Span(None, None, parity)
        if self._take("up to", "at most"):
            return Span(None, end())
        if self._take("below", "less than"):
            return Span(None, Operation("-", end(), 1))
        if self._take("above", "more than"):
            return Span(Operation("+", end(), 1), end() if self._take("up to", ", up to") else None)
        if self._take("at least"):
            return Span(end(), None)
        if self._is_hyphenated_range(of_faces=end == self._face):
            self._words[self._at + 1] = "to"
        low = end()
        if self._take("or more", "or above") or (self._peek(1) in _AFTER_OPEN_END and self._take("+")):
            return Span(low, None)
        if self._take("or less", "or below"):
            return Span(None, low)
        high = end() if self._take("to") else low
        if isinstance(low, int) and isinstance(high, int) and low > high:
            raise RulesError(f"{self._text!r} runs backwards; write {high} to {low}")
        return Span(low, high)

    def _is_hyphenated_range(self, *, of_faces: bool) -> bool:
        """`7-9` is a range, but `count of 6 - 1` is a subtraction."""
        low, hyphen, high = (self._peek(ahead) for ahead in range(3))
        return hyphen == "-" and _is_number(low) and _is_number(high) and (not of_faces or int(low) < int(high))

    def _sum(self, also_known: Collection[str] = ()) -> Formula:
        formula = self._product(also_known)
        while (sign := self._peek()) in ("+", "-") and not (sign == "+" and self._peek(1) in _AFTER_OPEN_END):
            self._at += 1
            formula = Operation(sign, formula, self._product())
        return formula

    def _product(self, also_known: Collection[str] = ()) -> Formula:
        formula = self._term(also_known)
        while (sign := self._peek()) in ("x", "/"):
            self._at += 1
            if sign == "x":
                formula = Operation(sign, formula, self._term())
            else:
                formula = self._divided(formula, self._number(1, "to divide by"))
        return formula

    def _divided(self, formula: Formula, divisor: int) -> Formula:
        self._take("rounded down")
        return Operation("rounded up" if self._take("rounded up") else "/", formula, divisor)

    def _term(self, also_known: Collection[str] = ()) -> Formula:
        self._take("the")
        if name := self._take_name(self._names):
            return name
        if self._take("-"):
            term = self._term()
            return -term if isinstance(term, int) else Operation("-", 0, term)
        if self._take("("):
            formula = self._sum()
            if not self._take(")"):
                raise self._error("close the bracket")
            return formula
        if self._take("half of", "half"):
            return self._divided(self._term(), 2)
        if self._take("tens of"):
            return Operation("/", self._term(), 10)
        if self._take("units of"):
            return Operation("units", self._term(), 10)
        for word in ("greater", "lesser"):
            if self._take(f"{word} of"):
                first = self._sum()
                if not self._take("and"):
                    raise self._error(f'write it like "{word} of total and 5"')
                return Operation(word, first, self._term())
        if _is_number(self._peek()):
            return self._number(0, "")
        return self._measure(also_known)

    def _measure(self, also_known: Collection[str]) -> Formula:
        if self._take("count of", "count"):
            return self._count()
        if self._take("pairs of"):
            return Operation("/", self._count(), 2)
        if self._take("dice"):
            return Measure("count", self._group())
        for kind in ("total", "width", "height", "sets", "different"):
            if self._take(kind):
                return Measure(kind, self._group())
        for end in ("highest", "lowest"):
            if self._take(end):
                size = self._size()
                return Measure(end, self._group(), size)
        known = (*_MEASURES, *_FUNCTIONS, *self._names, *also_known)
        begun = [name for name in known if " " in name and name.split()[0] == self._peek()]
        if begun:  # such as `their AC`
            raise self._error(suggestion(" ".join(self._words[self._at :][: len(begun[0].split())]), begun))
        raise self._error(suggestion(self._peek(), [name for name in known if not name.startswith(("their", "they"))]))

    def _size(self) -> int | str:
        if (word := self._peek()) in self._names:
            self._at += 1
            return word
        return self._number(1, "of dice", MAX_DICE) if _is_number(word) else 1

    def _count(self) -> Measure:
        if symbol := self._take_name(self._symbols, "s"):
            named = self._symbols[symbol]
            while self._takes_another_symbol():
                named += self._symbols[self._take_name(self._symbols, "s")]
            return Measure("count", self._group(), faces=(), named=named)
        if self._symbols and self._peek().isalpha() and self._peek() not in (*RESERVED_WORDS, *self._names):
            raise self._error(suggestion(self._peek(), self._symbols))
        faces = self._range(self._face)
        return Measure("count", self._group(), faces=faces)

    def _takes_another_symbol(self) -> bool:
        start = self._at
        found = self._take(",", "or") and bool(self._take_name(self._symbols, "s"))
        self._at = start + found
        return found

    def _face(self) -> Formula:
        if self._peek() == "(":
            return self._term()
        if (word := self._peek()) == TOP or word in self._names:
            self._at += 1
            return word
        return self._number(0, 'for a face, or "top", "even" or "odd"')

    def _group(self) -> str:
        if not self._take("in", "of"):
            return ""
        if (group := self._peek()) not in (known := list(filter(None, self._groups))):
            raise self._error(f"name dice from an [extra.NAME] table; {suggestion(group, known)}")
        self._at += 1
        return group

    def _number(self, low: int, purpose: str, high: int = 10**_MAX_DIGITS - 1) -> int:
        if not (_is_number(word := self._peek()) and low <= int(word) <= high):
            raise self._error(f"give a whole number from {low} to {high} {purpose}".strip())
        self._at += 1
        return int(word)
