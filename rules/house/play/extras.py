"""Sorts thrown dice into a game's extra groups: by shape, by a face's name, by colour, or else by asking."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from rules.house.definition import Extra, Variant
from rules.house.formulas import MAIN
from rules.house.play.throws import Dice
from rules.house.pools import without
from rules.house.scoring import ScoredDie, groups_showing
from rules.house.wording import die_name
from rules.scene import Note, Scene
from rules.steps import Asking, Choose, ChooseSeveral, Option, ThrowPool


@dataclass(frozen=True)
class Colours(Note):
    """What the GM has said of each mix of colours, such as that of black and white dice the black are hunger dice."""

    KEY = "house/colours"
    known: Mapping[str, tuple[str, ...]] = field(default_factory=dict)


def sort_dice(
    scene: Scene[Any, Any], step: ThrowPool, variant: Variant, dice: Dice, expected: Collection[str] = ()
) -> Asking[Dice]:
    """`expected` are the groups that a sheet says have dice in this roll."""
    if not variant.tells_groups_apart:
        return dice
    by_name = {index: groups[0] for index, die in enumerate(dice) if len(groups := groups_showing(variant, die)) == 1}
    dice = tuple(die._replace(group=by_name.get(index, die.group)) for index, die in enumerate(dice))
    extras = sorted(variant.extras.items(), key=lambda item: not item[1].fixed)
    for turn, (name, whole) in enumerate(extras, 1):
        extra = _less(whole, [dice[index].sides for index, group in by_name.items() if group == name])
        if not extra:
            continue
        unsorted = {index: die for index, die in enumerate(dice) if die.group == MAIN and index not in by_name}
        alike = {index: die for index, die in unsorted.items() if die.sides in extra.dice.shapes}
        shapes = {die.sides for die in alike.values()}
        rivals = [other for _, other in extras[turn:] if shapes & set(other.dice.shapes)]
        may_be_main = bool(shapes & set(variant.dice.shapes))
        if len(alike) <= len(extra.fixed) or not (extra.fixed or may_be_main or rivals):
            picked = set(alike)
        else:
            others = {other.colour for other in rivals} | ({""} if may_be_main else set())
            told = _colour_tells(extra, {die.colour for die in alike.values()}, others, expected=name in expected)
            picked = yield from _pick(scene, step, name, extra, alike, told=told)
        dice = tuple(die._replace(group=name) if index in picked else die for index, die in enumerate(dice))
    return dice


def _less(extra: Extra, found: Sequence[int]) -> Extra | None:
    """Without the dice that have been found. None if it has no others."""
    if not extra.fixed:
        return extra
    rest = without(extra.fixed, found)
    return extra._replace(dice=extra.dice._replace(pools=(rest,))) if rest else None


def _colour_tells(extra: Extra, seen: set[str], others: set[str], *, expected: bool) -> bool:
    """`others` are the colours of the other groups that these dice may be in. An empty one stands for any."""
    if "" not in others:
        return seen <= {extra.colour, *others}
    return extra.colour in seen or (len(seen) == 1 and bool(extra.colour) and not expected)


def _pick(
    scene: Scene[Any, Any], step: ThrowPool, name: str, extra: Extra, dice: Mapping[int, ScoredDie], *, told: bool
) -> Asking[set[int]]:
    seen = sorted({die.colour for die in dice.values()})
    mix, known = f"{name}/{'+'.join(seen)}", scene.read(Colours).known
    colours = known.get(mix, (extra.colour,))
    guess = [index for index, die in dice.items() if die.colour and die.colour in colours]
    sure = "" not in seen and (told or mix in known)
    # The key names the faces, so that an answer is not applied to other dice after a retake.
    key = f"{step.key}/{name}/{','.join(die.faces[0].symbol or str(die.value) for die in dice.values())}"
    if extra.fixed:
        sure = sure and tuple(sorted(dice[index].sides for index in guess)) == extra.fixed
        picked = yield from _pick_each(step, key, name, extra, dice, guess if sure else [])
    else:
        picked = yield from _pick_any(step, key, name, dice, guess, sure=sure)
    theirs = sorted({dice[index].colour for index in picked})
    told_by_colour = "" not in seen and all(die.colour not in theirs for i, die in dice.items() if i not in picked)
    if told_by_colour and (not sure or picked != set(guess)):
        scene.write(Colours, known={**known, mix: theirs})
    return picked


def _option(index: int, die: ScoredDie) -> Option:
    return Option(str(index), die_name(die))


def _pick_any(
    step: ThrowPool, key: str, name: str, dice: Mapping[int, ScoredDie], guess: list[int], *, sure: bool
) -> Asking[set[int]]:
    """If colour cannot tell, the question starts with the rarest colour ticked."""
    colours = [die.colour for die in dice.values()]
    rarest = min(colours, key=colours.count) if len(set(colours)) > 1 else ""
    likely = guess if sure or guess else [index for index, die in dice.items() if rarest and die.colour == rarest]
    answer = yield ChooseSeveral(
        key=key,
        who=step.who,
        whose=step.whose,
        title=f"{name.capitalize()} dice",
        options=tuple(_option(*each) for each in dice.items()),
        start=tuple(map(str, likely)),
        assumed=tuple(map(str, likely)) if sure else None,
    )
    return set(map(int, answer))


def _pick_each(
    step: ThrowPool, key: str, name: str, extra: Extra, dice: Mapping[int, ScoredDie], guess: list[int]
) -> Asking[set[int]]:
    picked: set[int] = set()
    for turn, sides in enumerate(extra.fixed):
        left = {index: die for index, die in dice.items() if die.sides == sides and index not in picked}
        if len(left) <= extra.fixed[turn:].count(sides):
            picked.update(left)
            continue
        answer = yield Choose(
            key=f"{key}/{turn}",
            who=step.who,
            whose=step.whose,
            title=f"{name.capitalize()} die {turn + 1 if extra.fixed[1:] else ''}".strip(),
            options=tuple(_option(*each) for each in left.items()),
            assumed=next((str(index) for index in guess if index in left), None),
        )
        picked.add(int(answer))
    return picked
