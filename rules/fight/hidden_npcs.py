"""NPCs that the table is not shown until the GM has confirmed revealing them.

The table can read the OLED, so it calls them "Hidden NPC 1" and so on. The GM's page has their names.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from rules.asking import choose
from rules.dice import RulesError
from rules.fight import arrivals, escapes
from rules.game import Level, RosterEntry
from rules.offers import announce
from rules.party import Party, S
from rules.privacy import conceal
from rules.scene import Fight, FighterState, Person, Revealed, Scene
from rules.steps import Asking, Choose, Notes, Option, Outcome

HIDDEN = "hidden"  # the gauge through which `Game.amend` hides or shows a template
_MAX_COUNT = 50


def listed(scene: Scene[S, Any]) -> dict[str, Person[S]]:
    """What can be revealed, by id. A template is left out where one of its NPCs stands for it."""
    escaped = escapes.hidden(scene)
    npcs = {npc.id: npc for npc in scene.hidden if not npc.is_template} | escaped
    covered = {npc.sheet.id for npc in npcs.values()}
    return npcs | {npc.id: npc for npc in scene.hidden if npc.sheet.id not in covered}


def placeholders(scene: Scene[S, Any]) -> dict[str, str]:
    return {key: f"Hidden NPC {number}" for number, key in enumerate(listed(scene), 1)}


def roster(scene: Scene[S, Any], entry_of: Callable[[Person[S]], RosterEntry]) -> list[RosterEntry]:
    """A template has no gauges, since nothing can have happened to it."""
    labels = placeholders(scene)
    return [
        RosterEntry(key, npc.name, npc=True, state=labels[key], acting=False, secret=True, gauges=(), hidden=True)
        if npc.is_template
        else replace(entry_of(npc), state=labels[key], hidden=True)
        for key, npc in listed(scene).items()
    ]


def hide(scene: Scene[S, Any], npcs: Sequence[Person[S]]) -> Asking[Outcome]:
    npc = yield from scene.pick("who", "Hide whom?", npcs)
    scene.write(Fight, hidden=(*scene.read(Fight).hidden, npc.id))
    return conceal(announce("hide", "Hide an NPC", npc.short, f"{npc.name} is hidden", who=npc.id))


def set_hidden(scene: Scene[S, Any], template: str, hidden: Level) -> Outcome:
    """Hide or show a template with all its fighters, as its sheet's form does."""
    if template not in scene.party.templates or not isinstance(hidden, bool):
        raise RulesError(f"{HIDDEN!r} takes the id of an NPC's sheet, and true or false")
    npc = scene.person(template)
    _write_template(scene, npc, hidden=hidden)
    if not hidden:
        scene.write(Fight, hidden=tuple(key for key in scene.read(Fight).hidden if key not in scene.ids_of(template)))
    summary = f"{npc.name} is {'hidden' if hidden else 'no longer hidden'}"
    return replace(conceal(announce("hide", "Hide an NPC", "NPC", summary, who=template)), changes=scene.changes)


def hidden_again(before: Party[Any], after: Party[Any], notes: Notes) -> list[str]:
    """The revealed templates that an edit of the party file has just marked as hidden. Each needs `set_hidden`."""
    marked = {sheet.id for sheet in after.npcs if sheet.hidden} - {sheet.id for sheet in before.npcs if sheet.hidden}
    return [key for key in Scene(after, None, notes).read(Revealed).templates if key in marked & before.templates]


def keep_hidden(scene: Scene[S, Any]) -> None:
    """Call before a fight ends: a template that was hidden with its fighters stays so."""
    for npc in scene.hidden:
        if npc.is_template:
            _write_template(scene, npc, hidden=True)


def reveal(scene: Scene[S, Any]) -> Asking[list[Person[S]]]:
    """Return those who now appear. They are masked for the rest of the action, since it is not yet confirmed."""
    npcs, labels = listed(scene), placeholders(scene)
    options = tuple(Option(key, labels[key], gm_label=npc.name) for key, npc in npcs.items())
    key = yield Choose(
        key="who", title="Reveal whom?", options=options, assumed=None if options[1:] else options[0].id, sticky=True
    )
    npc, template = npcs[key], scene.person(npcs[key].sheet.id)
    others = [each.id for each in scene.hidden if not each.is_template and each.sheet is npc.sheet and each is not npc]
    stay_hidden = dict.fromkeys(each for each in (*scene.read(Fight).hidden, *others) if each != key)
    if scene.is_hidden(template):
        scene.mask(template.id)
    _write_template(scene, template, hidden=False)
    scene.write(Fight, hidden=tuple(stay_hidden))
    if not npc.is_template:
        scene.write(FighterState, npc, done=False)
        return [scene.mask(key)]
    if not scene.round:
        if key != npc.id:
            escapes.reveal(scene, key)
        return [npc]
    coming = [escapes.bring_back(scene, key)] if key != npc.id else (yield from _ask_how_many(scene, npc))
    yield from arrivals.enlist(scene, coming)
    return [scene.mask(each) for each in coming]


def revealed(scene: Scene[S, Any], keys: Sequence[str]) -> Outcome:
    """The outcome of `reveal`, which is for the GM alone until it is confirmed."""
    who = arrivals.list_names(scene, keys) if keys[1:] else scene.person(keys[0]).name
    outcome = announce("reveal", "Reveal an NPC", "APPEARS", f"Revealed: {who}", joined=list(keys))
    return replace(outcome, reveals=True)


def _ask_how_many(scene: Scene[S, Any], template: Person[S]) -> Asking[list[str]]:
    """A list and not a dial, which would show the sheet's number."""
    limit = max(1, min(_MAX_COUNT, arrivals.MAX_FIGHTERS - len(scene.read(Fight).fighters)))
    counts = {"": "As on its sheet"} | {str(count): str(count) for count in range(1, limit + 1)}
    answer = yield from choose("count", "How many appear?", counts)
    return scene.new_fighter_ids(template.id, int(answer or min(limit, template.sheet.count)))


def _write_template(scene: Scene[S, Any], template: Person[S], *, hidden: bool) -> None:
    """Only a difference from the party file is stored."""
    note, key = scene.read(Revealed), template.id
    shown, concealed = (tuple(each for each in keys if each != key) for keys in (note.templates, note.hidden))
    differs = (key,) if hidden != template.sheet.hidden else ()
    scene.write(Revealed, templates=shown + differs * (not hidden), hidden=concealed + differs * hidden)
