"""Holds a request back until there is something new to tell."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from starlette.requests import Request

from device.web.requests import query_number
from device.web.stream import Broadcast
from rules.viewer import TABLE

MAX_WAIT_SECONDS = 30
WAIT_QUERY = {"wait": f"Seconds to wait for news before answering, at most {MAX_WAIT_SECONDS}"}


class LongPoll:
    """A request that asks to wait counts as an open stream."""

    def __init__(self, request: Request, broadcast: Broadcast) -> None:
        self._seconds, self._broadcast = min(query_number(request, "wait", 0), MAX_WAIT_SECONDS), broadcast
        self._deadline = asyncio.get_running_loop().time() + self._seconds
        if self._seconds:
            broadcast.admit(TABLE)

    async def until(self, ready: Callable[[], bool]) -> bool:
        """`ready` is checked after each of the tray's events. False if time runs out or the server stops."""
        if self._seconds:
            with suppress(TimeoutError):
                async with asyncio.timeout_at(self._deadline):
                    async for _ in self._broadcast.follow(TABLE, lambda: not ready()):
                        pass
        return ready()
