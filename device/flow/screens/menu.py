"""The menu that holding OK opens."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from device.flow.actions.unconfirmed import drop_action, interrupt, waiting_actions
from device.flow.effects import SaveClip
from device.flow.model.action import Action
from device.flow.screens.campaigns import CampaignMenu
from device.flow.screens.dice_colours import PickDiceOwner
from device.flow.screens.options_menu import OptionsMenu, options
from device.flow.screens.players import request_choices
from device.flow.screens.roster import Roster
from device.flow.screens.screen import ButtonAction, OverlayScreen, Screen
from device.flow.screens.system import TrayMenu
from device.flow.screens.unconfirmed_menu import UnconfirmedMenu
from device.flow.screens.undo import reopen_undone_choices, undo_choices
from device.flow.screens.view import View
from device.flow.screens.widgets import list_screen, opens
from device.flow.state import State
from rules.plain import plain_action
from rules.steps import Outcome, Roller, ThrowPool


@dataclass(frozen=True)
class Menu(OverlayScreen):
    shows_action = False

    def screen(self, state: State) -> Screen:
        extra = [opens(state, "Options and fixes", OptionsMenu())] if options(state) else []
        now = state.progress.next
        # Where the dial or OK is taken, this is the only way to the options.
        if (isinstance(now, Outcome) and now.dial) or (
            isinstance(now, ThrowPool) and now.pool and now.roller is not Roller.HAND
        ):
            return list_screen(state, View("Menu"), [*extra, *menu_choices(state)])
        return list_screen(state, View("Menu"), menu_choices(state, extra))


def menu_choices(state: State, extra: Sequence[ButtonAction] = ()) -> list[ButtonAction]:
    choices: list[ButtonAction] = []
    if unconfirmed := len(waiting_actions(state)) + len(state.play.held):
        choices.append(opens(state, f"Unconfirmed ({unconfirmed})", UnconfirmedMenu()))
    choices += reopen_undone_choices(state)
    actions = {
        option: ButtonAction(option.label, partial(interrupt, Action(option.id), state))
        for option in state.game.other_actions(state.notes)
        if option.label
    }
    choices += [action for option, action in actions.items() if not option.last]
    choices += extra
    choices.append(ButtonAction("Roll any dice", partial(interrupt, Action(plain_action()), state)))
    if state.action != state.fresh_action():
        choices.append(ButtonAction("Drop this one", partial(drop_action, state)))
    choices += undo_choices(state)
    paused = state.status.paused
    toggled = state.close_overlays().with_status(paused=not paused)
    choices.append(ButtonAction("Resume camera" if paused else "Pause camera", lambda: toggled))
    if state.status.capabilities.camera:
        choices.append(ButtonAction("That was wrong", partial(state.close_overlays().with_effect, SaveClip())))
        choices.append(opens(state, "Dice colours", PickDiceOwner()))
    if state.status.campaigns.games:
        choices.append(opens(state, "Campaigns", CampaignMenu()))
    choices.append(opens(state, "The tray", TrayMenu()))
    if state.game.roster(state.notes):
        choices.append(opens(state, "Roster", Roster()))
    return choices + [action for option, action in actions.items() if option.last] + request_choices(state)
