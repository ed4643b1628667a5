"""The screen that shows an outcome for the GM to confirm."""

from collections import Counter
from dataclasses import replace
from functools import partial

from device.flow.actions.commit import confirm
from device.flow.screens.options_menu import options
from device.flow.screens.questions import ChangeAnswer, dial_for
from device.flow.screens.screen import ButtonAction, Screen
from device.flow.screens.view import Side, View
from device.flow.screens.widgets import cursor_dial, list_screen, opens, sides_of, value_text
from device.flow.state import State
from rules.game import Group
from rules.steps import DiceRow, KeepSet, Option, Outcome

_MAX_LISTED = 5  # more counted dice than this are written as 4x6


def verdict_screen(outcome: Outcome, state: State) -> Screen:
    """UP and DOWN step through what the verdict suggests, the other sets with their verdicts, and then the fixes."""
    kept = [(step, answer) for step, answer in state.progress.answered if isinstance(step, KeepSet)][-2:]
    other_sets = [(step, option) for step, answer in kept for option in step.options if option.id != answer]
    asked = (step for step, _ in state.progress.answered if step.key == outcome.follow_up)
    follow_ups = [replace(opens(state, step.title, ChangeAnswer(step.key)), role="follow_up") for step in asked]
    choices = [each for each in options(state) if all(each.label != other.label for other in follow_ups)]
    before_fixes = len(follow_ups) + len(other_sets)
    dial = cursor_dial(state, follow_ups[0].label.lower() if follow_ups else "more", 1 + before_fixes + len(choices))

    def keeping(step: KeepSet, option: Option) -> tuple[View, State]:
        other = state.with_answer(step.key, option.id)
        then = other.progress.next
        view = _view(then, other) if isinstance(then, Outcome) else View("", then.title, sides=sides_of(other))
        return replace(view, title=f"If {step.who} keeps {option.label}"), other

    def taps() -> list[ButtonAction]:
        previews = [keeping(step, option) for step, option in other_sets]
        return [
            *follow_ups,
            *(
                ButtonAction(f"{view.title}: {' '.join((view.headline, *view.lines))}", partial(_same, other))
                for view, other in previews
            ),
            *choices,
        ]

    if state.screen.cursor == 0:
        dial = dial_for(outcome.dial, state) or dial
        return Screen(_view(outcome, state), ButtonAction("confirm", lambda: confirm(outcome, state)), dial, taps=taps)
    back = ButtonAction("back", lambda: state.with_cursor(0))
    dial = dial and replace(dial, label="more")
    if state.screen.cursor > before_fixes:
        return replace(list_screen(state, View("Fixes"), choices, start=-1 - before_fixes), dial=dial, back=back)
    if state.screen.cursor <= len(follow_ups):
        screen = list_screen(state, View(outcome.title, outcome.headline), follow_ups)
        return replace(screen, dial=dial, back=back, taps=taps)
    view, other = keeping(*other_sets[state.screen.cursor - 1 - len(follow_ups)])
    return Screen(view, ButtonAction("keep", lambda: other), dial, back, taps)


def _same(state: State) -> State:
    return state


def _view(outcome: Outcome, state: State) -> View:
    return View(outcome.title, outcome.headline, outcome.lines, tuple(map(_side, outcome.rows)) or sides_of(state))


def _side(row: DiceRow) -> Side:
    """The dice that count are one highlighted group, and each other die is a group of its own."""
    texts = [value_text(die) for die in row.counted]
    if len(texts) > _MAX_LISTED:
        texts = [f"{count}x{text}" if count > 1 else text for text, count in Counter(texts).items()]
    label = " ".join(texts)
    counted = [Group(label, row.counted)] if row.counted else []
    return Side(row.who, (*counted, *(Group(value_text(die), (die,)) for die in row.others)), label)
