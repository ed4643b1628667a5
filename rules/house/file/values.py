"""The keys of a house game's file, and readers for its values that say where a mistake is."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeAlias, TypeVar

from rules.dice import RulesError
from rules.house.definition import Rerolls
from rules.house.file.checks import DefinitionError
from rules.house.file.phrases import MAX_PHRASE_LENGTH
from rules.house.formulas import MODIFIER, TARGET
from rules.party import spelt_as, suggestion

T = TypeVar("T")
Settings: TypeAlias = Mapping[str, Any]

MAX_ENTRIES = 50  # in one table
MAX_LABEL_LENGTH = 32
RESULT_KEYS = ("outcomes", "special", "remarks", "counts")
_DICE_KEYS = ("dice", "faces", "units", "extra", *Rerolls._fields, "pay", "pick")
VARIANT_KEYS = (*_DICE_KEYS, "score", "unit", "limit", "worth", *RESULT_KEYS, "against")
ROLL_KEYS = (TARGET, "failures", "levels", "stakes", "before", "after")  # for the usual roll and each of [rolls]
GAME_KEYS = ("version", "name", "about", "targets", "numbers", "variants", "tracks", "sheet", "rolls", "fight")
_EASILY_MISPLACED = ("name", "about", "dice", "score", TARGET, "targets", "failures", *Rerolls._fields)
SPELLINGS = {"color": "colour", "gray": "grey"}


@contextmanager
def at_place(*place: str | int) -> Iterator[None]:
    """Adds these keys to the place of any error raised inside."""
    try:
        yield
    except RulesError as error:
        raise DefinitionError(str(error), *place, *getattr(error, "place", ())) from None


def read_text(value: object) -> str:
    """A number or a list stands for the same in quotes."""
    parts = value if isinstance(value, list) else [value]
    if not all(type(part) in (str, int) for part in parts):
        raise RulesError('should be text in "quotes", or a whole number')
    text = " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", ", ".join(map(str, parts))).split())
    if not 0 < len(text) <= MAX_PHRASE_LENGTH:
        raise RulesError(f"is empty or too long; use 1 to {MAX_PHRASE_LENGTH} characters")
    return text


def read_number(value: object, low: int, high: int) -> int:
    if not re.fullmatch(r"[+-]?[0-9]{1,4}", text := read_text(value)) or not low <= int(text) <= high:
        raise RulesError(f"{text!r} will not do; use a whole number from {low} to {high}")
    return int(text)


def read_list(value: object) -> list[str]:
    """From a list, or from text with commas."""
    parts = value if isinstance(value, list) else value.split(",") if isinstance(value, str) else [value]
    if len(parts) > MAX_ENTRIES:
        raise RulesError(f"has {len(parts)} entries; use at most {MAX_ENTRIES}")
    return [read_text(part) for part in parts]


def read_one_of(known: Collection[str], value: object) -> str:
    if (text := read_text(value).casefold()) not in known:
        raise RulesError(f"cannot be {text!r}; {suggestion(text, known)}")
    return text


def is_none(value: object) -> bool:
    return isinstance(value, str) and value.strip().casefold() == "none"


def read_entries(table: object, read: Callable[[str, Any], T], most: int = MAX_ENTRIES) -> dict[str, T]:
    """A table whose keys the GM makes up."""
    if not isinstance(table, dict):
        raise RulesError("should be a [heading] with lines under it")
    if len(table) > most:
        raise RulesError(f"has {len(table)} entries; use at most {most}")
    entries: dict[str, T] = {}
    for key, value in table.items():
        with at_place(key):
            if len(name := read_text(key)) > MAX_LABEL_LENGTH or spelt_as(name, entries):
                raise RulesError(f"is too long or given twice; give each name once, in {MAX_LABEL_LENGTH} characters")
            is_rules = name.casefold() in ("before", "after") and isinstance(value, list)
            if is_rules or (name.casefold() in _EASILY_MISPLACED and not isinstance(value, dict)):
                raise RulesError("is a setting; move it above the first [heading], or choose another name")
            entries[name] = read(name, value)
    return entries


def read_settings(table: object, known: Collection[str]) -> dict[str, Any]:
    """A table with fixed keys, which may be typed in any case."""
    if not isinstance(table, dict):
        raise RulesError("should be a [heading] with lines under it")
    settings = {}
    for written, value in table.items():
        key = " ".join(re.split(r"[\s_-]+", written.strip().casefold()))
        key = SPELLINGS.get(key, key)
        if key == MODIFIER:
            raise DefinitionError('is not a key; for a modifier, write score = "total + modifier"', written)
        if key in (*GAME_KEYS, *ROLL_KEYS) and key not in known:
            raise DefinitionError("belongs at the top of the file; move it above the first [heading]", written)
        if key not in known:
            raise DefinitionError(f"unknown key; {suggestion(key, known)}", written)
        if key in settings:
            raise DefinitionError("is given twice; remove one", written)
        settings[key] = value
    return settings


def read_key(table: Settings, key: str, read: Callable[[Any], T], default: T) -> T:
    with at_place(key):
        return default if key not in table or is_none(table[key]) else read(table[key])
