"""Where a throw goes: one ordered table, for dice from the camera, from a photo and from the keyboard alike.

Each row's function gives the new state, or None if the row does not apply. The first row that applies wins. Dice that
belong to an earlier throw come first, then dice for the action on screen, and last dice that come too early or are not
wanted. No row drops dice without saying so, and where the clues disagree the tray asks.
"""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto
from typing import TypeAlias

from device.flow.actions.unconfirmed import with_waiting_action
from device.flow.state import State
from device.flow.throws import late_dice, pools, queue, rerolls, throwers
from rules.steps import Outcome
from vision.sighting import Throw

Rule: TypeAlias = Callable[[Throw, State], State | None]


class Route(Enum):
    QUEUED_THROW = auto()
    BEHIND_QUEUE = auto()
    THROWN_AGAIN = auto()
    TWO_THROWERS = auto()
    LATE = auto()
    UNCLEAR = auto()
    RULING = auto()
    FOR_COCKED = auto()
    OUT_OF_TURN = auto()
    RETAKE = auto()
    NEXT_POOL = auto()
    TAKEN_POOL = auto()
    NOT_NEEDED = auto()
    NEXT_ACTION = auto()
    WAITS_FOR_OK = auto()


def _table() -> dict[Route, Rule]:
    # fmt: off
    return {
        # row               what happens               when
        Route.QUEUED_THROW: late_dice.join_queued,     # they are late dice of a throw that waits
        Route.BEHIND_QUEUE: queue.wait_behind_others,  # earlier throws go first
        Route.THROWN_AGAIN: rerolls.replace_picked,    # they were picked out of a pool that still lies there
        Route.TWO_THROWERS: _route_each_part,          # two people threw at once
        Route.LATE:         late_dice.join,            # the clues say that they are part of an earlier throw
        Route.UNCLEAR:      late_dice.ask,             # the clues disagree
        Route.RULING:       queue.wait_for_ruling,     # the screen asks for a choice that would confirm
        Route.FOR_COCKED:   rerolls.replace_cocked,    # the pool has as many dice to be thrown again
        Route.OUT_OF_TURN:  throwers.set_aside,        # they are for the pool after this one
        Route.RETAKE:       rerolls.replace_wrong,     # the pool has the wrong dice, and these are better
        Route.NEXT_POOL:    pools.fill_next,           # the action asks for dice, or offers a pool that they fit
        Route.TAKEN_POOL:   throwers.ask_to_move_up,   # their pool holds what may be the first thrower's dice
        Route.NOT_NEEDED:   _refuse_if_unwanted,       # the action has no use for them, now or after its OK
        Route.NEXT_ACTION:  _start_next_action,        # the verdict on screen can be confirmed later
        Route.WAITS_FOR_OK: queue.enqueue,             # always
    }
    # fmt: on


def find_route(throw: Throw, state: State) -> tuple[Route, State]:
    """The first row that applies, and the state that it gives."""
    return next((route, after) for route, rule in _table().items() if (after := rule(throw, state)))


def route_throw(throw: Throw, state: State) -> State:
    after = find_route(throw, state)[1]
    after = after.with_notice(after.screen.notice or throwers.colour_warning(throw, state))
    in_air_together = throw.pause == 0 and state.action.has_dice
    return after.without_step(state) if in_air_together else after


def route_queued(state: State) -> State:
    """Route, in order, the throws that have nothing more to wait for."""
    while (first := queue.next_ready(state)) and not state.tray_must_roll:
        route, after = find_route(first, state.with_play(queued=()))
        if route in (Route.RULING, Route.NOT_NEEDED, Route.WAITS_FOR_OK):
            return queue.waiting_for_ok(state)
        state = after.with_play(queued=(*after.play.queued, *state.play.queued[1:]))
    return state


def _route_each_part(throw: Throw, state: State) -> State | None:
    if not (parts := throwers.split(throw, state)):
        return None
    if doubtful := throwers.in_doubt(parts, state):
        after = route_throw(throw.only([die for die in throw.dice if die not in doubtful]), state)
        return queue.enqueue(replace(throw.only(doubtful), escaped=0), after, ready=True, question="whose")
    return route_throw(replace(parts[1], pause=0, escaped=0, taken=()), route_throw(parts[0], state))


def _refuse_if_unwanted(throw: Throw, state: State) -> State | None:
    end = state.projected_progress.next
    if isinstance(end, Outcome) and not end.ignores_dice and not any(pools.is_pool(throw, each) for each in end.spare):
        return None
    return state.with_notice("No dice needed")


def _start_next_action(throw: Throw, state: State) -> State | None:
    moved = with_waiting_action(state)
    if moved is state:
        return None
    if moved.tray_must_roll:
        return queue.enqueue(throw, moved, ready=True)
    route, after = find_route(throw, moved)
    return state.with_notice(after.screen.notice) if route is Route.NOT_NEEDED else after.without_step(moved)
