"""NPCs who got away from a fight, and who can come to a later one with their wounds."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from rules.party import S
from rules.scene import Note, Person, Scene

_MAX_ESCAPED = 12
_Npc: TypeAlias = Mapping[str, Any]  # `template`, `name`, `notes`, and `hidden` if the table must not know of them


@dataclass(frozen=True)
class Escaped(Note):
    KEY = "escaped"
    npcs: tuple[_Npc, ...] = ()  # newest first


def remember(scene: Scene[S, Any], npcs: Sequence[Person[S]]) -> None:
    """One to whom nothing has happened is no different from its template, so it is not kept."""
    new = [
        {"template": npc.sheet.id, "name": npc.name, "notes": notes, "hidden": scene.is_hidden(npc)}
        for npc in npcs
        if (notes := scene.lasting_notes(npc.id))
    ]
    scene.write(Escaped, npcs=(*new, *scene.read(Escaped).npcs)[:_MAX_ESCAPED])


def labels(scene: Scene[S, Any]) -> dict[str, str]:
    """By id, those whom the table may see."""
    return {
        key: f"{npc['name']} (fled)"
        for key, npc in _by_id(scene).items()
        if not npc.get("hidden") and not scene.is_hidden(scene.person(npc["template"]))
    }


def hidden(scene: Scene[S, Any]) -> dict[str, Person[S]]:
    """By id, those who were hidden when their fight ended. Each is their template, under their own name."""
    npcs = {key: npc for key, npc in _by_id(scene).items() if npc.get("hidden")}
    return {key: replace(scene.person(npc["template"]), name=npc["name"]) for key, npc in npcs.items()}


def reveal(scene: Scene[S, Any], key: str) -> None:
    found = _by_id(scene)[key]
    npcs = scene.read(Escaped).npcs
    scene.write(Escaped, npcs=tuple({**npc, "hidden": False} if npc is found else npc for npc in npcs))


def bring_back(scene: Scene[S, Any], key: str, coming: Sequence[str] = ()) -> str:
    """Return their id as a fighter. `coming` holds the ids of others who are about to join."""
    found = _by_id(scene)[key]
    [fighter] = scene.new_fighter_ids(found["template"], 1, coming)
    scene.restore_notes(fighter, found["notes"])
    scene.write(Escaped, npcs=tuple(npc for npc in scene.read(Escaped).npcs if npc is not found))
    return fighter


def _by_id(scene: Scene[S, Any]) -> dict[str, _Npc]:
    """An id holds the name, and counts namesakes from the oldest, so a later escape changes no id."""
    seen, npcs = Counter[str](), {}
    for npc in reversed(scene.read(Escaped).npcs):
        seen[npc["name"]] += 1
        if npc["template"] in scene.party.templates:
            npcs[f"escaped/{npc['name']}/{seen[npc['name']]}"] = npc
    return dict(reversed(npcs.items()))
