"""Sends screens to the panel from a thread of its own: over I2C a frame takes up to 0.1 s."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from luma.core.device import dummy
from luma.core.error import Error as LumaError

from device.flow.screens.view import View
from device.oled.drawing import HEIGHT, WIDTH, Drawn, draw

log = logging.getLogger(__name__)
FAULTS = (OSError, LumaError)  # a lost panel raises either, depending on which write fails
NOP_COMMAND = 0xE3  # a command that both controllers ignore
STUCK_SECONDS = 1.0


class _FrameRequest(NamedTuple):
    view: View
    screen: int
    lit: bool
    probe: bool


class NoPanel(dummy):  # type: ignore[misc]
    """For a tray without one. Its screens are still drawn, for the page to show."""

    def __init__(self) -> None:
        super().__init__(WIDTH, HEIGHT, mode="1")


class Panel:
    def __init__(
        self, connect: Callable[[], Any], clock: Callable[[], float], on_state: Callable[[bool], None]
    ) -> None:
        """`connect` gives a luma device. `on_state` is told when the panel stops or starts working."""
        self._connect, self._clock, self._on_state = connect, clock, on_state
        self._device: Any = None
        self._lock = threading.Condition()
        self._request: _FrameRequest | None = None
        self._sent: _FrameRequest | None = None
        self._busy_since: float | None = None
        self._history: deque[tuple[float, int]] = deque(maxlen=64)  # when each screen became visible
        self._closing = False
        self.working, self.fitted = True, connect is not NoPanel
        self.drawn: Drawn | None = None
        self._thread = threading.Thread(target=self._serve, name="oled", daemon=True)
        self._thread.start()

    def show(self, view: View, screen: int, *, lit: bool = True, probe: bool = False) -> None:
        """A screen that is replaced before it is sent is skipped. A probe finds a panel that was pulled out."""
        with self._lock:
            self._request = _FrameRequest(view, screen, lit, probe or bool(self._request and self._request.probe))
            if self._busy_since and time.monotonic() - self._busy_since > STUCK_SECONDS:
                self._report(working=False)
            if not self.working:  # presses must still count with no panel
                self._note(screen)
            self._lock.notify_all()

    def screen_at(self, when: float) -> int | None:
        """The flow's number for what people could see then. None before the first."""
        with self._lock:
            return next((screen for since, screen in reversed(self._history) if since <= when), None)

    def _note(self, screen: int) -> None:
        if not self._history or screen > self._history[-1][1]:
            self._history.append((self._clock(), screen))

    def _report(self, *, working: bool) -> None:
        if working != self.working:
            self.working = working
            self._on_state(working)

    def _serve(self) -> None:
        while True:
            with self._lock:
                self._lock.wait_for(lambda: self._request or self._closing)
                if self._request is None:
                    break
                request, self._request, self._busy_since = self._request, None, time.monotonic()
            try:
                self._send(request)
            except Exception as error:  # whether the bus failed or the drawing did, the next screen gets its chance
                if self._device and not isinstance(error, FAULTS):
                    log.exception("a screen could not be drawn")
                self._device = None
            with self._lock:
                self._busy_since, self._sent = None, request
                self._report(working=self._device is not None)
                self._note(request.screen)
                self._lock.notify_all()
        if self._device:
            with suppress(*FAULTS):
                self._device.hide()  # a picture left on for days burns in

    def _send(self, request: _FrameRequest) -> None:
        sent = self._sent
        if not (sent and self.drawn and request.view == sent.view):
            self.drawn = draw(request.view)
        if self._device is None:
            if sent and not request.probe:
                return
            self._device, sent = self._connect(), None
        if not sent or request.view != sent.view:
            self._device.display(self.drawn.image)
        elif request.probe:
            self._device.command(NOP_COMMAND)
        if request.lit != (sent.lit if sent else True):
            (self._device.show if request.lit else self._device.hide)()

    def wait(self) -> None:
        with self._lock:
            self._lock.wait_for(lambda: not (self._request or self._busy_since), 5 * STUCK_SECONDS)

    def close(self) -> None:
        with self._lock:
            self._closing = True
            self._lock.notify_all()
        self._thread.join(STUCK_SECONDS)
