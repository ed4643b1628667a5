"""Decides whose dice a throw is."""

from dataclasses import replace

from device.flow.action import Action
from device.flow.record import set_aside
from device.flow.state import Early, Position, State
from device.flow.tally import Need, Tally, TrayDie
from rules.dice import Die
from rules.steps import Choose, Outcome, ThrowPool
from vision.sighting import Throw


def land(throw: Throw, state: State) -> State:
    action, now = state.action, state.progress.next
    if isinstance(now, ThrowPool) and (tally := _taker(now, action.tally(now.key), throw)) is not None:
        return state.doing(_caught(action, now, tally, throw))
    if isinstance(now, Choose) and not state.detours:
        # Throwing accepts what is on screen.
        ids = [option.id for option in now.options]
        action = action.answering(
            now.key, ids[((ids.index(now.start) if now.start in ids else 0) + state.cursor) % len(ids)]
        )
    # The table does not wait for the tray: questions about earlier dice are put afterwards.
    then = action.progress(state.game, state.notes, on_guesses=True).next
    if isinstance(then, ThrowPool):
        return state.doing(_caught(action, then, action.tally(then.key), throw))
    if not isinstance(then, Outcome) or action is not state.action:
        return replace(state, remark="No dice needed")
    if not then.can_wait:
        return replace(state, early=Early(throw, state.facts + 1), remark="Dice wait for OK")
    *interrupted, following = state.position.interrupted or (state.fresh_action(),)
    moved = state.on_to(Position(following, set_aside(state), tuple(interrupted)))
    if moved.tray_must_roll:
        return replace(moved, early=Early(throw, state.facts))
    landed = land(throw, moved)
    return (
        replace(state, remark="No dice needed")
        if landed.position == moved.position
        else replace(landed, trail=moved.trail)
    )


def _taker(step: ThrowPool, tally: Tally, throw: Throw) -> Tally | None:
    """The tally that the throw adds to, if it is meant for the pool being asked about."""
    if len(throw.dice) - len(throw.knocked) <= sum(die.unsettled for die in tally.dice):
        return tally
    if tally.need(step.pool) is Need.RIGHT_DICE and (step.pool or not tally.faces):
        return tally.keeping(die for die in tally.dice if die not in tally.last_handful)  # a retake
    return None


def _caught(action: Action, step: ThrowPool, tally: Tally, throw: Throw) -> Action:
    return action.with_tally(step.key, tally.catching(throw, action.handfuls + 1, step.pool))


def land_rolled(dice: tuple[Die, ...], state: State) -> State:
    """The tray's own dice. They are dropped if the pool has changed since it was asked for them."""
    step = state.progress.next
    if not (
        state.rolling
        and isinstance(step, ThrowPool)
        and step.pool
        and step.pool.shapes == tuple(die.sides for die in dice)
    ):
        return replace(state, rolling=False)
    tally = Tally(tuple(TrayDie(die, "rolled", state.action.handfuls + 1) for die in dice))
    if not state.tray_must_roll:
        return state.with_tally(step.key, tally)
    # Nobody did this, so it is no step for BACK to retrace.
    return state.at(replace(state.position, action=state.action.with_tally(step.key, tally)))
