"""Registers routes, with who may call each and how it is described."""

import asyncio
import inspect
import secrets
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, is_dataclass
from typing import Any, TypeVar

from pydantic_core import to_jsonable_python
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from device.app import App
from device.flow.events import Event, StaleError
from device.flow.state import State
from device.web.access import Access
from device.web.requests import JsonBody
from device.web.throttle import Throttle
from rules.viewer import GM, TABLE, Viewer

PREFIX = "/api/v1"
DATA_VERSION = "X-Data-Version"
_TIMEOUT_SECONDS = 5
Handler = TypeVar("Handler", bound=Callable[[Request], Any])


@dataclass(frozen=True)
class Operation:
    """What openapi.json says of a route."""

    method: str
    path: str
    access: Access
    handler: Callable[[Request], Any]
    body: type[JsonBody] | str | None
    query: Mapping[str, str]
    gives: tuple[str, ...]
    doc: str


@dataclass(frozen=True)
class Api:
    app: App
    routes: list[Route] = field(default_factory=list)
    operations: list[Operation] = field(default_factory=list)
    _throttle: Throttle = field(default_factory=Throttle)
    _run: str = field(default_factory=lambda: secrets.token_hex(4))  # a stopped tray's data may have been replaced

    def route(
        self,
        method: str,
        path: str,
        *,
        open_to_all: bool = False,
        for_player: bool = False,
        for_foundry: bool = False,
        body: type[JsonBody] | str | None = None,
        query: Mapping[str, str] | None = None,
        gives: str | tuple[str, ...] = "application/json",
        doc: str = "",
    ) -> Callable[[Handler], Handler]:
        """For the GM's token, unless `open_to_all`. With `for_player` or `for_foundry`, for that token alone.

        A handler returns a Response or JSON. Sync handlers run in a thread pool.
        The handler's docstring, or else `doc`, describes the route. If it is annotated to return a dataclass or a
        TypedDict, that describes the reply. `body` is the model of its JSON, or the media type of an upload; `query`
        explains each parameter; `gives` is the reply's media type.
        """
        wanted = {Access.ANYONE: open_to_all, Access.PLAYER: for_player, Access.FOUNDRY: for_foundry}
        access = next((each for each, chosen in wanted.items() if chosen), Access.GM)

        def add(handler: Handler) -> Handler:
            async def endpoint(request: Request) -> Response:
                version = self.data_version
                await self._admit(access, request, version)
                waits = inspect.iscoroutinefunction(handler)
                answer = await (handler(request) if waits else run_in_threadpool(handler, request))
                if not isinstance(answer, Response):
                    answer = JSONResponse(to_jsonable_python(answer) if is_dataclass(answer) else answer or {})
                response: Response = answer
                response.headers[DATA_VERSION] = version
                return response

            types, text = (gives,) if isinstance(gives, str) else gives, inspect.getdoc(handler) or doc
            self.routes.append(Route(PREFIX + path, endpoint, methods=[method]))
            self.operations.append(Operation(method, PREFIX + path, access, handler, body, query or {}, types, text))
            return handler

        return add

    async def _admit(self, access: Access, request: Request, version: str) -> None:
        authorization = request.headers.get("authorization", "")
        invite = self.app.player_tokens.matching(authorization)
        if invite:
            await self._throttle.admit(invite.token)
        if not self.may_call(access, request):
            raise HTTPException(401, access.value, {"WWW-Authenticate": "Bearer"})
        if invite and not invite.joined:
            await run_in_threadpool(self.app.player_tokens.mark_joined, invite)
        if request.method != "GET" and request.headers.get(DATA_VERSION, version) != version:
            raise StaleError("the tray's data has been replaced since this page was loaded; look again")

    def may_call(self, access: Access, request: Request) -> bool:
        match access:
            case Access.ANYONE:
                return True
            case Access.GM:
                return self.viewer(request) == GM
            case Access.PLAYER:
                return bool(self.viewer(request).character)
            case Access.FOUNDRY:
                paired = self.app.foundry_token.matches(request.headers.get("authorization", ""))
                return paired and self.app.settings_store.settings.foundry.enabled

    def viewer(self, request: Request) -> Viewer:
        """The token comes in a header, which another site cannot make a browser send, as it can a cookie."""
        authorization = request.headers.get("authorization", "")
        if self.app.token.matches(authorization):
            return GM
        invite = self.app.player_tokens.matching(authorization)
        in_play = invite and invite.campaign == self.app.campaign and self.is_character(invite.character)
        return Viewer.player(invite.character) if invite and in_play else TABLE

    def is_character(self, key: str) -> bool:
        return any(sheet.id == key for sheet in self.app.loop.state.game.party.characters)

    @property
    def data_version(self) -> str:
        """It changes when what an open page has loaded may no longer be the tray's."""
        return f"{self._run}-{self.app.restores}-{zlib.crc32(self.app.campaign.encode()):x}"

    async def ask(self, event: Event) -> State:
        try:
            return await asyncio.wait_for(
                asyncio.shield(asyncio.wrap_future(self.app.loop.ask(event))), _TIMEOUT_SECONDS
            )
        except TimeoutError:
            raise HTTPException(503, "the tray did not answer; look at its screen before you try again") from None
