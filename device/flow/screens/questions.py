"""Screens for the steps that need no dice: choose one, choose several, set a number."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from device.flow.actions.commit import pick_option
from device.flow.model.action import Answer
from device.flow.model.pool_entry import Need
from device.flow.screens.screen import ButtonAction, Dial, OverlayScreen, Screen
from device.flow.screens.view import View
from device.flow.screens.widgets import list_screen
from device.flow.state import State
from rules.steps import Choose, ChooseSeveral, KeepSet, Option, SetNumber, ThrowPool

Question = Choose | KeepSet | ChooseSeveral | SetNumber
_NEAR = 12  # numbers either side of the present one that the screen offers


@dataclass(frozen=True)
class ChangeAnswer(OverlayScreen):
    """Puts a question again whose answer was assumed."""

    key: str

    def screen(self, state: State) -> Screen:
        step = next(step for step, _ in state.progress.answered if step.key == self.key)
        assert not isinstance(step, ThrowPool)
        return question_screen(step, state)


@dataclass(frozen=True)
class TickedOptions(OverlayScreen):
    """Remembers the ticks of a ChooseSeveral until it is done."""

    step: ChooseSeveral
    ticked: tuple[str, ...]

    def screen(self, state: State) -> Screen:
        return _several_screen(self.step, self.ticked, state)


def question_screen(step: Question, state: State) -> Screen:
    present: Any = next((answer for asked, answer in state.progress.answered if asked.key == step.key), None)
    view = View(step.title, lines=step.lines)
    match step:
        case SetNumber():
            return _number_screen(step, step.start if present in (None, step.unset) else present, state)
        case ChooseSeveral():
            return _several_screen(step, step.start if present is None else present, state)
        case _:
            ids = [option.id for option in step.options]
            suggested = step.start if isinstance(step, Choose) and step.key not in state.action.answers else None
            start = suggested or present
            choices = [_pick(step.key, option, option.id, state) for option in step.options]
            screen = _option_list(state, view, choices, step.options, ids.index(start) if start in ids else 0)
            on_up = step.on_up if isinstance(step, Choose) else None
            return _with_answer_on_up(screen, choices[ids.index(on_up)], state) if on_up in ids else screen


def _with_answer_on_up(screen: Screen, answer: ButtonAction, state: State) -> Screen:
    """Until DOWN is pressed. The cursor then never returns to 0, so that UP goes on moving it."""
    count = len(screen.view.choices)
    dial = Dial("move", lambda way: state.with_cursor((state.screen.cursor - way) % count or count))
    up = replace(answer, label=answer.label.split()[0].rstrip(":,").lower())
    return replace(screen, dial=dial, up=None if state.screen.cursor else up)


def _pick(key: str, option: Option, answer: Answer, state: State) -> ButtonAction:
    return ButtonAction(option.label, partial(pick_option, key, option, answer, state), gm_label=option.gm_label)


def _option_list(
    state: State, view: View, choices: Sequence[ButtonAction], options: Sequence[Option], start: int = 0
) -> Screen:
    """`options` are those behind the first choices. OK says "confirm" on one that does."""
    screen = list_screen(state, view, choices, start)
    index = screen.view.cursor
    confirms = index < len(options) and options[index].confirms
    return replace(screen, ok=ButtonAction("confirm", choices[index].press)) if confirms else screen


def _number_screen(step: SetNumber, start: int, state: State) -> Screen:
    def within(number: int) -> int:
        return max(step.low, min(step.high, number))

    def text(number: int) -> str:
        return "none" if number == step.unset else str(number)

    number = within(start + state.screen.cursor)
    dial = Dial("alter", lambda way: state.with_cursor(within(number + way) - start))
    near = range(within(number - _NEAR), within(number + _NEAR) + 1)
    return Screen(
        View(step.title, text(number), step.lines),
        ButtonAction("set", lambda: state.with_answer(step.key, number)),
        dial,
        taps=lambda: [ButtonAction(text(each), partial(state.with_answer, step.key, each)) for each in near],
    )


def _several_screen(step: ChooseSeveral, ticked: tuple[str, ...], state: State) -> Screen:
    def toggle(option: str) -> State:
        now = tuple(each.id for each in step.options if (each.id in ticked) != (each.id == option))
        return state.close_overlays().open_overlay(TickedOptions(step, now)).with_cursor(state.screen.cursor)

    choices = [
        *(_pick(step.key, shortcut, (shortcut.id,), state) for shortcut in step.shortcuts),
        ButtonAction("Done", lambda: state.with_answer(step.key, ticked)),
        *(
            ButtonAction(
                f"[{'x' if each.id in ticked else ' '}] {each.label}",
                partial(toggle, each.id),
                tick=(each.label, each.id in ticked),
            )
            for each in step.options
        ),
    ]
    return _option_list(state, View(step.title, lines=step.lines), choices, step.shortcuts)


def _dial_number(step: SetNumber, present: int, state: State, way: int) -> State:
    number = step.start if present == step.unset and way > 0 else present + way
    turned = state.with_dialled(step.key, max(step.low, min(step.high, number)))
    # The question about wrong dice is a list, which would take over UP and DOWN.
    then = turned.progress.next
    wrong = isinstance(then, ThrowPool) and turned.action.entry(then.key).need(then) is Need.RIGHT_DICE
    return state.with_notice("More dice are in") if wrong else turned


def _dial_label(step: SetNumber | Choose) -> str:
    """Without the name in a title such as "Ada: difficulty"."""
    return step.title.rpartition(": ")[2].lower()


def dial_for(key: str, state: State) -> Dial | None:
    """UP and DOWN for an assumed answer, while the tray waits for dice or shows a verdict.

    Once turned, the dial stays on its answer until something else happens, whatever the game would put there next.
    """
    key = state.screen.dialled or key
    step, present = next((pair for pair in state.progress.answered if pair[0].key == key), (None, ""))
    if isinstance(step, SetNumber):
        return Dial(_dial_label(step), partial(_dial_number, step, int(present), state))
    if not (isinstance(step, Choose) and step.options[1:]):
        return None

    def turn(way: int) -> State:
        """Past any option that would leave this screen, and the dial with it."""
        ids = [option.id for option in step.options]
        for distance in range(1, len(ids)):
            turned = state.with_dialled(key, ids[(ids.index(present) - way * distance) % len(ids)])
            if turned.tray_must_roll or getattr(turned.progress.next, "dial", None) == key:
                return turned
        return state

    return Dial(_dial_label(step), turn)
