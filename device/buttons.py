"""The four buttons: edges from gpiozero, made into presses and holds."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import gpiozero

from device.flow.events import Button, Press

# lgpio reports a level only once it has been steady this long, so much more would swallow quick taps.
_BOUNCE_SECONDS = 0.025
_REPEAT_AFTER, _REPEAT_EVERY = 0.45, 0.12


@dataclass(frozen=True)
class Edge:
    button: Button
    down: bool
    time: float
    screen: int


class Pins:
    """`on_edge` runs on gpiozero's thread, where one exception would silence every button: it must only enqueue."""

    def __init__(self, pins: Mapping[str, int], factory: Any, on_edge: Callable[[Button, bool], None]) -> None:
        self._inputs = [
            gpiozero.Button(pins[button.value], bounce_time=_BOUNCE_SECONDS, pin_factory=factory) for button in Button
        ]
        for button, wired in zip(Button, self._inputs, strict=True):
            wired.when_pressed = partial(on_edge, button, True)
            wired.when_released = partial(on_edge, button, False)

    def close(self) -> None:
        for wired in self._inputs:
            wired.close()


class Presses:
    """OK and BACK act on release, unless they were held. UP and DOWN act at once, and repeat."""

    def __init__(self, hold_seconds: float) -> None:
        self._hold = hold_seconds
        self._down: dict[Button, tuple[Edge, float]] = {}  # with the time at which it next fires

    def edge(self, edge: Edge) -> list[Press]:
        turning = edge.button in (Button.UP, Button.DOWN)
        if edge.down:
            self._down[edge.button] = edge, edge.time + (_REPEAT_AFTER if turning else self._hold)
            return [Press(edge.button, edge.screen)] if turning else []
        began, due = self._down.pop(edge.button, (None, 0.0))
        return [Press(edge.button, began.screen, held=edge.time >= due)] if began and not turning else []

    def due(self, now: float) -> list[Press]:
        presses = []
        for button, (began, due) in list(self._down.items()):
            if now >= due:
                presses.append(Press(button, began.screen, held=True))
                if button in (Button.UP, Button.DOWN):
                    self._down[button] = began, now + _REPEAT_EVERY
                else:
                    del self._down[button]
        return presses
