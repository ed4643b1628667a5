"""The question about dice that the tray cannot place by itself."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from device.flow.model.action import pools_of
from device.flow.model.colours import are_unlike
from device.flow.model.pending import QueuedThrow
from device.flow.model.pool_entry import PoolEntry
from device.flow.screens.screen import ButtonAction, Screen
from device.flow.screens.view import View
from device.flow.screens.widgets import list_screen
from device.flow.state import State
from device.flow.throws import clues, queue, rerolls, throwers
from device.flow.throws.pools import OpenPool, accepting_choice, is_expected, next_pool
from rules.dice import describe
from rules.steps import ThrowPool

_MAX_NAMED = 3  # with more dice, only their shapes are given


def place_dice_screen(queued: QueuedThrow, state: State) -> Screen:
    throw, without = queued.throw, queue.without(queued, state)
    choices = _by_turn(queued, state) or [*_in_place_of_others(queued, state), *_by_pool(queued, state)]
    leave_out = ButtonAction("Not thrown: ignore", lambda: without.with_cursor(0))
    dice = describe([die.sides for die in throw.dice])
    if len(throw.dice) <= _MAX_NAMED and all(die.face[1] is not None for die in throw.dice):
        dice += f" showing {' '.join(str(die.face[1]) for die in throw.dice)}"
    thrown = "Were these thrown?" if throw.dice[1:] else "Was this thrown?"
    title = thrown if queued.question == "thrown" else "Whose dice?"
    screen = list_screen(state, View(title, lines=(dice,)), [*choices, leave_out])
    return replace(screen, back=replace(leave_out, label="ignore"))


def _by_turn(queued: QueuedThrow, state: State) -> list[ButtonAction]:
    """For dice that are either the next pool, or the one after it."""
    throw, without = queued.throw, queue.without(queued, state)
    now = next_pool(throw, accepting_choice(state), state) if queued.question == "turn" else None
    if not (now and (later := throwers.later_pool(throw, now, state))):
        return []
    return [
        ButtonAction(f"{now.step.who}'s throw", lambda: without.with_action(now.action.with_throw(now.step, throw))),
        ButtonAction(f"{later.step.who}'s throw", partial(throwers.with_early_throw, throw, later, without)),
    ]


def _in_place_of_others(queued: QueuedThrow, state: State) -> Iterator[ButtonAction]:
    throw, action, step = queued.throw, state.action, state.progress.next
    without = queue.accepting(queued, queue.without(queued, state))
    if isinstance(step, ThrowPool) and rerolls.cocked_still_lie(throw, step, state):
        if len(throw.dice) - len(throw.knocked) <= sum(die.unsettled for die in action.entry(step.key).dice):
            yield ButtonAction("Replace cocked die", partial(without.with_action, action.with_throw(step, throw)))
    elif steps := throwers.taken_pool(throw, state):
        first, second = steps
        joined = action.entry(first.key).adding(action.entry(second.key).dice)
        moved = action.with_entry(first.key, joined).with_entry(second.key, PoolEntry()).with_throw(second, throw)
        yield ButtonAction(f"Only these are {second.who}'s", partial(without.with_action, moved))


def _by_pool(queued: QueuedThrow, state: State) -> list[ButtonAction]:
    throw, action, without = queued.throw, state.action, queue.without(queued, state)
    coming = next_pool(throw, action, state)

    def add_to(step: ThrowPool) -> State:
        beside_cocked = rerolls.cocked_still_lie(throw, step, state)
        return queue.accepting(queued, without).with_action(action.with_throw(step, throw, keep_cocked=beside_cocked))

    begun = [step for step in pools_of(state.projected_progress) if action.entry(step.key).dice]
    short = [step for step in begun[-2:] if not action.entry(step.key).is_full(step)]
    likeliest_first = short[::-1]
    if queued.question == "whose" and state.progress.next not in short:
        likeliest_first.sort(key=lambda step: -clues.weight(throw, action.entry(step.key), state))
    choices = [ButtonAction(f"Add to {step.who}'s", partial(add_to, step)) for step in likeliest_first]
    if not (coming and coming.step in short):
        label = f"{coming.step.who}'s throw" if coming else "A new throw"
        new = ButtonAction(label, partial(queue.as_new_throw, queued, queue.accepting(queued, state)))
        choices.insert(0 if coming and _look_like_next_pool(queued, coming) else len(choices), new)
    return choices


def _look_like_next_pool(queued: QueuedThrow, coming: OpenPool) -> bool:
    """As when they come from under a cup. A lone die in the colour of earlier ones is more likely one of those."""
    dice = queued.throw.dice
    stand_apart = len(dice) > 1 or are_unlike(dice, coming.action.dice)
    return queued.question == "thrown" and is_expected(queued.throw, coming.step) and stand_apart
