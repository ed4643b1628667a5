"""The two phases of a round: one declaration, and one test."""

from collections.abc import Sequence
from dataclasses import replace

from rules.asking import assume_number, choose, choose_several
from rules.base import announce
from rules.declaration.order import attackers, tier
from rules.declaration.sheets import Fighter, Footing, Hurts, Plan, Table, adjustment, distance, weapon_of
from rules.dice import Pool, parse_pool
from rules.scene import Standing
from rules.steps import Asking, Outcome

DEFEND, OTHER = "defend", "other"


def declare(table: Table, who: Fighter, everyone: Sequence[Fighter]) -> Asking[Outcome]:
    yield from table.arm(who, list(who.sheet.arms), f"weapon/{who.id}")
    reach = weapon_of(table, who).range
    in_range = [other for other in everyone if other is not who and distance(table, who, other) <= reach]
    blows = {
        f"attack/{other.id}": f"Attack {other.short}" for other in sorted(in_range, key=lambda o: o.foe == who.foe)
    }
    labels = {DEFEND: "Defend", **blows, OTHER: "Something else"}
    as_before = [*(f"attack/{key}" for key in table.read(Footing, who).targets), table.read(Standing, who).defence]
    lines = (tier(table, who, everyone).name.capitalize(),)
    actions = yield from choose_several(
        f"plan/{who.id}", f"{who.short} declares", labels, as_before, who=who.short, lines=lines
    )
    place = 1 + max(table.read(Plan, other).place for other in table.fighters)
    table.write(Plan, who, place=place, actions=tuple(actions))
    table.write(Footing, who, targets=tuple(action.removeprefix("attack/") for action in actions if action in blows))
    table.write(Standing, who, done=not actions, defence=DEFEND * (DEFEND in actions))
    summary = f"{who.name} declares: {', '.join(labels[action] for action in actions) or 'nothing'}"
    return announce("declare", f"Round {table.round}", who.short, summary, who=who.id, actions=actions)


def pool_for(table: Table, who: Fighter, action: str) -> Pool:
    """Each action beyond the first shrinks every pool, from its largest dice, but not to nothing."""
    written = {DEFEND: who.sheet.defence, OTHER: who.sheet.other}.get(action, who.sheet.attack)
    shapes, extra = parse_pool(written).shapes, len(table.read(Plan, who).actions) - 1
    return Pool.of(shapes[: max(1, len(shapes) - extra * table.rulings.dice_per_extra_action)])


def roll_next(table: Table, who: Fighter, everyone: Sequence[Fighter]) -> Asking[Outcome]:
    plan, title = table.read(Plan, who), f"Round {table.round}"
    action = plan.actions[len(plan.results)]
    aimed_at = [other for other in everyone if action == f"attack/{other.id}"]
    enemies = attackers(table, who, everyone) if action == DEFEND else aimed_at
    what = {DEFEND: "Defend", OTHER: "Test"}.get(action) or f"Attack {aimed_at[0].short if aimed_at else 'nobody'}"
    success = needed = bool(enemies) or action == OTHER
    if needed:
        shifts = ", ".join(f"{shift:+} v {foe.short}" for foe in enemies if (shift := adjustment(table, who, foe)))
        lines = (what, table.figure(who, shifts))
        dice = yield from table.throw(who, "test", pool_for(table, who, action), title=title, lines=lines)
        faces = " ".join(str(die.value) for die in sorted(dice))
        success = (yield from choose("result", what, ("Success", "Failure"), lines=(faces, lines[1]))) == "Success"
    failed = () if success else tuple(enemy.id for enemy in enemies)
    table.write(Plan, who, results=(*plan.results, success), failed_against=(*plan.failed_against, *failed))
    table.write(Standing, who, done=len(plan.results) + 1 == len(plan.actions))

    effect = ""
    if action == DEFEND:
        table.write(Plan, who, waiting=())
        effect = "" if success else _wound(table, who, [blow[1:] for blow in plan.waiting])
    elif success and aimed_at:
        effect = yield from _land(table, who, aimed_at[0])
    result = "no roll needed" if not needed else "success" if success else "failure"
    summary = "; ".join(filter(None, (f"{who.name}, {what}: {result}", effect)))
    outcome = announce("test", what, result.upper() if needed else "NO ROLL", summary, action=action, success=success)
    return replace(outcome, lines=(effect or who.short,))


def _land(table: Table, who: Fighter, target: Fighter) -> Asking[str]:
    injury = yield from assume_number("injury", "Injury dealt", 0, 99, 1)
    stress = yield from assume_number("stress", "Stress dealt", 0, 99, 0)
    theirs = table.read(Plan, target)
    defended = dict(zip(theirs.actions, theirs.results, strict=False)).get(DEFEND)
    if DEFEND in theirs.actions and defended is None:
        table.write(Plan, target, waiting=(*theirs.waiting, (who.id, injury, stress)))
        return f"waits for {target.short}'s defence"
    return f"{target.short} has defended" if defended else _wound(table, target, [(injury, stress)])


def _wound(table: Table, who: Fighter, blows: Sequence[tuple[int, int]]) -> str:
    hurts = table.read(Hurts, who)
    injury, stress = hurts.injury + sum(blow[0] for blow in blows), hurts.stress + sum(blow[1] for blow in blows)
    table.write(Hurts, who, injury=injury, stress=stress)
    return f"{who.short}: {table.figure(who, f'Injury {injury}, Stress {stress}', 'hurt')}" if blows else ""
