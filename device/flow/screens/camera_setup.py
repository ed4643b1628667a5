"""Screens for aiming the camera and measuring the tray."""

from dataclasses import dataclass, replace

from device.flow.effects import Measure
from device.flow.screens.screen import ButtonAction, OverlayScreen, Screen
from device.flow.screens.view import View
from device.flow.screens.widgets import opens
from device.flow.state import State


@dataclass(frozen=True)
class AimCamera(OverlayScreen):
    survives_edits = True

    def screen(self, state: State) -> Screen:
        meter = state.status.meter
        advice = meter.warnings[0] if meter and meter.warnings else "Aim, and focus for the highest score"
        view = View("Set-up 1 of 2", f"Focus {meter.focus}" if meter else "Focus", ("Put some dice in.", advice))
        return _with_meter(state, Screen(view, opens(state, "next", MeasureDice())))


@dataclass(frozen=True)
class MeasureDice(OverlayScreen):
    survives_edits = True

    def screen(self, state: State) -> Screen:
        meter, title = state.status.meter, "Set-up 2 of 2"
        if not (meter and meter.dice):
            return _with_meter(state, Screen(View(title, "No dice", ("Put a few dice in the middle of the tray",))))
        lines = (f"Sees {meter.dice}. Light {meter.light}.", *(meter.warnings or ["All is well."]))
        save = ButtonAction("save", lambda: state.close_overlays().with_effect(Measure(keep=True)))
        return _with_meter(state, Screen(View(title, f"{meter.die_px} px dice", lines), save))


def _with_meter(state: State, screen: Screen) -> Screen:
    """Refreshes the meter each second. Dice put in for measuring are not a throw."""
    return replace(screen, on_throw=lambda throw: state, on_tick=lambda: state.with_effect(Measure()))


@dataclass(frozen=True)
class SetupPageOpen(OverlayScreen):
    """While the web page for teaching and set-up is open, dice in the tray are not throws."""

    survives_edits = True

    def screen(self, state: State) -> Screen:
        view = View("Set-up page is open", "Play paused", ("Dice are not counted",))
        return Screen(view, ButtonAction("play", state.close_overlay), on_throw=lambda throw: state)


def with_setup_mode(state: State, *, on: bool) -> State:
    if on == isinstance(state.overlay, SetupPageOpen):
        return state
    if on and isinstance(state.overlay, AimCamera | MeasureDice):  # the page takes the set-up over
        state = state.close_overlays()
    return state.open_overlay(SetupPageOpen()) if on else state.close_overlay()
