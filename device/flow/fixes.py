"""What the GM can do to put the action in progress right."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from device.flow.action import Action, pools_of
from device.flow.corrections import entry_page, pick_die_page
from device.flow.questions import question_page
from device.flow.state import Position, State
from device.flow.tally import Tally
from device.flow.view import Key, View
from device.flow.widgets import Choice, Screen, listing, opens, reading
from rules.steps import Choose, Outcome, SetNumber, ThrowPool


def fixes_page(state: State) -> Screen:
    return listing(state, View("Options"), fixes(state))


def fixes(state: State) -> list[Choice]:
    now = state.progress.next
    changes = [
        opens(state, step.title, partial(question_page, step))
        for step, _ in state.progress.answered
        if isinstance(step, Choose | SetNumber) and step.assumed is not None
    ]
    choices = [*_dice_fixes(state), *changes]
    if isinstance(now, ThrowPool):
        choices.append(opens(state, "Enter dice by button", partial(entry_page, now, now.usual)))
    if isinstance(now, Outcome) and now.why:
        choices.append(opens(state, "Why?", reading("Why", now.why)))
    return choices


def _dice_fixes(state: State) -> Iterator[Choice]:
    action, now = state.action, state.progress.next
    thrown = [step for step in pools_of(state.progress) if action.tally(step.key).dice]
    if not thrown:
        return
    if isinstance(now, Outcome) and now.reroll:
        yield Key("Reroll both", lambda: state.doing(_emptied(action, thrown)))
    yield opens(state, "Correct a die", pick_die_page)
    yield from _joins(state, thrown)
    if len(thrown) == 2 and all(step.swappable for step in thrown):
        a, b = (step.key for step in thrown)
        yield Key(
            "Swap sides", lambda: state.doing(action.with_tally(a, action.tally(b)).with_tally(b, action.tally(a)))
        )
    for step in reversed(thrown[-2:]):
        yield Key(f"Retake: {step.who}", partial(state.with_tally, step.key, Tally()))


def _emptied(action: Action, pools: list[ThrowPool]) -> Action:
    for step in pools:
        action = action.with_tally(step.key, Tally())
    return action


def _joins(state: State, thrown: list[ThrowPool]) -> Iterator[Choice]:
    """For a pool thrown in handfuls, when the tray could not know its size."""
    action, last = state.action, thrown[-1]
    tally = action.tally(last.key)
    if len(thrown) > 1 and thrown[-2].pool is None:
        before = thrown[-2]
        joined = action.with_tally(before.key, action.tally(before.key).adding(tally.last_handful))
        rest = tally.keeping(die for die in tally.dice if die.handful != tally.dice[-1].handful)
        yield Key(f"Last throw to {before.who}", lambda: state.doing(joined.with_tally(last.key, rest)))
    elif len(thrown) == 1 and state.position.waiting:
        *others, earlier = state.position.waiting
        before = pools_of(earlier.progress(state.game, state.notes, on_guesses=True))[-1]
        moved = (replace(die, handful=earlier.handfuls + die.handful) for die in tally.dice)
        joined = earlier.with_tally(before.key, earlier.tally(before.key).adding(moved))
        position = Position(joined, tuple(others), state.position.interrupted)
        yield Key(f"Last throw to {before.who}", lambda: state.on_to(position))
    if last.pool is None and not tally.unfinished:
        yield Key(f"More dice for {last.who}", lambda: state.with_tally(last.key, replace(tally, unfinished=True)))
