"""Server-sent events. Each client is sent the newest view when it is ready for one, so none waits for another."""

import asyncio
import json
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import Any

from starlette.exceptions import HTTPException

from device.camera.pipeline import CameraPipeline
from device.flow.state import State
from device.web.player_view import PlayerViews
from device.web.serializers import gm_view, table_view
from rules.viewer import GM, TABLE, Role, Viewer

MAX_CLIENTS = {Role.TABLE: 64, Role.PLAYER: 4, Role.GM: 16}  # for each viewer, so none can crowd out another
_HEARTBEAT_SECONDS = 5
_PLAYER_DELAY_SECONDS = 0.05  # the OLED is drawn first, and a burst of changes makes one view


class Broadcast:
    """Used on the server's own thread."""

    def __init__(self, state: State, pipeline: CameraPipeline) -> None:
        self._state, self._pipeline, self._changed = state, pipeline, asyncio.Event()
        self._texts: dict[Viewer, str] = {}
        self._table: dict[str, Any] | None = None
        self._players = PlayerViews()
        self._clients: defaultdict[Viewer, list[object]] = defaultdict(list)
        self._closed = False

    def publish(self, state: State) -> None:
        if state is not self._state:
            self._state, self._texts, self._table = state, {}, None
        self._texts.pop(GM, None)  # it also tells of the camera's last picture
        changed, self._changed = self._changed, asyncio.Event()
        changed.set()

    def close(self) -> None:
        self._closed = True
        self._changed.set()

    def text(self, viewer: Viewer) -> str:
        if viewer not in self._texts:
            self._texts[viewer] = json.dumps(self._view(viewer))
        return self._texts[viewer]

    def _view(self, viewer: Viewer) -> dict[str, Any]:
        if viewer == GM:
            return gm_view(self._state, self._pipeline)
        self._table = self._table or table_view(self._state)
        return self._table if viewer == TABLE else self._players.view(self._state, viewer, self._table)

    def is_followed_by(self, viewer: Viewer) -> bool:
        return bool(self._clients.get(viewer))

    def admit(self, viewer: Viewer) -> Callable[[], bool]:
        """Takes a place until the request's task ends. The function returned says whether it is still held.

        A phone that loses Wi-Fi leaves a dead stream behind, so a player's newest stream takes the oldest one's place.
        """
        clients, request = self._clients[viewer], asyncio.current_task()
        if len(clients) >= MAX_CLIENTS[viewer.role]:
            if viewer.role is not Role.PLAYER:
                raise HTTPException(503, "too many pages are open; close one", {"Retry-After": "5"})
            del clients[0]

        def leave(_: object) -> None:
            with suppress(ValueError):
                clients.remove(request)

        assert request
        clients.append(request)
        request.add_done_callback(leave)
        return lambda: request in clients

    async def follow(self, viewer: Viewer, welcome: Callable[[], bool]) -> AsyncIterator[str]:
        sent, sent_at = "", time.monotonic()
        while welcome() and not self._closed:
            changed, text = self._changed, self.text(viewer)
            if text != sent or time.monotonic() - sent_at >= _HEARTBEAT_SECONDS:
                yield f"data: {text}\n\n" if text != sent else ": still here\n\n"
                sent, sent_at = text, time.monotonic()
            with suppress(TimeoutError):
                await asyncio.wait_for(changed.wait(), _HEARTBEAT_SECONDS)
            if viewer.role is Role.PLAYER:
                await asyncio.sleep(_PLAYER_DELAY_SECONDS)
