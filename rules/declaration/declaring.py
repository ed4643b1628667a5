"""The declaration phase. The usual declarations take one press, and any other is ticked action by action."""

from collections.abc import Sequence
from dataclasses import replace

from rules.declaration import order
from rules.declaration.rolls import describe, skip_unneeded
from rules.declaration.sheets import (
    DEFEND,
    MOVE,
    OTHER,
    TALK,
    DeclarationScene,
    Fighter,
    Footing,
    Plan,
    attack_on,
    in_range,
)
from rules.offers import announce
from rules.scene import FighterState, asks, names
from rules.steps import Asking, Choose, ChooseSeveral, Option, Outcome, Step

_REPEAT_ALL, _REPEAT = "repeat/all", "repeat/own"  # no sheet's id has a slash
_MAX_SHORTCUT_TARGETS = 3


def declare_next(scene: DeclarationScene, everyone: Sequence[Fighter]) -> Asking[Outcome]:
    """The GM settles a tie first."""
    tied = _next_to_declare(scene, everyone)
    key = tied[0].id
    if len(tied) > 1:
        options = (*_repeat_all_option(scene, everyone), *(Option(*pair) for pair in names(tied).items()))
        key = yield Choose(key="tie", title="Tie: who declares?", options=options)
    if key == _REPEAT_ALL:
        return _repeat_all(scene, everyone)
    return (yield from declare(scene, scene.person(key), everyone))


def early_steps(scene: DeclarationScene, everyone: Sequence[Fighter]) -> list[Step]:
    """The question of each who has yet to declare, so that the players can all answer at once."""
    return [_plan_step(scene, who, everyone) for who in _undeclared(scene, everyone)]


def _plan_step(scene: DeclarationScene, who: Fighter, everyone: Sequence[Fighter]) -> ChooseSeveral:
    tied = len(_next_to_declare(scene, everyone)) > 1  # then the question about the tie has offered to repeat all
    shortcuts = (Option(key, label, confirms=True) for key, (label, _) in _shortcuts(scene, who, everyone).items())
    possible = _possible_actions(scene, who, everyone)
    before = [*(f"attack/{key}" for key in scene.read(Footing, who).targets), scene.read(FighterState, who).defence]
    return ChooseSeveral(
        key=f"plan/{who.id}",
        title=f"{who.short} declares",
        lines=(f"Tier: {order.tier(scene, who, everyone).name.capitalize()}",),
        shortcuts=(*(() if tied else _repeat_all_option(scene, everyone)), *shortcuts),
        options=tuple(Option(action, describe(scene, action, short=True)) for action in possible),
        start=tuple(action for action in possible if action in before),
        **asks(who),
    )


def declare(scene: DeclarationScene, who: Fighter, everyone: Sequence[Fighter]) -> Asking[Outcome]:
    yield from scene.arm(who, list(who.sheet.arms), f"weapon/{who.id}")
    answer: tuple[str, ...] = yield _plan_step(scene, who, everyone)
    if answer == (_REPEAT_ALL,):
        return _repeat_all(scene, everyone)
    shortcut = _shortcuts(scene, who, everyone).get(answer[0]) if answer else None
    actions = shortcut[1] if shortcut else answer
    _record(scene, who, actions)
    summary = f"{who.name} declares: {_describe_all(scene, actions)}"
    summary = "; ".join([summary, *(skip_unneeded(scene, everyone) if shortcut else ())])
    outcome = announce("declare", f"Round {scene.round}", who.short, summary, who=who.id, actions=list(actions))
    return replace(outcome, lines=(f"{who.short} declares: {_describe_all(scene, actions, short=True)}",))


def _undeclared(scene: DeclarationScene, everyone: Sequence[Fighter]) -> list[Fighter]:
    return [who for who in everyone if not scene.read(Plan, who).place and not scene.read(FighterState, who).done]


def _next_to_declare(scene: DeclarationScene, everyone: Sequence[Fighter]) -> list[Fighter]:
    """Those who are tied come in last round's order."""
    tied = order.next_to_declare(scene, _undeclared(scene, everyone), everyone)
    return sorted(tied, key=lambda who: scene.read(Footing, who).last_place)


def _targets(scene: DeclarationScene, who: Fighter, everyone: Sequence[Fighter]) -> list[Fighter]:
    """Everyone in range, enemies first."""
    near = [other for other in scene.present if other in everyone and other is not who and in_range(scene, who, other)]
    return sorted(near, key=lambda other: other.foe == who.foe)


def _possible_actions(scene: DeclarationScene, who: Fighter, everyone: Sequence[Fighter]) -> list[str]:
    return [DEFEND, *map(attack_on, _targets(scene, who, everyone)), MOVE, TALK, OTHER]


def _can_repeat(scene: DeclarationScene, who: Fighter, everyone: Sequence[Fighter]) -> bool:
    footing = scene.read(Footing, who)
    return bool(footing.last_place) and set(footing.last_actions) <= set(_possible_actions(scene, who, everyone))


def _shortcuts(
    scene: DeclarationScene, who: Fighter, everyone: Sequence[Fighter]
) -> dict[str, tuple[str, tuple[str, ...]]]:
    """By id, the label and the actions. The enemies that they are already fighting come first."""
    footing, attackers = scene.read(Footing, who), order.attackers(scene, who, everyone)
    enemies = [other for other in _targets(scene, who, everyone) if other.foe != who.foe]
    enemies.sort(key=lambda other: (other.id not in footing.targets, other not in attackers))
    shortcuts = {_REPEAT: ("As last round", footing.last_actions)} if _can_repeat(scene, who, everyone) else {}
    for enemy in enemies[:_MAX_SHORTCUT_TARGETS]:
        shortcuts[f"both/{enemy.id}"] = f"Attack {enemy.short}, defend", (DEFEND, attack_on(enemy))
        shortcuts[f"only/{enemy.id}"] = f"Attack {enemy.short} only", (attack_on(enemy),)
    return {**shortcuts, "only": ("Defend only", (DEFEND,))}


def _repeat_all_option(scene: DeclarationScene, everyone: Sequence[Fighter]) -> tuple[Option, ...]:
    waiting = _undeclared(scene, everyone)
    if len(waiting) < 2 or not all(_can_repeat(scene, who, everyone) for who in waiting):
        return ()
    begun = any(scene.read(Plan, who).place for who in everyone)
    return (
        Option(_REPEAT_ALL, "The rest as last round" if begun else "All as last round", confirms=True, for_gm=True),
    )


def _repeat_all(scene: DeclarationScene, everyone: Sequence[Fighter]) -> Outcome:
    """The order is worked out afresh, since wounds and failures change it. Ties go as they did last round."""
    plans: dict[Fighter, tuple[str, ...]] = {}
    while _undeclared(scene, everyone):
        who = _next_to_declare(scene, everyone)[0]
        plans[who] = scene.read(Footing, who).last_actions
        _record(scene, who, plans[who])
    each = [f"{who.name} declares: {_describe_all(scene, actions)}" for who, actions in plans.items()]
    first = next(iter(plans))
    outcome = announce(
        "declare",
        f"Round {scene.round}",
        "AS BEFORE",
        "; ".join([*each, *skip_unneeded(scene, everyone)]),
        who=first.id,
        actions=list(plans[first]),
        plans={who.id: list(actions) for who, actions in plans.items()},
    )
    return replace(outcome, lines=(f"Declared: {', '.join(who.short for who in plans)}",))


def _record(scene: DeclarationScene, who: Fighter, actions: tuple[str, ...]) -> None:
    place = 1 + max(scene.read(Plan, other).place for other in scene.fighters)
    scene.write(Plan, who, place=place, actions=actions)
    scene.write(Footing, who, targets=tuple(other.id for other in scene.fighters if attack_on(other) in actions))
    scene.write(FighterState, who, done=not actions, defence=DEFEND if DEFEND in actions else "")


def _describe_all(scene: DeclarationScene, actions: Sequence[str], *, short: bool = False) -> str:
    return ", ".join(describe(scene, action, short=short) for action in actions) or "nothing"
