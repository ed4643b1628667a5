"""The dice that the tray rolls itself. They were asked for by one pool, so they need no routing."""

from dataclasses import replace

from device.flow.model.pool_entry import PoolEntry
from device.flow.model.tray_die import TrayDie
from device.flow.state import State
from rules.dice import Die
from rules.steps import ThrowPool


def take_rolled(dice: tuple[Die, ...], state: State) -> State:
    """They are dropped if the pool has changed since they were asked for."""
    step, shapes = state.progress.next, tuple(die.sides for die in dice)
    if not (state.status.rolling and isinstance(step, ThrowPool) and step.pool and step.pool.shapes == shapes):
        return state.with_status(rolling=False)
    entry = PoolEntry(tuple(TrayDie(die, "rolled", state.action.handfuls + 1) for die in dice))
    if not state.tray_must_roll:
        return state.with_entry(step.key, entry)
    # Nobody did this, so it is no step for BACK to retrace, and it closes no menu that has nothing to do with it.
    rolled = state.at(replace(state.position, action=state.action.with_entry(step.key, entry)))
    return replace(rolled, screen=state.screen) if state.overlay and state.overlay.survives_edits else rolled
