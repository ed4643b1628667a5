"""Positioning: claiming it, and losing it."""

from collections.abc import Sequence

from rules.offers import announce
from rules.scene import FighterState
from rules.sets.notes import Fighter, SetsScene, Stance
from rules.sets.pools import MAX_POSITIONING
from rules.steps import Outcome


def points(scene: SetsScene, holder: Fighter, target: Fighter) -> int:
    return scene.read(Stance, holder).positioning.get(target.id, 0)


def bonus_text(scene: SetsScene, holder: Fighter, target: Fighter) -> str:
    """Such as `, +2 dice`, or nothing."""
    held = points(scene, holder, target)
    return f", +{held} {'die' if held == 1 else 'dice'}" if held else ""


def set_points(scene: SetsScene, holder: Fighter, target: Fighter, count: int) -> None:
    held = {**scene.read(Stance, holder).positioning, target.id: count}
    scene.write(Stance, holder, positioning={key: count for key, count in held.items() if count > 0})


def initiative(scene: SetsScene, fighter: Fighter) -> int:
    whole = fighter.sheet.attribute("Edge") + fighter.sheet.attribute("Insight")
    return whole // 2 if scene.read(Stance, fighter).claimed else whole


def claimable(scene: SetsScene, claimer: Fighter, others: Sequence[Fighter]) -> list[Fighter]:
    """Those who have not acted offensively this round. A second point is only for the first one's target."""
    first = scene.read(Stance, claimer).claimed
    return [other for other in others if not scene.read(Stance, other).attacked and first in ("", other.id)]


def claim(scene: SetsScene, claimer: Fighter, target: Fighter) -> Outcome:
    second, held = bool(scene.read(Stance, claimer).claimed), points(scene, claimer, target)
    if held < MAX_POSITIONING:
        set_points(scene, claimer, target, held + 1)
        headline, summary = f"POSITIONING {held + 1}", f"{claimer.name} has Positioning {held + 1} on {target.name}"
    else:
        set_points(scene, target, claimer, points(scene, target, claimer) - 1)
        headline = "STRIPPED"
        summary = f"{claimer.name} leaves {target.name} Positioning {points(scene, target, claimer)}"
    scene.write(Stance, claimer, claimed=target.id)
    scene.write(FighterState, claimer, done=second, target=target.id)
    then = (
        "instead of acting"
        if second
        else scene.unless_secret(claimer, f"acts at initiative {initiative(scene, claimer)}", "acts later")
    )
    return announce(
        "claim",
        f"{claimer.short} claims on {target.short}",
        headline,
        f"{summary}; {then}",
        target=target.id,
        points=points(scene, claimer, target),
    )


def act_offensively(scene: SetsScene, actor: Fighter, target: Fighter | None) -> None:
    """Only the points against the target are kept."""
    kept = {key: count for key, count in scene.read(Stance, actor).positioning.items() if target and key == target.id}
    scene.write(Stance, actor, positioning=kept, attacked=True)


def lose_all(scene: SetsScene, fighter: Fighter) -> None:
    scene.write(Stance, fighter, positioning={})


def escape(scene: SetsScene, fighter: Fighter) -> None:
    lose_all(scene, fighter)
    for other in scene.fighters:
        set_points(scene, other, fighter, 0)
