"""Builds a Definition from the data in a house game's file."""

import re
import zlib
from collections.abc import Collection, Mapping
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from rules.dice import RulesError
from rules.house import effects
from rules.house.definition import ATTACK, SAVE, Definition, Number, Variant
from rules.house.effects import THEIR, Change, NextRoll, Rule, SheetRules
from rules.house.file.checks import DefinitionError
from rules.house.file.people import read_fight, read_sheet_rules, vocabulary_for
from rules.house.file.values import (
    GAME_KEYS,
    ROLL_KEYS,
    VARIANT_KEYS,
    Settings,
    at_place,
    is_none,
    read_entries,
    read_key,
    read_list,
    read_number,
    read_settings,
    read_text,
)
from rules.house.file.variants import MAX_GROUPS, VariantReader, constant_span, dice_words, own_word
from rules.house.formulas import ALWAYS, MODIFIER, NATURAL, NEVER, PUSHED, SCORE, TARGET, leaves, measures_in
from rules.house.rolls.parsing import parse_stake
from rules.party import MAX_NAME_LENGTH, spelt_as, suggestion
from rules.registry import game_name

VERSION = 1
MAX_VARIANTS = 12
MAX_ROLL_KINDS = 12
DEFAULT_VARIANT = "normal"
_MODIFIERS, _OWN_NUMBERS = (-99, 99), (0, 100)
_TARGETS: tuple[float, float] = (0, 200)
_PREVIOUS = tuple(THEIR + name for name in (SCORE, effects.LEVEL))  # of the roll that led to this one


def read_definition(data: Settings, default_name: str) -> Definition:
    """Raises DefinitionError."""
    with at_place():
        version = read_key(data, "version", lambda value: read_number(value, 1, 9999), VERSION)
        if version > VERSION:
            raise DefinitionError(f"format {version} is newer than this dicetray; upgrade it", "version")
        table = read_settings(data, (*GAME_KEYS, *ROLL_KEYS, *VARIANT_KEYS))
        name = game_name(read_key(table, "name", read_text, default_name))
        if len(name) > MAX_NAME_LENGTH or not name.isprintable() or re.search(r"[/\\]|\.toml$|^\.|^$", name):
            raise DefinitionError(f"{name!r} will not do; use 1 to {MAX_NAME_LENGTH} letters, without /", "name")
        rules = repr({key: value for key, value in table.items() if key not in ("name", "about")})
        about = read_key(table, "about", read_text, "A house game")
        return replace(_GameReader(table).read(), name=name, about=about, digest=f"{zlib.crc32(rules.encode()):08x}")


class _GameReader:
    def __init__(self, table: Settings) -> None:
        self._table, self._sheet = table, read_sheet_rules(table)
        self._variants = self._tables("variants", (*VARIANT_KEYS, "written", "only"), MAX_VARIANTS)
        self._rolls = self._tables("rolls", (*VARIANT_KEYS, *ROLL_KEYS, "uses", "when"), MAX_ROLL_KINDS)
        self._roll_names = [name.casefold() for name in self._rolls]
        if clash := spelt_as(DEFAULT_VARIANT, self._variants):
            raise DefinitionError("is the name of the roll at the top of the file; choose another", "variants", clash)

    def _tables(self, key: str, known: Collection[str], most: int) -> dict[str, Settings]:
        def read(table: object) -> dict[str, Settings]:
            return read_entries(table, lambda _, value: read_settings(value, known), most)

        return read_key(self._table, key, read, {})

    def read(self) -> Definition:
        table = self._table
        main, rolls = self._roll("", table, self._variants), {}
        for name, own in self._rolls.items():
            with at_place("rolls", name):
                rolls[name.casefold()] = self._other_roll(name, own)
        used = {name for roll in (main, *rolls.values()) for name in roll.used_numbers}
        for key in (TARGET, "targets"):
            if key in table and TARGET not in used:
                raise DefinitionError('no rule uses the target; write one such as success = "target or more"', key)
        _refuse_loops(rolls)
        fight = read_key(table, "fight", lambda value: read_fight(value, self._sheet, rolls), None)
        every = [rule for roll in (main, *rolls.values()) for rule in roll.after]
        every += (
            (*fight.damage, *fight.healing, *fight.while_down, *fight.turn_starts, *fight.turn_ends) if fight else ()
        )
        chained = {ATTACK, SAVE, *_next_rolls(every)}
        rolls |= {
            key: replace(roll, listed=ALWAYS) for key, roll in rolls.items() if not (roll.listed or key in chained)
        }
        # A sheet gives the numbers of a whole chain with its first roll.
        passed_on = {name: each for name, each in _read_numbers(table).items() if name in used - {TARGET, MODIFIER}}
        return replace(main, numbers={**main.numbers, **passed_on}, rolls=rolls, fight=fight)

    def _other_roll(self, name: str, own: Settings) -> Definition:
        """One with dice of its own starts afresh. Any other is the usual roll, but for the keys that it gives."""
        if "dice" in own:
            shared = {key: self._table[key] for key in ("numbers", "targets") if key in self._table}
            return self._roll(name, {**shared, **own}, {})
        if "outcomes" in own:
            own = {**dict.fromkeys(("special", "failures", "levels", "after", "against"), "none"), **own}
        judged = {key: each for key, each in self._variants.items() if not is_none(each.get("outcomes"))}
        removed = {key: {k: v for k, v in each.items() if is_none(v)} for key, each in judged.items()}
        variants = {key: {**each, **own, **removed[key]} for key, each in judged.items()}
        return self._roll(name, {**self._table, **own}, variants)

    def _roll(self, name: str, table: Settings, others: Mapping[str, Settings]) -> Definition:
        numbers, tracks = _read_numbers(table), self._sheet.tracks
        variants = {DEFAULT_VARIANT: VariantReader(table, numbers, tracks).read(DEFAULT_VARIANT)}
        for key, own in others.items():
            with at_place("variants", key):
                variants[key] = VariantReader({**table, **own}, numbers, tracks).read(key)
        used = {name for each in variants.values() for name in each.names}
        roll = Definition(
            name=name,
            about="",
            digest="",
            variants=variants,
            numbers={name: number for name, number in numbers.items() if name in used},
            failures=read_key(table, "failures", lambda v: frozenset(_outcomes(v, variants.values())), frozenset()),
            levels=read_key(table, "levels", lambda value: _outcomes(value, variants.values()), ()),
            stakes=read_key(table, "stakes", lambda value: tuple(map(parse_stake, read_list(value))), ()),
            uses=read_key(table, "uses", read_text, ""),
            listed=read_key(table, "when", vocabulary_for(self._sheet, others=False).predicate, NEVER),
            sheet=self._sheet,
        )
        before, after = self._before(roll, table), self._after(roll, table)
        watched = measures_in(*(part for effect, when in after for part in (tuple(effect), when)))
        variants = {key: replace(each, watched=watched) for key, each in variants.items()}
        return replace(roll, before=before, after=after, variants=variants)

    def _before(self, roll: Definition, table: Settings) -> tuple[Rule, ...]:
        words = vocabulary_for(self._sheet, *self._sheet.words, effects.EARLIER_ATTACKS, *_PREVIOUS)
        groups = [f"{name} {effects.DICE}" for name, extra in roll.default.extras.items() if not extra.fixed]
        places = (*roll.numbers, *([] if roll.default.pools else [effects.DICE, *groups]))
        variants = [name.casefold() for name in roll.variants]
        return read_key(table, "before", replace(words, places=places, conditions=(), variants=variants).rules, ())

    def _after(self, roll: Definition, table: Settings) -> tuple[Rule, ...]:
        sheet = self._sheet
        own = (*roll.result_names, *roll.numbers)
        if "after" in table and (clash := next((name for name in own if name in _declared(sheet)), None)):
            raise DefinitionError(f"{clash!r} is both part of the roll and on the sheets; rename one", "after")
        results = (SCORE, NATURAL, PUSHED, effects.LEVEL, effects.SUCCEEDED, effects.FAILED)
        stake = [effects.STAKE] if roll.stakes else []
        words = vocabulary_for(sheet, *own, *results, *stake, *sheet.words, effects.EARLIER_ATTACKS, *_PREVIOUS)
        groups, symbols = dice_words(roll.default)
        words = replace(words, rolls=self._roll_names, groups=groups, symbols=symbols, throws=True)
        after: tuple[Rule, ...] = read_key(table, "after", replace(words, deals="fight" in self._table).rules, ())
        for index, (effect, when) in enumerate(after):
            is_stake = isinstance(effect, Change) and effect.amount == effects.STAKE
            if not roll.failures and (is_stake or {effects.SUCCEEDED, effects.FAILED} & set(leaves(when))):
                remedy = 'add a line such as failures = "failure"'
                raise DefinitionError(f"needs to know which outcomes fail; {remedy}", "after", index)
        return after


def _declared(sheet: SheetRules) -> set[str]:
    return {*sheet.tracks, *sheet.numbers, *sheet.conditions, *sheet.words}


def _next_rolls(rules: Collection[Rule]) -> set[str]:
    return {name for effect, _ in rules if isinstance(effect, NextRoll) for name in effect.names}


def _refuse_loops(rolls: Mapping[str, Definition]) -> None:
    try:
        TopologicalSorter({key: _next_rolls(roll.after) for key, roll in rolls.items()}).prepare()
    except CycleError as error:
        place = "rolls", rolls[error.args[1][0]].name, "after"
        remedy = 'give one of its rolls an after = [...] that stops, or after = "none"'
        raise DefinitionError(f"the chain {' > '.join(reversed(error.args[1]))} never ends; {remedy}", *place) from None


def _read_numbers(table: Settings) -> dict[str, Number]:
    low, high = read_key(table, "targets", constant_span, _TARGETS)
    if not -999 <= low <= high <= 999:
        raise DefinitionError('needs both ends, from -999 to 999, such as "1 to 20"', "targets")
    low, high = int(low), int(high)
    target = read_key(table, TARGET, lambda value: read_number(value, low, high), None)
    if target is None and low < 0:
        raise DefinitionError("goes below 0, so it needs a usual target; add a line such as target = 0", "targets")

    def own(name: str, value: object) -> tuple[str, Number]:
        return own_word(name), Number(*_OWN_NUMBERS, read_number(value, *_OWN_NUMBERS))

    owns: dict[str, tuple[str, Number]] = read_key(
        table, "numbers", lambda each: read_entries(each, own, MAX_GROUPS), {}
    )
    target_number = Number(max(low, 1) if target is None else low, high, target)
    return {TARGET: target_number, MODIFIER: Number(*_MODIFIERS, 0), **dict(owns.values())}


def _outcomes(value: object, variants: Collection[Variant]) -> tuple[str, ...]:
    """A list of outcomes, each spelt as where it is defined."""
    every = [each for variant in variants for each in (variant, variant.against) if each]
    known = dict.fromkeys(name for variant in every for name in variant.outcome_names)
    for name in (names := read_list(value)):
        if not spelt_as(name, known):
            raise RulesError(f"there is no outcome {name!r}; {suggestion(name, known)}")
    return tuple(spelt_as(name, known) or name for name in names)
