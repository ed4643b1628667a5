"""The list of actions and dice that wait for the GM."""

from dataclasses import dataclass, replace
from functools import partial

from device.flow.actions.unconfirmed import interrupt, use_held, waiting_actions
from device.flow.model.action import Action
from device.flow.screens.screen import ButtonAction, OverlayScreen, Screen
from device.flow.screens.view import View
from device.flow.screens.widgets import list_screen, opens
from device.flow.state import State
from rules.steps import Outcome


@dataclass(frozen=True)
class UnconfirmedMenu(OverlayScreen):
    def screen(self, state: State) -> Screen:
        waiting = waiting_actions(state)
        choices = [ButtonAction(_label(each, state), partial(_resume, each, state)) for each in reversed(waiting)]
        choices += [opens(state, held.label, HeldDiceQuestion(index)) for index, held in enumerate(state.play.held)]
        unlisted = tuple(action for action in state.position.waiting if action not in waiting)
        drop = ButtonAction(
            "Drop them all", lambda: state.move_to(replace(state.position, waiting=unlisted)).with_play(held=())
        )
        return list_screen(state, View("Unconfirmed"), [*choices, drop])


def _label(action: Action, state: State) -> str:
    end = action.progress(state.game, state.notes, on_guesses=True).next
    return end.summary.split(" (")[0] if isinstance(end, Outcome) else end.title


def _resume(action: Action, state: State) -> State:
    moved = interrupt(action, state, keep_current=True)
    others = tuple(other for other in state.position.waiting if other is not action)
    return moved.at(replace(moved.position, waiting=others))


@dataclass(frozen=True)
class HeldDiceQuestion(OverlayScreen):
    index: int

    def screen(self, state: State) -> Screen:
        held = state.play.held[self.index]
        others = tuple(other for other in state.play.held if other is not held)
        choices = [ButtonAction("Keep them for later", state.close_overlays)]
        if not held.action or state.play.allows(held.action.name):
            choices.append(ButtonAction("Use them now", partial(use_held, held, state)))
        choices.append(ButtonAction("Drop them", lambda: state.with_play(held=others).close_overlays()))
        return list_screen(state, View(held.label, lines=("They return with their turn",) * bool(held.action)), choices)
