"""The line of rolls that players have asked for, and the changes that they propose to their own sheets."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any

from device.flow.actions.commit import amend
from device.flow.actions.unconfirmed import interrupt
from device.flow.events import RefusedError, SheetEdit, StaleError
from device.flow.model.action import Action
from device.flow.model.player_events import PlayerProposal
from device.flow.model.seats import PlayerRequest, Proposal, RollRequest
from device.flow.state import State
from rules.checks import check_by
from rules.dice import RulesError
from rules.game import RosterEntry
from rules.steps import Choose, Outcome


def with_seats(state: State, **changes: Any) -> State:
    return state.with_status(seats=replace(state.status.seats, **changes))


class _Sheets:
    """The sheets as they stand. It equals another for the same game and notes, which every press of a turn shares."""

    def __init__(self, state: State) -> None:
        self.game, self.notes = state.game, state.notes

    def __hash__(self) -> int:
        return id(self.notes)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Sheets) and self.game is other.game and self.notes is other.notes


def entry_of(character: str, state: State) -> RosterEntry | None:
    return _entries(_Sheets(state)).get(character)


@lru_cache(2)
def _entries(sheets: _Sheets) -> dict[str, RosterEntry]:
    """The roster of a fight leaves out those who are not in it, but they still have their wounds."""
    lasting = {key: note for key, note in sheets.notes.items() if not key.startswith("fight")}
    return {entry.id: entry for notes in (lasting, sheets.notes) for entry in sheets.game.roster(notes)}


def rolls_of(character: str, state: State) -> dict[str, Action]:
    """By label: the character's check by name, with each answer to its first question."""
    return _rolls(_Sheets(state), character) if state.play.allows(check_by(character)) else {}


@lru_cache(32)
def _rolls(sheets: _Sheets, character: str) -> dict[str, Action]:
    action = Action(check_by(character))
    match first := action.progress(sheets.game, sheets.notes).next:
        case Choose():
            return {each.label: action.with_answer(first.key, each.id) for each in first.options if not each.for_gm}
        case Outcome():
            return {}
        case _:
            return {first.title: action}


def roll_in_line(character: str, state: State) -> RollRequest | None:
    rolls = (each for each in state.status.seats.requests if isinstance(each, RollRequest))
    return next((each for each in rolls if each.character == character), None)


def ask_for_roll(character: str, label: str, action: Action, state: State) -> State:
    return _added(lambda number: RollRequest(number, character, label, action), state)


def propose(event: PlayerProposal, state: State) -> State:
    """It takes the place of the player's earlier proposal for that gauge."""
    entry = entry_of(event.character, state)
    gauge = next((each for each in (entry.gauges if entry else ()) if each.key == event.gauge), None)
    if gauge is None:
        raise RefusedError(f"your sheet has no {event.gauge[:40]!r}; use the key of one of its gauges")
    if gauge.level != event.was:
        raise StaleError("that figure has changed since it was shown; look again")
    try:
        state.game.amend(state.notes, event.character, event.gauge, event.level)
    except RulesError as error:
        raise RefusedError(str(error)) from None
    for earlier in state.status.seats.requests:
        if isinstance(earlier, Proposal) and (earlier.character, earlier.gauge) == (event.character, event.gauge):
            state = without(earlier, state)
    if event.level == event.was:
        return state
    label = str(replace(gauge, level=event.level))
    return _added(lambda number: Proposal(number, event.character, label, event.gauge, event.level, event.was), state)


def _added(numbered: Callable[[int], PlayerRequest], state: State) -> State:
    seats = state.status.seats
    request = numbered(seats.request_count + 1)
    return with_seats(state, requests=(*seats.requests, request), request_count=request.number)


def without(request: PlayerRequest, state: State) -> State:
    return with_seats(state, requests=tuple(each for each in state.status.seats.requests if each != request))


def accept(request: PlayerRequest, state: State) -> State:
    """Start the roll now, or record the change."""
    state = without(request, state)
    if isinstance(request, Proposal):
        return amend(SheetEdit(request.character, request.gauge, request.level, request.was), state)
    return interrupt(request.action, state, keep_current=True)


def still_stands(request: PlayerRequest, state: State) -> bool:
    if isinstance(request, RollRequest):
        return state.play.allows(request.action.name)
    entry = entry_of(request.character, state)
    return any((each.key, each.level) == (request.gauge, request.was) for each in (entry.gauges if entry else ()))


def with_next_roll(state: State) -> State:
    """Start the oldest roll in line if the tray is free. In a fight that is only on the asker's own turn."""
    rolls = [each for each in state.status.seats.requests if isinstance(each, RollRequest)]
    if not rolls or _is_busy(state):
        return state
    acting = [entry.id for entry in state.game.roster(state.notes) if entry.acting]
    if due := next((each for each in rolls if not acting or each.character in acting), None):
        return accept(due, state).with_play(latest=state.play.latest)
    return state


def _is_busy(state: State) -> bool:
    dice_are_coming = state.status.delay.reason in ("moving", "hand") or state.play.queued or state.asked_about
    return bool(dice_are_coming or state.overlay or state.action != state.fresh_action())
