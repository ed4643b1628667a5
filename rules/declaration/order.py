"""Who declares next: the tiers, and the rules within them."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import cache

from rules.declaration.sheets import DeclarationScene, Fighter, Footing, Hurts, distance, weapon_of


class Tier(IntEnum):
    RESTRAINED = 1
    ENGAGED = 2
    FREE = 3


def attackers(scene: DeclarationScene, who: Fighter, everyone: Sequence[Fighter]) -> list[Fighter]:
    return [other for other in everyone if who.id in scene.read(Footing, other).targets]


def tier(scene: DeclarationScene, who: Fighter, everyone: Sequence[Fighter]) -> Tier:
    footing = scene.read(Footing, who)
    if footing.restrained:
        return Tier.RESTRAINED
    engaged = any(other.id in footing.targets for other in everyone) or attackers(scene, who, everyone)
    return Tier.ENGAGED if engaged else Tier.FREE


def next_to_declare(scene: DeclarationScene, waiting: Sequence[Fighter], everyone: Sequence[Fighter]) -> list[Fighter]:
    """More than one only for a true tie, or a circle of rules: the GM settles those."""
    tiers = {who: tier(scene, who, everyone) for who in waiting}
    lowest = min(tiers.values())
    rivals, precedes = [who for who in waiting if tiers[who] is lowest], _precedence(scene, lowest, everyone)
    if first := [who for who in rivals if not any(precedes(other, who) for other in rivals)]:
        return first
    # Leave out those who only trail the circle.
    while (circle := [who for who in rivals if any(precedes(who, other) for other in rivals)]) != rivals:
        rivals = circle
    return rivals


def _precedence(
    scene: DeclarationScene, level: Tier, everyone: Sequence[Fighter]
) -> Callable[[Fighter, Fighter], bool]:
    @cache
    def harm(who: Fighter) -> int:
        return scene.read(Hurts, who).injury + scene.read(Hurts, who).stress

    @cache
    def attackers_of(who: Fighter) -> list[Fighter]:
        return attackers(scene, who, everyone)

    def outranged(a: Fighter, b: Fighter) -> bool:
        ours, theirs = weapon_of(scene, a), weapon_of(scene, b)
        return a.foe != b.foe and ours.preferred < theirs.preferred <= distance(scene, a, b) <= theirs.range

    rules: list[tuple[Tier, Callable[[Fighter, Fighter], bool]]] = [
        (Tier.RESTRAINED, lambda a, b: harm(a) > harm(b)),
        (Tier.RESTRAINED, lambda a, b: b.id in scene.read(Footing, a).failed_against),
        (Tier.ENGAGED, outranged),
        (Tier.ENGAGED, lambda a, b: len(attackers_of(a)) > 1 and b in attackers_of(a)),
        (Tier.FREE, lambda a, b: scene.read(Footing, a).sight < scene.read(Footing, b).sight),
    ]

    def precedes(a: Fighter, b: Fighter) -> bool:
        """By the first rule that tells the two apart."""
        return next((rule(a, b) for start, rule in rules if start <= level and rule(a, b) != rule(b, a)), False)

    return precedes
