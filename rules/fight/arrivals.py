"""Adding characters and NPCs to a fight."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import count, groupby
from typing import Any

from rules.asking import choose, choose_several, number
from rules.dice import RulesError
from rules.fight import escapes
from rules.party import Party, S, spelt_as, suggestion
from rules.scene import Fight, NpcSettings, Person, RecentNpcs, Scene, names
from rules.steps import Asking

MAX_FIGHTERS = 200
_MAX_PER_TEMPLATE = 50
_MAX_RECENT = 12
_MAX_LISTED = 8  # lines in each list that leads to a name
_FIND = "/find"  # no id has a slash


def call_in(scene: Scene[S, Any], characters: Sequence[Person[S]]) -> Asking[list[Person[S]]]:
    """Add any of `characters`, and NPCs. All the characters are ticked at the start of a fight."""
    known = scene.read(Fight).fighters
    coming = yield from choose_several("who", "Who fights?", names(characters), () if known else names(characters))
    templates, unlisted = names(scene.templates), _unlisted_count(scene)
    for batch in count():
        escaped = escapes.labels(scene)
        npcs = templates | escaped | ({_FIND: "Find by name"} if unlisted else {})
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
            coming.append(escapes.bring_back(scene, choice, coming))
        else:
            template = (yield from _find(scene, f"find/{batch}")) if choice == _FIND else choice
            coming += yield from _ask_how_many(scene, f"count/{batch}", template, coming)
    return (yield from enlist(scene, coming))


def _unlisted_count(scene: Scene[S, Any]) -> int:
    return len(scene.party.npcs) - len(scene.templates) - sum(npc.is_template for npc in scene.hidden)


def _shown_templates(scene: Scene[S, Any]) -> list[S]:
    hidden = {npc.id for npc in scene.hidden}
    return [sheet for sheet in scene.party.npcs if sheet.id not in hidden]


def _find(scene: Scene[S, Any], key: str) -> Asking[str]:
    """Narrow the whole bestiary down through ranges of names."""
    sheets = sorted(_shown_templates(scene), key=lambda sheet: sheet.name.casefold())
    while len(sheets) > _MAX_LISTED:
        size = -(-len(sheets) // _MAX_LISTED)
        ranges = {sheets[start].id: sheets[start : start + size] for start in range(0, len(sheets), size)}
        labels = {
            first: f"{each[0].name[:10].strip()} to {each[-1].name[:10].strip()}" for first, each in ranges.items()
        }
        sheets = ranges[(yield from choose(f"{key}/{len(sheets)}", "Find an NPC", labels))]
    return (yield from choose(key, "Find an NPC", {sheet.id: sheet.name for sheet in sheets}))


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
    labels = names(characters) | {sheet.id: sheet.name for sheet in _shown_templates(scene)}
    coming: list[str] = []
    for key in (yield from choose_several("who", "Who fights?", labels)):
        coming += scene.new_fighter_ids(key, 1, coming) if key in scene.party.templates else [key] * (key not in coming)
    return (yield from enlist(scene, coming[: MAX_FIGHTERS - len(scene.read(Fight).fighters)]))


def enlist(scene: Scene[S, Any], coming: Sequence[str]) -> Asking[list[Person[S]]]:
    """Add these ids to the fight. With its first NPC, ask who rolls for NPCs."""
    known = scene.read(Fight).fighters
    if any("#" in key for key in coming) and not any("#" in key for key in known):
        default = "The tray" if scene.read(NpcSettings).tray_rolls_npcs else "The GM"
        roller = yield from choose("roller", "Who rolls for NPCs?", ("The tray", "The GM"), start=default)
        scene.write(NpcSettings, tray_rolls_npcs=roller == "The tray")
    scene.write(Fight, fighters=(*known, *coming))
    recent = (*(key.partition("#")[0] for key in coming if "#" in key), *scene.read(RecentNpcs).templates)
    scene.write(RecentNpcs, templates=tuple(dict.fromkeys(recent))[:_MAX_RECENT])
    return [scene.person(key) for key in coming]


def list_names(scene: Scene[S, Any], fighters: Sequence[str], *, short: bool = False) -> str:
    """Such as `Ada Quill, Thug x4`."""
    counts = Counter(scene.person(key.partition("#")[0]) for key in fighters)
    listed = ((who.short if short else who.name) + f" x{many}" * (many > 1) for who, many in counts.items())
    return ", ".join(listed) or "nobody"


def short_list(people: Sequence[Person[S]]) -> str:
    """In the same order, for the OLED, such as `Ada, Thug 1 2 4`."""
    parts = []
    for _, alike in groupby(people, key=lambda person: (person.sheet.id, person.masked)):
        first, *others = alike
        parts.append(" ".join((first.short, *(each.id.partition("#")[2] for each in others if not each.masked))))
    return ", ".join(parts)


def _ask_how_many(scene: Scene[S, Any], key: str, template: str, coming: Sequence[str]) -> Asking[list[str]]:
    room, npc = MAX_FIGHTERS - len(scene.read(Fight).fighters) - len(coming), scene.person(template)
    limit = max(1, min(room, _MAX_PER_TEMPLATE))
    many = yield from number(key, f"{npc.label}: how many?", 1, limit, npc.sheet.count)
    return scene.new_fighter_ids(template, many, coming)
