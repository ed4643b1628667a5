"""A throw is provisional until it is confirmed: the camera may take a die back, or give it a new face."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from device.flow.model.action import Action
from device.flow.model.pending import PendingActions
from device.flow.model.pool_entry import PoolEntry
from device.flow.state import State
from vision.sighting import Revision, SeenDie, Throw


def apply_revision(revision: Revision, state: State) -> State:
    retracted = tuple(die for die in revision.retracted if die.id not in state.status.accepted_dice)
    revision, gone = replace(revision, retracted=retracted), {die.id for die in retracted}
    state = with_entries(state, lambda entry: entry.revised(revision))
    throws = [revised_throw(each.throw, revision.dice, gone) for each in state.play.queued]
    if throws:
        throws[-1] = replace(throws[-1], escaped=throws[-1].escaped + revision.escaped)
    elif revision.escaped:
        state = _with_escaped(revision.escaped, state)
    queued = tuple(replace(each, throw=throw) for each, throw in zip(state.play.queued, throws, strict=True))
    return state if queued == state.play.queued else state.with_play(queued=tuple(q for q in queued if q.throw.dice))


def revised_throw(throw: Throw, dice: Sequence[SeenDie], gone: set[int]) -> Throw:
    now = {die.id: die for die in dice}
    return replace(throw, dice=tuple(now.get(die.id, die) for die in throw.dice if die.id not in gone))


def _with_escaped(count: int, state: State) -> State:
    dice = [die for entry in state.action.entries.values() for die in entry.dice if die.id]
    latest = {max(dice, key=lambda die: die.handful).id} if dice else set()
    return with_entries(state, lambda entry: replace(entry, owed=entry.owed + count) if entry.holds(latest) else entry)


def with_entries(state: State, change: Callable[[PoolEntry], PoolEntry]) -> State:
    """Change every unconfirmed pool, also where BACK leads. Nobody did this, so it is no step for BACK."""

    def in_action(action: Action) -> Action:
        for key, entry in action.entries.items():
            if (changed := change(entry)) != entry:
                action = action.with_entry(key, changed)
        return action

    def in_position(position: PendingActions) -> PendingActions:
        waiting, interrupted = (tuple(map(in_action, each)) for each in (position.waiting, position.interrupted))
        return PendingActions(in_action(position.action), waiting, interrupted)

    position = in_position(state.position)
    if position == state.position:
        return state
    return state.at(position).with_play(trail=tuple(map(in_position, state.play.trail)))
