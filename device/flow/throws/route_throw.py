"""Decides whose dice a throw is."""

from collections import Counter
from dataclasses import replace
from typing import TypeGuard

from device.flow.actions.commit import pick_option
from device.flow.actions.unconfirmed import with_waiting_action
from device.flow.model.pool_entry import Need, PoolEntry, TrayDie
from device.flow.state import State
from device.flow.throws.pool_choice import next_pool, place_by_colour
from device.flow.throws.rerolls import route_reroll
from device.flow.throws.revise import join_late_dice
from device.flow.throws.throw_queue import enqueue, waiting_for_ok
from rules.dice import Die
from rules.steps import Choose, ChooseSeveral, Option, Outcome, Step, ThrowPool
from vision.sighting import Throw


def route_throw(throw: Throw, state: State) -> State:
    if not state.play.queued and (rerolled := route_reroll(throw, state)):
        return rerolled
    state, throw = join_late_dice(throw, state)
    return route_new_throw(throw, state) if throw.dice else state


def route_new_throw(throw: Throw, state: State) -> State:
    """Route dice that are no part of an earlier throw."""
    if any(each.ready for each in state.play.queued):
        return enqueue(throw, state, ready=True)
    now = state.progress.next
    if _asks_for_a_ruling(now):
        return _route_at_ruling(throw, now, state)
    if placed := _place(throw, state):
        return placed
    if isinstance(end := state.projected_progress.next, Outcome) and not end.ignores_dice:
        moved = with_waiting_action(state)
        if moved is state:
            return enqueue(throw, state)
        if moved.tray_must_roll:
            return enqueue(throw, moved, ready=True)
        if placed := _place(throw, moved):
            return placed.with_play(trail=moved.play.trail)
    return state.with_notice("No dice needed")


def _asks_for_a_ruling(step: Step | Outcome) -> TypeGuard[Choose | ChooseSeveral]:
    """Its options confirm, so a throw must not pick one that the GM has not chosen."""
    if isinstance(step, ChooseSeveral):
        return bool(step.shortcuts)
    return isinstance(step, Choose) and any(option.confirms for option in step.options)


def _route_at_ruling(throw: Throw, step: Choose | ChooseSeveral, state: State) -> State:
    """The throw waits, unless the GM has already moved the cursor to a ruling."""
    queued = enqueue(throw, state)
    if isinstance(step, Choose) and state.screen.cursor and not state.overlay:
        option = option_at_cursor(step, state)
        return pick_option(step.key, option, option.id, queued) if option.confirms else queued
    return queued


def option_at_cursor(step: Choose, state: State) -> Option:
    ids = [option.id for option in step.options]
    start = ids.index(step.start) if step.start in ids else 0
    return step.options[(start + state.screen.cursor) % len(ids)]


def route_queued(state: State) -> State:
    """Give the throws whose verdict has been confirmed to the pools that follow, in order."""
    while state.play.queued and state.play.queued[0].ready and not state.tray_must_roll:
        first, *rest = state.play.queued
        moved = with_waiting_action(state)
        if moved.tray_must_roll:
            return moved
        if not (placed := _place(first.throw, moved.with_play(queued=tuple(rest)))):
            return waiting_for_ok(state)
        state = placed
    return state


def _place(throw: Throw, state: State) -> State | None:
    """The state with the throw in a pool of the current action, or None if that action takes no more dice."""
    action, now = state.action, state.progress.next
    if _asks_for_a_ruling(now):
        return None
    if isinstance(now, ThrowPool):
        entry = action.entry(now.key)
        if _replaces_cocked(throw, entry):
            return state.with_action(action.with_throw(now, throw))
        if _is_retake(throw, now, state):
            retaken = action.with_entry(now.key, entry.without_last_handful()).with_throw(now, throw)
            return state.with_action(retaken).with_notice(f"Retaken: {now.who}")
    if isinstance(now, Choose) and not state.overlay:
        # Throwing accepts what is on screen.
        action = action.with_answer(now.key, option_at_cursor(now, state).id)
    # The table does not wait for the tray: questions about earlier dice are put afterwards.
    found = next_pool(throw, action, state)
    return place_by_colour(throw, *found, state) if found else None


def _replaces_cocked(throw: Throw, entry: PoolEntry) -> bool:
    """A die of another colour does so only if the cocked one has been taken out."""
    cocked = [die for die in entry.dice if die.unsettled]
    return len(throw.dice) - len(throw.knocked) <= len(cocked) and all(
        any(old.id not in throw.lying or old.looks_like(die) for old in cocked) for die in throw.dice
    )


def _is_retake(throw: Throw, step: ThrowPool, state: State) -> bool:
    """Whether the throw is meant to replace the wrong dice, and is not the next pool's."""
    entry = state.action.entry(step.key)
    if entry.need(step) is not Need.RIGHT_DICE or (entry.allowed_dice(step) and not step.pool):
        return False
    then, retaken = state.projected_progress.next, entry.without_last_handful().with_throw(throw, 0, step)
    if not isinstance(then, ThrowPool):
        picked_up = any(old.id == die.id for old in entry.dice for die in throw.taken)
        return retaken.shortfall(step) is not Need.RIGHT_DICE or picked_up
    if then.key == step.key:
        return True
    shapes = Counter(die.sides for die in throw.dice)
    suits_next = not shapes - Counter(then.pool.shapes) if then.pool else set(shapes) == {then.usual}
    if suits_next:
        return retaken.shortfall(step) is None and not entry.holds(throw.lying)
    return retaken.shortfall(step) is not Need.RIGHT_DICE or not entry.holds(throw.lying)


def route_rolled(dice: tuple[Die, ...], state: State) -> State:
    """The tray's own dice. They are dropped if the pool has changed since it was asked for them."""
    step, shapes = state.progress.next, tuple(die.sides for die in dice)
    if not (state.status.rolling and isinstance(step, ThrowPool) and step.pool and step.pool.shapes == shapes):
        return state.with_status(rolling=False)
    entry = PoolEntry(tuple(TrayDie(die, "rolled", state.action.handfuls + 1) for die in dice))
    if not state.tray_must_roll:
        return state.with_entry(step.key, entry)
    # Nobody did this, so it is no step for BACK to retrace, and it closes no menu that has nothing to do with it.
    rolled = state.at(replace(state.position, action=state.action.with_entry(step.key, entry)))
    return replace(rolled, screen=state.screen) if state.overlay and state.overlay.survives_edits else rolled
