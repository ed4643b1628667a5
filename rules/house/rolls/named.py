"""What the text of a roll or an attack on a sheet means in a game."""

import re
from contextlib import suppress
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from rules.dice import RulesError
from rules.dice.expression import Expression
from rules.dice.notation import parse_dice_roll, parse_notation
from rules.fight.conditions import Condition
from rules.house.definition import ATTACK, DAMAGE, Definition
from rules.house.effects import HEALING, Stake
from rules.house.formulas import TARGET
from rules.house.rolls.parsing import OtherDiceError, SheetRoll, check_number, parse_roll, parse_stake
from rules.party import suggestion

_CACHED = 8192  # a bestiary repeats most of its rolls


class NamedRoll(NamedTuple):
    rules: Definition
    roll: SheetRoll
    damage: Expression | None = None


class Aim(Enum):
    ROLL = auto()  # the attacker rolls against one target
    SAVE = auto()  # each of several targets rolls
    SURE = auto()  # it always hits
    HEAL = auto()


class Attack(NamedTuple):
    aim: Aim
    damage: Expression | None  # or healing
    words: frozenset[str] = frozenset()
    inflicts: Condition | None = None
    roll: str = ""  # the text of the attacker's roll, or the name of the targets', such as `Dexterity save`
    target: int | None = None  # of that roll
    stake: Stake | None = None


def rules_named(game: Definition, name: str) -> Definition | None:
    """The game's own roll that a name stands for: `Dexterity save` is a `save`."""
    found = [key for key in game.rolls if f" {name.casefold()}".endswith(f" {key}")]
    return game.rolls[max(found, key=len)] if found else None


def _parse_damage(text: str) -> Expression:
    """A word after a term is its type, as in `d8+3 slashing`."""
    return parse_notation(re.sub(r"(?<=[0-9!]) +([^\W\d_]{3,})(?= *(?:\+|$))", r"[\1]", text.strip()).casefold())


def _split_damage(text: str) -> tuple[str, Expression | None]:
    head, *tail = re.split(rf"(?i)\b{DAMAGE}\b:?", text, maxsplit=1)
    return (head.strip(" ,"), _parse_damage(tail[0])) if tail and tail[0].strip() else (text, None)


@lru_cache(maxsize=_CACHED)
def named_roll(game: Definition, name: str, text: str) -> NamedRoll | Expression:
    """Dice that are no roll of the game, such as damage, make a plain roll."""
    if text.casefold().endswith(" plain"):
        return parse_dice_roll(text.rpartition(" ")[0])
    own = rules_named(game, name)
    rules = own if own and not own.uses and own is not game.rolls.get(ATTACK) else game
    for key, other in game.rolls.items():
        if other.listed and (match := re.search(rf"(?i)\b{re.escape(key)}\b", text)):
            rules, text = other, text.replace(match[0], "", 1)
    try:
        if DAMAGE not in game.numbers and re.search(rf"(?i)\S.*\b{DAMAGE}\b:?\s*\S", text):
            text, damage = _split_damage(text)
            rules = game.rolls.get(ATTACK, rules)
            return NamedRoll(rules, parse_roll(rules, _take_words(game, text)[0], bonus=True), damage)
        return NamedRoll(rules, parse_roll(rules, text))
    except OtherDiceError:
        if rules is not game and own is rules:
            return named_roll(game, "", text)
        with suppress(RulesError):
            return parse_dice_roll(text)
        raise


def _take_words(game: Definition, text: str) -> tuple[str, frozenset[str]]:
    patterns = {word: rf"(?i)\b{re.escape(word)}\b,?" for word in game.sheet.words}
    found = frozenset(word for word, pattern in patterns.items() if re.search(pattern, text))
    return " ".join(re.sub("|".join(patterns.values()) or "$^", " ", text).split()), found


@lru_cache(maxsize=_CACHED)
def parse_attack(game: Definition, text: str) -> Attack:
    """`d20+5 damage d8+3`, `Dexterity save 13 half damage 8d6 then Prone`, `damage 3d4+3` or `heal d8+3`."""
    text, *then = re.split(r"(?i),? then ", text, maxsplit=1)
    inflicts = _parse_condition(game, then[0]) if then else None
    if match := re.fullmatch(r"(?i)heals?\b:?(.+)", text.strip()):
        healing = _parse_damage(match[1])
        for label in set(healing.labels) - {"", HEALING, *game.sheet.tracks}:
            raise RulesError(f"{game.name} has no track {label!r}; {suggestion(label, game.sheet.tracks)}")
        return Attack(Aim.HEAL, healing, inflicts=inflicts)
    head, damage = _split_damage(text)
    head, words = _take_words(game, head)
    if not head and damage:
        return Attack(Aim.SURE, damage, words, inflicts)
    match = re.fullmatch(r"(?i)([^\W\d][^\d]*?) +(?:(?:dc|vs|v|target)\.? *)?(\S+)", head)
    if not (match and (rules := rules_named(game, match[1]))):
        parse_roll(game.rolls[ATTACK], head, bonus=True)
        return Attack(Aim.ROLL, damage, words, inflicts, head)
    attack = Attack(Aim.SAVE, damage, words, inflicts, match[1])
    if rules.stakes:
        return attack._replace(stake=parse_stake(match[2]))
    if not re.fullmatch("[0-9]{1,4}", match[2]):
        raise RulesError(f"{head!r} needs a target; write it like {match[1]} 13")
    return attack._replace(target=check_number(rules, TARGET, int(match[2])))


def _parse_condition(game: Definition, text: str) -> Condition:
    match = re.fullmatch(r"(.*?)(?: ([1-9][0-9]?))?", text.strip(), re.DOTALL)
    assert match
    if not (kind := game.sheet.conditions.get(match[1].casefold())):
        known = [kind.name for kind in game.sheet.conditions.values()]
        raise RulesError(f"{game.name} has no condition {match[1]!r}; {suggestion(match[1], known)}")
    return Condition(kind.name, int(match[2] or 1) if kind.numbered else 0)
