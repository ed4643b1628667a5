"""A turn of roll-under combat: the choice of action, an attack with a weapon, and staying awake afterwards."""

from collections.abc import Sequence
from dataclasses import replace

from rules.asking import assume, assume_number
from rules.dice import MAX_DICE, Pool, percent
from rules.dice.expression import Expression
from rules.offers import announce
from rules.roll_under import live_action, sums
from rules.roll_under.defences import is_broken, is_unarmed, skill_with, unbroken_weapons, weapon_named
from rules.roll_under.powers import use_power
from rules.roll_under.sheets import (
    Growth,
    Hero,
    Hurts,
    RollUnderScene,
    aim_at_creature,
    attribute,
    condition,
    endurance,
    level,
)
from rules.roll_under.strikes import MISSES, Aim, Strike, harm, roll_amount, strike, with_margin
from rules.scene import asks
from rules.steps import Asking, Outcome


def take_turn(scene: RollUnderScene, actor: Hero, others: Sequence[Hero]) -> Asking[Outcome]:
    title = f"Round {scene.round}"
    actions = {"attack": "Attack", **({"power": "Use a power"} if actor.sheet.powers else {}), "pass": "Something else"}
    action = yield from assume("deed", f"{actor.short}'s action", actions, **asks(actor), inline=True)
    if action == "pass":
        outcome = announce("pass", title, "PASS", f"{actor.name} does not attack")
    else:
        outcome = yield from (_attack if action == "attack" else use_power)(scene, title, actor, others)
    return (yield from _stay_awake(scene, actor, outcome))


def _attack(scene: RollUnderScene, title: str, actor: Hero, others: Sequence[Hero]) -> Asking[Outcome]:
    target = yield from aim_at_creature(scene, actor, others)
    weapon = yield from scene.arm(actor, unbroken_weapons(scene, actor))
    skill = skill_with(scene, actor, weapon)
    aim = Aim(actor, actor.sheet.skill(skill).attribute or "Agility", skill, f"{weapon} at {target.short}")
    result = yield from strike(scene, title, aim, [target])
    opening, record = f"{actor.name} attacks {target.name}", {"target_id": target.id, "weapon": weapon, **result.record}
    if result.margins:
        damage = yield from _weapon_damage(scene, title, actor, weapon, result)
        return harm(scene, actor, opening, {target: damage}, record)
    summary, lines = f"{opening}: {result.stopped}", [f"{target.short} is unhurt"]
    if scene.rulings.objects and result.defence and result.defence.weapon:
        half = (yield from _weapon_damage(scene, title, actor, weapon, result)) // 2
        breaks = [_wear(scene, actor, weapon, half), _wear(scene, target, result.defence.weapon, half)]
        lines = [f"{half} damage to each weapon", *filter(None, breaks)]
        summary = ", ".join([summary, *lines])
    headline = result.stopped if result.stopped in MISSES else f"{target.short} {result.stopped}"
    outcome = announce("attack", f"{actor.short} attacks {target.short}", headline.upper(), summary, **record, damage=0)
    return replace(outcome, lines=tuple(lines), success=False)


def _weapon_damage(scene: RollUnderScene, title: str, actor: Hero, name: str, result: Strike) -> Asking[int]:
    if scene.rulings.live_action:
        return live_action.amount(scene, result.record["by"])
    weapon, rank = weapon_named(actor, name), level(scene, actor, skill_with(scene, actor, name))
    martial_arts = scene.rulings.martial_arts if weapon.martial or is_unarmed(name) else "off"
    might = attribute(scene, actor, "Strength") + rank
    max_trades = sums.max_trades(might)
    trades = (
        (yield from assume_number("trades", "Trade +4s for dice", 0, max_trades, **asks(actor))) if max_trades else 0
    )
    dice = sums.weapon_damage(might, trades) + Expression.of(plus=weapon.bonus + (rank if martial_arts == "add" else 0))
    damage = yield from roll_amount(scene, title, actor, with_margin(scene, dice, result.record))
    return damage * max(1, rank) if martial_arts == "extreme" else damage


def _wear(scene: RollUnderScene, who: Hero, weapon: str, damage: int) -> str:
    """Damage a weapon, and say so if it breaks."""
    if is_unarmed(weapon):
        return ""
    wear = scene.read(Growth, who).wear
    total = wear.get(weapon, 0) + max(0, damage - weapon_named(who, weapon).armour)
    scene.write(Growth, who, wear={**wear, weapon: total})
    return f"{who.name}'s {weapon} breaks" if is_broken(scene, who, weapon) else ""


def _stay_awake(scene: RollUnderScene, who: Hero, outcome: Outcome) -> Asking[Outcome]:
    """With the Tougher option, at the end of each turn spent at 0 hit points or below."""
    below = scene.read(Hurts, who).damage - endurance(scene, who)
    if not scene.rulings.tougher or below < 0:
        return outcome
    health = attribute(scene, who, "Health")
    if scene.rulings.live_action:
        trial = yield from live_action.attempt("awake", asks(who), health, "Staying awake", ("Stay awake",), below // 5)
        scene.write(Hurts, who, fainted=not trial.result.success, dying=trial.result.fumble)
    else:
        dice = min(MAX_DICE, sums.DEFAULT_DICE + below // 5)
        odds = scene.unless_secret(who, f"{health} or under: {percent(sums.chance(health, dice))}")
        lines = (outcome.headline.capitalize(), odds)
        thrown = yield from scene.throw(who, "awake", Pool(d6=dice), title="Stay awake", lines=lines, aside=True)
        faces = [die.value for die in thrown]
        scene.write(Hurts, who, fainted=sum(faces) > health, dying=faces.count(6) >= 3)
    states = {"dying": "is dying: 5 minutes for help", "knocked out": "faints", "": "stays awake"}
    state = states[condition(scene, who)]
    lines_shown, summary = (f"{who.short} {state}", *outcome.lines), f"{outcome.summary}; {who.name} {state}"
    return replace(outcome, lines=lines_shown, summary=summary)
