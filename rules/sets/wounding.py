"""A hit lands on a fighter: the questions that it raises, and what it does to their sheet."""

from dataclasses import replace

from rules.asking import assume_whether, choose
from rules.party import MAX_NAME_LENGTH
from rules.scene import asks
from rules.sets import injuries
from rules.sets.notes import MAX_ENTRIES, Fighter, Hurts, SetsScene
from rules.sets.wounds import Harm, Wound, fatal_trauma, harm, inflict
from rules.steps import Asking, Choose, Option, Outcome


def land_hit(
    scene: SetsScene,
    striker: Fighter,
    weapon: str,
    victim: Fighter,
    hit: int,
    *,
    on_limb: bool = False,
    clean: bool = False,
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
    limb = (yield from choose("limb", "Which limb?", hurts.limbs, **asks(victim))) if on_limb else ""
    if result.wound is Wound.KILLING:
        result, killed = yield from _killing_wound(scene, striker, victim)
    lost = on_limb and result.wound is Wound.MAIMING
    if on_limb and result.wound is Wound.DISABLING:
        lost = yield from assume_whether("disabled", "Limb out of use")
    dead, effects, follow_up = killed or result.dead, injuries.Effects(), ""
    if result.wound:
        entry = ", ".join(filter(None, (str(result.wound), arm.category, limb)))[:MAX_NAME_LENGTH]
        wounds, limbs_out = (*hurts.wounds, entry)[-MAX_ENTRIES:], (*hurts.limbs_out, *[limb] * lost)
        scene.write(Hurts, victim, trauma=result.trauma, killed=killed, wounds=wounds, limbs_out=limbs_out)
    if result.wound and not dead:
        effects = yield from injuries.give(scene, victim, result.wound, arm.category, limb)
        follow_up = injuries.step_key(victim, result.wound)

    wound = f"{result.wound} wound" if result.wound else "no harm"
    trauma = scene.unless_secret(victim, f"Trauma {result.trauma}/{fatal_trauma(strength)}")
    lasting = _join(effects.injury, effects.impairment, f"Bleeding +{effects.bleeding}" * bool(effects.bleeding))
    state = f"{'Spared' if result.wound is Wound.KILLING and not dead else victim.short}: {trauma or wound}"
    details = _join(wound, limb and f"{limb}{' out of use' * lost}", trauma, "dead" * dead)
    return Outcome(
        kind="attack",
        title=f"{striker.short} hits {victim.short}" + " cleanly" * clean,
        headline=(f"{victim.short} is dead" if dead else wound).upper(),
        lines=tuple(filter(None, (lasting, f"{limb} out of use" * lost, state))),
        summary=f"{victim.name} takes {count_hits(hit)}: {details}" + f"; {lasting}" * bool(lasting),
        success=True,
        why=tuple(filter(None, why)),
        follow_up=follow_up,
        record={
            "victim": victim.id,
            "hit": hit,
            "damage": damage,
            "wound": result.wound and str(result.wound),
            "limb": limb or None,
            "trauma": result.trauma,
            "dead": dead,
            **{name: effect for name, effect in effects._asdict().items() if effect},
        },
    )


def count_hits(count: int) -> str:
    return f"{count} hit{'s' * (count != 1)}"


def _join(*parts: str) -> str:
    return ", ".join(filter(None, parts))


def _killing_wound(scene: SetsScene, striker: Fighter, victim: Fighter) -> Asking[tuple[Harm, bool]]:
    """Mercy can still kill through Trauma, so each choice says where it ends."""
    trauma, strength = scene.read(Hurts, victim).trauma, victim.sheet.attribute("Strength")
    ends = {str(wound): inflict(wound, trauma, strength) for wound in reversed(Wound)}
    options = [Option("death", f"{victim.short} dies now")]
    for name, end in ends.items():
        wound = f"{name.capitalize()} wound"
        label = wound + (": fatal" if end.dead else ", lives")
        options.append(
            Option(name, scene.unless_secret(victim, label, wound), gm_label=f"{label} (Trauma {end.trauma})")
        )
    lines = (f"{striker.short} may spare {victim.short}",)
    choice = yield Choose(key="killing", title="Killing wound", options=tuple(options), lines=lines, **asks(striker))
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
