"""Pages about the tray itself: setting it up, teaching it, its page, and switching it off."""

from dataclasses import replace
from functools import partial

from device.flow.errands import Measure, RenewToken, ShutDown, Teach
from device.flow.state import State
from device.flow.testing import shape_page
from device.flow.view import Key, Page, View
from device.flow.widgets import Screen, carousel, face_name, listing, opens
from rules.dice import SHAPES, Die


def appliance_page(state: State) -> Screen:
    choices = [opens(state, "Test a die", shape_page)]
    if state.fittings.camera:
        choices += [opens(state, "Teach my dice", _teach_shape_page), opens(state, "Set up the camera", aim_page)]
    if state.fittings.address:
        choices.append(opens(state, "GM's page", _address_page))
    if state.fittings.power:
        choices.append(opens(state, "Shut down", _shutdown_page))
    return listing(state, View("The tray"), choices)


def aim_page(state: State) -> Screen:
    meter = state.meter
    advice = meter.warnings[0] if meter and meter.warnings else "Aim, and focus for the highest score"
    view = View("Set-up 1 of 2", f"Focus {meter.focus}" if meter else "Focus", ("Put some dice in.", advice))
    return _metered(state, Page(view, opens(state, "next", _measure_page)))


def _measure_page(state: State) -> Screen:
    meter = state.meter
    if not (meter and meter.dice):
        return _metered(state, Page(View("Set-up 2 of 2", "No dice", ("Put a few dice in the middle of the tray",))))
    view = View(
        "Set-up 2 of 2",
        f"{meter.die_px} px dice",
        (f"Sees {meter.dice}. Light {meter.light}.", *(meter.warnings or ["All is well."])),
    )
    return _metered(state, Page(view, Key("save", lambda: state.at(state.position).sending(Measure(keep=True)))))


def _metered(state: State, page: Screen) -> Screen:
    """Dice put in for measuring are no throw."""
    return replace(page, catch=lambda throw: state, tick=lambda: state.sending(Measure()))


def _teach_shape_page(state: State) -> Screen:
    return listing(state, View("Teach which dice?"), [opens(state, f"d{n}s", partial(_teach_page, n)) for n in SHAPES])


def _teach_page(sides: int, state: State) -> Screen:
    lines = (f"Lay only d{sides}s, this face up. OK, shuffle, and again.",)
    faces = [Die(sides, value) for value in range(1, sides + 1)]
    stops = [
        (View("Teach", face_name(face), lines), Key("learn", partial(state.sending, Teach(face)))) for face in faces
    ]
    return replace(carousel(state, "face", stops, start=-1, up=1), catch=lambda throw: state)


def _address_page(state: State) -> Screen:
    """The page's own taps never show the code: it is for those who can reach the tray."""
    view = View("GM's page", lines=("Scan this", "to be GM"), code=state.fittings.address)
    return Page(view, opens(state, "renew", _renew_page))


def _renew_page(state: State) -> Screen:
    view = View("GM's page", "New code?", ("Every phone that has the old one is shut out",))
    return Page(view, Key("renew", lambda: state.closing().sending(RenewToken())))


def _shutdown_page(state: State) -> Screen:
    warning = "The last facts are NOT SAVED" if state.saving_fails else "Unplug once the green light stays off"
    return Page(
        View("Shut down", "Switch off?", (warning,)), Key("yes", lambda: state.at(state.position).sending(ShutDown()))
    )
