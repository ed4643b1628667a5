"""Sends screens to the panel from a thread of its own: over I2C a frame takes up to 0.1 s."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from luma.core.error import Error as LumaError

from device.flow.view import View
from device.oled.drawing import Drawn, draw

_FAULTS = (OSError, LumaError)  # a lost panel raises either, depending on which write fails


class Panel:
    def __init__(self, connect: Callable[[], Any], on_state: Callable[[bool], None]) -> None:
        """`connect` gives a luma device. `on_state` is told when the panel stops or starts working."""
        self._connect, self._on_state = connect, on_state
        self._device: Any = None
        self._worker = ThreadPoolExecutor(1, "oled")
        self._wanted: tuple[View, int] | None = None
        self._view: View | None = None
        self.working = True
        self.drawn: Drawn | None = None
        self.screen = 0  # the flow's number for what people can see now

    def show(self, view: View, screen: int) -> None:
        """Screens that are overtaken before their turn are skipped."""
        self._wanted = view, screen
        self._sending = self._worker.submit(self._send)

    def _send(self) -> None:
        assert self._wanted
        view, screen = self._wanted
        if view != self._view or not self.working:
            self.drawn, self._view = draw(view), view
            try:
                self._device = self._device or self._connect()
                self._device.display(self.drawn.image)
            except _FAULTS:
                self._device = None
            if self.working != (self._device is not None):
                self.working = not self.working
                self._on_state(self.working)
        self.screen = screen

    def wait(self) -> None:
        self._sending.result()

    def close(self) -> None:
        self._worker.shutdown()
        if self._device:
            with suppress(*_FAULTS):
                self._device.hide()  # a picture left on for days burns in
