"""A skirmish turn. The map is on the table, so the tray states the move and settles the action."""

from collections.abc import Sequence
from dataclasses import replace

from rules.asking import assume, assume_number
from rules.dice import Pool
from rules.dice.made import RECIPES
from rules.expressions import roll
from rules.offers import announce
from rules.scene import FighterState, asks
from rules.skirmish.sheets import Hurts, SkirmishScene, Soldier, attack_sum, defence_sum, full_hp, hp, set_shots, shots
from rules.steps import Asking, Outcome
from rules.totals import Attempt


def take_turn(scene: SkirmishScene, actor: Soldier, others: Sequence[Soldier]) -> Asking[Outcome]:
    title = f"Round {scene.round}"
    if not hp(scene, actor):
        return (yield from _wake(scene, title, actor))
    guns = actor.sheet.guns
    if empty := [name for name in guns if not shots(scene, actor, name)]:
        return (yield from _reload_empty(scene, title, actor, empty[0]))
    reloads = {f"reload/{name}": name for name, gun in guns.items() if shots(scene, actor, name) < gun.ammunition}
    actions = {"attack": "Attack", "move": "Second move", "other": "Another action"}
    actions |= {key: f"Reload {name}" for key, name in reloads.items()}
    action = yield from assume("deed", f"{actor.short}'s action", actions, **asks(actor), inline=True)
    if action == "attack":
        return (yield from _attack(scene, title, actor, others))
    if action in reloads:
        return _reload(scene, title, actor, reloads[action], jam=False)
    moves = 2 if action == "move" else 1
    spaces = scene.unless_secret(actor, f" up to {moves * actor.sheet.speed} spaces")
    summary = f"{actor.name} {'moves twice,' if moves > 1 else 'acts, and moves'}{spaces}".rstrip(",")
    return announce(action, title, "MOVES" if moves > 1 else "ACTS", f"{summary}; a minor action too")


def _throw_d3(scene: SkirmishScene, who: Soldier, key: str, title: str, lines: tuple[str, ...]) -> Asking[int]:
    """The lines speak of the d6 that is thrown, so nobody has to halve it."""
    [die] = yield from scene.throw(who, f"{key}/d3/0/1", Pool(d6=1), title=title, lines=lines, exact=True, alone=True)
    return RECIPES[3].value(die.value)


def _wake(scene: SkirmishScene, title: str, actor: Soldier) -> Asking[Outcome]:
    if (yield from _throw_d3(scene, actor, "wake", title, ("Unconscious", "Wakes on a 1 or 2"))) != 1:
        return announce("wake", title, "STILL OUT", f"{actor.name} stays unconscious", wakes=False)
    scene.write(Hurts, actor, lost=full_hp(scene, actor) - 1)
    scene.write(FighterState, actor, done=False)  # only failing to wake loses the turn
    return announce("wake", title, "WAKES", f"{actor.name} wakes with 1 HP, and takes the turn", wakes=True)


def _reload_empty(scene: SkirmishScene, title: str, actor: Soldier, gun: str) -> Asking[Outcome]:
    d3 = yield from _throw_d3(scene, actor, "reload", title, (f"Reload {gun}", "Jams on a 5 or 6"))
    return _reload(scene, title, actor, gun, jam=d3 == 3)


def _reload(scene: SkirmishScene, title: str, actor: Soldier, gun: str, *, jam: bool) -> Outcome:
    set_shots(scene, actor, gun, actor.sheet.guns[gun].ammunition)
    summary = f"{actor.name} reloads; {'a jam ends the turn' if jam else 'a move and a minor action are left'}"
    return announce("reload", title, "JAM" if jam else "RELOADED", summary, jam=jam, weapon=gun)


def _attack(scene: SkirmishScene, title: str, actor: Soldier, others: Sequence[Soldier]) -> Asking[Outcome]:
    target = yield from scene.aim(actor, others)
    name = yield from scene.arm(actor, list(actor.sheet.arms))
    weapon = actor.sheet.arms[name]
    spaces = yield from assume_number("spaces", "Spaces to target", 1, 999, 1)
    if spaces > actor.sheet.speed + weapon.range:
        return announce("move", title, "TOO FAR", f"{actor.name} cannot reach {target.name}, and moves twice")
    line = f"{name} at {target.short}"
    if weapon.kind == "gun":
        left = shots(scene, actor, name)
        set_shots(scene, actor, name, left - 1)
        line += scene.unless_secret(actor, f" ({left} shot{'s' * (left > 1)})")
    if not hp(scene, target):
        return _finishing_blow(scene, actor, target, name)

    arms, key = target.sheet.arms, f"defence/{target.id}"
    in_hand = scene.read(FighterState, target).weapon
    guard = arms[(yield from assume(f"{key}.weapon", f"{target.short}'s weapon", arms.keys(), in_hand, **asks(target)))]
    attack_dice, defence_dice = attack_sum(scene, actor, weapon), defence_sum(scene, target, guard, weapon)
    secret = scene.is_secret(actor) or scene.is_secret(target)
    lines = (line, scene.unless_secret(actor, f"Move {actor.sheet.speed}, range {weapon.range}"))
    blow = Attempt("attack", attack_dice, defence_dice)
    odds = blow.odds("hit", secret=secret)
    attack = yield from roll(scene, actor, "attack", attack_dice, title, lines, dial="target", odds=odds)
    line = scene.unless_secret(actor, f"defends v attack of {attack}", "defends")
    block = Attempt.to_reach(key, defence_dice, attack)
    odds = block.odds("block", secret=secret)
    defence = yield from roll(scene, target, key, defence_dice, title, (line,), odds=odds)

    lost = max(0, attack - defence)
    scene.write(Hurts, target, lost=full_hp(scene, target) - max(0, hp(scene, target) - lost))
    state = (
        scene.unless_secret(target, f"{hp(scene, target)} HP left", "still up") if hp(scene, target) else "unconscious"
    )
    return Outcome(
        kind="attack",
        title=f"{actor.short} {'hits' if lost else 'attacks'} {target.short}",
        headline=f"-{lost} HP" if lost else f"{target.short} blocked".upper(),
        lines=(f"{target.short}: {state}", "" if secret else f"attack {attack}, defence {defence}"),
        summary=f"{actor.name} attacks {target.name}: {lost} HP lost, {state}",
        success=lost > 0,
        record={
            "target": target.id,
            "weapon": name,
            "attack": attack,
            "defence": defence,
            "attempts": [blow.record(lost > 0), block.record(not lost)],
            "victim": target.id if lost else None,
            "lost": lost,
            "hp": hp(scene, target),
            "dead": False,
        },
    )


def _finishing_blow(scene: SkirmishScene, actor: Soldier, target: Soldier, weapon: str) -> Outcome:
    """The unconscious do not defend and any hit kills, so no dice are asked for."""
    scene.write(Hurts, target, dead=True)
    summary = f"{actor.name} kills {target.name}"
    outcome = announce(
        "attack",
        f"{actor.short} finishes {target.short}",
        "DEAD",
        summary,
        target=target.id,
        weapon=weapon,
        attack=None,
        dead=True,
    )
    return replace(outcome, record={**outcome.record, "victim": target.id}, success=True, ignores_dice=True)
