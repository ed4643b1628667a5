"""What holding OK and holding BACK open."""

from dataclasses import replace
from functools import partial

from device.facts import UNDO
from device.flow.action import Action
from device.flow.fixes import fixes, fixes_page
from device.flow.record import undo
from device.flow.state import Position, State
from device.flow.view import Key, Page, View
from device.flow.widgets import Choice, Screen, listing, opens
from rules.steps import Outcome


def menu_page(state: State) -> Screen:
    choices: list[Choice] = []
    if waiting := state.position.waiting:
        choices.append(opens(state, f"Unconfirmed ({len(waiting)})", _waiting_page))
    if state.confirmed and state.latest and state.latest.kind == UNDO:
        choices.append(Key("Reopen what was undone", partial(_interrupt, state.confirmed, state)))
    choices += [
        Key(option.label, partial(_interrupt, Action(option.id), state))
        for option in state.game.other_actions(state.notes)
    ]
    if fixes(state):
        choices.append(opens(state, "Options and fixes", fixes_page))
    if state.action != state.fresh_action():
        choices.append(Key("Drop this one", partial(_drop, state)))
    if state.undoable:
        choices.append(opens(state, "Undo", undo_page))
    resumed = replace(state.at(state.position), paused=not state.paused)
    choices.append(Key("Resume camera" if state.paused else "Pause camera", lambda: resumed))
    return listing(state, View("Menu"), choices)


def undo_page(state: State) -> Screen:
    if not state.undoable:
        return Page(View("Undo", lines=("Nothing to undo",)), Key("close", state.closing))
    return Page(View("Undo", "Undo this?", (state.undoable[-1].summary,)), Key("undo", lambda: undo(state)))


def _interrupt(action: Action, state: State, waiting: tuple[Action, ...] | None = None) -> State:
    begun = (state.action,) if state.action != state.fresh_action() else ()
    position = state.position
    return state.on_to(Position(action, position.waiting if waiting is None else waiting, position.interrupted + begun))


def _drop(state: State) -> State:
    *others, action = state.position.interrupted or (state.fresh_action(),)
    return state.on_to(Position(action, state.position.waiting, tuple(others)))


def _waiting_page(state: State) -> Screen:
    waiting = state.position.waiting
    choices = []
    for index, action in reversed(list(enumerate(waiting))):
        end = action.progress(state.game, state.notes, on_guesses=True).next
        label = end.summary.split(" (")[0] if isinstance(end, Outcome) else end.title
        choices.append(Key(label, partial(_interrupt, action, state, waiting[:index] + waiting[index + 1 :])))
    forget = Key("Drop them all", lambda: state.on_to(replace(state.position, waiting=())))
    return listing(state, View("Unconfirmed"), [*choices, forget])
