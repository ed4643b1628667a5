"""The tray's state as JSON, for one viewer."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from itertools import islice
from typing import Any

from device.camera.pipeline import CameraPipeline
from device.flow.facts import Fact
from device.flow.model.action import pools_of
from device.flow.model.seats import PlayerRequest, RollRequest
from device.flow.players.questions import waiting_for
from device.flow.screens.options_menu import OptionsMenu
from device.flow.screens.questions import ChangeAnswer, TickedOptions
from device.flow.screens.router import screen_of
from device.flow.screens.view import Side, View
from device.flow.screens.web_actions import Tappable, dial_name, taps_of
from device.flow.screens.widgets import all_sides
from device.flow.state import State
from device.web.dice_marks import Marks, die_in_question
from rules.dice import Die
from rules.game import RosterEntry
from rules.privacy import roster_for
from rules.steps import Outcome, ThrowPool
from rules.viewer import GM, TABLE, Viewer

_MAX_RECENT = 8
_VIEW_KEYS = ("title", "headline", "lines", "choices", "cursor", "counts", "notice", "turn", "ok", "back", "hint")
_ALWAYS_IN_POOL = {"d6": 0, "d8": 0, "d10": 0}  # version 1 of the API promises these keys


def _colours(side: Side, state: State) -> dict[Die, list[str]]:
    """What the camera saw of the side's dice, by face. A face is left out if its colour cannot be told."""
    steps = pools_of(state.progress)
    own = [step for step in steps if step.who == side.who] or steps  # a game's own rows may name nobody
    thrown = [die for step in own for die in state.action.entry(step.key).dice]
    counts = Counter(die for group in side.groups for die in group.dice)
    seen = {face: [die.colour for die in thrown if die.face == face] for face in counts}
    sure = {face: colours for face, colours in seen.items() if len(colours) == counts[face] or len(set(colours)) == 1}
    # Where another row has the same face in another colour, this row's other dice say which is ours.
    ours = {colour for colours in sure.values() for colour in colours}
    alike = {face: [colour for colour in colours if colour in ours] for face, colours in seen.items()}
    return {face: colours for face, colours in alike.items() if len(set(colours)) == 1} | sure


def _full_names(roster: Sequence[RosterEntry], state: State) -> dict[str, str]:
    """By the short names that the OLED uses."""
    party = state.game.party
    characters = {party.shorts[sheet.id]: sheet.name for sheet in party.characters}
    return characters | {entry.short: entry.name for entry in roster if entry.short and not entry.hidden}


def _side(side: Side, names: Mapping[str, str], state: State) -> dict[str, Any]:
    colours = _colours(side, state)

    def coloured(die: Die) -> dict[str, Any]:
        return {**die.as_json(), "colour": (colours[die].pop() if colours.get(die) else "") or None}

    # A die that does not count may have the same label as the one that does, which comes first.
    kept = next((group for group in side.groups if group.label == side.kept), None)
    groups = [
        {"label": group.label, "kept": group is kept, "dice": [coloured(die) for die in group.dice]}
        for group in side.groups
    ]
    return {"who": side.who, "name": names.get(side.who, side.who), "kept": side.kept, "groups": groups}


def _sides(view: View, state: State) -> Sequence[Side]:
    """The OLED has room for two pools, and none beside a question. The page has room for a whole group's."""
    step, sides = state.progress.next, all_sides(state)
    about_the_action = isinstance(state.overlay, ChangeAnswer | OptionsMenu | TickedOptions | None)
    has_own_rows = any(side not in sides for side in view.sides)
    if has_own_rows or not about_the_action or (isinstance(step, ThrowPool) and step.aside):
        return view.sides
    latest_by_thrower = {side.who: side for side in sides}
    return tuple(latest_by_thrower.values()) if len(latest_by_thrower) > 2 else view.sides or sides[-2:]


def _throw(step: ThrowPool, names: Mapping[str, str], state: State) -> dict[str, Any]:
    dice = state.action.entry(step.key).to_pick_up(step)
    return {
        "who": step.who,
        "name": names.get(step.who, step.who),
        "pool": _ALWAYS_IN_POOL | Counter(f"d{sides}" for sides, _ in dice) if dice else None,
        "dice": [{"sides": sides, "colour": colour or None} for sides, colour in dice],
    }


def _verdict(outcome: Outcome) -> dict[str, Any]:
    return {key: getattr(outcome, key) for key in ("summary", "success", "good", "why")} | {"rows": bool(outcome.rows)}


def recent_facts(state: State, viewer: Viewer, facts: Iterable[Fact]) -> list[dict[str, Any]]:
    """The newest of `facts` that are saved, and that the viewer is told of."""
    seen = (fact for fact in facts if viewer.sees(fact.audience) and fact not in state.status.unsaved)
    return [
        {
            "number": fact.number,
            "kind": fact.kind,
            "summary": fact.summary_for(viewer),
            "private": fact.audience != TABLE,
        }
        for fact in islice(seen, _MAX_RECENT)
    ]


def shared_view(state: State, viewer: Viewer) -> dict[str, Any]:
    """The keys that every viewer's view has."""
    view, sees_action = screen_of(state, viewer).view, viewer.sees(state.audience)
    step = state.progress.next if sees_action and not (state.overlay or state.asked_about) else None
    sides = _sides(view, state) if sees_action else ()
    roster = roster_for(viewer, state.game.roster(state.notes))
    names = _full_names(roster, state)
    return {
        "revision": state.screen.revision,
        "campaign": state.play.campaign,
        "game": state.game.name,
        **{key: getattr(view, key) for key in _VIEW_KEYS},
        "sides": [_side(side, names, state) for side in sides],
        "throw": _throw(step, names, state) if isinstance(step, ThrowPool) else None,
        "verdict": _verdict(step) if isinstance(step, Outcome) and not state.screen.cursor else None,
        "roster": [asdict(entry) for entry in roster],
        "recent": recent_facts(state, viewer, reversed(state.play.undoable)),
        "waiting_for": waiting_for(state),
        "names": names,
        "broken": sorted(state.status.broken),
    }


def _tap(tap: Tappable) -> dict[str, Any]:
    label, role, tick = tap.action.label, tap.action.role, tap.action.tick
    return {"place": tap.place, "label": label, "role": role, "tick": tick and {"name": tick[0], "on": tick[1]}}


def request_json(request: PlayerRequest, state: State) -> dict[str, Any]:
    return {
        "number": request.number,
        "kind": "roll" if isinstance(request, RollRequest) else "change",
        "who": request.character,
        "name": state.game.party.sheets[request.character].name,
        "label": request.label,
    }


def table_view(state: State) -> dict[str, Any]:
    return shared_view(state, TABLE)


def gm_view(state: State, pipeline: CameraPipeline) -> dict[str, Any]:
    thrown = pipeline.thrown
    marks = Marks(state, thrown.picture if thrown else None, thrown.dice if thrown else ())
    return {
        **shared_view(state, GM),
        "facts": state.play.fact_count - len(state.status.unsaved),
        "taps": [_tap(tap) for tap in taps_of(state)],
        "requests": [request_json(each, state) for each in state.status.seats.requests],
        "photos": sorted({die.photo for entry in state.action.entries.values() for die in entry.dice if die.photo}),
        "actions": sorted(state.play.offered),
        "dial": dial_name(state),
        "pools": marks.pools(),
        "correcting": die_in_question(state),
        "picture": {"id": thrown.name, **marks.picture_size} if thrown else None,
    }
