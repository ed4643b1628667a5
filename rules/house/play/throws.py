"""Asks for dice, and for the further throws that rerolls, exploding dice and pushes bring."""

from collections.abc import Sequence
from itertools import count

from rules.house.definition import Rerolls, Variant
from rules.house.formulas import Measure
from rules.house.pools import to_throw
from rules.house.scoring import ScoredDie, numbered, scored_dice
from rules.steps import Asking, OddsRequest, ThrowPool

Dice = tuple[ScoredDie, ...]
_MAX_LISTED = 6  # faces named in a prompt


def positions(dice: Dice, rule: Measure | None) -> list[int]:
    return [index for index, die in enumerate(dice) if die.is_in(rule)]


def pushable(dice: Dice, rerolls: Rerolls) -> list[int]:
    """A die that has exploded is not pushed."""
    return [i for i in positions(dice, rerolls.push) if len(dice[i].faces) == 1 + (dice[i].sides == 100)]


def throw_again(
    variant: Variant,
    first: ThrowPool,
    name: str,
    title: str,
    dice: Sequence[ScoredDie],
    odds: OddsRequest | None = None,
) -> Asking[list[ScoredDie]]:
    """A new face for each of these dice, in their order. `first` is the step that threw them."""
    pool = to_throw([die.sides for die in dice])
    values = dict.fromkeys(die.faces[0].symbol or die.value for die in sorted(dice, key=lambda die: die.value))
    which = "the one that shows" if len(dice) == 1 else "those that show"
    step = ThrowPool(
        key=f"{first.key}/{name}",
        title=title,
        who=first.who,
        whose=first.whose,
        pool=pool,
        prompt=f"Again: {pool}",
        lines=(f"Throw {which} {', '.join(map(str, values))}",) if len(values) <= _MAX_LISTED else (),
        roller=first.roller,
        exact=True,
        odds=odds,
        aside=True,
        coloured=True,
        colours=tuple((die.sides, die.colour) for die in dice if die.colour),
        face_names=first.face_names,
        rethrown=tuple(face for die in dice for face in die.faces),
    )
    new, matched = list(scored_dice((yield step))), dict[int, ScoredDie]()
    for same_colour in (True, False):
        for index, old in enumerate(dice):
            alike = (die for die in new if die.sides == old.sides and (die.colour == old.colour or not same_colour))
            if index not in matched and (die := next(alike, None)):
                new.remove(die)
                matched[index] = numbered(variant, die._replace(group=old.group, colour=old.colour or die.colour))
    return [matched[index] for index in range(len(dice))]


def reroll(
    variant: Variant,
    first: ThrowPool,
    name: str,
    title: str,
    dice: Dice,
    which: Sequence[int],
    odds: OddsRequest | None = None,
) -> Asking[Dice]:
    """The new faces replace the old."""
    if not which:
        return dice
    new = dict(
        zip(which, (yield from throw_again(variant, first, name, title, [dice[i] for i in which], odds)), strict=True)
    )
    return tuple(new.get(index, die) for index, die in enumerate(dice))


def explode(variant: Variant, first: ThrowPool, name: str, dice: Dice, which: Sequence[int]) -> Asking[Dice]:
    """Follows the dice at these positions for as long as they explode, or earn more dice."""
    rerolls = variant.rerolls
    result, going = list(dice), {index: dice[index] for index in which}
    for turn in count(1):
        if not (going := {i: die for i, die in going.items() if die.is_in(rerolls.explode or rerolls.again)}):
            break
        new = yield from throw_again(variant, first, f"{name}{turn}", "Exploding dice", list(going.values()))
        going = dict(zip(going, new, strict=True))
        for index, die in going.items():
            if rerolls.explode:
                result[index] = result[index].followed_by(die)
            else:
                result.append(die)
    return tuple(result)


def throw_once_more(variant: Variant, first: ThrowPool, dice: Dice) -> Asking[Dice]:
    """Follows the dice to which one more throw is added, or from which it is subtracted."""
    rerolls = variant.rerolls
    signs = dict.fromkeys(positions(dice, rerolls.add), 1) | dict.fromkeys(positions(dice, rerolls.subtract), -1)
    result = list(dice)
    for sign, title in ((1, "Add a throw"), (-1, "Subtract a throw")):
        if which := [index for index in signs if signs[index] == sign]:
            new = yield from throw_again(variant, first, f"once{sign:+}", title, [dice[index] for index in which])
            for index, die in zip(which, new, strict=True):
                result[index] = dice[index].followed_by(die, sign)
    return tuple(result)


def follow(variant: Variant, first: ThrowPool, dice: Dice) -> Asking[Dice]:
    """Every further throw that the rules demand."""
    rerolls = variant.rerolls
    dice = yield from reroll(variant, first, "reroll", "Reroll", dice, positions(dice, rerolls.reroll))
    exploding = positions(dice, rerolls.explode or rerolls.again)
    dice = yield from throw_once_more(variant, first, dice)
    return (yield from explode(variant, first, "more", dice, exploding))
