"""The party on the OLED. In a fight it is the turn order too."""

from dataclasses import dataclass

from device.flow.screens.screen import ButtonAction, OverlayScreen, Screen
from device.flow.screens.view import View
from device.flow.screens.widgets import Text, list_screen, opens
from device.flow.state import State
from rules.game import RosterEntry
from rules.privacy import roster_for
from rules.viewer import TABLE


@dataclass(frozen=True)
class Roster(OverlayScreen):
    shows_action = False

    def screen(self, state: State) -> Screen:
        choices = [
            opens(state, entry.line, Text(entry.name, _gauge_lines(entry)))
            for entry in roster_for(TABLE, state.game.roster(state.notes))
        ]
        return list_screen(state, View("Roster"), choices or [ButtonAction("Nobody", state.close_overlay)])


def _gauge_lines(entry: RosterEntry) -> tuple[str, ...]:
    if entry.secret:
        return ("On the GM's page only",)
    return tuple(str(gauge) for gauge in entry.gauges if gauge.level) or ("Unhurt",)
