"""An attack: two ratings rolled, the event, its damage and where it lands."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Unpack

from rules.asking import assume, assume_number, assume_whether
from rules.dice.expression import Expression
from rules.event_chart.sheets import MAX_LOCATION_MODIFIER, Delay, EventChartScene, Fighter, Hurts, Weapon
from rules.expressions import RollOptions, parse_expression, roll
from rules.offers import announce
from rules.party import MAX_NAME_LENGTH
from rules.scene import FighterState, asks
from rules.steps import Asking, Outcome
from rules.totals import Attempt

_MAX_INCREMENTS = 100
_MAX_LOG_ENTRIES = 50


class _Location(NamedTuple):
    sides: int
    rolled: int
    modifier: int
    number: int  # held within the chart
    place: str

    def __str__(self) -> str:
        modified = f"{self.modifier:+} = {self.number}" if self.modifier else ""
        return f"d{self.sides}: {self.rolled}{modified}"


def rating_dice(scene: EventChartScene, rating: int) -> Expression:
    return parse_expression(scene.party.charts["event"][rating])


def roll_rating(
    scene: EventChartScene, who: Fighter, key: str, rating: int, title: str, line: str, **how: Unpack[RollOptions]
) -> Asking[int]:
    dice = rating_dice(scene, rating)
    return roll(scene, who, key, dice, title, (line, scene.unless_secret(who, f"Rating {rating}: {dice}")), **how)


def damage_dice(scene: EventChartScene, actor: Fighter, weapon: Weapon, event: int) -> Expression:
    """A die more for each multiple of the increment that the event passes. Reaching one is not passing it."""
    passed = min(_MAX_INCREMENTS, (event - 1) // actor.sheet.increment(weapon))
    dice = [scene.party.charts["event"][event], weapon.bonus, *[weapon.increment_die] * passed]
    return sum(map(parse_expression, dice), Expression())


def count_injuries(count: int) -> str:
    return f"{count} {'injury' if count == 1 else 'injuries'}"


def take_turn(scene: EventChartScene, actor: Fighter, others: Sequence[Fighter]) -> Asking[Outcome]:
    title = f"Round {scene.round}"
    scene.reset(Delay, actor)
    if (
        yield from assume("deed", f"{actor.short}'s action", ("Attack", "Something else"), inline=True, **asks(actor))
    ) != "Attack":
        return announce("pass", title, "PASS", f"{actor.name} does not attack")
    target = yield from scene.aim(actor, others)
    name = yield from scene.arm(actor, list(actor.sheet.arms))
    weapon = actor.sheet.arms[name]
    aimed = "aimed" in scene.party.charts and (yield from assume_whether("aimed", "Aimed blow", **asks(actor)))

    ratings, rating = target.sheet.defences(scene.party.charts["modifiers"]), actor.sheet.attack(weapon)
    default = scene.read(FighterState, target).defence or next(iter(ratings))
    secret, attack_dice = scene.is_secret(actor) or scene.is_secret(target), rating_dice(scene, rating)
    odds = Attempt("attack", attack_dice, rating_dice(scene, ratings[default])).odds("hit", secret=secret)
    line = f"{name} at {target.short}"
    attack = yield from roll_rating(scene, actor, "attack", rating, title, line, dial="target", odds=odds)

    key = f"defence/{target.id}"
    how = yield from assume(f"{key}.how", "Defence", ratings.keys(), default, inline=True, **asks(target))
    moved, defence_dice = _note_defence(scene, target, how), rating_dice(scene, ratings[how])
    blow, dodge = Attempt("attack", attack_dice, defence_dice), Attempt.to_reach(key, defence_dice, attack)
    odds = dodge.odds("avoid it", secret=secret)
    line = f"{how} v {scene.unless_secret(actor, f'attack of {attack}', actor.short)}"
    defence = yield from roll_rating(scene, target, key, ratings[how], title, line, dial=f"{key}.how", odds=odds)

    event, opening = attack - defence, f"{actor.name} attacks {target.name}"
    record = {"target": target.id, "weapon": name, "attack": attack, "defence": defence, "event": max(0, event)}
    record |= {"attempts": [blow.record(event > 0), dodge.record(event <= 0)]}
    if event <= 0:
        summary = f"{opening}: {attack} v {defence}, a miss{moved}"
        miss = announce(
            "attack", f"{actor.short} attacks {target.short}", "MISS", summary, **record, taken=0, success=False
        )
        return replace(miss, lines=(f"attack {attack}, defence {defence}",))
    hit = yield from _hit(scene, title, actor, target, weapon, event, aimed)
    return replace(
        hit,
        summary=f"{opening}: {hit.summary}{moved}",
        why=(f"Attack {attack} less defence {defence} is event {event}.", *hit.why),
        record={**record, **hit.record},
    )


def _note_defence(scene: EventChartScene, who: Fighter, how: str) -> str:
    """Remember it for next time. For an evasion, return the words that end the summary."""
    if how != "Unaware":
        scene.write(FighterState, who, defence=how)
    if how != "Evade":
        return ""
    scene.write(Delay, who, seconds=scene.read(Delay, who).seconds + 1)
    return f"; {who.name} evades{scene.unless_secret(who, f' {who.sheet.walking // 2}')}, 1 s later"


def _hit(
    scene: EventChartScene, title: str, actor: Fighter, target: Fighter, weapon: Weapon, event: int, aimed: bool
) -> Asking[Outcome]:
    dice = damage_dice(scene, actor, weapon, event)
    damage = yield from roll(scene, actor, "damage", dice, title, (f"Event {event}: damage", str(dice)))
    location = yield from _locate(scene, title, actor, weapon, aimed)
    taken, hurts = max(0, damage - target.sheet.damage_resistance), scene.read(Hurts, target)
    injuries = taken // target.sheet.injury_reduction
    if taken:
        log = (*hurts.log, f"{taken} {weapon.type}, {location.place}"[:MAX_NAME_LENGTH])[-_MAX_LOG_ENTRIES:]
        scene.write(Hurts, target, damage=hurts.damage + taken, injuries=hurts.injuries + injuries, log=log)
    amount = scene.unless_secret(target, f"{taken} {weapon.type}", weapon.type)
    where = scene.unless_secret(actor, str(location), str(location._replace(modifier=0)))
    resisted = scene.unless_secret(
        target, f"Damage {damage} less Resistance {target.sheet.damage_resistance} is {taken}."
    )
    return Outcome(
        kind="attack",
        title=f"{actor.short} hits {target.short}",
        headline=location.place.upper(),
        lines=(f"{amount} damage", f"{count_injuries(injuries)}; {where}"),
        summary=f"{amount} to the {location.place} ({where}), {count_injuries(injuries)}",
        success=taken > 0,
        why=(resisted,) if resisted else (),
        record={
            "damage": damage,
            "location_roll": location.rolled,
            "location": location.number,
            "place": location.place,
            "taken": taken,
            "victim": target.id if taken else None,
            "injuries": injuries,
        },
    )


def _locate(scene: EventChartScene, title: str, actor: Fighter, weapon: Weapon, aimed: bool) -> Asking[_Location]:
    """The sheet's modifiers are sized for the d60, so an aimed blow starts with none."""
    chart, sides = (scene.party.charts["aimed"], 16) if aimed else (scene.party.charts["hit"], 60)
    default = 0 if aimed else actor.sheet.location_modifier(weapon)
    modifier = yield from assume_number(
        "shift", "Location modifier", -MAX_LOCATION_MODIFIER, MAX_LOCATION_MODIFIER, default
    )
    line = "Location" + (scene.unless_secret(actor, f" {modifier:+}") if modifier else "")
    rolled = yield from roll(scene, actor, "where", Expression.of((sides,)), title, (line,))
    number = chart.clamp(rolled + modifier)
    return _Location(sides, rolled, modifier, number, chart[number])
