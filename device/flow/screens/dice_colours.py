"""Screens for showing the tray whose dice are which colour."""

from dataclasses import dataclass, replace
from functools import partial

from device.flow.effects import LearnColour
from device.flow.model.colours import GM_OWNER
from device.flow.screens.screen import ButtonAction, OverlayScreen, Screen
from device.flow.screens.view import View
from device.flow.screens.widgets import list_screen, opens
from device.flow.state import State
from rules.viewer import GM_NAME


def dice_owners(state: State) -> dict[str, str]:
    """The name of everyone who can have dice of their own, by id."""
    return {
        GM_OWNER: GM_NAME,
        **{card.id: card.short or card.name for card in state.game.roster(state.notes) if not card.npc},
    }


@dataclass(frozen=True)
class PickDiceOwner(OverlayScreen):
    survives_edits = True

    def screen(self, state: State) -> Screen:
        choices = [
            opens(state, f"{name}'s dice" + " (known)" * (owner in state.status.colours.shown), ShowDice(owner, name))
            for owner, name in dice_owners(state).items()
        ]
        return replace(list_screen(state, View("Whose dice?"), choices), on_throw=lambda throw: state)


@dataclass(frozen=True)
class ShowDice(OverlayScreen):
    survives_edits = True

    owner: str
    name: str

    def screen(self, state: State) -> Screen:
        def choice(label: str, *, forget: bool) -> ButtonAction:
            return ButtonAction(label, partial(state.close_overlays().with_effect, LearnColour(self.owner, forget)))

        choices = [choice("Learn their colour", forget=False)]
        choices += [choice("Forget their colour", forget=True)] * (self.owner in state.status.colours.shown)
        view = View(f"{self.name}'s dice", lines=("Put only these dice", "in the tray"))
        return replace(list_screen(state, view, choices), on_throw=lambda throw: state)
