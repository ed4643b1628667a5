"""What a weapon and a power have in common: aiming, the defence against it, and the damage."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from rules.dice.expression import Expression
from rules.expressions import roll
from rules.game import DEAD
from rules.roll_under import live_action
from rules.roll_under.defences import Defence, choose_defence
from rules.roll_under.sheets import Hero, Hurts, RollUnderScene, condition, endurance, level
from rules.roll_under.sums import Result
from rules.roll_under.trials import attempt, make_test
from rules.steps import Asking, Outcome

_COMBINED_DICE = 2
MISSES = ("miss", "fumble")  # the words for a strike that nobody had to stop


class Aim(NamedTuple):
    """The attacker's test."""

    who: Hero
    base: str
    skill: str
    line: str
    is_power: bool = False  # it can only be dodged, and it follows the casting test

    @property
    def stage(self) -> str:
        return "aim" if self.is_power else ""


class Strike(NamedTuple):
    margins: Mapping[Hero, int]  # for each who is hit
    record: Mapping[str, Any]
    stopped: str = ""  # a word for what stopped the last of the others
    defence: Defence | None = None  # if that is what stopped it


def _miss(result: Result) -> str:
    return MISSES[result.fumble]


def _defence_base(who: Hero, defence: Defence) -> str:
    return who.sheet.skill(defence.skill).attribute or "Agility"


def strike(scene: RollUnderScene, title: str, aim: Aim, targets: Sequence[Hero]) -> Asking[Strike]:
    if scene.rulings.live_action:
        return _live_strike(scene, title, aim, targets)
    return (_combined_strike if scene.rulings.combined_roll else _opposed_strike)(scene, title, aim, targets)


def unopposed_strike(
    scene: RollUnderScene, title: str, aim: Aim, targets: Sequence[Hero], key: str = "attack"
) -> Asking[Strike]:
    trial = yield from make_test(
        scene, key, aim.who, title, aim.line, aim.base, aim.skill, dial="target", stage=aim.stage
    )
    if not trial.result.success:
        return Strike({}, trial.record(), _miss(trial.result))
    return Strike(dict.fromkeys(targets, trial.result.by), trial.record())


def _opposed_strike(scene: RollUnderScene, title: str, aim: Aim, targets: Sequence[Hero]) -> Asking[Strike]:
    """One throw aims at them all, and each defends alone."""
    result = yield from unopposed_strike(scene, title, aim, targets)
    for target in result.margins:
        if defence := (yield from choose_defence(scene, target, dodge_only=aim.is_power)):
            line, base = f"{defence.label} v {aim.who.short}", _defence_base(target, defence)
            trial = yield from attempt(scene, f"defence/{target.id}", target, title, line, base, defence.skill)
            record = {**result.record, "defences": {**result.record.get("defences", {}), target.id: trial.record()}}
            result = result._replace(record=record)
            if trial.result.success:
                margins = {who: margin for who, margin in result.margins.items() if who is not target}
                result = Strike(margins, record, defence.word, defence)
    return result


def _combined_strike(scene: RollUnderScene, title: str, aim: Aim, targets: Sequence[Hero]) -> Asking[Strike]:
    """No defence roll. Of several targets, the best defended sets the dice."""
    levels = []
    for target in targets:
        defence = yield from choose_defence(scene, target, dodge_only=aim.is_power, inline=False)
        levels.append(level(scene, target, defence.skill) if defence else 0)
    dice = _COMBINED_DICE + max(levels)
    trial = yield from attempt(
        scene, "attack", aim.who, title, aim.line, aim.base, aim.skill, dice, "target", aim.stage
    )
    if not trial.result.success:
        return Strike({}, trial.record(), _miss(trial.result))
    return Strike(dict.fromkeys(targets, trial.result.by), trial.record())


def _live_strike(scene: RollUnderScene, title: str, aim: Aim, targets: Sequence[Hero]) -> Asking[Strike]:
    """A contest with each target who defends, and a test against any who does not."""
    results = []
    for target in targets:
        key = f"attack/{target.id}"
        if not (defence := (yield from choose_defence(scene, target, dodge_only=aim.is_power, inline=False))):
            results.append((yield from unopposed_strike(scene, title, aim, [target], key)))
            continue
        defender = live_action.Side(target, _defence_base(target, defence), defence.skill)
        trial = yield from live_action.contest(scene, key, live_action.Side(aim.who, aim.base, aim.skill), defender)
        margins = {target: trial.result.by} if trial.result.success else {}
        results.append(Strike(margins, trial.record(), "" if margins else defence.word))
    margins = {who: margin for result in results for who, margin in result.margins.items()}
    return Strike(margins, results[0].record, results[-1].stopped)


def roll_amount(scene: RollUnderScene, title: str, who: Hero, dice: Expression, label: str = "Damage") -> Asking[int]:
    """Damage or healing, which is at least 1."""
    lines = (scene.unless_secret(who, f"{label} {dice}", label),)
    return max(1, (yield from roll(scene, who, "damage", dice, title, lines)))


def with_margin(scene: RollUnderScene, dice: Expression, record: Mapping[str, Any]) -> Expression:
    """The Awesome strikes option."""
    return dice + Expression.of(plus=record["by"]) if scene.rulings.awesome_strikes else dice


def short_names(people: Sequence[Hero]) -> str:
    """For a title."""
    return f"{len(people)} targets" if people[1:] else people[0].short


def harm(
    scene: RollUnderScene, actor: Hero, opening: str, damages: Mapping[Hero, int], record: Mapping[str, Any]
) -> Outcome:
    taken, results = {}, {}
    for victim, damage in damages.items():
        taken[victim.id] = max(0, damage - victim.sheet.armour)
        total = scene.read(Hurts, victim).damage + taken[victim.id]
        scene.write(Hurts, victim, damage=total)
        figures = scene.unless_secret(
            victim, f"takes {taken[victim.id]}, damage now {total}/{endurance(scene, victim)}", "is hit"
        )
        results[victim] = ", ".join(filter(None, (figures, condition(scene, victim))))
    first, damage = next(iter(damages.items()))
    lines = tuple(f"{victim.short} {result}" for victim, result in results.items())
    return Outcome(
        kind="attack",
        title=f"{actor.short} hits {short_names(list(damages))}",
        headline=condition(scene, first).upper() or f"{damage} DAMAGE",
        lines=("Critical hit. " * record["critical"] + "; ".join(lines),),
        summary=f"{opening}: {'; '.join(f'{victim.name} {result}' for victim, result in results.items())}",
        why=lines,
        success=any(taken.values()),
        record={
            **record,
            "damage": damage,
            "taken": taken,
            "victim": next((key for key, amount in taken.items() if amount), None),
            "dead": any(condition(scene, victim) == DEAD for victim in damages),
            "down": any(condition(scene, victim) for victim in damages),
        },
    )
