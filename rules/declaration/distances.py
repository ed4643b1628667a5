"""The GM tells the tray how far apart the fighters are."""

from collections.abc import Sequence
from dataclasses import replace

from rules.asking import number
from rules.declaration.sheets import MAX_DISTANCE, DeclarationScene, Fighter, Footing, distance, set_distance
from rules.offers import announce
from rules.steps import Asking, Outcome


def enemy_pairs(everyone: Sequence[Fighter]) -> list[tuple[Fighter, Fighter]]:
    """The foe is second in each."""
    return [(a, b) for a in everyone for b in everyone if b.foe and not a.foe]


def set_one(scene: DeclarationScene, everyone: Sequence[Fighter]) -> Asking[Outcome]:
    who = yield from scene.pick("who", "From whom?", everyone)
    others = [other for other in everyone if other is not who]
    other = yield from scene.pick("other", "To whom?", sorted(others, key=lambda other: other.foe == who.foe))
    lines = (f"{who.short} to {other.short}",)
    apart = yield from number("apart", "Distance", 0, MAX_DISTANCE, distance(scene, who, other), lines=lines)
    set_distance(scene, who, other, apart)
    return announce("distance", "Distance", str(apart), f"{who.name} is {apart} from {other.name}")


def set_all(scene: DeclarationScene, everyone: Sequence[Fighter]) -> Asking[Outcome]:
    pairs = enemy_pairs(everyone)
    outcome = announce("distance", "Distances", f"{len(pairs)} DISTANCES", (yield from ask_distances(scene, pairs)))
    rows, columns = (dict.fromkeys(side) for side in zip(*pairs, strict=True))
    figures = (f"{a.short}: {', '.join(str(distance(scene, a, b)) for b in columns)}" for a in rows)
    return replace(outcome, lines=(f"To {', '.join(b.short for b in columns)}", "; ".join(figures)))


def ask_distances(scene: DeclarationScene, pairs: Sequence[tuple[Fighter, Fighter]]) -> Asking[str]:
    """Ask for each and set it. One that was never set starts from the answer before, since sides stand together."""
    apart = 1
    for a, b in pairs:
        start = scene.read(Footing, a).distances.get(b.id, apart)
        lines = (f"{a.short} to {b.short}",)
        apart = yield from number(f"apart/{a.id}/{b.id}", "Distance", 0, MAX_DISTANCE, start, lines=lines)
        set_distance(scene, a, b, apart)
    return ", ".join(f"{a.name} is {distance(scene, a, b)} from {b.name}" for a, b in pairs)
