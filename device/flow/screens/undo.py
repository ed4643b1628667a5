"""Screens for taking back what was confirmed: undo, redo and reopening."""

from dataclasses import dataclass, replace
from functools import partial

from device.flow.actions.commit import action_of, redo, reopen_undone, undo
from device.flow.facts import Fact
from device.flow.screens.corrections import PickDie, dice_pools
from device.flow.screens.screen import ButtonAction, OverlayScreen, Screen
from device.flow.screens.view import View
from device.flow.screens.widgets import carousel, opens
from device.flow.state import State
from rules.viewer import GM, TABLE


@dataclass(frozen=True)
class UndoQuestion(OverlayScreen):
    """Says what would be undone. UP and DOWN offer to reopen it instead, or to redo."""

    shows_action = False

    def screen(self, state: State) -> Screen:
        play, stops = state.play, list[tuple[View, ButtonAction]]()
        if play.undoable:
            last = play.undoable[-1]
            stops.append((_about(last, "Undo", "Undo this?"), ButtonAction("undo", partial(undo, state), "undo")))
            if _can_reopen(last, state):
                stops.append((_about(last, "Undo", "Change a die?"), ButtonAction("reopen", partial(_reopen, state))))
        else:
            stops.append((View("Undo", lines=("Nothing to undo",)), ButtonAction("close", state.close_overlay)))
        if play.redoable:
            stops.append(_redo_question(state))
        return replace(carousel(state, "more", stops), taps=None)


@dataclass(frozen=True)
class RedoQuestion(OverlayScreen):
    shows_action = False

    def screen(self, state: State) -> Screen:
        return Screen(*_redo_question(state))


def _about(fact: Fact, title: str, question: str) -> View:
    return View(title, question, (fact.summary_for(TABLE),), gm_lines=(fact.summary_for(GM),))


def _redo_question(state: State) -> tuple[View, ButtonAction]:
    view = _about(state.play.redoable[-1], "Redo", "Redo this?")
    return view, ButtonAction("redo", partial(redo, state), "redo")


def _can_reopen(fact: Fact, state: State) -> bool:
    """Dice may have been thrown for an action that, as it was confirmed, did not use them."""
    return bool(fact.pools and action_of(fact, state))


def _reopen(state: State) -> State:
    undone = undo(state)
    reopened = reopen_undone(undone)
    has_dice = reopened.position != undone.position and dice_pools(reopened)
    return reopened if not has_dice else reopened.with_notice("").open_overlay(PickDie())


def reopen_undone_choices(state: State) -> list[ButtonAction]:
    action = action_of(state.play.redoable[-1], state) if state.play.redoable else None
    if not action or not state.play.allows(action.name) or state.action.replaces == state.play.redoable[-1].number:
        return []
    return [ButtonAction("Reopen what was undone", partial(reopen_undone, state), "reopen")]


def undo_choices(state: State) -> list[ButtonAction]:
    play, choices = state.play, []
    if play.undoable:
        choices.append(replace(opens(state, "Undo", UndoQuestion()), role="undo"))
        if _can_reopen(play.undoable[-1], state):
            choices.append(ButtonAction("Reopen the last roll", partial(_reopen, state), "reopen"))
    if play.redoable:
        choices.append(replace(opens(state, "Redo", RedoQuestion()), role="redo"))
    return choices
