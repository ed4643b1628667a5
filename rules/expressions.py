"""Rolls on the sheets and charts of a game: reading them, and having a person throw them with real or made dice."""

import re
from collections.abc import Sequence
from itertools import combinations
from typing import Any, TypedDict, Unpack

from rules.dice import MAX_DICE, SHAPES, Pool, RulesError
from rules.dice.expression import Expression, Sides
from rules.dice.made import RECIPES, RolledDie
from rules.dice.notation import parse_notation
from rules.party import S, SheetError
from rules.scene import Person, Scene, asks
from rules.steps import Asking, ColouredDie, OddsRequest, Roller, ThrowPool
from rules.throwing import Thrower

_REAL_OR_MADE = (4, 12, 20)


class RollOptions(TypedDict, total=False):
    """Passed on to each ThrowPool of a roll."""

    odds: OddsRequest | None
    dial: str
    roller: Roller
    aside: bool
    alone: bool


def normalize_number(text: str) -> str:
    """Undo what spreadsheets do to a whole number: a typographic minus, and a trailing `.0`."""
    return re.sub(r"(?<=[0-9])[.,]0{1,2}$", "", re.sub("[\u2212\u2013] *", "-", text.strip()))


def parse_expression(text: str) -> Expression:
    """A cell of a sheet or a chart, which holds a roll or just a number."""
    return parse_notation(normalize_number(text))


def check_expression(text: str, *place: str) -> None:
    """Raise SheetError, with `place`, if a sheet's text is not a roll or a number."""
    try:
        parse_expression(text)
    except RulesError as error:
        raise SheetError(str(error), *place) from None


def roll(
    scene: Scene[S, Any],
    who: Person[S],
    key: str,
    dice: Expression,
    title: str,
    lines: Sequence[str] = (),
    **how: Unpack[RollOptions],
) -> Asking[int]:
    """The expression's total. For a simple sum, the GM may accept other dice than those asked for."""
    if dice.is_simple:
        return dice.plus + sum((yield from roll_each(scene, who, key, dice.added_dice, title, lines, **how)))
    return (yield from _MadeDiceThrower(scene, _step(scene, who, key, title, lines, how)).roll(dice)).total


def roll_each(
    scene: Scene[S, Any],
    who: Person[S],
    key: str,
    dice: Sequence[int],
    title: str,
    lines: Sequence[str] = (),
    **how: Unpack[RollOptions],
) -> Asking[list[int]]:
    """The value of each die."""
    thrower = _MadeDiceThrower(scene, _step(scene, who, key, title, lines, how))
    return [die.value for die in (yield from thrower.each(key, dice, exact=False))]


def _step(
    scene: Scene[S, Any], who: Person[S], key: str, title: str, lines: Sequence[str], how: RollOptions
) -> ThrowPool:
    how.setdefault("roller", scene.roller(who))
    return ThrowPool(key=key, title=title, lines=tuple(lines), prompt=f"{who.short}:", **asks(who), **how)


class _MadeDiceThrower(Thrower):
    """For games that are played with d6, d8 and d10: a made die is accepted for a d4, d12 or d20 too."""

    def each(self, key: str, wanted: Sequence[Sides], *, exact: bool = True) -> Asking[list[RolledDie]]:
        """A step has one key whichever dice answer it, and saved actions depend on those keys."""
        common = sorted(int(sides) for sides in wanted if sides in SHAPES)
        others = dict(enumerate(sides for sides in wanted if sides not in SHAPES))  # those still to be thrown
        dice: list[RolledDie] = []
        for start in range(0, len(common), MAX_DICE):
            batch = common[start : start + MAX_DICE]
            real = [int(sides) for sides in others.values() if sides in _REAL_OR_MADE][: MAX_DICE - len(batch)]
            hint = f"No d{real[0]}? Throw {Pool.of(batch)}" if real else ""
            pool, alternatives = Pool.of(batch + real), _without_a_shape(batch, real)
            dice += _tick_off(
                _real((yield from self.ask(f"{key}/{start}", pool, hint, alternatives, exact=exact))), others
            )
        while others:
            index, sides = next(iter(others.items()))
            thrown = yield from self._one_kind(f"{key}/d{sides}/{index}", sides, list(others.values()).count(sides))
            dice += _tick_off(thrown, others)
        return dice

    def _one_kind(self, key: str, sides: Sides, number: int) -> Asking[list[RolledDie]]:
        """All the real dice of one shape, or else made ones."""
        if sides == 100:
            return [(yield from self.d100(f"{key}/1", f"{key}/2"))]
        if sides not in _REAL_OR_MADE:
            return (yield from self.made(key, sides, number))
        real, instead = Pool.of([int(sides)] * min(number, MAX_DICE)), RECIPES[sides].throws[0]
        thrown = yield from self.ask(f"{key}/1", real, f"No d{sides}? Throw {instead}", (instead,))
        return _real(thrown) if thrown[0].die.sides == sides else (yield from self.made(key, sides, 1, thrown))


def _real(thrown: Sequence[ColouredDie]) -> list[RolledDie]:
    return [RolledDie.of(die) for die, _ in sorted(thrown)]


def _without_a_shape(common: list[int], real: list[int]) -> tuple[Pool, ...]:
    """The pool as a group would throw it that lacks one or more of the shapes in `real`."""
    shapes = sorted(set(real))
    owned = (subset for size in range(len(shapes)) for subset in combinations(shapes, size))
    return tuple(Pool.of(common + [sides for sides in real if sides in subset]) for subset in owned)


def _tick_off(thrown: list[RolledDie], others: dict[int, Sides]) -> list[RolledDie]:
    """Take the dice that were thrown out of `others`."""
    for die in thrown:
        if (index := next((index for index, sides in others.items() if sides == die.sides), None)) is not None:
            del others[index]
    return thrown
