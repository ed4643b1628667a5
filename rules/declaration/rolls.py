"""The testing phase: one declared action is rolled, the GM judges it, and any blow lands."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from rules.asking import assume_number
from rules.declaration.distances import ask_distances
from rules.declaration.sheets import (
    DEFEND,
    MOVE,
    OTHER,
    TALK,
    DeclarationScene,
    Fighter,
    Hurts,
    Plan,
    adjustment,
    attack_on,
    in_range,
)
from rules.dice import ALL_SHAPES, SHAPES, Pool
from rules.dice.notation import parse_pool
from rules.expressions import roll_each
from rules.offers import announce
from rules.scene import FighterState
from rules.steps import Asking, Choose, Option, Outcome

_LABELS = {DEFEND: "Defend", MOVE: "Move", TALK: "Talk", OTHER: "Something else"}
_VERBS = {DEFEND: "defends", MOVE: "moves", TALK: "talks", OTHER: "acts"}
_UNOPPOSED = (MOVE, TALK, OTHER)
_DEFAULT_INJURY = 1


class _Effect(NamedTuple):
    """What a test did to someone. The text has a `{}` for their name."""

    text: str
    person: Fighter
    wounded: bool = False
    stopped: bool = False


def describe(scene: DeclarationScene, action: str, *, short: bool = False) -> str:
    if action in _LABELS:
        return _LABELS[action]
    target = next((other for other in scene.fighters if attack_on(other) == action), None)
    return f"Attack {'nobody' if target is None else target.short if short else target.name}"


def pool_for(scene: DeclarationScene, who: Fighter, action: str) -> Pool:
    """Each action beyond the first shrinks every pool, from its largest dice, but not to nothing."""
    sheet = who.sheet
    written = sheet.defence if action == DEFEND else sheet.other if action in _UNOPPOSED else sheet.attack
    shapes, extra = parse_pool(written, ALL_SHAPES).shapes, len(scene.read(Plan, who).actions) - 1
    return Pool.of(shapes[: max(1, len(shapes) - extra * scene.rulings.dice_per_extra_action)])


def roll_next(scene: DeclarationScene, who: Fighter, everyone: Sequence[Fighter]) -> Asking[Outcome]:
    action = scene.read(Plan, who).to_roll[0]
    if _is_unneeded(scene, who, everyone):
        return _no_roll(scene, who, success=False)
    if action in (MOVE, TALK) and (outcome := (yield from _without_a_throw(scene, who, action, everyone))):
        return outcome
    enemies = _enemies(scene, who, action, everyone)
    shifts = ", ".join(f"weapon {shift:+} v {foe.short}" for foe in enemies if (shift := adjustment(scene, who, foe)))
    shifts = scene.unless_secret(who, shifts)
    faces = yield from _throw(scene, who, action, shifts)
    success, confirmed = yield from _judge(scene, who, action, enemies, (f"{who.short} rolled {faces}", shifts))

    scene.write(Plan, who, faces={**scene.read(Plan, who).faces, action: faces})
    _finish(scene, who, success)
    if not success:
        _note_failure(scene, who, enemies)
    effect = None
    if action == DEFEND:
        effect = _settle_waiting_blows(scene, who, success)
    elif success and enemies:
        effect = yield from _land(scene, who, enemies[0])

    stopped = bool(effect and effect.stopped)
    result = "stopped" if stopped else "success" if success else "failure"
    attackers = enemies if action == DEFEND else []
    against = f" against {', '.join(foe.name for foe in attackers)}" if attackers else ""
    parts = [f"{who.name}, {describe(scene, action)}: {result}{against}"]
    parts += [effect.text.format(effect.person.name)] if effect else []
    parts += skip_unneeded(scene, everyone) if confirmed else []
    title = _title(scene, who, action)
    outcome = announce("test", title, result.upper(), "; ".join(parts), action=action, success=success and not stopped)
    lines = [effect.text.format(effect.person.short)] if effect else []
    lines += [f"Attacked by {', '.join(foe.short for foe in attackers)}"] if attackers else []
    victim = effect.person.id if effect and effect.wounded else None
    return replace(outcome, lines=tuple(lines), record={**outcome.record, "victim": victim})


def skip_unneeded(scene: DeclarationScene, everyone: Sequence[Fighter]) -> list[str]:
    """Pass over the tests that come next and need no roll, so that they cost no press. Returns a note on each."""
    waiting = [who for who in everyone if not scene.read(FighterState, who).done]
    notes: list[str] = []
    if not all(scene.read(Plan, who).place for who in waiting):
        return notes
    for who in sorted(waiting, key=lambda who: -scene.read(Plan, who).place):
        while scene.read(Plan, who).to_roll:
            if not _is_unneeded(scene, who, everyone):
                return notes
            notes.append(_no_roll(scene, who, success=False).summary)
    return notes


def _doing(scene: DeclarationScene, action: str) -> str:
    """Such as `attacks Raider`."""
    return _VERBS.get(action) or describe(scene, action, short=True).replace("Attack", "attacks", 1)


def _title(scene: DeclarationScene, who: Fighter, action: str) -> str:
    return f"{who.short} {_doing(scene, action)}"


def _enemies(scene: DeclarationScene, who: Fighter, action: str, everyone: Sequence[Fighter]) -> list[Fighter]:
    """An attack's target. For a defence, those whose blow waits for it, or whose attack is still to be rolled."""
    if action != DEFEND:
        return [other for other in everyone if action == attack_on(other) and in_range(scene, who, other)]
    struck = {blow[0] for blow in scene.read(Plan, who).waiting}
    coming = [
        other for other in everyone if attack_on(who) in scene.read(Plan, other).to_roll and in_range(scene, other, who)
    ]
    return [other for other in scene.fighters if other.id in struck or other in coming]


def _is_unneeded(scene: DeclarationScene, who: Fighter, everyone: Sequence[Fighter]) -> bool:
    """Their next action is a defence with no attack to meet, or an attack on someone gone or out of range."""
    plan = scene.read(Plan, who)
    action = plan.to_roll[0]
    if action in _UNOPPOSED or (action == DEFEND and plan.waiting):
        return False
    return not _enemies(scene, who, action, everyone)


def _finish(scene: DeclarationScene, who: Fighter, success: bool) -> None:
    scene.write(Plan, who, results=(*scene.read(Plan, who).results, success))
    scene.write(FighterState, who, done=not scene.read(Plan, who).to_roll)


def _no_roll(scene: DeclarationScene, who: Fighter, *, success: bool) -> Outcome:
    action = scene.read(Plan, who).to_roll[0]
    _finish(scene, who, success)
    summary = f"{who.name}, {describe(scene, action)}: no roll needed"
    outcome = announce("test", _title(scene, who, action), "NO ROLL", summary, action=action, success=success)
    reason = "Nothing to defend against" if action == DEFEND else "" if success else "Nobody there to attack"
    return replace(outcome, lines=(reason,) if reason else (), success=None)


def _without_a_throw(
    scene: DeclarationScene, who: Fighter, action: str, everyone: Sequence[Fighter]
) -> Asking[Outcome | None]:
    """The GM says whether moving or talking needs a throw this time. None means that it does."""
    pairs = [(who, other) for other in scene.present if action == MOVE and other in everyone and other.foe != who.foe]
    options = [Option("none", "No throw", confirms=True), Option("throw", "Throw for it")]
    options += [Option("distances", "New distances")] if pairs else []
    answer = yield Choose(key="needs_throw", title=_title(scene, who, action), options=tuple(options))
    if answer == "throw":
        return None
    outcome = _no_roll(scene, who, success=True)
    if answer == "distances":
        moved = yield from ask_distances(scene, pairs)
        return replace(outcome, headline="MOVES", lines=(moved,), summary=f"{who.name} moves: {moved}")
    return replace(outcome, summary="; ".join([outcome.summary, *skip_unneeded(scene, everyone)]))


def _throw(scene: DeclarationScene, who: Fighter, action: str, shifts: str) -> Asking[str]:
    """The faces, as the GM is shown them."""
    pool, title = pool_for(scene, who, action), f"Round {scene.round}"
    lines = (_doing(scene, action), shifts)
    if set(pool.shapes) <= set(SHAPES):  # saved actions have these dice under this key
        dice = yield from scene.throw(who, "test", pool, title=title, lines=lines, alone=True)
        faces = [die.value for die in sorted(dice)]
    else:
        faces = yield from roll_each(scene, who, "test", pool.shapes, title, lines, alone=True)
    return " ".join(map(str, faces))


def _judge(
    scene: DeclarationScene, who: Fighter, action: str, enemies: Sequence[Fighter], own: tuple[str, str]
) -> Asking[tuple[bool, bool]]:
    """Whether the test succeeds, and whether that answer also confirms it. The enemies' dice are shown beside it."""
    opposing = attack_on(who) if action == DEFEND else DEFEND
    theirs = [f"{foe.short} rolled {faces}" for foe in enemies if (faces := scene.read(Plan, foe).faces.get(opposing))]
    if_success = if_failure = ""
    if action == DEFEND and (waiting := scene.read(Plan, who).waiting):
        if_failure = f": +{sum(blow[1] for blow in waiting)} Injury"
    elif action != DEFEND and enemies:
        if_success = ": stopped" if _has_defended(scene, enemies[0]) else f": +{_DEFAULT_INJURY} Injury"
        if DEFEND in scene.read(Plan, enemies[0]).to_roll:
            if_success = ": awaits defence"
    options = (
        Option("succeeds", f"Succeeds{if_success}", confirms=True),
        Option("fails", f"Fails{if_failure}", confirms=True),
        Option("Success", "Success, check first"),
        Option("Failure", "Failure, check first"),
    )
    lines = tuple(filter(None, (own[0], ", ".join(theirs), own[1])))
    answer = yield Choose(key="result", title=_title(scene, who, action), options=options, lines=lines, on_up="fails")
    return answer in ("succeeds", "Success"), answer in ("succeeds", "fails")


def _has_defended(scene: DeclarationScene, who: Fighter) -> bool:
    plan = scene.read(Plan, who)
    return dict(zip(plan.actions, plan.results, strict=False)).get(DEFEND, False)


def _note_failure(scene: DeclarationScene, who: Fighter, enemies: Sequence[Fighter]) -> None:
    failed = (*scene.read(Plan, who).failed_against, *(enemy.id for enemy in enemies))
    scene.write(Plan, who, failed_against=tuple(dict.fromkeys(failed)))


def _settle_waiting_blows(scene: DeclarationScene, who: Fighter, defended: bool) -> _Effect | None:
    blows = scene.read(Plan, who).waiting
    scene.write(Plan, who, waiting=())
    if not blows:
        return None
    if not defended:
        return _wound(scene, who, sum(blow[1] for blow in blows), sum(blow[2] for blow in blows))
    for attacker in scene.fighters:
        if any(blow[0] == attacker.id for blow in blows):
            _note_failure(scene, attacker, [who])
    return _Effect("{} stops " + ("the blow" if len(blows) == 1 else f"{len(blows)} blows"), who)


def _land(scene: DeclarationScene, who: Fighter, target: Fighter) -> Asking[_Effect]:
    if _has_defended(scene, target):
        _note_failure(scene, who, [target])
        return _Effect("{} has defended", target, stopped=True)
    injury = yield from assume_number("injury", "Injury dealt", 0, 99, _DEFAULT_INJURY)
    stress = yield from assume_number("stress", "Stress dealt", 0, 99, 0)
    theirs = scene.read(Plan, target)
    if DEFEND in theirs.to_roll:
        scene.write(Plan, target, waiting=(*theirs.waiting, (who.id, injury, stress)))
        return _Effect("waits for {}'s defence", target)
    return _wound(scene, target, injury, stress)


def _wound(scene: DeclarationScene, who: Fighter, injury: int, stress: int) -> _Effect:
    hurts = scene.read(Hurts, who)
    scene.write(Hurts, who, injury=hurts.injury + injury, stress=hurts.stress + stress)
    levels = scene.unless_secret(who, f"Injury {hurts.injury + injury}, Stress {hurts.stress + stress}", "hurt")
    return _Effect("{}: " + levels, who, wounded=bool(injury or stress))
