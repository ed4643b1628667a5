"""A hit lands on a fighter: the questions that it raises, and what it does to their sheet."""

from dataclasses import replace

from rules.asking import assume_whether, choose
from rules.sets.notes import Fighter, Hurts, SetsScene
from rules.sets.wounds import Harm, Wound, fatal_trauma, harm, inflict
from rules.steps import Asking, Outcome

_MAX_TITLE = 20  # characters that fit in the OLED's title bar, beside the counts of dice


def land_hit(
    scene: SetsScene, striker: Fighter, weapon: str, victim: Fighter, hit: int, *, on_limb: bool = False
) -> Asking[Outcome]:
    hurts, strength, arm = scene.read(Hurts, victim), victim.sheet.attribute("Strength"), striker.sheet.arms[weapon]
    damage = hit * arm.rating
    result, killed = harm(damage, hurts.trauma, strength, sacrifice=on_limb), False
    sums = f"{hit} x Damage Rating {arm.rating} is {damage}."
    looked_up = f"With Trauma {hurts.trauma} that is {damage + hurts.trauma}, at Strength {strength}: {result.wound}."
    why = (
        scene.unless_secret(striker, sums),
        scene.unless_secret(victim, scene.unless_secret(striker, looked_up)) if damage else "",
    )
    limb = (yield from choose("limb", "Which limb?", hurts.limbs, who=victim.short)) if on_limb else ""
    if result.wound is Wound.KILLING:
        result, killed = yield from _killing_wound(scene, striker, victim)
    lost = on_limb and result.wound is Wound.MAIMING
    if on_limb and result.wound is Wound.DISABLING:
        lost = yield from assume_whether("disabled", "Limb out of use")
    if result.wound:
        entry = ", ".join(filter(None, (str(result.wound), arm.category, limb)))[:64]
        wounds, limbs_out = (*hurts.wounds, entry)[-50:], (*hurts.limbs_out, *[limb] * lost)
        scene.write(Hurts, victim, trauma=result.trauma, killed=killed, wounds=wounds, limbs_out=limbs_out)
    dead = killed or result.dead
    wound = f"{result.wound} wound" if result.wound else "no harm"
    trauma = scene.unless_secret(victim, f"Trauma {result.trauma}/{fatal_trauma(strength)}")
    effects = filter(None, (wound, limb and f"{limb}{' out of use' * lost}", trauma, "dead" * dead))
    return Outcome(
        kind="attack",
        title=hit_title("Hit", hit, striker),
        headline="DEAD" if dead else str(result.wound or "unhurt").upper(),
        lines=(f"{victim.short}: {f'{limb} is out' if lost else trauma or wound}",),
        summary=f"{victim.name} takes {hit}: {', '.join(effects)}",
        success=True,
        why=tuple(filter(None, why)),
        record={
            "victim": victim.id,
            "hit": hit,
            "damage": damage,
            "wound": result.wound and str(result.wound),
            "limb": limb or None,
            "trauma": result.trauma,
            "dead": dead,
        },
    )


def hit_title(kind: str, hit: int, striker: Fighter) -> str:
    """Such as `Hit 3 by Ada`."""
    title = f"{kind} {hit} by {striker.short}"
    return title if len(title) <= _MAX_TITLE else f"{kind} {hit} {striker.short}"


def _killing_wound(scene: SetsScene, striker: Fighter, victim: Fighter) -> Asking[tuple[Harm, bool]]:
    """Mercy can still kill through Trauma, so each choice says where it ends."""
    trauma, strength = scene.read(Hurts, victim).trauma, victim.sheet.attribute("Strength")
    ends = {str(wound): inflict(wound, trauma, strength) for wound in reversed(Wound)}
    labels = {
        name: f"{name.capitalize()}: {scene.unless_secret(victim, f'{end.trauma}, ')}{'dies' if end.dead else 'lives'}"
        for name, end in ends.items()
    }
    lines = (f"{striker.short}'s choice",)
    choice = yield from choose(
        "killing", "Killing wound", {"death": f"{victim.short} dies now", **labels}, who=striker.short, lines=lines
    )
    return ends.get(choice, ends["killing"]), choice == "death"


def miss(title: str, headline: str, summary: str) -> Outcome:
    nothing = {"victim": None, "hit": 0, "damage": 0, "wound": None, "limb": None, "trauma": None, "dead": False}
    return Outcome(
        kind="attack",
        title=title,
        headline=headline,
        lines=("nobody is hurt",),
        summary=summary,
        record=nothing,
        success=False,
    )


def with_opening(outcome: Outcome, opening: str, why: tuple[str, ...], **record: object) -> Outcome:
    """Return the outcome with `opening`, `why` and `record` put before its own."""
    return replace(
        outcome, summary=f"{opening}; {outcome.summary}", why=why + outcome.why, record={**record, **outcome.record}
    )
