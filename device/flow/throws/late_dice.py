"""Dice that belong to a throw before them: they landed late, lay under a hand, or jumped out and were fetched."""

from dataclasses import replace
from typing import NamedTuple

from device.flow.model.action import pools_of
from device.flow.model.pool_entry import PoolEntry
from device.flow.model.sides import same_side
from device.flow.state import State
from device.flow.throws import clues, queue
from device.flow.throws.revise import revised_throw, with_entries
from rules.steps import ThrowPool
from vision.sighting import Throw


class _Candidate(NamedTuple):
    weight: int
    entry: PoolEntry
    step: ThrowPool | None  # None for dice that were thrown out of turn


def may_be_late(throw: Throw, state: State) -> bool:
    return (best := _likeliest(throw, state)) is not None and best.weight >= 0


def join(throw: Throw, state: State) -> State | None:
    best = _likeliest(throw, state)
    if best is None or best.weight <= 0:
        return None
    if best.step and best.entry.owed:
        return state.with_action(state.action.with_throw(best.step, throw))
    earlier = {die.id for die in best.entry.last_handful}
    return with_entries(state, lambda entry: entry.with_late_dice(throw, best.step) if entry.holds(earlier) else entry)


def ask(throw: Throw, state: State) -> State | None:
    """The pool that the screen asks for takes the dice in any case, so there is nothing to ask."""
    best = _likeliest(throw, state)
    if best is None or best.weight != 0 or best.step in (None, state.projected_progress.next):
        return None
    return queue.enqueue(throw, state, ready=True, question="whose")


def ask_if_too_late(throw: Throw, state: State) -> State | None:
    """Dice of a throw that has since been confirmed or dropped must not begin the next pool."""
    if throw.pause != 0 or state.action.has_dice or state.play.queued:
        return None
    return queue.enqueue(throw, state, ready=True, question="whose")


def join_queued(throw: Throw, state: State) -> State | None:
    """A queued throw has no pool yet, so it may be a full one: only dice that come very soon join it."""
    if not state.play.queued or throw.knocked or not clues.is_soon(throw, lone_may_lag=False):
        return None
    *others, last = state.play.queued
    earlier = revised_throw(last.throw, throw.turned, set())
    if not any(die.id in throw.lying for die in earlier.dice) or same_side(throw.dice, earlier.dice) is False:
        return None
    joined = replace(earlier, dice=(*earlier.dice, *throw.dice), escaped=earlier.escaped + throw.escaped)
    return state.with_play(queued=(*others, replace(last, throw=joined)))


def _likeliest(throw: Throw, state: State) -> _Candidate | None:
    """Among the pools that may still lack dice."""
    if state.play.queued:
        return None
    steps = {step.key: step for step in pools_of(state.projected_progress)}
    candidates = [
        _Candidate(clues.weight(throw, entry, state), entry, steps.get(key))
        for key, entry in state.action.entries.items()
        if entry.dice and not (entry.is_full(steps[key]) if key in steps else not entry.early)
    ]
    return max(candidates, key=lambda each: each.weight, default=None)
