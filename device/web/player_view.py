"""What one player's phone shows: the table's view, their own sheet, and what they may do now."""

from dataclasses import asdict
from typing import Any

from pydantic_core import to_jsonable_python

from device.flow.facts import Fact
from device.flow.model.seats import Proposal
from device.flow.players.questions import stakes
from device.flow.players.requests import entry_of
from device.flow.players.seat import PlayerSeat, SeatTap
from device.flow.state import State
from device.web.serializers import recent_facts, request_json, shared_view
from rules.party import Sheet
from rules.viewer import Viewer


def player_view(state: State, viewer: Viewer) -> dict[str, Any]:
    seat, seats = PlayerSeat(viewer.character, state), state.status.seats
    return {
        **shared_view(state, viewer),
        "revision": seat.revision,
        "sheet": _sheet(state, viewer),
        "questions": [
            {"title": each.step.title, "lines": each.step.lines, "assumed": each.assumed is not None}
            for each in seat.questions
        ],
        "taps": [_tap(tap, seat) for tap in seat.taps],
        "my_throw": seat.pool is not None,
        "answered_early": any(character == viewer.character for character, _ in seats.early),
        "requests": [request_json(each, state) for each in seats.requests if each.character == viewer.character],
    }


def _tap(tap: SeatTap, seat: PlayerSeat) -> dict[str, Any]:
    question, answer = tap.question, tap.answer
    return {
        "place": tap.place,
        "label": tap.label,
        "role": "assumed" if question and answer is not None and answer == question.assumed else "",
        "tick": tap.tick and {"name": tap.tick[0], "on": tap.tick[1]},
        "question": seat.questions.index(question) if question else None,
        "stakes": stakes(question, answer, seat.state) if question and answer is not None else "",
    }


def _sheet(state: State, viewer: Viewer) -> dict[str, Any] | None:
    """None once the character has left the party."""
    sheet, entry = state.game.party.sheets.get(viewer.character), entry_of(viewer.character, state)
    if not sheet or not entry or entry.npc:
        return None
    figures = to_jsonable_python(sheet, fallback=str)
    own = (fact for fact in reversed(state.play.undoable) if _concerns(fact, viewer))
    proposed = {
        each.gauge: each.level
        for each in state.status.seats.requests
        if isinstance(each, Proposal) and each.character == viewer.character
    }
    return {
        **asdict(entry),
        "tracks": entry.tracks,
        "conditions": entry.conditions,
        "proposed": proposed,
        "figures": {name: value for name, value in figures.items() if name not in Sheet.__dataclass_fields__},
        "recent": recent_facts(state, viewer, own),
    }


def _concerns(fact: Fact, viewer: Viewer) -> bool:
    people = (fact.record.get("who"), fact.record.get("victim"), *(pool.id for pool in fact.pools))
    return fact.audience == viewer or viewer.character in people
