"""A screen: what it shows, and what each button does on it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, cast

from device.flow.screens.view import View
from device.flow.state import Overlay, State
from vision.sighting import Throw


@dataclass(frozen=True)
class ButtonAction:
    label: str
    press: Callable[[], State]
    role: Literal["", "options", "undo", "redo", "reopen", "follow_up"] = ""  # code tests this, never the label
    tick: tuple[str, bool] | None = None  # a checkbox's name and state, for the web page
    gm_label: str = ""  # for the GM's page, where `label` must keep something from the table


@dataclass(frozen=True)
class Dial:
    label: str
    turn: Callable[[int], State]  # 1 for UP, -1 for DOWN


@dataclass(frozen=True)
class Screen:
    view: View
    ok: ButtonAction | None = None
    dial: Dial | None = None
    back: ButtonAction | None = None  # without one, BACK has its default meaning
    taps: Callable[[], Sequence[ButtonAction]] | None = None  # all that the dial and OK can reach, for the web page
    up: ButtonAction | None = None  # answers at once, in place of turning the dial
    on_throw: Callable[[Throw], State] | None = None  # takes throws, which then never reach the game
    on_tick: Callable[[], State] | None = None  # once a second


@dataclass(frozen=True)
class OverlayScreen(Overlay, ABC):
    """The base of every overlay. Its fields are all that it remembers."""

    @abstractmethod
    def screen(self, state: State) -> Screen: ...


def overlay_screen(state: State) -> Screen | None:
    """The screen of the top overlay, if one is open."""
    return cast(OverlayScreen, state.overlay).screen(state) if state.overlay else None
