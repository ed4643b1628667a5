"""The running tray. One thread decides; buttons, camera, page and workers only put events on its queue."""

import logging
import random
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

from config.settings import Settings
from device.buttons import Edge, Pins, Presses
from device.errors import TrayError
from device.flow import events
from device.flow.effects import Effect
from device.flow.events import Button, Event, Press, RefusedError, Tick
from device.flow.machine import advance
from device.flow.model.player_events import PlayerTap
from device.flow.screens.router import screen_of
from device.flow.state import State
from device.loop_interface import Listener
from device.oled.panel import Panel
from device.runtime.workers import Worker
from firmware_bridge.port import Port

log = logging.getLogger(__name__)
_POLL_SECONDS = 0.03
_PAUSE_TIMEOUT_SECONDS = 10


@dataclass(frozen=True)
class Hardware:
    """The lowest layer, which is all that differs between a Pi and the mock."""

    pin_factory: Any  # None for a tray with no buttons
    connect_oled: Callable[[], Any]
    connect_bridge: Callable[[], Port | None]
    clock: Callable[[], float]
    rng: random.Random
    can_power_off: bool = False


class _Request(NamedTuple):
    event: Event
    answer: "Future[State]"


class _Pause(NamedTuple):
    begun: threading.Event
    over: threading.Event


class EventLoop:
    run_effect: Callable[[Effect], None]  # set by the App before the loop runs

    def __init__(self, state: State, hardware: Hardware, settings: Settings) -> None:
        self.state, self.listeners = state, list[Listener]()
        self._hardware = hardware
        self._queue: SimpleQueue[Event | Edge | _Request | _Pause] = SimpleQueue()
        self._presses = Presses(settings.buttons.hold_seconds)
        self._next_tick, self._last_activity = 0.0, hardware.clock()
        self._handling_thread: threading.Thread | None = None  # while it carries out effects
        self.sleep_minutes = settings.oled.sleep_minutes  # 0 for never
        with ExitStack() as parts:
            # Saving has a worker of its own, so that slow odds or lessons never delay "Confirmed".
            self.storage = parts.enter_context(closing(Worker("storage", self.post)))
            self.background = parts.enter_context(closing(Worker("background", self.post)))
            self.panel = Panel(
                hardware.connect_oled, hardware.clock, lambda working: self.post(events.PartStatus("oled", working))
            )
            parts.callback(self.panel.close)
            if hardware.pin_factory is not None:
                parts.callback(Pins(settings.buttons.pins, hardware.pin_factory, self._on_edge).close)
            self._parts = parts.pop_all()

    def post(self, event: Event) -> None:
        """From any thread, as are `ask` and `press`."""
        self._queue.put(event)

    def ask(self, event: Event) -> "Future[State]":
        """As `post`, with the state that follows, or the flow's refusal."""
        self._queue.put(request := _Request(event, Future()))
        return request.answer

    def press(self, button: Button, held: bool, when: float) -> None:
        """A whole press from the other buttons. One from before this tray started may have been acted on already."""
        if (screen := self.panel.screen_at(when)) is not None:
            self.post(Press(button, screen, held))

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Inside it no event is handled and the workers are idle, so `state` may be replaced. Not for a worker."""
        pause = _Pause(threading.Event(), threading.Event())
        if self._handling_thread is threading.current_thread():
            pause.begun.set()
        else:
            self._queue.put(pause)
        try:
            if not pause.begun.wait(_PAUSE_TIMEOUT_SECONDS):
                raise TrayError("the tray did not answer; look at its screen before you try again")
            self.storage.wait()
            self.background.wait()
            yield
        finally:
            pause.over.set()

    @property
    def asleep(self) -> bool:
        return 0 < self.sleep_minutes * 60 < self._hardware.clock() - self._last_activity

    def _on_edge(self, button: Button, down: bool) -> None:
        now = self._hardware.clock()
        self._queue.put(Edge(button, down, now, self.panel.screen_at(now) or 0))

    def run(self, stopped: Callable[[], bool]) -> None:
        while not stopped():
            try:
                self._step(_POLL_SECONDS)
            except Exception:  # a bug must not end the evening: the state is as it was before the event
                log.exception("an event could not be handled")
                self.state = self.state.close_overlays().with_notice("Error: see the log")

    def settle(self) -> None:
        """Run until nothing is left to do, showing every screen on the way."""
        while True:
            self._step(0)
            self.panel.wait()
            self.storage.wait()
            self.background.wait()
            if self._queue.empty():
                return

    def _step(self, wait: float) -> None:
        now = self._hardware.clock()
        if now >= self._next_tick:
            self._next_tick = now + 1
            self._handle(Tick())
        with suppress(Empty):
            self._dispatch(self._queue.get(timeout=wait))
        if self._queue.empty():  # or else a release may be waiting in it, and this is no hold
            for press in self._presses.due(self._hardware.clock()):
                self._handle(press)

    def _dispatch(self, item: Event | Edge | _Request | _Pause) -> None:
        if isinstance(item, _Pause):
            item.begun.set()
            item.over.wait()
        elif isinstance(item, _Request):
            try:
                self._handle(item.event)
            except RefusedError as refusal:
                item.answer.set_exception(refusal)
            except Exception as error:
                item.answer.set_exception(error)
                raise
            else:
                item.answer.set_result(self.state)
        elif self.asleep and isinstance(item, Edge | Press):  # it wakes the panel, and does nothing else
            self._last_activity = self._hardware.clock()
            self._handle(Tick())
        else:
            for event in self._presses.edge(item) if isinstance(item, Edge) else [item]:
                self._handle(event)

    def _handle(self, event: Event) -> None:
        if isinstance(event, events.UserEvent | PlayerTap):
            self._last_activity = self._hardware.clock()
        state, effects = advance(self.state, event)
        self.panel.show(screen_of(state).view, state.screen.number, lit=not self.asleep, probe=isinstance(event, Tick))
        self.state = state
        self._handling_thread = threading.current_thread()
        try:
            for effect in effects:
                self.run_effect(effect)
        finally:
            self._handling_thread = None
        for listener in self.listeners:
            listener(self.state, event)

    def close(self) -> None:
        self._parts.close()
