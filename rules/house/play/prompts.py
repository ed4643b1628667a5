"""The step that asks for a roll's first throw: which dice it accepts, and what its screen says."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple

from rules.dice import FUDGE_FACES, Pool
from rules.dice.expression import Expression
from rules.house import wording
from rules.house.definition import Definition, Variant
from rules.house.effects import DICE
from rules.house.formulas import MAIN, MODIFIER, PUSHED, TARGET
from rules.house.odds.outcomes import Plan, odds_line
from rules.house.pools import PoolDie, Sides, pool_name
from rules.house.rolls.parsing import SheetRoll
from rules.scene import NpcSettings, Person, Scene
from rules.steps import OddsRequest, Roller, Seat, ThrowPool
from rules.throwing import first_pool

FIRST = "first"  # the key of the first pool of an action


def _own_odds(plan: Plan) -> OddsRequest:
    return OddsRequest(odds_line, (plan,))


class RollRequest(NamedTuple):
    rules: Definition
    roll: SheetRoll
    person: Person[Any] | None = None
    label: str = ""
    prefix: str = ""  # of its steps' keys; empty for the first roll of an action
    seat: Seat = Seat.PLAYER  # who throws, if there is no person
    title: str = ""  # in place of the label
    victim: str = ""  # the short name of whoever is attacked
    dial: str = ""  # in place of the target or the modifier
    target_name: str = TARGET
    secret: Collection[str] = ()  # the numbers that the table must not see
    adjusted: Collection[str] = ()  # the same, but also when the words are for the GM: they are asked for as changes
    damage: Expression | None = None  # whose dice may be thrown with the roll
    needs_outcome: bool = False  # a missing target is asked for
    has_effects: bool = False  # so the GM may overrule it
    for_order: bool = False  # only its total matters
    price: str | None = ""  # of a push; None if the person cannot pay it
    odds: Callable[[Plan], OddsRequest] = _own_odds


def with_secrets(
    request: RollRequest, scene: Scene[Any, Any], owner: Person[Any] | None, names: set[str]
) -> RollRequest:
    """`names` are the numbers that come from the owner's sheet. The steps are the same whoever the words are for."""
    if not (owner and owner.npc and (scene.read(NpcSettings).secret_npcs or owner.masked)):
        return request
    secret = {*request.secret, *names, DICE} if scene.is_secret(owner) else request.secret
    return request._replace(secret=secret, adjusted={*request.adjusted, *names})


def step_for(scene: Scene[Any, Any], person: Person[Any] | None, key: str, title: str, dial: str = "") -> ThrowPool:
    """The pattern for any throw by this person, whose dice are known."""
    roller = Roller.TRAY if scene.round and scene.read(NpcSettings).tray_rolls_npcs else Roller.EITHER
    return ThrowPool(
        key=key,
        title=title,
        who=person.short if person else Seat.PLAYER,
        whose=person.id if person else "",
        prompt=f"{person.short}:" if person else "Throw",
        roller=roller if person and person.npc else Roller.HAND,
        dial=dial,
        alone=True,
    )


def real_shapes(shapes: Collection[int]) -> tuple[int, ...]:
    return tuple(sorted({*shapes, *[10] * (100 in shapes)}))


def pool_text(variant: Variant, sides: Sides) -> str:
    text = pool_name(sides)
    return text.replace("d6", "dF") if FUDGE_FACES.keys() <= set(variant.face_names) else text


def colours(variant: Variant, dice: Sequence[PoolDie]) -> tuple[tuple[int, str], ...]:
    """The shape and colour of each die that has one. Where the dice are not known, one of each group as an example."""
    dice = dice or [PoolDie(extra.dice.shapes[0], name) for name, extra in variant.extras.items()]
    extras = ((die.sides, variant.extras[die.group]) for die in dice if die.group != MAIN)
    return tuple((sides, extra.colour) for sides, extra in extras if extra.colour)


def accepted_pools(request: RollRequest, variant: Variant, expected: Sides) -> tuple[list[Pool], tuple[int, ...]]:
    """The pools that the first throw may be, the expected one first, or none if it is open; and their shapes."""
    named, is_default = bool(request.roll.dice), variant is request.roll.variant
    others = [each for each in request.rules.variants.values() if each.found_when_thrown and is_default]
    variants = list(dict.fromkeys([*others, variant]))
    shapes = real_shapes({sides for each in variants for sides in each.whole.shapes})
    if not (expected and (named or not is_default)) and not all(each.whole.pools for each in variants):
        return [], shapes
    pools = [variant.to_throw(expected)] if expected else []
    for each in variants:
        for pool in each.pools:
            # A sheet's roll may only be swapped for a kindred one, such as 2d20 for a d20.
            is_kindred = bool(variant.pools) and set(pool) == set(expected)
            if not (expected and variant.fits(pool)) and (is_kindred or not (named and expected)):
                pools.append(each.to_throw(pool))
    two_d10s = [Pool(d10=2)] * (Pool(d10=1, d100=1) in pools)
    return list(dict.fromkeys(pools + two_d10s)), shapes


def companions(pools: Collection[Pool], *rolls: Expression | None) -> list[Pool]:
    """For each roll, the dice that can be thrown together with any of the pools and still be told apart."""
    taken, found = {sides for pool in pools for sides in pool.shapes}, []
    for roll in rolls:
        pool = first_pool(roll) if roll and pools else Pool()
        found.append(Pool() if taken & set(pool.shapes) else pool)
        taken |= set(pool.shapes)
    return found


def settings_line(request: RollRequest, plan: Plan) -> tuple[str, ...]:
    """Such as `2 hunger, target 3`."""
    variant = plan.variant
    groups = Counter(die.group for die in plan.dice if die.group != MAIN and not variant.extras[die.group].fixed)
    numbers = {name: value for name, value in plan.numbers if name in variant.names - {PUSHED, *request.secret}}
    modifier = numbers.pop(MODIFIER, 0)
    parts = [f"{count} {group}" for group, count in groups.items()]
    parts += [f"{request.target_name if name == TARGET else name} {value}" for name, value in numbers.items()]
    if request.victim:  # a notice may hide the title
        versus = " v ".join(filter(None, (f"{modifier:+}" * bool(modifier), ", ".join(parts))))
        kind = variant.name * (variant is not request.rules.default)
        return f"{request.label} at {request.victim}", *filter(None, [", ".join(filter(None, (versus, kind)))])
    if request.title:  # it does not name the roll
        name = request.label if variant is request.rules.default else f"{request.label}, {variant.name}"
        parts.insert(0, f"{name} {modifier:+}" if modifier else name)
    elif modifier:
        parts.append(f"{modifier:+}" if parts else f"modifier {modifier:+}")
    return (wording.capitalised(", ".join(parts)),) if parts else ()
