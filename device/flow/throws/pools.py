"""Finds the pool that the action asks for next, and puts a throw in it."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple, TypeGuard

from device.flow.model.action import Action, pools_of
from device.flow.model.pool_entry import PoolEntry, allowed_shapes
from device.flow.state import State
from rules.dice import Pool
from rules.steps import Choose, ChooseSeveral, Option, Outcome, Step, ThrowPool
from vision.sighting import Throw


class OpenPool(NamedTuple):
    action: Action  # with any answer that leads to the step
    step: ThrowPool


def fill_next(throw: Throw, state: State) -> State | None:
    """The table does not wait for the tray: questions about earlier dice are put afterwards."""
    if not (found := next_pool(throw, accepting_choice(state), state)):
        return None
    action, step = found
    return state.with_action(_named_by_colour(action.with_throw(step, throw), step.key, state))


def asks_for_ruling(step: Step | Outcome) -> TypeGuard[Choose | ChooseSeveral]:
    """Whether one of its options would confirm the action."""
    if isinstance(step, ChooseSeveral):
        return bool(step.shortcuts)
    return isinstance(step, Choose) and any(option.confirms for option in step.options)


def option_at_cursor(step: Choose, state: State) -> Option:
    ids = [option.id for option in step.options]
    start = ids.index(step.start) if step.start in ids else 0
    return step.options[(start + state.screen.cursor) % len(ids)]


def accepting_choice(state: State) -> Action:
    """Throwing accepts the option on screen."""
    step = state.progress.next
    if isinstance(step, Choose) and not (state.overlay or asks_for_ruling(step)):
        return state.action.with_answer(step.key, option_at_cursor(step, state).id)
    return state.action


def next_pool(throw: Throw, action: Action, state: State) -> OpenPool | None:
    """The pool that the action asks for next. At its verdict, that may be an optional one that the throw fits."""
    step = action.progress(state.game, state.notes, on_guesses=True).next
    if isinstance(step, ThrowPool):
        return OpenPool(action, step)
    offered = optional_pools(action, state)
    return next((each for each in offered if fits(throw, each.step) and not _is_swept(throw, each.step, action)), None)


def optional_pools(action: Action, state: State) -> Iterator[OpenPool]:
    """Those that a throw at the verdict would choose, such as a push or a second pool."""
    progress = action.progress(state.game, state.notes, on_guesses=True)
    for step, answer in progress.answered if isinstance(progress.next, Outcome) else ():
        if isinstance(step, Choose) and step.on_throw not in (None, answer):
            chosen = action.with_answer(step.key, str(step.on_throw))
            if isinstance(then := chosen.progress(state.game, state.notes, on_guesses=True).next, ThrowPool):
                yield OpenPool(chosen, then)


def next_throwers_pool(entry: PoolEntry, state: State) -> ThrowPool | None:
    """The pool that comes next, unless it is the entry's own."""
    then = state.projected_progress.next
    if isinstance(then, ThrowPool):
        return None if state.action.entry(then.key) is entry or then.rethrown else then
    return next((each.step for each in optional_pools(state.action, state) if not each.step.rethrown), None)


def has_two_throwers(state: State) -> bool:
    return len({(step.whose, step.who) for step in pools_of(state.projected_progress)}) > 1


def is_pool(throw: Throw, pool: Pool) -> bool:
    return Counter(die.sides for die in throw.dice) == Counter(pool.shapes)


def fits(throw: Throw, step: ThrowPool) -> bool:
    """Whether the step would take these dice as its whole pool."""
    if step.pool:
        return any(is_pool(throw, pool) for pool in (step.pool, *step.alternatives))
    return all(die.sides in allowed_shapes(step) for die in throw.dice)


def is_expected(throw: Throw, step: ThrowPool) -> bool:
    """Whether these are the dice that the step most likely gets, such as nothing but d8s for a difficulty."""
    return fits(throw, step) if step.pool else all(die.sides == step.default_shape for die in throw.dice)


def _is_swept(throw: Throw, step: ThrowPool, action: Action) -> bool:
    """Whether dice that the step would leave lying are gone, so that this is the next player's roll."""
    tracked = [die for entry in action.entries.values() for die in entry.dice if die.id]
    some_should_lie = throw.source == "camera" and 0 < len(step.rethrown) < len(tracked)
    return some_should_lie and not any(die.id in throw.lying for die in tracked)


def _named_by_colour(action: Action, key: str, state: State) -> Action:
    """With the pool's thrower set from the colour of its dice, if nobody has been named."""
    if (player := state.status.colours.player_of(action.entry(key).dice)) is None:
        return action
    for step, answer in action.progress(state.game, state.notes, on_guesses=True).answered:
        if isinstance(step, Choose) and answer == "" and any(option.id == player for option in step.options):
            named = action.with_answer(step.key, player)
            progress = named.progress(state.game, state.notes, on_guesses=True)
            late_names = progress.next.throwers if isinstance(progress.next, Outcome) else {}
            whose = {pool.key: pool.whose for pool in pools_of(progress)} | {k: v[0] for k, v in late_names.items()}
            if whose.get(key) == player:
                return named
    return action
