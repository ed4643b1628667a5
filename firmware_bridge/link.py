"""Keeps a connection to the Pico up, whatever becomes of the cable."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress

from firmware_bridge.firmware.wire import pack
from firmware_bridge.host import Host, Key
from firmware_bridge.port import PORT_FAULTS, Port

_RETRY_SECONDS, _GIVE_UP_SECONDS = 1.0, 3.0


class Link:
    """One thread calls `step` again and again. Any may call `flash` and `beep`."""

    def __init__(
        self,
        connect: Callable[[], Port | None],
        host: Host,
        on_key: Callable[[Key], None],
        on_state: Callable[[bool], None],
    ) -> None:
        self._connect, self.host, self._on_key, self._on_state = connect, host, on_key, on_state
        self._port: Port | None = None
        self._outbox: deque[str] = deque(maxlen=8)
        self._retry_at = self._good_at = 0.0
        self._working = True  # a tray that never had a Pico does not miss one

    def flash(self, colour: tuple[int, ...], seconds: float) -> None:
        """The Pico times it, so the ring goes back to white even if the host dies meanwhile."""
        self._outbox.append(pack("FLASH", *colour, round(seconds * 1000)))

    def beep(self, pitch: int, seconds: float) -> None:
        self._outbox.append(pack("BEEP", pitch, round(seconds * 1000)))

    def step(self, clock: Callable[[], float]) -> bool:
        """Whether there was a port to wait on."""
        try:
            if self._port is None and clock() >= self._retry_at:
                self._retry_at, self._good_at = clock() + _RETRY_SECONDS, clock()
                self._port = self._connect()
            if self._port:
                self._exchange(self._port, clock)
        except PORT_FAULTS as error:
            self.host.trouble = str(error)
            self._give_up()
        return self._port is not None

    def _exchange(self, port: Port, clock: Callable[[], float]) -> None:
        data = port.read(min(4096, port.in_waiting or 1))
        reply, keys = self.host.receive(data, clock())
        for key in keys:
            self._on_key(key)
        reply += self.host.poll(clock())
        while self._outbox:
            reply += self._outbox.popleft() * self.host.ready
        if reply:
            port.write(reply.encode())
        if self.host.ready:
            self._good_at = clock()
            self._report(working=True)
        elif clock() - self._good_at > _GIVE_UP_SECONDS:
            self._give_up()

    def _give_up(self) -> None:
        self.close()
        self._report(working=False)

    def _report(self, *, working: bool) -> None:
        if working != self._working:
            self._working = working
            self._on_state(working)

    def close(self) -> None:
        """At once, or the port may come back under another name."""
        self.host.lost()
        self._outbox.clear()
        if self._port:
            with suppress(*PORT_FAULTS):
                self._port.close()
        self._port = None
