"""One fighter's turn: an attack or a shot, a claim, another offensive action, or none."""

from collections.abc import Sequence
from dataclasses import replace

from rules.asking import assume, choose
from rules.offers import announce
from rules.scene import FighterState, asks, names
from rules.sets import melee, named, positioning
from rules.sets.notes import Fighter, SetsScene, Stance
from rules.sets.wounding import land_hit, miss, with_opening
from rules.steps import Asking, Outcome


def take_turn(scene: SetsScene, actor: Fighter, others: Sequence[Fighter]) -> Asking[Outcome]:
    called_back, open_to_claims = scene.read(Stance, actor).claimed, positioning.claimable(scene, actor, others)
    title = f"Round {scene.round}: called back" if called_back else f"Round {scene.round}"
    claiming = {"claim": "Second point" if called_back else "Claim Positioning"} if open_to_claims else {}
    actions = {"attack": "Attack", **claiming, "pass": "Pass, or only move", "other": "Other offensive act"}
    action = yield from assume("deed", f"{actor.short}'s action", actions, **asks(actor), inline=True)
    if action == "pass":
        return announce("pass", title, "PASS", f"{actor.name} takes no offensive action")
    if action == "claim":
        default = scene.read(FighterState, actor).target
        foes_first = sorted(open_to_claims, key=lambda other: other.foe == actor.foe)
        return positioning.claim(
            scene, actor, (yield from scene.pick("claimed", "Claim against", foes_first, start=default, **asks(actor)))
        )
    if action == "other":
        return (yield from _other_action(scene, title, actor, others))
    target = yield from scene.aim(actor, others)
    weapon = yield from scene.arm(actor, list(actor.sheet.arms))
    positioning.act_offensively(scene, actor, target)
    return (
        yield from (_shot if actor.sheet.arms[weapon].ranged else melee.attack)(scene, title, actor, weapon, target)
    )


def _shot(scene: SetsScene, title: str, actor: Fighter, weapon: str, target: Fighter) -> Asking[Outcome]:
    attempt = yield from melee.prepare_roll(scene, "first", actor, weapon, actor.sheet.skill_with(weapon), target)
    lines = (melee.versus(scene, actor, "shoots", target), weapon)
    default = scene.read(Stance, actor).difficulty
    task = yield from named.against_difficulty(scene, attempt, default, title=title, lines=lines, dial="target")
    if actor.npc:  # so that the tray can roll both sides next time
        scene.write(Stance, actor, difficulty=task.record["difficulty"])
    if task.record["winner"] == "first" and task.record["margin"]:
        outcome = yield from land_hit(scene, actor, weapon, target, task.record["margin"])
    else:
        outcome = replace(miss(f"{actor.short} shoots {target.short}", "MISS", "a miss"), reroll=task.reroll)
    opening = f"{actor.name} shoots at {target.name}"
    return replace(
        with_opening(outcome, opening, task.why, **task.record, target=target.id, weapon=weapon), kind="shot"
    )


def _other_action(scene: SetsScene, title: str, actor: Fighter, others: Sequence[Fighter]) -> Asking[Outcome]:
    default = scene.read(FighterState, actor).target
    key = yield from choose("against", "Against whom?", {"": "Nobody", **names(others)}, start=default, **asks(actor))
    target = scene.person(key) if key else None
    positioning.act_offensively(scene, actor, target)
    opening = f"{actor.name} acts" + (f" against {target.name}" if target else "")
    name = yield from choose(
        "skill", f"{actor.short} uses", {"": "No roll", **{n: n for n in named.talents(actor)}}, **asks(actor)
    )
    if not name:
        return announce("action", title, "ACTS", opening, target=key or None)
    held = positioning.points(scene, actor, target) if target else 0
    attempt = yield from named.prepare(
        scene, "first", actor, name, held, pursuits_count=scene.rulings.pursuits_in_fights
    )
    return with_opening((yield from named.against_difficulty(scene, attempt)), opening, (), target=key or None)
