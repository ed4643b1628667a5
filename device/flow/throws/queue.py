"""Throws that come before the tray is ready for them, or that it has a question about, wait in order."""

import math
from dataclasses import replace

from device.flow.actions.commit import pick_option
from device.flow.model.pending import QueuedThrow, ThrowQuestion
from device.flow.state import State
from device.flow.throws.pools import asks_for_ruling, option_at_cursor
from rules.dice import MAX_DICE
from rules.steps import Choose
from vision.sighting import Throw, Unaccounted


def enqueue(throw: Throw, state: State, *, ready: bool = False, question: ThrowQuestion | None = None) -> State:
    """`ready` is for a throw that waits for no OK: only for an answer, or for the tray's own roll."""
    queued = QueuedThrow(throw, len(state.position.interrupted), ready, question)
    after = state.with_play(queued=(*state.play.queued, queued))
    return after.close_overlays() if after.asked_about is queued else after


def wait_behind_others(throw: Throw, state: State) -> State | None:
    return enqueue(throw, state, ready=True) if any(each.ready for each in state.play.queued) else None


def wait_for_ruling(throw: Throw, state: State) -> State | None:
    """A throw must not pick a ruling that the GM has not chosen. It does accept one that the cursor was moved to."""
    step = state.progress.next
    if not asks_for_ruling(step):
        return None
    queued = enqueue(throw, state)
    if isinstance(step, Choose) and state.screen.cursor and not state.overlay:
        option = option_at_cursor(step, state)
        return pick_option(step.key, option, option.id, queued) if option.confirms else queued
    return queued


def ask_about_unaccounted(sighting: Unaccounted, state: State) -> State:
    ready = all(each.ready for each in state.play.queued)
    return enqueue(Throw(sighting.dice, sighting.width, sighting.height), state, ready=ready, question="thrown")


def next_ready(state: State) -> Throw | None:
    first = next(iter(state.play.queued), None)
    return first.throw if first and first.ready and not first.question else None


def without(queued: QueuedThrow, state: State) -> State:
    return state.with_play(queued=tuple(each for each in state.play.queued if each is not queued))


def accepting(queued: QueuedThrow, state: State) -> State:
    """The camera takes back dice that it did not see thrown once they are swept up. These must stay."""
    ids = (die.id for die in queued.throw.dice if queued.question == "thrown")
    return state.with_status(accepted_dice=(*state.status.accepted_dice, *ids)[-2 * MAX_DICE :])


def on_its_own(throw: Throw) -> Throw:
    """Without what ties it to earlier dice, once the GM has said that it is a new throw."""
    return replace(throw, pause=math.inf, taken=(), lying=frozenset())


def as_new_throw(queued: QueuedThrow, state: State) -> State:
    answered = replace(queued, throw=on_its_own(queued.throw), question=None)
    return state.with_play(
        queued=tuple(answered if each is queued else each for each in state.play.queued)
    ).with_cursor(0)


def waiting_for_ok(state: State) -> State:
    """Make every queued throw wait for the action that is now in progress."""
    depth = len(state.position.interrupted)
    return state.with_play(queued=tuple(replace(each, depth=depth, ready=False) for each in state.play.queued))
