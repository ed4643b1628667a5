"""Keeps one phone's requests from taking the tray's time from everyone else."""

import asyncio
import time

from starlette.exceptions import HTTPException

PER_SECOND, BURST = 10, 100
_REFUSAL_SECONDS = 1.0  # a refusal that came at once would only be asked for again at once


class Throttle:
    """A token bucket for each caller. Used on the server's own thread."""

    def __init__(self) -> None:
        self._full_at: dict[str, float] = {}

    async def admit(self, caller: str) -> None:
        now = time.monotonic()
        full_at = max(now, self._full_at.get(caller, now)) + 1 / PER_SECOND
        if full_at - now > BURST / PER_SECOND:
            await asyncio.sleep(_REFUSAL_SECONDS)
            raise HTTPException(429, f"too many requests; send at most {PER_SECOND} a second", {"Retry-After": "1"})
        self._full_at[caller] = full_at
