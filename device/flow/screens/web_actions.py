"""Input from the web page: every choice that the buttons can reach, each as one tap."""

from dataclasses import replace
from typing import Literal, NamedTuple

from device.flow.events import Correction, RefusedError, StaleError, Tap
from device.flow.model.action import pools_of
from device.flow.screens.die_fairness import DieTest
from device.flow.screens.menu import menu_choices
from device.flow.screens.router import screen_of
from device.flow.screens.screen import ButtonAction
from device.flow.state import State
from rules.steps import Outcome, ThrowPool
from rules.viewer import GM


class Tappable(NamedTuple):
    place: Literal["ok", "choice", "back", "menu"]
    action: ButtonAction


def taps_of(state: State) -> list[Tappable]:
    screen = screen_of(state, GM)
    # Where OK picks from a list or opens one, the page shows that list instead.
    taps = [Tappable("ok", screen.ok)] if screen.ok and not screen.view.choices and screen.ok.role != "options" else []
    taps += [Tappable("choice", _for_gm(action)) for action in (screen.taps() if screen.taps else ())]
    taps += [Tappable("back", screen.back)] if screen.back else []
    return taps + [Tappable("menu", action) for action in menu_choices(state.close_overlays())]


def _for_gm(action: ButtonAction) -> ButtonAction:
    return replace(action, label=action.gm_label or action.label)


def dial_name(state: State) -> str | None:
    """The value that UP and DOWN change, such as the difficulty. None where they only move among the taps."""
    screen, step = screen_of(state, GM), state.progress.next
    if screen.dial is None or screen.view.choices or screen.view.marks:
        return None
    if state.overlay:
        return "Last throw" if isinstance(state.overlay, DieTest) else None
    key = (
        state.screen.dialled or step.dial if isinstance(step, ThrowPool | Outcome) and not state.screen.cursor else None
    )
    return next((asked.title for asked, _ in state.progress.answered if asked.key == key), None)


def unless_stale(revision: int, state: State) -> State:
    if revision != state.screen.revision:
        raise StaleError("the tray has moved on since that was shown; look again")
    return state.with_screen(notice="")


def tap(event: Tap, state: State) -> State:
    taps = taps_of(unless_stale(event.revision, state))
    if not 0 <= event.index < len(taps):
        raise RefusedError(f"there is no tap {event.index}; use 0 to {len(taps) - 1}")
    return taps[event.index].action.press()


def correct(event: Correction, state: State) -> State:
    state, entry = unless_stale(event.revision, state), state.action.entry(event.pool)
    keys = [step.key for step in pools_of(state.projected_progress)]
    if event.pool not in keys or not 0 <= event.index < len(entry.dice):
        raise RefusedError(f"pool {event.pool!r} has no die {event.index}")
    return state.with_entry(event.pool, entry.changing(event.index, event.face))
