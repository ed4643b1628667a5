"""Using a power: the casting test, aiming it, and its harm, healing or other effect."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from rules.asking import assume, assume_number, choose_several
from rules.game import DEAD
from rules.offers import announce
from rules.roll_under import live_action, sums
from rules.roll_under.sheets import Hero, Hurts, RollUnderScene, aim_at_creature, condition, endurance
from rules.roll_under.strikes import Aim, Strike, harm, roll_amount, short_names, strike, unopposed_strike, with_margin
from rules.roll_under.trials import make_test
from rules.scene import FighterState, asks, names
from rules.steps import Asking, Outcome

_CONTROL = "Control"
_MAX_LEVEL = 9  # 64 dice
_EFFECTS = {"harm": "Harms", "heal": "Heals", "none": "Does no harm"}


def peaceful_powers(who: Hero) -> list[str]:
    return [name for name in who.sheet.powers if who.sheet.effect_of(name) != "harm"]


def use_outside_a_fight(scene: RollUnderScene, able: Sequence[Hero]) -> Asking[Outcome]:
    actor = yield from scene.pick("who", "Who uses a power?", able)
    outcome = yield from use_power(scene, "Power", actor, [who for who in scene.characters if who is not actor])
    return replace(outcome, record={"who": actor.id, **outcome.record})


def use_power(scene: RollUnderScene, title: str, actor: Hero, others: Sequence[Hero]) -> Asking[Outcome]:
    name = yield from assume(
        "power", "Power", actor.sheet.powers.keys() if scene.round else peaceful_powers(actor), **asks(actor)
    )
    effects = {key: label for key, label in _EFFECTS.items() if scene.round or key != "harm"}
    effect = yield from assume(f"effect/{name}", "Effect", effects, actor.sheet.effect_of(name), **asks(actor))
    targets, power = yield from _choose_targets(scene, actor, others, effect, actor.sheet.power(name))
    on_self = targets == [actor]
    reach = "" if on_self else (yield from assume("reach", "Range", {"Agility": "Up close", "Perception": "At range"}))

    opening, line = f"{actor.name} uses {name}", f"{name} on {targets[0].short}"
    cast = yield from make_test(scene, "cast", actor, title, line, "Willpower", _CONTROL, dial="target", stage="cast")
    used = f"{actor.short} uses {name}"
    record: dict[str, Any] = {"power": name, "effect": effect, "cast": cast.record(), "damage": 0}
    if not cast.result.success:
        word = cast.result.word
        return announce("power", used, word.upper(), f"{opening}: {word}", **record, **cast.record())
    aim = Aim(actor, reach, _CONTROL, f"Aim at {targets[0].short}", is_power=True)
    if on_self:
        result = Strike({actor: cast.result.by}, cast.record())
    elif effect == "heal" or (effect == "none" and all(target.foe == actor.foe for target in targets)):
        result = yield from unopposed_strike(scene, title, aim, targets)
    else:
        result = yield from strike(scene, title, aim, targets)
    record |= result.record
    if not result.margins:
        outcome = announce("power", used, result.stopped.upper(), f"{opening}: {result.stopped}", **record)
        return replace(outcome, success=False)
    if effect == "none":
        summary = f"{opening} on {', '.join(who.name for who in result.margins)}"
        return announce("power", used, "IT WORKS", summary, **record, affected=[who.id for who in result.margins])
    amounts = yield from _amounts(scene, title, actor, result, power, effect)
    if effect == "heal":
        return _heal(scene, actor, opening, amounts, record)
    return replace(harm(scene, actor, opening, amounts, record), kind="power")


def _choose_targets(
    scene: RollUnderScene, actor: Hero, others: Sequence[Hero], effect: str, power: int
) -> Asking[tuple[list[Hero], int]]:
    """The targets, and the levels that are left once some have gone on doubling them."""
    people = _patients(scene, actor) if effect == "heal" else list(others)
    if effect == "none":
        people.append(actor)
    if effect == "harm":
        first = yield from aim_at_creature(scene, actor, people)
    else:  # not remembered, or their next attack would be aimed at a friend
        default = scene.read(FighterState, actor).target if effect == "none" else ""
        first = scene.person(
            (yield from assume("target", "Target", names(people), default, sticky=True, **asks(actor)))
        )
    doublings = (
        (yield from assume_number("spread", "Levels on targets", 0, power - 1, **asks(actor))) if power > 1 else 0
    )
    more: list[str] = []
    if room := 2**doublings - 1:
        rest = names([who for who in people if who is not first])
        more = (yield from choose_several("more", f"Up to {room} more", rest, **asks(actor)))[:room]
    return [first, *map(scene.person, more)], power - doublings


def _patients(scene: RollUnderScene, actor: Hero) -> list[Hero]:
    """The living who are there, knocked out or not: the healer's side first, and the worst hurt first."""
    there = (
        [who for who in scene.fighters if not scene.read(FighterState, who).left] if scene.round else scene.characters
    )
    living = [who for who in there if not who.sheet.hit_points and condition(scene, who) != DEAD]
    return sorted(living, key=lambda who: (who.foe != actor.foe, -scene.read(Hurts, who).damage))


def _amounts(
    scene: RollUnderScene, title: str, actor: Hero, result: Strike, power: int, effect: str
) -> Asking[dict[Hero, int]]:
    if scene.rulings.live_action:
        return {who: live_action.amount(scene, margin) for who, margin in result.margins.items()}
    dice = sums.power_damage(min(_MAX_LEVEL, power))
    if effect == "heal":
        amount = yield from roll_amount(scene, title, actor, dice, "Healing")
    else:
        amount = yield from roll_amount(scene, title, actor, with_margin(scene, dice, result.record))
    return dict.fromkeys(result.margins, amount)


def _heal(
    scene: RollUnderScene, actor: Hero, opening: str, amounts: Mapping[Hero, int], record: Mapping[str, Any]
) -> Outcome:
    healed, results = {}, {}
    for who, amount in amounts.items():
        before, was_down = scene.read(Hurts, who).damage, condition(scene, who)
        healed[who.id] = min(before, amount)
        damage, limit = before - healed[who.id], endurance(scene, who)
        scene.write(
            Hurts, who, damage=damage, dying=False, fainted=bool(was_down) and scene.rulings.tougher and damage >= limit
        )
        figures = scene.unless_secret(who, f"heals {healed[who.id]}, damage now {damage}/{limit}", "heals")
        results[who] = ", ".join(filter(None, (figures, condition(scene, who) or ("wakes" if was_down else ""))))
    first = next(iter(amounts))
    return Outcome(
        kind="power",
        title=f"{actor.short} heals {short_names(list(amounts))}",
        headline=scene.unless_secret(first, f"{healed[first.id]} HEALED", "HEALED"),
        lines=("; ".join(f"{who.short} {result}" for who, result in results.items()),),
        summary=f"{opening}: {'; '.join(f'{who.name} {result}' for who, result in results.items())}",
        success=True,
        record={**record, "healed": healed},
    )
