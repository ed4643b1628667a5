"""Tests and contests."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from itertools import count
from typing import Any

from rules.asking import assume, assume_number, assume_whether, choose
from rules.checks import GroupResult, assume_group, choose_group_skill, choose_skill, group_outcome
from rules.dice import Die, Pool, percent
from rules.offers import announce
from rules.party import spelt_as
from rules.roll_under import live_action
from rules.roll_under.sheets import ATTRIBUTES, Growth, Hero, RollUnderScene, attribute, level, skills
from rules.roll_under.sums import AVERAGE, DEFAULT_DICE, Result, chance, judge
from rules.scene import asks
from rules.steps import Asking, Outcome, Seat, ThrowPool

_MAX_DICE = 30
_UNTRAINED = "Untrained"


@dataclass(frozen=True)
class Trial:
    """A test that has been thrown."""

    target: int
    faces: tuple[int, ...]

    @property
    def result(self) -> Result:
        return judge(self.target, self.faces)

    def record(self) -> dict[str, Any]:
        return {**asdict(self.result), "target": self.target, "total": sum(self.faces), "dice": len(self.faces)}

    def outcome(self, title: str, who: str, *, secret: bool = False) -> Outcome:
        figures = f"rolled {sum(self.faces)}" + ("" if secret else f" v {self.target}, by {self.result.by}")
        margin = (
            f"{'made' if self.result.success else 'missed'} {f'by {self.result.by}' if self.result.by else 'exactly'}"
        )
        return Outcome(
            kind="test",
            title=title,
            headline="CRITICAL SUCCESS" if self.result.critical else self.result.word.upper(),
            lines=(f"rolled {sum(self.faces)}",)
            if secret
            else (f"rolled {sum(self.faces)}, target {self.target}", margin),
            summary=f"{who}: {self.result.word} ({figures})",
            record=self.record(),
            success=self.result.success,
        )


def _extra_dice(key: str, who: str, whose: str, dice: tuple[Die, ...], suffix: str = "") -> Asking[tuple[int, ...]]:
    """The GM may ask for more dice on a roll already made, any number of times."""
    faces = [die.value for die in dice]
    for time in count():
        label = f"More dice, throw {time + 2}" if time else "More dice on top"
        if not (more := (yield from assume_number(f"{key}.more/{time}", label + suffix, 0, _MAX_DICE))):
            break
        lines = (f"on top of {sum(faces)}",)
        dice = yield ThrowPool(
            key=f"{key}/{time}", title="More dice", who=who, whose=whose, pool=Pool(d6=more), lines=lines
        )
        faces += [die.value for die in dice]
    return tuple(faces)


def quick_test() -> Asking[Outcome]:
    target = yield from assume_number("target", "Target", 1, 200, AVERAGE)
    dice = yield ThrowPool(
        key="test",
        title="Quick test",
        who=Seat.PLAYER,
        prompt="Throw d6s",
        lines=(f"Target {target}",),
        shapes=(6,),
        default_shape=6,
        dial="target",
        alone=True,
    )
    trial = Trial(target, (yield from _extra_dice("test", Seat.PLAYER, "", dice)))
    return replace(trial.outcome("Test", Seat.PLAYER), can_wait=True)


def _adjustment(scene: RollUnderScene, key: str, who: Hero, skill: str, stage: str) -> Asking[int]:
    """The dice added for lacking the skill, less those removed for a specialty and a Boon."""
    change, boons = int(bool(skill) and not level(scene, who, skill)), scene.read(Growth, who).boons
    specialties = {"": "None", **{name: name for name in who.sheet.skill(skill).specialties}}
    change -= bool(
        (yield from assume(f"{key}.specialty", f"Specialty: {stage or who.short}", specialties, **asks(who)))
    )
    if boons and (
        yield from assume_whether(f"{key}.boon", _with_stage(f"{who.short} spends a Boon", stage), **asks(who))
    ):
        scene.write(Growth, who, boons=boons - 1)
        change -= 1
    return change


def _with_stage(label: str, stage: str) -> str:
    return f"{label}, {stage}" if stage else label


def attempt(
    scene: RollUnderScene,
    key: str,
    who: Hero,
    title: str,
    line: str,
    base: str,
    skill: str,
    default: int = DEFAULT_DICE,
    dial: str = "",
    stage: str = "",
    *,
    alone: bool = False,
) -> Asking[Trial]:
    """A test of the attribute `base`, plus the skill if one is named.

    `stage` tells the fixes apart when one character makes two tests in an action.
    """
    label = _with_stage(f"{who.short}: difficulty", stage)
    dice = yield from assume_number(f"{key}.dice", label, 1, _MAX_DICE, default)
    dice = max(1, dice + (yield from _adjustment(scene, key, who, skill, stage)))
    target = attribute(scene, who, base) + level(scene, who, skill)
    lines = (line, scene.unless_secret(who, f"{target} or under: {percent(chance(target, dice))}"))
    thrown = yield from scene.throw(
        who, key, Pool(d6=dice), title=title, lines=lines, dial=dial or f"{key}.dice", alone=alone
    )
    return Trial(target, (yield from _extra_dice(key, who.short, who.id, thrown, f": {stage or who.short}")))


def make_test(
    scene: RollUnderScene,
    key: str,
    who: Hero,
    title: str,
    line: str,
    base: str,
    skill: str,
    *,
    dial: str = "",
    stage: str = "",
    difficulty: int | None = None,
    alone: bool = False,
) -> Asking[Trial | live_action.LiveTrial]:
    """With dice, or by bidding if the group plays live action. `difficulty` is in dice or in levels accordingly."""
    if not scene.rulings.live_action:
        dice = difficulty or DEFAULT_DICE
        return (yield from attempt(scene, key, who, title, line, base, skill, dice, dial, stage, alone=alone))
    levels = (difficulty or 0) + (yield from _adjustment(scene, key, who, skill, stage))
    score = attribute(scene, who, base) + level(scene, who, skill)
    label, lines = _with_stage(f"{who.short}: difficulty", stage), (line + scene.unless_secret(who, f" {score}"),)
    return (yield from live_action.attempt(key, asks(who), score, label, lines, levels))


def _choose_skill(scene: RollUnderScene, key: str, who: Hero) -> Asking[tuple[str, str]]:
    """An attribute, and a skill or none."""
    known = skills(scene, who)
    labels = {name: name for name in (*known, *ATTRIBUTES, _UNTRAINED)}
    name = yield from choose_skill(f"{key}.skill", labels, len(known), who)
    if name in ATTRIBUTES:
        return name, ""
    question = f"{key}.attribute/{name}", f"Attribute: {who.short}", ATTRIBUTES
    default = spelt_as(who.sheet.skill(name).attribute, ATTRIBUTES)
    return (yield from assume(*question, default) if default else choose(*question)), name


def named_test(scene: RollUnderScene, who: Hero | None = None) -> Asking[Outcome]:
    who = who or (yield from scene.pick("who", "Who?", scene.anyone))
    base, skill = yield from _choose_skill(scene, "test", who)
    line = f"{base} + {skill}" if skill else base
    trial = yield from make_test(scene, "test", who, "Test", line, base, skill, alone=True)
    outcome = trial.outcome(
        f"{who.short}: {skill or base}", f"{who.name}, {skill or base}", secret=scene.is_secret(who)
    )
    return replace(outcome, record={"who": who.id, "skill": skill or base, **outcome.record})


def group_test(scene: RollUnderScene, able: Sequence[Hero]) -> Asking[Outcome]:
    """The GM names one skill or attribute, and one difficulty, for all."""
    known = [name for who in able for name in skills(scene, who)]
    name = yield from choose_group_skill("skill", "Everyone tests", [*ATTRIBUTES, *known])
    base, skill = name, ""
    if name not in ATTRIBUTES:
        default = next((each for who in able if (each := spelt_as(who.sheet.skill(name).attribute, ATTRIBUTES))), "")
        question = f"attribute/{name}", "Attribute", ATTRIBUTES
        base, skill = (yield from assume(*question, default) if default else choose(*question)), name
    people = yield from assume_group(scene, able)
    low, default_level = (live_action.EASIEST, 0) if scene.rulings.live_action else (1, DEFAULT_DICE)
    difficulty = yield from assume_number("difficulty", "Difficulty", low, _MAX_DICE, default_level)
    line, results = f"{base} + {skill}" if skill else base, []
    for number, who in enumerate(people, 1):
        key, title = f"group/{who.id}", f"Everyone: {number} of {len(people)}"
        trial = yield from make_test(
            scene, key, who, title, line, base, skill, dial="difficulty", difficulty=difficulty, alone=True
        )
        result = trial.result
        mark = f"by {result.by}"
        results.append(GroupResult(who, result.success, mark, f"{result.word} by {result.by}", trial.record()))
    return group_outcome(name, results, attribute=base)


def contest(scene: RollUnderScene) -> Asking[Outcome]:
    """A die each a round. Whoever has less room rolls first, and whoever goes over first loses."""
    challenger = yield from scene.pick("who", "Challenger", scene.anyone)
    first = live_action.Side(challenger, *(yield from _choose_skill(scene, "first", challenger)))
    rival = yield from scene.pick("rival", "Against whom?", [each for each in scene.anyone if each is not challenger])
    second = live_action.Side(rival, *(yield from _choose_skill(scene, "second", rival)))
    if scene.rulings.live_action:
        return (yield from _live_contest(scene, first, second))
    room = {who: attribute(scene, who, base) + level(scene, who, skill) for who, base, skill in (first, second)}
    targets = [[who.id, target] for who, target in room.items()]
    order, led = [challenger, rival], []
    while True:
        order.sort(key=room.__getitem__)  # stable, so on equal room the order stays
        led.append(order[0].id)
        for who, other in (order, order[::-1]):
            lines = tuple(scene.unless_secret(each, f"{each.short} has {room[each]} left") for each in order)
            dice = yield from scene.throw(
                who, f"{len(led)}/{who.id}", Pool(d6=1), title=f"Contest, round {len(led)}", lines=lines, exact=True
            )
            room[who] -= dice[0].value
            if room[who] < 0:
                summary = f"{other.name} outlasts {who.name} in round {len(led)}"
                return _contest_won(other, who, summary, led=led, targets=targets)


def _contest_won(winner: Hero, loser: Hero, summary: str, **record: Any) -> Outcome:
    headline = f"{winner.short} wins".upper()
    outcome = announce("contest", "Contest", headline, summary, won=winner.id, lost=loser.id, **record)
    return replace(outcome, good=None if winner.foe == loser.foe else loser.foe)


def _live_contest(scene: RollUnderScene, first: live_action.Side, second: live_action.Side) -> Asking[Outcome]:
    trial = yield from live_action.contest(scene, "contest", first, second)
    winner, loser = (first.who, second.who) if trial.result.success else (second.who, first.who)
    high, low = sorted((trial.total, trial.target), reverse=True)
    figures = scene.unless_secret(winner, scene.unless_secret(loser, f", {high} to {low}"))
    if high == low:
        summary = f"{first.who.name} ties with {second.who.name}{figures}"
        return announce("contest", "Contest", "TIE", summary, won=None, lost=None)
    critical = trial.result.critical or trial.result.fumble
    summary = f"{winner.name} beats {loser.name}{figures}" + (", a critical" if critical else "")
    return _contest_won(winner, loser, summary, critical=critical)
