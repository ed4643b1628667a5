"""Keeps room for the GM: silent connections time out, and when the server is full the least useful one is closed.

uvicorn's own limit refuses the newcomer, and it never times out a connection that has sent no request. So the
listening socket notes each connection that it accepts, and a middleware notes what each is doing.
"""

import asyncio
import socket
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

MAX_CONNECTIONS = 256
SILENT_SECONDS = 10.0  # for a whole request head to arrive


@dataclass
class _Connection:
    socket: socket.socket
    since: float
    is_gm: bool = False
    requests: int = 0  # being answered

    @property
    def worth(self) -> tuple[bool, float]:
        """An idle one goes first, oldest first. Of busy ones the newest goes, so a flood cannot end a stream."""
        return (True, -self.since) if self.requests else (False, self.since)


class Listener(socket.socket):
    """Used on the server's own thread, by a selector event loop."""

    def __init__(self, bound: socket.socket) -> None:
        super().__init__(fileno=bound.detach())
        self._open: dict[tuple[str, int], _Connection] = {}

    def accept(self) -> tuple[socket.socket, Any]:
        accepted, address = super().accept()
        self._open = {key: each for key, each in self._open.items() if each.socket.fileno() >= 0}
        if len(self._open) >= MAX_CONNECTIONS:
            self._drop(self._least_useful())
        self._open[address] = _Connection(accepted, time.monotonic())
        return accepted, address

    def _least_useful(self) -> tuple[str, int]:
        """One from the machine that has the most, and the GM's only if there is no other."""
        counts = Counter(host for host, _ in self._open)
        return min(self._open, key=lambda key: (self._open[key].is_gm, -counts[key[0]], self._open[key].worth))

    async def drop_silent(self) -> None:
        """Runs until it is cancelled."""
        while True:
            await asyncio.sleep(1)
            for address, each in list(self._open.items()):
                if not each.requests and time.monotonic() - each.since > SILENT_SECONDS:
                    self._drop(address)

    def _drop(self, address: tuple[str, int]) -> None:
        """The server then reads the end of the stream, and closes the socket itself."""
        with suppress(OSError):
            self._open.pop(address).socket.shutdown(socket.SHUT_RDWR)

    def watching(self, app: ASGIApp, is_gm_token: Callable[[str], bool]) -> ASGIApp:
        async def watched(scope: Scope, receive: Receive, send: Send) -> None:
            if not (connection := self._open.get(scope["client"])):
                return await app(scope, receive, send)
            connection.is_gm = is_gm_token(Headers(scope=scope).get("authorization", ""))
            connection.requests += 1
            try:
                return await app(scope, receive, send)
            finally:
                connection.requests -= 1
                connection.since = time.monotonic()

        return watched
