"""Gives newcomers their places in the turn order: by a roll, by a number on their sheets, or as the GM says."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from rules.asking import assume
from rules.dice.expression import Expression
from rules.fight import order
from rules.house.definition import Definition
from rules.house.effects import FightRules
from rules.house.formulas import MODIFIER, SCORE, UnsetError, evaluate
from rules.house.play import prompts
from rules.house.play.action import RollAction
from rules.house.play.figures import Figures, HousePerson, HouseScene
from rules.house.play.prompts import RollRequest
from rules.house.rolls.named import named_roll
from rules.house.rolls.preparing import roll_from, sheet_text
from rules.steps import Asking
from rules.throwing import Thrower


def settle(game: Definition, fight: FightRules, scene: HouseScene) -> Asking[None]:
    """Ties go to the higher modifier, and then to the party. NPCs of one template share their place."""
    placed, groups = set(order.ids(scene)), dict[str, list[HousePerson]]()
    for person in (each for each in scene.fighters if each.id not in placed):
        groups.setdefault(person.sheet.id, []).append(person)
    for group in groups.values():
        first, initiative = group[0], (0, 0, 0)
        if fight.order_roll:
            initiative = (*(yield from _roll(game, fight.order_roll, scene, group)), int(not first.foe))
        elif fight.order_number is not None:
            with suppress(UnsetError):
                initiative = (evaluate(fight.order_number, Figures(game, scene, first).values), 0, int(not first.foe))
        for person in group:
            order.add(scene, person, initiative)
    if not placed and len(groups) > 1 and not fight.order_roll:
        yield from _rearrange(scene, list(groups.values()))


def _roll(game: Definition, name: str, scene: HouseScene, group: Sequence[HousePerson]) -> Asking[tuple[int, int]]:
    """The total and the modifier. A sheet that lacks the roll throws the game's usual dice."""
    person, label = group[0], f"{name}, for all {len(group)}" if group[1:] and not group[0].masked else name
    text, prefix = sheet_text(person.sheet.rolls, name), f"order/{person.id}/"
    found = named_roll(game, name, text) if text else None
    if isinstance(found, Expression):
        step = replace(prompts.step_for(scene, person, f"{prefix}plain", label), aside=True)
        return (yield from Thrower(scene, step).roll(found)).total, found.plus
    rules, roll = found[:2] if found else (game, roll_from(game))
    request = RollRequest(rules, roll, person, label, prefix, price=None, for_order=True)
    request = prompts.with_secrets(request, scene, person, set(rules.numbers))
    verdict = yield from RollAction(scene, request).play()
    return verdict.values[SCORE], roll.numbers.get(MODIFIER, 0)


def _rearrange(scene: HouseScene, groups: list[list[HousePerson]]) -> Asking[None]:
    """The start of the fight needs only its OK, unless the GM wants another order."""
    if (yield from assume("order/set", "Order", {"": "As listed", "set": "Set the order"}, inline=True)):
        groups.sort(key=lambda group: order.place_of(scene, group[0]))
        last = None
        while groups:
            firsts = {group[0]: group for group in groups}
            title = "Who is next?" if last else "Who is first?"
            groups.remove(group := firsts[(yield from scene.pick(f"order/{len(groups)}", title, list(firsts)))])
            for person in group:
                order.move(scene, person, last)
                last = person
