"""Reads the part of a house game's file that says which dice are thrown, and how they are scored."""

import math
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from rules.dice import FUDGE_FACES, MAX_DICE, RulesError
from rules.dice.faces import check_symbol
from rules.house.definition import COLOURS, Count, Extra, Number, Price, Rerolls, Variant
from rules.house.file.checks import (
    DefinitionError,
    check_explosion_counts,
    check_faces,
    check_named_faces,
    check_outcomes,
    check_rerolls,
)
from rules.house.file.phrases import RESERVED_WORDS, NamedFaces, Phrase
from rules.house.file.values import (
    MAX_ENTRIES,
    RESULT_KEYS,
    SPELLINGS,
    Settings,
    at_place,
    is_none,
    read_entries,
    read_key,
    read_list,
    read_number,
    read_one_of,
    read_settings,
    read_text,
)
from rules.house.formulas import (
    ALWAYS,
    MAIN,
    MODIFIER,
    NATURAL,
    PUSHED,
    SCORE,
    SPARE,
    TARGET,
    Comparison,
    Formula,
    Measure,
    Predicate,
    Range,
    Span,
    leaves,
    measures_in,
)
from rules.house.pools import DiceChoice, is_fudge, parse_choice, parse_sides
from rules.party import suggestion

T = TypeVar("T")

MAX_GROUPS = 4  # of extra dice, and likewise of the GM's own numbers
_FUDGE_DIE = tuple(name for name in FUDGE_FACES for _ in range(2))  # so that 1-2, 3-4 and 5-6 of a d6 stand in
_MAX_PICKS = 4


def own_word(name: str, taken: Collection[str] = ()) -> str:
    word = name.casefold()
    if not word.isalpha() or word in (*RESERVED_WORDS, *taken, MAIN, MODIFIER, NATURAL, PUSHED):
        raise RulesError("cannot be a name here; use one word, of letters, that the rules do not already use")
    return word


def constant_span(value: object) -> tuple[float, float]:
    spans = Phrase(read_text(value)).range()
    if len(spans) > 1 or measures_in(spans) or spans[0].parity is not None:
        raise RulesError('should be one range of plain numbers, such as "1 to 20"')
    return spans[0].ends({})


def dice_words(variant: Variant) -> tuple[dict[str, tuple[int, ...]], NamedFaces]:
    """What a Phrase must know of the variant's dice: the shapes in each group, and the named faces."""
    symbols: dict[str, tuple[tuple[str, int, int], ...]] = {}
    for (group, sides), names in variant.faces.items():
        for value, name in enumerate(names, 1):
            symbols[name] = (*symbols.get(name, ()), (group, sides, value))
    return {group: variant.shapes_in(group) for group in ("", MAIN, *variant.extras)}, symbols


def _read_faces(shapes: Collection[int], table: object) -> dict[int, tuple[str, ...]]:
    def read(shape: str, value: object) -> tuple[int, tuple[str, ...]]:
        sides, names = parse_sides(shape), tuple(name.casefold() for name in read_list(value))
        if len(sides) > 1 or sides[0] not in set(shapes) - {100}:
            raise RulesError(f"is not one of these dice; use {', '.join(f'd{each}' for each in sorted(shapes))}")
        if len(names) != sides[0]:
            raise RulesError(f"names {len(names)} faces; name all {sides[0]}, with repeats and any that are blank")
        return sides[0], tuple(map(check_symbol, names))

    return dict(read_entries(table, read).values())


class VariantReader:
    def __init__(self, table: Settings, numbers: Mapping[str, Number], tracks: Collection[str]) -> None:
        self._table, self._numbers, self._tracks = table, numbers, tracks
        if "dice" not in table or is_none(table["dice"]):
            raise RulesError('it does not say which dice are thrown; add a line such as dice = "2d6" at the top')
        dice = read_key(table, "dice", lambda value: parse_choice(read_text(value)), DiceChoice(()))
        self._extra_faces: dict[str, dict[int, tuple[str, ...]]] = {}
        extras = self._named("extra", lambda name, value: self._extra(name, value, dice), MAX_GROUPS)
        only = read_key(table, "only", partial(read_one_of, ("when named", "when named or thrown")), "")
        self._is_fudge = is_fudge(read_text(table["dice"]))
        self._variant = Variant(
            name="",
            dice=dice,
            score=Measure("total"),
            extras={name.casefold(): extra for name, extra in extras.items()},
            limit=read_key(table, "limit", constant_span, (-math.inf, math.inf)),
            rerolls=Rerolls(),
            faces=self._face_lists(dice, extras),
            picks=read_key(table, "pick", lambda value: read_number(value, 1, _MAX_PICKS), 0),
            unit=read_key(table, "unit", read_text, SCORE),
            found_when_thrown=only != "when named",
            found_when_written=not only,
            shares_units=bool(read_key(table, "units", partial(read_one_of, ["shared"]), "")),
        )
        if self._variant.shares_units and self._variant.whole.shapes != (100,):
            raise DefinitionError('is for percentile dice alone, as in dice = "2d100"', "units")

    def read(self, name: str) -> Variant:
        table = self._table
        rerolls = Rerolls(*(read_key(table, key, self._faces, None) for key in Rerolls._fields))
        self._variant = replace(self._variant, name=name, rerolls=rerolls)
        if self._variant.shares_units and any(rerolls):
            raise DefinitionError("cannot be used with dice that are thrown again; remove one of them", "units")
        check_rerolls(self._variant)
        keeps_set = read_key(table, SCORE, read_text, "").casefold() == "set"
        variant = replace(
            self._variant,
            keeps_set=keeps_set,
            score=Measure("height") if keeps_set else read_key(table, SCORE, self._score, self._variant.score),
            written=read_key(table, "written", read_text, "").casefold().replace(" ", ""),
            worth=(*self._named("worth", self._worth).values(), *self._fudge_worth()),
            price=read_key(table, "pay", self._price, None),
        )
        if variant.picks and Measure("highest", size=variant.picks) not in measures_in(variant.score):
            raise DefinitionError(
                f'needs the picked dice in the score; write score = "highest {variant.picks}"', "pick"
            )
        variant = self._with_results(variant)
        variant = replace(variant, against=read_key(table, "against", partial(self._against, variant), None))
        check_explosion_counts(variant)
        check_named_faces(variant)
        return variant

    def _named(self, key: str, read: Callable[[str, Any], T], most: int = MAX_ENTRIES) -> dict[str, T]:
        return read_key(self._table, key, lambda table: read_entries(table, read, most), {})

    def _phrase(self, value: object, *names: str) -> Phrase:
        pushed = [PUSHED] if self._variant.rerolls.push else []
        spare = [SPARE] if self._variant.picks and SCORE in names else []
        return Phrase(read_text(value), (*self._numbers, *pushed, *spare, *names), *dice_words(self._variant))

    def _face_lists(self, dice: DiceChoice, extras: Mapping[str, Extra]) -> dict[tuple[str, int], tuple[str, ...]]:
        """A group with no list of its own for a shape has that of the main dice."""
        every = {*dice.shapes, *(sides for extra in extras.values() for sides in extra.dice.shapes)}
        main: dict[int, tuple[str, ...]] = read_key(self._table, "faces", partial(_read_faces, every), {})
        main = {6: _FUDGE_DIE, **main} if self._is_fudge else main
        lists = {(MAIN, sides): names for sides, names in main.items() if sides in dice.shapes}
        for name, extra in extras.items():
            group = {**main, **self._extra_faces[name]}
            lists |= {(name.casefold(), sides): group[sides] for sides in extra.dice.shapes if sides in group}
        return lists

    def _fudge_worth(self) -> list[tuple[Measure, int]]:
        return [(self._faces(name), worth) for name, worth in FUDGE_FACES.items() if self._is_fudge]

    def _price(self, value: object) -> Price:
        match = re.fullmatch(r"([0-9]{1,2}) (.+?)(?: for (?:up to )?([0-9]{1,2}) (?:dice|die))?", read_text(value))
        if not (match and self._variant.rerolls.push):
            raise RulesError('goes with a push; write it like "1 Luck" or "1 Luck for up to 3 dice"')
        if (track := match[2].casefold()) not in self._tracks:
            raise RulesError(f"there is no {match[2]!r} under [tracks]; {suggestion(track, self._tracks)}")
        return Price(int(match[1]), track, read_number(match[3], 1, MAX_DICE) if match[3] else None)

    def _checked(self, tree: T) -> T:
        """Every face that it counts is on some die, and is known before the score is."""
        for measure in measures_in(tree):
            explodes = bool(self._variant.rerolls.explode or self._variant.rerolls.add)
            check_faces(measure.faces, self._variant.shapes_in(measure.group), explodes=explodes)
            if {SCORE, NATURAL} & set(leaves(measure)):
                raise RulesError("the score cannot say which dice count; use a number, or the target")
            self._require_defaults(measure)
        return tree

    def _require_defaults(self, tree: T) -> T:
        if TARGET in leaves(tree) and self._numbers[TARGET].default is None:
            raise RulesError("cannot be worked out without a target; add a line such as target = 6 at the top")
        return tree

    def _score(self, value: object) -> Formula:
        return self._require_defaults(self._checked(self._phrase(value).formula()))

    def _faces(self, value: object) -> Measure:
        count = Phrase(read_text(value), (), *dice_words(self._variant)).faces()
        check_faces(count.faces, self._variant.shapes_in(count.group))
        return count

    def _worth(self, faces: str, value: object) -> tuple[Measure, int]:
        return self._faces(faces), read_number(value, -100, 100)

    def _extra(self, name: str, value: object, main: DiceChoice) -> Extra:
        own_word(name, self._numbers)
        table = read_settings(value, ("dice", "colour", "faces"))
        dice = read_key(table, "dice", lambda text: parse_choice(read_text(text)), DiceChoice(main.shapes))
        if len(dice.pools) > 1:
            raise DefinitionError('should be one pool, such as "2d10", or any number, such as "any d6"', "dice")
        colour = read_key(table, "colour", read_text, "").casefold()
        if (colour := SPELLINGS.get(colour, colour)) and colour not in COLOURS:
            raise DefinitionError(f"the camera has no name {colour!r}; {suggestion(colour, COLOURS)}", "colour")
        self._extra_faces[name] = read_key(table, "faces", partial(_read_faces, dice.shapes), {})
        return Extra(dice, colour)

    def _with_results(self, variant: Variant) -> Variant:
        outcomes = self._outcomes()

        def condition(_: str, value: object) -> Predicate:
            return self._checked(self._phrase(value, SCORE, NATURAL).condition(outcomes))

        def count(name: str, value: object) -> Count:
            what, _, when = read_text(value).casefold().partition(" if ")
            text, by_colour = re.subn(r" by colou?r$", "", what)
            formula = self._require_defaults(self._checked(self._phrase(text, SCORE, NATURAL).formula()))
            return Count(formula, bool(by_colour), condition(name, when) if when else ALWAYS)

        variant = replace(
            variant,
            outcomes=outcomes,
            special=self._named("special", condition),
            remarks=self._named("remarks", condition),
            counts=self._named("counts", count),
        )
        check_outcomes(variant, self._numbers)
        return variant

    def _outcomes(self) -> dict[str, Comparison]:
        def read(_: str, value: object) -> Range:
            if (text := read_text(value).casefold()) == "otherwise":
                return ()
            if " is " in text or measures_in(spans := self._phrase(value).range()) or PUSHED in leaves(spans):
                raise RulesError('takes a range of scores, such as "7 to 9"; put a rule about the dice under [special]')
            if any(span.parity is not None for span in spans):
                raise RulesError('takes a range of scores; list them, or write "score is even" under [special]')
            return spans

        ranges = self._named("outcomes", read)
        if len(fallbacks := [name for name, spans in ranges.items() if not spans]) > 1:
            raise DefinitionError(f"{fallbacks[0]!r} is already 'otherwise'; give a range", "outcomes", fallbacks[1])
        named: tuple[Span, ...] = tuple(span for spans in ranges.values() for span in spans)
        return {name: Comparison(SCORE, spans or named, negated=not spans) for name, spans in ranges.items()}

    def _against(self, variant: Variant, value: object) -> Variant:
        table = read_settings(value, ("compare", *RESULT_KEYS))
        compare: tuple[Formula, ...] = read_key(
            table, "compare", lambda text: self._require_defaults(self._phrase(text, SCORE).formulas()), (SCORE,)
        )
        with at_place("compare"):
            self._checked(compare)
        self._table = {**self._table, **table}
        return self._with_results(replace(variant, compare=compare))
