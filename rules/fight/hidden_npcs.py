"""NPCs that the table is not shown until the GM reveals them."""

from collections.abc import Sequence
from typing import Any

from rules.asking import choose
from rules.fight import arrivals
from rules.offers import announce
from rules.party import S
from rules.privacy import conceal
from rules.scene import Fight, FighterState, Person, Revealed, Scene
from rules.steps import Asking, Outcome


def placeholders(scene: Scene[S, Any]) -> dict[str, str]:
    """Labels by id that give no name away, since the table can read the OLED. The GM's roster has the key to them."""
    return {person.id: f"Hidden NPC {number}" for number, person in enumerate(scene.hidden, 1)}


def hide(scene: Scene[S, Any], npcs: Sequence[Person[S]]) -> Asking[Outcome]:
    npc = yield from scene.pick("who", "Hide whom?", npcs)
    scene.write(Fight, hidden=(*scene.read(Fight).hidden, npc.id))
    return conceal(announce("hide", "Hide an NPC", npc.short, f"{npc.name} is hidden", who=npc.id))


def reveal(scene: Scene[S, Any]) -> Asking[list[Person[S]]]:
    """Return those who now appear. In a fight, a template brings as many fighters as the GM asks for."""
    key = yield from choose("who", "Reveal whom?", placeholders(scene))
    if key not in scene.party.templates:
        scene.write(Fight, hidden=tuple(other for other in scene.read(Fight).hidden if other != key))
        scene.write(FighterState, scene.person(key), done=False)
        return [scene.person(key)]
    scene.write(Revealed, templates=(*scene.read(Revealed).templates, key))
    return (yield from arrivals.call_in_template(scene, key)) if scene.round else [scene.person(key)]
