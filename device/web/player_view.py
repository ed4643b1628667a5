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


class PlayerViews:
    """Every phone is sent a view after each press, so what the press has not changed is not worked out again."""

    def __init__(self) -> None:
        self._own: dict[Viewer, tuple[State, dict[str, Any]]] = {}

    def view(self, state: State, viewer: Viewer, table: dict[str, Any]) -> dict[str, Any]:
        """`table` is the table's view of the same state."""
        if viewer not in self._own or not _same_for_players(self._own[viewer][0], state):
            self._own[viewer] = state, _own_keys(state, viewer)
        return (shared_view(state, viewer) if state.audience == viewer else table) | self._own[viewer][1]


def _same_for_players(one: State, other: State) -> bool:
    same_status = (one.status.seats, one.status.unsaved) == (other.status.seats, other.status.unsaved)
    return one.play is other.play and same_status


def _own_keys(state: State, viewer: Viewer) -> dict[str, Any]:
    seat, seats = PlayerSeat(viewer.character, state), state.status.seats
    return {
        "recent": recent_facts(state, viewer, reversed(state.play.undoable)),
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
