"""Works out a roll before it is thrown: its dice from a sheet, and then what the `before` rules make of it."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from rules.dice import MAX_DICE, RulesError
from rules.dice.expression import Expression
from rules.house.definition import Definition, Variant
from rules.house.effects import DICE, THEIR, Change, Use
from rules.house.formulas import MAIN, TARGET, UnsetError, Values, evaluate, holds, leaves
from rules.house.pools import PoolDie
from rules.house.rolls.parsing import SheetRoll, dice_for, parse_roll
from rules.party import spelt_as


class Prepared(NamedTuple):
    roll: SheetRoll
    from_them: frozenset[str]  # the numbers that depend on the other person's figures
    target_name: str  # the figure that the target comes from, such as AC


@lru_cache(maxsize=1024)
def roll_from(rules: Definition, text: str = "") -> SheetRoll:
    """The roll that a sheet's text gives, or else the usual dice."""
    with suppress(RulesError):
        return parse_roll(rules, text, bonus=True)
    return SheetRoll(rules.default)


def sheet_text(rolls: Mapping[str, str], *names: str) -> str:
    """The text of the first of these rolls that a sheet has."""
    return next((rolls[found] for name in names if (found := spelt_as(name, rolls))), "")


def with_dice(roll: SheetRoll, count: int, group: str = MAIN) -> SheetRoll:
    """For an open pool. With MAIN, `count` is of the whole pool; with another group, of those that are in it."""
    variant = roll.variant
    fixed = [die for die in roll.dice if die.group != MAIN and variant.extras[die.group].fixed]
    loose = [die for die in roll.dice if die not in fixed]
    shape = variant.shapes_in(group)[0]
    count = max(0, min(count, MAX_DICE - len(roll.dice) * (shape not in variant.dice.shapes) - len(fixed)))
    if group == MAIN:
        kept = [die for die in loose if die.group != MAIN][:count]
        loose = [PoolDie(loose[0].sides if loose else shape, MAIN)] * (count - len(kept)) + kept
    elif shape in variant.dice.shapes:  # they take the place of main dice
        alike = [die._replace(group=MAIN) for die in loose if die.group in (MAIN, group)]
        main = max(0, len(alike) - count)
        others = [die for die in loose if die.group not in (MAIN, group)]
        loose = [*alike[:main], *(die._replace(group=group) for die in alike[main:]), *others]
    else:
        loose = [die for die in loose if die.group != group] + [PoolDie(shape, group)] * count
    return roll._replace(dice=(*loose, *fixed))


def prepare(rules: Definition, roll: SheetRoll, values: Values) -> Prepared:
    """A rule sets only what the sheet has left out. Rules that ask for different variants cancel out."""
    written, numbers = roll, dict(roll.numbers)
    variants, from_them, target_name = {roll.variant} - {rules.default}, set[str](), TARGET
    for effect, when in rules.before:
        if not holds(when, values):
            continue
        if isinstance(effect, Use):
            variants.add(rules.variants[spelt_as(effect.variant, rules.variants) or ""])
        elif isinstance(effect, Change):
            place, names = effect.places[0], [leaf for leaf in leaves(effect.amount) if isinstance(leaf, str)]
            if place == TARGET and not effect.sign and names and names[0].startswith(THEIR):
                target_name = _label(rules, names[0])
            if (amount := _amount(effect, values)) is None:
                continue
            if place not in rules.numbers:
                roll = _change_dice(roll, written, effect, amount)
            elif (base := numbers.get(place, rules.default_numbers.get(place))) is not None and effect.sign:
                numbers[place] = base + effect.sign * amount
            elif not effect.sign and place not in written.numbers:
                numbers[place] = amount
            from_them |= {place} if any(name.startswith(THEIR) for name in names) else set()
    variant = variants.pop() if len(variants) == 1 else rules.default
    return Prepared(_as_variant(roll, variant)._replace(numbers=numbers), frozenset(from_them), target_name)


def _amount(change: Change, values: Values) -> int | None:
    assert not isinstance(change.amount, Expression)
    with suppress(UnsetError):
        return evaluate(change.amount, values)
    return None


def _change_dice(roll: SheetRoll, written: SheetRoll, change: Change, amount: int) -> SheetRoll:
    group = change.places[0].removesuffix(DICE).strip() or MAIN
    sets_pool = group == MAIN and not change.sign
    is_written = any(die.group == group for die in written.dice)
    if roll.variant.pools or (not change.sign and is_written) or not (roll.dice or sets_pool):
        return roll
    now = sum(group in (MAIN, die.group) for die in roll.dice)
    count = now + change.sign * amount if change.sign else amount
    return with_dice(roll, max(count, int(group == MAIN)), group)


def _as_variant(roll: SheetRoll, variant: Variant) -> SheetRoll:
    if variant is roll.variant:
        return roll
    return roll._replace(variant=variant, dice=dice_for(variant, roll.dice) if roll.dice else ())


def _label(rules: Definition, name: str) -> str:
    key, sheet = name.removeprefix(THEIR), rules.sheet
    return sheet.tracks[key].name if key in sheet.tracks else sheet.numbers.get(key, TARGET)
