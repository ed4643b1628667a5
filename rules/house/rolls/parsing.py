"""A roll as it is written on a sheet or given to `odds`: `3d6`, `d20+5 advantage`, `6d10 hunger 2 target 3`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from rules.dice import FUDGE_FACES, RulesError
from rules.dice.expression import FUDGE, Expression, Term
from rules.dice.notation import parse_notation
from rules.house.definition import DAMAGE, Definition, Variant
from rules.house.effects import Stake
from rules.house.formulas import MAIN, MODIFIER, TARGET
from rules.house.pools import PoolDie, Sides, as_sides, pool_name, without

_ALIASES = {"vs": TARGET, "v": TARGET, "dc": TARGET}
_BETWEEN_DICE = re.compile(r"(?<=[0-9%])(?:\s*,\s*|\s+and\s+|\s+)(?=[0-9]*[dw][0-9%])")  # these mean +


class OtherDiceError(RulesError):
    """The text is not a roll of this game, though it may be a plain roll."""


class SheetRoll(NamedTuple):
    variant: Variant
    dice: tuple[PoolDie, ...] = ()  # none if any that the game allows will do
    numbers: Mapping[str, int] = {}  # only those that are written
    bonus: Expression | None = None  # dice that add to the modifier, as in `d20+d4+5`
    stake: Stake | None = None


def parse_stake(text: str) -> Stake:
    on_success, found, on_failure = text.partition("/")
    if not found:
        raise RulesError(f"{text!r} is not a stake; write what a success costs, then a failure, like 1/1d6")
    return Stake(parse_notation(on_success), parse_notation(on_failure))


def check_number(definition: Definition, name: str, value: int) -> int:
    if name not in definition.numbers:
        raise OtherDiceError(f"{definition.name} has no {name}; leave it out")
    low, high, _ = definition.numbers[name]
    if not low <= value <= high:
        raise RulesError(f"a {name} of {value} is impossible; use {low} to {high}")
    return value


def pool_dice(variant: Variant, sides: Sides, coloured: Mapping[str, int] | None = None) -> tuple[PoolDie, ...]:
    """Puts a whole pool into its groups. `coloured` says how many dice are in each group that only colour tells."""
    dice: list[PoolDie] = []
    counts = coloured or {}
    for name, extra in sorted(variant.extras.items(), key=lambda item: (not item[1].fixed, item[0] not in counts)):
        alike = [each for each in sides if each in extra.dice.shapes]
        by_shape = [each for each in alike if each not in variant.dice.shapes]
        if counts.get(name, 0) > len(alike):
            raise RulesError(f"{counts[name]} {name} dice are more than the pool has; count them in the pool too")
        taken = extra.fixed or (alike[: counts[name]] if name in counts else by_shape)
        dice += [PoolDie(each, name) for each in taken]
        sides = without(sides, taken)
    if strays := [each for each in sides if each not in variant.dice.shapes]:
        raise RulesError(f"{pool_name(strays)} is left over; count it in one of: {', '.join(variant.extras)}")
    return *(PoolDie(each, MAIN) for each in sides), *dice


def whole_pool(variant: Variant, sides: Sides) -> Sides | None:
    """With the fixed extra dice, whether or not they were written. None if these are not the variant's dice."""
    return next((pool for pool in (sides, tuple(sorted(sides + variant.fixed_extras))) if variant.fits(pool)), None)


def dice_for(variant: Variant, dice: Sequence[PoolDie]) -> tuple[PoolDie, ...]:
    """The variant's nearest pool to these dice of another variant's."""
    main = tuple(sorted(die.sides for die in dice if die.group == MAIN))
    if variant.dice.allows(main):
        loose = (die for die in dice if die.group in variant.extras and not variant.extras[die.group].fixed)
        return *pool_dice(variant, tuple(sorted(main + variant.fixed_extras))), *loose
    pools = sorted(variant.pools, key=lambda pool: set(without(pool, variant.fixed_extras)) != set(main))
    return pool_dice(variant, pools[0]) if pools else ()


def parse_roll(definition: Definition, text: str, *, bonus: bool = False, any_variant: bool = False) -> SheetRoll:
    """With `bonus`, dice beyond the game's own add to the roll, as they always do where damage has a group."""
    rest = " ".join(text.partition("#")[0].casefold().replace("\u2212", "-").split())
    stake = None
    if definition.stakes and (match := re.search(r"\S+ ?/ ?\S+", rest)):
        stake, rest = parse_stake(match[0]), rest.replace(match[0], "", 1)
    variants, rest = _take_variant(definition, rest)
    groups = {name for variant in variants for name in variant.extras}
    named: dict[str, int] = {}
    for word in (*definition.numbers, *groups, *_ALIASES):
        if match := re.search(rf"(?<![^\W\d]){word}\.? ?([+-]?[0-9]{{1,4}})\b", rest):
            named[_ALIASES.get(word, word)], rest = int(match[1]), rest.replace(match[0], "", 1)
    written, expression = _take_written(variants, _spell_out(definition, variants[0], rest.strip(" ,"), named))
    if expression.plus:
        named[MODIFIER] = expression.plus
    terms = [term for term in expression.terms if not isinstance(term.node, int)]
    if written or not terms:
        variants = [written or variants[0]]
        if 1 not in (len(variants[0].pools), len(definition.default.pools)) or not variants[0].pools:
            raise RulesError(f"{text!r} does not say which dice; {definition.name} takes {variants[0].dice}")
        terms = [*Expression.of(variants[0].dice.pools[0]).terms, *terms]
    counts = {key: max(0, value) for key, value in named.items()}
    for variant in variants:
        adds = MODIFIER in definition.numbers and (bonus or DAMAGE in variant.extras)
        for end in range(len(terms), 0 if adds else len(terms) - 1, -1):
            is_named = len(variants) == 1
            pool = _pool_of(definition, variant, terms[:end], is_named=is_named)
            dice = pool_dice(variant, pool, counts) if pool else ()
            found = is_named or any_variant or variant.found_when_written
            if dice and found and not (adds and any(die.group == DAMAGE for die in dice)):
                numbers = {key: check_number(definition, key, n) for key, n in named.items() if key not in groups}
                return SheetRoll(variant, dice, numbers, Expression(tuple(terms[end:])) if terms[end:] else None, stake)
    raise OtherDiceError(f"{Expression(tuple(terms))} is not a roll of {definition.name}; it takes {variants[0].dice}")


def _pool_of(definition: Definition, variant: Variant, terms: Sequence[Term], *, is_named: bool) -> Sides | None:
    """The variant's whole pool, if these terms are its dice."""
    expression = Expression(tuple(terms))
    if FUDGE_FACES.keys() <= set(variant.face_names):
        expression = expression.with_dice(lambda dice: replace(dice, sides=6) if dice.sides == FUDGE else dice)
    if not expression.is_simple:
        return None
    sides = as_sides(expression.added_dice)
    if (
        is_named
        and variant.pools
        and not whole_pool(variant, sides)
        and (default_pool := whole_pool(definition.default, sides))
    ):
        nearest = dice_for(variant, pool_dice(definition.default, default_pool))  # as in `d20+5 advantage`
        sides = tuple(sorted(die.sides for die in nearest))
    return whole_pool(variant, sides)


def _take_written(variants: Sequence[Variant], text: str) -> tuple[Variant | None, Expression]:
    """The variant whose `written` form begins the text, if any, and the rest of the text."""
    compact = text.replace(" ", "")
    for variant in variants:
        if variant.written and re.match(rf"{re.escape(variant.written)}([+-]|$)", compact):
            return variant, _expression(compact.removeprefix(variant.written))
    expression = _expression(text)
    first, rest = str(Expression(expression.terms[:1])), Expression(expression.terms[1:])
    return next(((variant, rest) for variant in variants if variant.written == first), (None, expression))


def _expression(text: str) -> Expression:
    try:
        return parse_notation(_BETWEEN_DICE.sub("+", text)) if text else Expression()
    except RulesError as error:
        raise OtherDiceError(str(error)) from None


def _take_variant(definition: Definition, text: str) -> tuple[list[Variant], str]:
    """The one that the text names, or else all of them, with the rest of the text."""
    for name in sorted(definition.variants, key=len, reverse=True):
        if match := re.search(rf"(?:^| )(?:with )?{re.escape(name.casefold())}(?= |$)", text):
            return [definition.variants[name]], text.replace(match[0], "", 1)
    return list(definition.variants.values()), text


def _spell_out(definition: Definition, variant: Variant, text: str, named: dict[str, int]) -> str:
    """A bare number is the size of an open pool, or else the modifier, or else the target."""
    if not (match := re.fullmatch(r"([0-9]{1,4})%?", text)):
        return text
    if not variant.dice.pools and len(variant.dice.shapes) == 1:
        return f"{match[1]}d{variant.dice.shapes[0]}"
    is_modifier = MODIFIER in definition.numbers and not text.endswith("%")
    named[MODIFIER if is_modifier else TARGET] = int(match[1])
    return ""
