"""Dice that are picked out of a pool and thrown again, while the rest of it lies there."""

from dataclasses import replace

from device.flow.model.action import pools_of
from device.flow.model.pool_entry import Need, PoolEntry, Reroll, TrayDie
from device.flow.state import State
from device.flow.throws.pool_choice import next_pool
from rules.steps import Outcome, ThrowPool
from vision.sighting import Throw


def route_reroll(throw: Throw, state: State) -> State | None:
    """None unless the throw is made of such dice. Cocked dice are replaced at once, and for others the tray asks."""
    taken, end = {die.id for die in throw.taken}, state.projected_progress.next
    if not taken or (isinstance(end, ThrowPool) and end.rethrown) or _is_offered(throw, state):
        return None  # the game asks for these dice, as a pool of their own
    for step in reversed(pools_of(state.projected_progress)):
        entry = state.action.entry(step.key)
        picked = sorted((die for die in entry.dice if die.id in taken), key=lambda die: not die.unsettled)
        if not (picked and entry.holds(throw.lying)):
            continue
        again = _thrown_again(picked, throw)
        reroll = Reroll(tuple(die.id for die in again or picked), throw)
        replaced = replace(entry, reroll=reroll).rerolled(step, state.action.handfuls + 1)
        if _mends_wrong_dice(entry, replaced, step):
            return state.with_entry(step.key, replaced)
        if again:
            allowed = all(die.unsettled for die in again) or (isinstance(end, Outcome) and end.reroll)
            if allowed or not entry.reroll:
                return state.with_entry(step.key, replaced if allowed else replace(entry, reroll=reroll))
    return None


def _is_offered(throw: Throw, state: State) -> bool:
    """Whether the dice that were picked up are those of an optional reroll, such as a push."""
    taken = {die.id for die in throw.taken}
    picked = [die for entry in state.action.entries.values() for die in entry.dice if die.id in taken]
    found = next_pool(throw, state.action, state)
    return found is not None and all(die.face in found[1].rethrown and not die.unsettled for die in picked)


def _thrown_again(picked: list[TrayDie], throw: Throw) -> list[TrayDie]:
    """One of the picked dice for each die of the throw. Empty if any of those is another die."""
    again: list[TrayDie] = []
    for die in throw.dice[: len(throw.dice) - len(throw.knocked)]:
        if not (match := next((old for old in picked if old not in again and old.looks_like(die)), None)):
            return []
        again.append(match)
    return again


def _mends_wrong_dice(entry: PoolEntry, replaced: PoolEntry, step: ThrowPool) -> bool:
    return bool(step.pool) and entry.shortfall(step) is Need.RIGHT_DICE and replaced.shortfall(step) is None
