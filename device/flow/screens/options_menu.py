"""The options and fixes of the action in progress: changing an assumed answer, and correcting or moving dice."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile

from device.flow.actions.unconfirmed import interrupt
from device.flow.model.action import Action, pools_of
from device.flow.model.pending import PendingActions
from device.flow.model.pool_entry import PoolEntry
from device.flow.screens.corrections import EnterDice, PickDie, dice_pools
from device.flow.screens.questions import ChangeAnswer
from device.flow.screens.screen import ButtonAction, OverlayScreen, Screen
from device.flow.screens.view import View
from device.flow.screens.widgets import Text, list_screen, opens
from device.flow.state import State
from device.flow.throws.throwers import unclear_parts
from rules.steps import Choose, ChooseSeveral, KeepSet, Outcome, SetNumber, ThrowPool


@dataclass(frozen=True)
class OptionsMenu(OverlayScreen):
    def screen(self, state: State) -> Screen:
        choices, spread = options(state), _spread_steps(state)
        likely = [each.label for each in shortcuts(state) or (_other_answers(*spread[0], state) if spread[1:] else [])]
        # Starting in their middle halves the presses to reach a name or a weapon.
        middle = [each.label for each in choices].index(likely[(len(likely) - 1) // 2]) if likely else 0
        return list_screen(state, View("Options"), choices, middle)


def options(state: State) -> list[ButtonAction]:
    """While dice are awaited, what to throw matters most. Once they are in, what was thrown."""
    now, changes, dice = state.progress.next, list(_changes(state)), list(_dice_fixes(state))
    if isinstance(now, ThrowPool):
        changes = [*shortcuts(state), *changes]
        entry = opens(state, "Enter dice by button", EnterDice(now.key, now.default_shape))
        return (
            [*changes, *dice, entry] if now.pool and not state.action.entry(now.key).dice else [*dice, *changes, entry]
        )
    why = [opens(state, "Why?", Text("Why", now.why))] if isinstance(now, Outcome) and now.why else []
    all_rolled = all(die.source == "rolled" for die in state.action.dice)  # so none can have been misread
    return [*changes, *dice, *why] if all_rolled else [*dice, *changes, *why]


def shortcuts(state: State) -> list[ButtonAction]:
    """What an idle tray can start, such as a check by each character."""
    if state.action.name != state.fresh_action().name or state.action.has_dice:
        return []
    start = state.at(replace(state.position, action=state.fresh_action()))  # a dialled difficulty is not resumed
    offered = state.game.shortcuts(state.notes)
    return [ButtonAction(option.label, partial(interrupt, Action(option.id), start)) for option in offered]


def _spread_steps(state: State) -> list[tuple[Choose, str]]:
    """The latest `inline` steps with no pool between them, the latest first."""
    steps: list[tuple[Choose, str]] = []
    for step, answer in reversed(state.progress.answered):
        if steps and isinstance(step, ThrowPool):
            break
        if isinstance(step, Choose) and step.inline:
            steps.append((step, answer))
    return steps


def _other_answers(step: Choose, answer: str, state: State) -> list[ButtonAction]:
    others = (option for option in step.options if option.id != answer)
    return [ButtonAction(option.label, partial(state.with_answer, step.key, option.id)) for option in others]


def _changes(state: State) -> Iterator[ButtonAction]:
    """The answers that were assumed. Those that are often changed have their options spread out, first."""
    answered, spread = state.progress.answered, _spread_steps(state)
    for each in spread:
        yield from _other_answers(*each, state)
    on_verdict = isinstance(state.progress.next, Outcome)  # which steps through the sets itself
    # A chain of counters asks the same questions again, and only its last link can be told apart.
    latest = {(step.title, step.who): (step, answer) for step, answer in answered if not isinstance(step, ThrowPool)}
    for step, answer in latest.values():
        assumed = (
            isinstance(step, Choose | ChooseSeveral | SetNumber)
            and step.assumed is not None
            and [(step, answer)] != spread
        )
        if assumed or (isinstance(step, KeepSet) and step.options[1:] and not on_verdict):
            yield opens(state, step.title, ChangeAnswer(step.key))


def _dice_fixes(state: State) -> Iterator[ButtonAction]:
    action, now = state.action, state.progress.next
    thrown = dice_pools(state)
    if not thrown:
        return
    if isinstance(now, Outcome) and now.reroll:
        yield ButtonAction("Reroll both", lambda: state.with_action(_emptied(action, thrown[-2:])))
    yield from _hand_overs(state, thrown[-1])
    yield opens(state, "Correct a die", PickDie())
    yield from _joins(state, thrown)
    if len(thrown) == 2 and all(step.swappable for step in thrown):
        a, b = (step.key for step in thrown)
        yield ButtonAction(
            "Swap sides",
            lambda: state.with_action(action.with_entry(a, action.entry(b)).with_entry(b, action.entry(a))),
        )
    for step in reversed(thrown[-2:]):
        earlier = ", earlier" * (step is not thrown[-1] and step.who == thrown[-1].who)
        made_from_it = takewhile(lambda later: later.rethrown, thrown[thrown.index(step) + 1 :])
        retaken = _emptied(action, [step, *made_from_it])
        yield ButtonAction(f"Retake: {step.who}{earlier}", partial(state.with_action, retaken))


def _hand_overs(state: State, last: ThrowPool) -> Iterator[ButtonAction]:
    """For dice that were taken for part of the last pool, when they were the next one."""
    action, now = state.action, state.progress.next
    if not isinstance(now, ThrowPool) or now.rethrown or action.entry(now.key).dice or last.pool:
        return
    entry = action.entry(last.key)
    parts = {f"{len(dice)} {dice[0].colour} d{dice[0].sides}s": dice for dice in unclear_parts(entry, now)}
    if len(entry.last_handful) < len(entry.dice):
        parts["Last throw"] = list(entry.last_handful)
    for name, dice in parts.items():
        rest = entry.keeping(die for die in entry.dice if die not in dice)
        moved = action.with_entry(last.key, rest).with_entry(now.key, PoolEntry(tuple(dice)))
        yield ButtonAction(f"{name} to {now.who}", partial(state.with_action, moved))


def _emptied(action: Action, pools: list[ThrowPool]) -> Action:
    for step in pools:
        action = action.with_entry(step.key, PoolEntry())
    return action


def _joins(state: State, thrown: list[ThrowPool]) -> Iterator[ButtonAction]:
    """For a pool thrown in handfuls, when the tray could not know its size."""
    action, last = state.action, thrown[-1]
    entry = action.entry(last.key)
    if len(thrown) > 1 and thrown[-2].pool is None:
        before = thrown[-2]
        joined = action.with_entry(before.key, action.entry(before.key).adding(entry.last_handful))
        rest = entry.without_last_handful()
        yield ButtonAction(f"Last throw to {before.who}", lambda: state.with_action(joined.with_entry(last.key, rest)))
    elif len(thrown) == 1 and (before_it := _last_waiting_pool(state)):
        (*others, earlier), before = state.position.waiting, before_it
        moved = (replace(die, handful=earlier.handfuls + die.handful) for die in entry.dice)
        joined = earlier.with_entry(before.key, earlier.entry(before.key).adding(moved))
        position = PendingActions(joined, tuple(others), state.position.interrupted)
        yield ButtonAction(f"Last throw to {before.who}", lambda: state.move_to(position))
    if last.pool is None and not entry.unfinished:
        yield ButtonAction(
            f"More dice for {last.who}", lambda: state.with_entry(last.key, replace(entry, unfinished=True))
        )


def _last_waiting_pool(state: State) -> ThrowPool | None:
    waiting = state.position.waiting
    if not waiting or waiting[-1].name not in state.play.offered:
        return None
    pools = pools_of(waiting[-1].progress(state.game, state.notes, on_guesses=True))
    return pools[-1] if pools else None
