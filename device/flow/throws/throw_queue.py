"""Throws that come before the tray is ready for them wait in order, and are routed when it is."""

from dataclasses import replace

from device.flow.model.pending import QueuedThrow
from device.flow.state import State
from vision.sighting import Throw


def enqueue(throw: Throw, state: State, *, ready: bool = False) -> State:
    """`ready` is for a throw that waits only for the tray's own roll, and not for an OK."""
    return state.with_play(queued=(*state.play.queued, QueuedThrow(throw, len(state.position.interrupted), ready)))


def drop_last_queued(state: State) -> State:
    return state.with_play(queued=state.play.queued[:-1]).with_notice("Throw dropped")


def waiting_for_ok(state: State) -> State:
    """Make every queued throw wait for the action that is now in progress."""
    depth = len(state.position.interrupted)
    return state.with_play(queued=tuple(replace(each, depth=depth, ready=False) for each in state.play.queued))
