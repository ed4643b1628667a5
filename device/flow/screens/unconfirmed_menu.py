"""The list of actions and dice that wait for the GM."""

from dataclasses import dataclass, replace
from functools import partial

from device.flow.actions.unconfirmed import interrupt, use_held, waiting_actions
from device.flow.model.action import Action
from device.flow.model.pending import HeldDice
from device.flow.screens.screen import ButtonAction, OverlayScreen, Screen
from device.flow.screens.view import View
from device.flow.screens.widgets import list_screen, opens
from device.flow.state import State
from rules.steps import Outcome
from rules.viewer import TABLE

_PRIVATE = "A private roll"


@dataclass(frozen=True)
class UnconfirmedMenu(OverlayScreen):
    shows_action = False

    def screen(self, state: State) -> Screen:
        waiting = waiting_actions(state)
        choices = [_waiting_choice(each, state) for each in reversed(waiting)]
        choices += [
            opens(state, _held_label(held), HeldDiceQuestion(index)) for index, held in enumerate(state.play.held)
        ]
        unlisted = tuple(action for action in state.position.waiting if action not in waiting)
        drop = ButtonAction(
            "Drop them all", lambda: state.move_to(replace(state.position, waiting=unlisted)).with_play(held=())
        )
        return list_screen(state, View("Unconfirmed"), [*choices, drop])


def _waiting_choice(action: Action, state: State) -> ButtonAction:
    progress = action.progress(state.game, state.notes, on_guesses=True)
    label = progress.next.summary.split(" (")[0] if isinstance(progress.next, Outcome) else progress.next.title
    public = label if action.audience_at(progress) == TABLE else _PRIVATE
    return ButtonAction(public, partial(_resume, action, state), gm_label=label)


def _held_label(held: HeldDice) -> str:
    return _PRIVATE if held.action and held.action.audience != TABLE else held.label


def _resume(action: Action, state: State) -> State:
    moved = interrupt(action, state, keep_current=True)
    others = tuple(other for other in state.position.waiting if other is not action)
    return moved.at(replace(moved.position, waiting=others))


@dataclass(frozen=True)
class HeldDiceQuestion(OverlayScreen):
    shows_action = False

    index: int

    def screen(self, state: State) -> Screen:
        held = state.play.held[self.index]
        others = tuple(other for other in state.play.held if other is not held)
        choices = [ButtonAction("Keep them for later", state.close_overlays)]
        if not held.action or state.play.allows(held.action.name):
            choices.append(ButtonAction("Use them now", partial(use_held, held, state)))
        choices.append(ButtonAction("Drop them", lambda: state.with_play(held=others).close_overlays()))
        return list_screen(
            state, View(_held_label(held), lines=("They return with their turn",) * bool(held.action)), choices
        )
