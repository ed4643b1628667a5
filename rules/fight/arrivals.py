"""Adding characters and NPCs to a fight, and remembering the NPCs who escape from one."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

from rules.asking import choose, choose_several, number
from rules.dice import RulesError
from rules.party import Party, S, spelt_as, suggestion
from rules.scene import Fight, Note, NpcSettings, Person, Scene, names
from rules.steps import Asking

MAX_FIGHTERS = 200
_MAX_PER_TEMPLATE = 50
_MAX_ESCAPED = 12


@dataclass(frozen=True)
class Escaped(Note):
    """NPCs who got away from earlier fights, newest first. Each has its `template`, `name` and `notes`."""

    KEY = "escaped"
    npcs: tuple[Mapping[str, Any], ...] = ()


def call_in(scene: Scene[S, Any], characters: Sequence[Person[S]]) -> Asking[list[Person[S]]]:
    """Add any of `characters`, and NPCs. All the characters are ticked at the start of a fight."""
    known = scene.read(Fight).fighters
    coming = yield from choose_several("who", "Who fights?", names(characters), () if known else names(characters))
    templates = names(scene.templates)
    for batch in count():
        escaped = {f"escaped/{index}": npc for index, npc in enumerate(scene.read(Escaped).npcs)}
        npcs = templates | {
            key: f"{npc['name']} (fled)" for key, npc in escaped.items() if npc["template"] in templates
        }
        if len(known) + len(coming) >= MAX_FIGHTERS:
            break
        choice = yield from choose(
            f"npc/{batch}",
            "Add NPCs",
            {"": "No more", **npcs} if batch else {**npcs, "": "None"},
            lines=(list_names(scene, coming, short=True),) if batch else (),
        )
        if not choice:
            break
        if choice in escaped:
            coming.append(_bring_back(scene, escaped[choice], coming))
        else:
            coming += yield from _ask_how_many(scene, f"count/{batch}", choice, coming)
    return (yield from enlist(scene, coming))


def named(party: Party[Any], words: Sequence[str]) -> dict[str, str | tuple[str, ...]]:
    """The answers for `call_in_named`, from words such as `ada` and `goblin*3`. The GM throws for the NPCs."""
    ids: list[str] = []
    for word in words:
        match = re.fullmatch(r"(.*)\*([0-9]{1,4})", word)
        written, many = match.groups() if match else (word, "1")
        if not (key := spelt_as(written, party.sheets)):
            raise RulesError(f"nobody has the id {written[:40]!r}; {suggestion(written, list(party.sheets))[:200]}")
        most = _MAX_PER_TEMPLATE if key in party.templates else 1
        if not 1 <= int(many) <= most - ids.count(key):
            raise RulesError(f"{word!r} will not do; a fight takes {f'1 to {most}' if most > 1 else 'one'} of {key}")
        ids += [key] * int(many)
    if not 2 <= len(ids) <= MAX_FIGHTERS:
        raise RulesError(f"a fight takes 2 to {MAX_FIGHTERS} fighters, such as: fight ada goblin*3")
    return {"who": tuple(ids), "roller": "The GM"}


def call_in_named(scene: Scene[S, Any], characters: Sequence[Person[S]]) -> Asking[list[Person[S]]]:
    """One answer lists them all, in order. A template's id comes once for each of its NPCs."""
    sheets = scene.party.sheets
    coming: list[str] = []
    able = {person.id for person in characters} | scene.party.templates
    for key in (
        yield from choose_several("who", "Who fights?", {key: sheets[key].name for key in sheets if key in able})
    ):
        coming += _new_ids(scene, key, 1, coming) if key in scene.party.templates else [key]
    return (yield from enlist(scene, coming))


def call_in_template(scene: Scene[S, Any], template: str) -> Asking[list[Person[S]]]:
    return (yield from enlist(scene, (yield from _ask_how_many(scene, "count", template, ()))))


def enlist(scene: Scene[S, Any], coming: Sequence[str]) -> Asking[list[Person[S]]]:
    """Add these ids to the fight. With its first NPC, ask who rolls for NPCs."""
    known = scene.read(Fight).fighters
    if any("#" in key for key in coming) and not any("#" in key for key in known):
        default = "The tray" if scene.read(NpcSettings).tray_rolls_npcs else "The GM"
        roller = yield from choose("roller", "Who rolls for NPCs?", ("The tray", "The GM"), start=default)
        scene.write(NpcSettings, tray_rolls_npcs=roller == "The tray")
    scene.write(Fight, fighters=(*known, *coming))
    return [scene.person(key) for key in coming]


def remember_escapes(scene: Scene[S, Any], npcs: Sequence[Person[S]]) -> None:
    """One to whom nothing has happened is no different from its template, so it is not kept."""
    new = [
        {"template": npc.sheet.id, "name": npc.name, "notes": notes}
        for npc in npcs
        if (notes := scene.lasting_notes(npc.id))
    ]
    scene.write(Escaped, npcs=(*new, *scene.read(Escaped).npcs)[:_MAX_ESCAPED])


def list_names(scene: Scene[S, Any], fighters: Sequence[str], *, short: bool = False) -> str:
    """Such as `Ada Quill, Thug x4`."""
    counts = Counter(scene.person(key.partition("#")[0]) for key in fighters)
    listed = ((who.short if short else who.name) + f" x{many}" * (many > 1) for who, many in counts.items())
    return ", ".join(listed) or "nobody"


def _ask_how_many(scene: Scene[S, Any], key: str, template: str, coming: Sequence[str]) -> Asking[list[str]]:
    room, npc = MAX_FIGHTERS - len(scene.read(Fight).fighters) - len(coming), scene.person(template)
    limit = max(1, min(room, _MAX_PER_TEMPLATE))
    many = yield from number(key, f"How many {names([npc])[template]}?", 1, limit, npc.sheet.count)
    return _new_ids(scene, template, many, coming)


def _new_ids(scene: Scene[S, Any], template: str, many: int, coming: Sequence[str]) -> list[str]:
    taken = sum(key.startswith(f"{template}#") for key in (*scene.read(Fight).fighters, *coming))
    return [f"{template}#{taken + index + 1}" for index in range(many)]


def _bring_back(scene: Scene[S, Any], npc: Mapping[str, Any], coming: Sequence[str]) -> str:
    [key] = _new_ids(scene, npc["template"], 1, coming)
    scene.restore_notes(key, npc["notes"])
    scene.write(Escaped, npcs=tuple(other for other in scene.read(Escaped).npcs if other is not npc))
    return key
