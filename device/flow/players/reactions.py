"""What the flow does with each event from a player's phone."""

from dataclasses import replace
from typing import assert_never

from device.flow.events import RefusedError, StaleError
from device.flow.model import player_events as events
from device.flow.model.seats import Seats
from device.flow.players import requests
from device.flow.players.requests import with_seats
from device.flow.players.seat import PlayerSeat, keeping_overlay, with_players_answer
from device.flow.state import State
from device.flow.throws.routing import route_throw
from device.flow.throws.typed import enter_dice
from rules.steps import Outcome, ThrowPool, allows


def tap(event: events.PlayerTap, state: State) -> State:
    taps = _seat(event.character, event.revision, state).taps
    if not 0 <= event.index < len(taps):
        raise RefusedError(f"there is no tap {event.index}; use an index of the view's taps")
    return _counted(event.character, taps[event.index].press())


def awaited_pool(character: str, revision: int, state: State) -> ThrowPool:
    if not (step := _seat(character, revision, state).pool):
        raise RefusedError("the tray is not waiting for your dice; wait for your turn, or tap a roll")
    return step


def give_dice(event: events.PlayerTyped | events.PlayerPhoto, state: State) -> State:
    """They take the route of any throw, but must end in this player's own pool and nowhere else."""
    step, before = awaited_pool(event.character, event.revision, state), state.close_overlays()
    match event:
        case events.PlayerTyped():
            after = enter_dice(event.text, before, "phone")
        case events.PlayerPhoto():
            after = _with_photo(step, event.name, route_throw(event.throw, before))
        case _:
            assert_never(event)
    entry = after.action.entry(step.key)
    only_theirs = replace(before.position, action=before.action.with_entry(step.key, entry))
    if entry == before.action.entry(step.key) or (after.position, after.play.queued) != (
        only_theirs,
        state.play.queued,
    ):
        raise RefusedError(f"those dice do not fit your pool; send {step.pool or 'your own dice'} and no others")
    return _counted(event.character, keeping_overlay(state, after))


def _with_photo(step: ThrowPool, name: str, state: State) -> State:
    entry = state.action.entry(step.key)
    dice = tuple(replace(die, photo=die.photo or name) if die.source == "photo" else die for die in entry.dice)
    return state.at(replace(state.position, action=state.action.with_entry(step.key, replace(entry, dice=dice))))


def answer_request(event: events.RequestAnswered, state: State) -> State:
    request = next((each for each in state.status.seats.requests if each.number == event.number), None)
    if request is None:
        raise StaleError("that request has been answered or withdrawn; look again")
    return (requests.accept if event.accepted else requests.without)(request, state)


def _seat(character: str, revision: int, state: State) -> PlayerSeat:
    if (seat := PlayerSeat(character, state)).revision != revision:
        raise StaleError("the tray has moved on since that was shown; look again")
    return seat


def _counted(character: str, state: State) -> State:
    counts = state.status.seats.tap_counts
    return with_seats(state, tap_counts={**counts, character: counts.get(character, 0) + 1})


def settle(state: State) -> State:
    """After any event: forget what has lapsed, give an early answer whose step has come, and start a waiting roll."""
    seats = state.status.seats
    if not (seats.requests or seats.early or seats.ticked):
        return state
    if seats.campaign != state.play.campaign:
        return state.with_status(seats=Seats(request_count=seats.request_count, tap_counts=seats.tap_counts))
    return requests.with_next_roll(_without_lapsed(_with_early_answer(state)))


def _with_early_answer(state: State) -> State:
    step, early = state.progress.next, state.status.seats.early
    if isinstance(step, Outcome | ThrowPool) or (place := (step.whose, step.key)) not in early:
        return state
    state = with_seats(state, early={other: answer for other, answer in early.items() if other != place})
    if not allows(step, early[place]):
        return state  # their phone asks again
    return with_players_answer(step.key, early[place], state).with_play(latest=state.play.latest)


def _without_lapsed(state: State) -> State:
    seats, now = state.status.seats, state.progress.next
    unanswered = (step for step, _ in state.progress.answered if step.key not in state.action.answers)
    steps = (*state.game.early_questions(state.notes), *unanswered, *([] if isinstance(now, Outcome) else [now]))
    places = {(step.whose, step.key) for step in steps}
    standing = replace(
        seats,
        requests=tuple(each for each in seats.requests if requests.still_stands(each, state)),
        early={place: answer for place, answer in seats.early.items() if place in places},
        ticked={place: ticked for place, ticked in seats.ticked.items() if place in places},
    )
    return state if standing == seats else state.with_status(seats=standing)
