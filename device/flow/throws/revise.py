"""A throw is provisional until it is confirmed: late dice join it, and a die that tips over takes its new face."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from device.flow.model.action import Action, pools_of
from device.flow.model.pending import PendingActions
from device.flow.model.pool_entry import PoolEntry
from device.flow.state import State
from rules.steps import Outcome, Step, ThrowPool
from vision.sighting import Revision, SeenDie, Throw

# The longest pause after which dice still join the throw before them.
_ANY_SECONDS = 0.5  # too soon for anyone to have seen the first dice stop
_PAIR_SECONDS = 1.1
_LONE_SECONDS = 2.5
STRAY_SECONDS = 6.0  # for a lone die of a shape that the next pool is not thrown with: it fell off the table


def route_revision(revision: Revision, state: State) -> State:
    gone = {die.id for die in revision.imagined}
    state = _with_entries(state, lambda entry: entry.revised(revision))
    throws = (_revised_throw(each.throw, revision.dice, gone) for each in state.play.queued)
    queued = tuple(replace(each, throw=throw) for each, throw in zip(state.play.queued, throws, strict=True))
    return state if queued == state.play.queued else state.with_play(queued=tuple(q for q in queued if q.throw.dice))


def _revised_throw(throw: Throw, dice: Sequence[SeenDie], gone: set[int]) -> Throw:
    now = {die.id: die for die in dice}
    return replace(throw, dice=tuple(now.get(die.id, die) for die in throw.dice if die.id not in gone))


def join_late_dice(throw: Throw, state: State) -> tuple[State, Throw]:
    """Add the late dice to the pool that they belong to. Returns the state, and the rest of the throw."""
    if state.play.queued:
        return _join_queued(throw, state)
    gms = state.status.colours.split(throw.dice).gms
    for of_gm in sorted(set(gms)):
        part = throw.only([die for die, is_gms in zip(throw.dice, gms, strict=True) if is_gms == of_gm])
        if joined := _join(part, state, of_gm=of_gm):
            others = throw.only([die for die in throw.dice if die not in part.dice])
            return join_late_dice(others, joined) if others.dice else (joined, others)
    return state, throw


def _join(throw: Throw, state: State, *, of_gm: bool) -> State | None:
    thrown = {key: entry for key, entry in state.action.entries.items() if any(die.id for die in entry.dice)}
    latest = max((entry.dice[-1].handful for entry in thrown.values()), default=0)
    steps = {step.key: step for step in pools_of(state.projected_progress)}
    for key, entry in thrown.items():
        earlier = {die.id for die in entry.last_handful} if entry.dice[-1].handful == latest else set()
        step, colours = steps.get(key), state.status.colours
        if not earlier & throw.lying or (step and entry.is_full(step)):
            continue
        gms = colours.split(entry.last_handful).gms
        if of_gm in gms and throw.pause < _longest_pause(throw, entry, state):
            return _with_late_dice(throw, earlier, step, state)
    return None


def _with_late_dice(throw: Throw, earlier: set[int], step: ThrowPool | None, state: State) -> State:
    return _with_entries(state, lambda entry: entry.with_late_dice(throw, step) if entry.holds(earlier) else entry)


def _longest_pause(throw: Throw, entry: PoolEntry, state: State) -> float:
    count, then = len(throw.dice) - len(throw.knocked), state.projected_progress.next
    if count > 2 or _is_next_pool(throw, entry, then):
        return _ANY_SECONDS
    # A player who is asked for one more die throws it at once.
    asked = any(die.unsettled for die in entry.dice) or (isinstance(then, ThrowPool) and bool(then.rethrown))
    if count == 2 or asked:
        return _PAIR_SECONDS
    if isinstance(then, ThrowPool):
        sides = throw.dice[0].sides
        wanted = then.pool.shapes if then.pool else (then.usual,)
        if sides not in wanted and any(die.looks_like(throw.dice[0]) for die in entry.dice):
            return STRAY_SECONDS
    return _LONE_SECONDS


def _is_next_pool(throw: Throw, entry: PoolEntry, then: Step | Outcome) -> bool:
    """The dice are just those that the screen asks for next, and unlike the ones before them."""
    if not (isinstance(then, ThrowPool) and then.pool):
        return False
    alike = any(old.looks_like(die) for old in entry.dice for die in throw.dice)
    return not alike and Counter(die.sides for die in throw.dice) == Counter(then.pool.shapes)


def _join_queued(throw: Throw, state: State) -> tuple[State, Throw]:
    """A queued throw has no pool yet, so it may be a full one: only dice that come very soon join it."""
    *others, last = state.play.queued
    longest = _ANY_SECONDS if len(throw.dice) > 2 else _PAIR_SECONDS
    if throw.pause >= longest or throw.knocked or not any(die.id in throw.lying for die in last.throw.dice):
        return state, throw
    earlier = _revised_throw(last.throw, throw.turned, set())
    joined = replace(last, throw=replace(earlier, dice=(*earlier.dice, *throw.dice)))
    return state.with_play(queued=(*others, joined)), throw.only([])


def _with_entries(state: State, change: Callable[[PoolEntry], PoolEntry]) -> State:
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
