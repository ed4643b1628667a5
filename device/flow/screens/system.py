"""Screens about the tray itself: its menu, the address of its web page, and switching it off."""

from dataclasses import dataclass

from device.flow.effects import RenewToken, ShutDown
from device.flow.screens.camera_setup import AimCamera
from device.flow.screens.die_fairness import PickDieToTest
from device.flow.screens.players import PickPlayer
from device.flow.screens.screen import ButtonAction, OverlayScreen, Screen
from device.flow.screens.teach import PickShapeToTeach
from device.flow.screens.view import View
from device.flow.screens.widgets import list_screen, opens
from device.flow.state import State

_HOW_TO_OPEN = ("For phones, put", 'listen = "network"', "under [page] in the", "settings, and restart")


def _is_local(state: State) -> bool:
    """A phone would take that address for itself."""
    return state.status.capabilities.address.startswith("http://127.")


@dataclass(frozen=True)
class TrayMenu(OverlayScreen):
    survives_edits = True

    def screen(self, state: State) -> Screen:
        capabilities, choices = state.status.capabilities, [opens(state, "Test a die", PickDieToTest())]
        if capabilities.camera:
            choices.append(opens(state, "Teach my dice", PickShapeToTeach()))
            choices.append(opens(state, "Set up the camera", AimCamera()))
        if capabilities.hotspot:
            choices.append(opens(state, "Join the Wi-Fi", JoinHotspot()))
        if capabilities.address:
            choices.append(opens(state, "GM's page", GmAddress()))
            choices.append(opens(state, "Renew the GM's code", RenewQuestion()))
        if capabilities.address and state.game.party.characters:
            choices.append(opens(state, "Players' phones", GmAddress() if _is_local(state) else PickPlayer()))
        if capabilities.power:
            choices.append(opens(state, "Shut down", ShutDownQuestion()))
        return list_screen(state, View("The tray"), choices)


@dataclass(frozen=True)
class GmAddress(OverlayScreen):
    """The web page never shows the code: it is for those who can reach the tray."""

    survives_edits = True

    def screen(self, state: State) -> Screen:
        address = state.status.capabilities.address
        if _is_local(state):
            view = View("Page is local only", lines=_HOW_TO_OPEN)
        else:
            view = View("GM's page", lines=("Scan this", "to be GM"), code=address)
        return Screen(view, opens(state, "renew", RenewQuestion()))


@dataclass(frozen=True)
class JoinHotspot(OverlayScreen):
    """The password is only in the code, because the web page shows a screen's words."""

    survives_edits = True

    def screen(self, state: State) -> Screen:
        capabilities = state.status.capabilities
        if not capabilities.hotspot:
            return Screen(View("Wi-Fi", lines=("The tray's own Wi-Fi is off",)))
        view = View("Wi-Fi", lines=("Scan this", "to join"), code=capabilities.hotspot)
        return Screen(view, opens(state, "GM page", GmAddress()) if capabilities.address else None)


@dataclass(frozen=True)
class RenewQuestion(OverlayScreen):
    survives_edits = True

    def screen(self, state: State) -> Screen:
        view = View("GM's page", "New code?", ("Every phone that has the old one is shut out",))
        return Screen(
            view,
            ButtonAction("renew", lambda: state.close_overlays().open_overlay(GmAddress()).with_effect(RenewToken())),
        )


@dataclass(frozen=True)
class ShutDownQuestion(OverlayScreen):
    survives_edits = True

    def screen(self, state: State) -> Screen:
        failing = state.status.saving_fails
        warning = "The last facts are NOT SAVED" if failing else "Unplug once the green light stays off"
        yes = ButtonAction("yes", lambda: state.close_overlays().with_effect(ShutDown()))
        return Screen(View("Shut down", "Switch off?", (warning,)), yes)
