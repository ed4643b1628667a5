"""The running tray. One thread decides; buttons, camera and workers only put events on its queue."""

import logging
import random
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from queue import Empty, SimpleQueue
from typing import Any

from config.settings import Buttons
from device import resume
from device.buttons import Edge, Pins, Presses
from device.errors import TrayError
from device.facts import Fact
from device.flow.events import Announce, Button, Effect, Event, Fault, NotSaved, Roll, Rolled, Save, Saved, Tick
from device.flow.machine import advance
from device.flow.pages import page_of
from device.flow.state import MOST_UNDOS
from device.journal.writing import Journal
from device.oled.panel import Panel
from rules.dice import Die
from rules.game import Game

log = logging.getLogger(__name__)
_POLL_SECONDS = 0.03


@dataclass(frozen=True)
class Hardware:
    """The lowest layer, which is all that differs between a Pi and the mock."""

    pin_factory: Any
    connect_oled: Callable[[], Any]
    clock: Callable[[], float]
    chance: random.Random


class Tray:
    def __init__(
        self, game: Game, journal: Journal, hardware: Hardware, buttons: Buttons, on_fact: Callable[[Fact], None]
    ) -> None:
        self._journal, self._hardware, self._on_fact = journal, hardware, on_fact
        self._queue: SimpleQueue[Event | Edge] = SimpleQueue()
        self._presses = Presses(buttons.hold_seconds)
        self._next_tick = 0.0
        self._saving: Future[None] | None = None
        with ExitStack() as parts:
            parts.callback(journal.close)
            self.state = resume.resume(game, journal.load(MOST_UNDOS))
            if journal.was_damaged:
                self.state = replace(self.state, remark="Journal was damaged")
            self._scribe = parts.enter_context(ThreadPoolExecutor(1, "journal"))
            self.panel = Panel(hardware.connect_oled, lambda working: self.post(Fault("oled", working)))
            parts.callback(self.panel.close)
            parts.callback(Pins(buttons.pins, hardware.pin_factory, self._on_edge).close)
            self._handle(Tick())
            self._parts = parts.pop_all()

    def post(self, event: Event) -> None:
        """From any thread."""
        self._queue.put(event)

    def _on_edge(self, button: Button, down: bool) -> None:
        self._queue.put(Edge(button, down, self._hardware.clock(), self.panel.screen))

    def run(self, stopped: Callable[[], bool]) -> None:
        while not stopped():
            try:
                self._turn(_POLL_SECONDS)
            except Exception:  # a bug must not end the evening: the state is as it was before the event
                log.exception("an event could not be handled")
                self.state = replace(self.state.at(self.state.position), remark="Error: see the log")

    def settle(self) -> None:
        """Run until nothing is left to do, showing every screen on the way."""
        while True:
            self._turn(0)
            self.panel.wait()
            if self._saving:
                self._saving.result()
            if self._queue.empty():
                return

    def _turn(self, wait: float) -> None:
        events: list[Event] = []
        with suppress(Empty):
            item = self._queue.get(timeout=wait)
            events += self._presses.edge(item) if isinstance(item, Edge) else [item]
        now = self._hardware.clock()
        if self._queue.empty():  # or else a release may be waiting in it, and this is no hold
            events += self._presses.due(now)
        if now >= self._next_tick:
            self._next_tick = now + 1
            events.append(Tick())
        for event in events:
            self._handle(event)

    def _handle(self, event: Event) -> None:
        if isinstance(event, NotSaved) and not self.state.saving_fails:
            log.warning("%s", event.reason)
        state, effects = advance(self.state, event)
        self.panel.show(page_of(state).view, state.screen)
        self.state = state
        for effect in effects:
            self._carry_out(effect)

    def _carry_out(self, effect: Effect) -> None:
        match effect:
            case Roll(pool):
                self.post(Rolled(tuple(Die(sides, self._hardware.chance.randint(1, sides)) for sides in pool.shapes)))
            case Save():
                self._saving = self._scribe.submit(self._save, effect)
            case Announce(fact):
                self._on_fact(fact)

    def _save(self, save: Save) -> None:
        try:
            self._journal.commit(save.facts, resume.as_text(save.bookmark))
        except TrayError as error:
            self.post(NotSaved(str(error)))
        else:
            self.post(Saved(save.facts[-1].number if save.facts else 0))

    def close(self) -> None:
        self._parts.close()
