"""Who may call a route, and the checks that every request passes first."""

import ipaddress
import socket
from collections.abc import Callable, Collection, Iterable
from enum import Enum
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


class Access(Enum):
    """Who may call a route. The value is what anyone else is told."""

    ANYONE = ""
    GM = "this is for the GM; on the tray, hold OK and choose The tray, then GM's page"
    PLAYER = "this is for a player of the campaign in play; ask the GM to show your code"
    FOUNDRY = "this is for a paired Foundry; turn Foundry on in the GM's page, and copy the pairing code from there"


class _Cors(CORSMiddleware):
    """Asks for the origins at each request, since the GM may change them during play."""

    def __init__(self, app: ASGIApp, origins: Callable[[], Collection[str]]) -> None:
        super().__init__(app, allow_methods=("GET", "POST", "PUT", "DELETE"), allow_headers=("Authorization",))
        self.origins = origins

    def is_allowed_origin(self, origin: str) -> bool:
        return origin in self.origins()


class HostOriginMiddleware:
    """Refuses a request that an unlisted site has sent, or has had sent to a name of its own that points here."""

    def __init__(self, app: ASGIApp, hosts: Iterable[str], origins: Callable[[], Collection[str]] = tuple) -> None:
        name = socket.gethostname().casefold()
        self._app, self._names = _Cors(app, origins), {"localhost", name, f"{name}.local", *hosts}

    def _is_ours(self, host: str) -> bool:
        try:
            name = (urlsplit(f"//{host}").hostname or "").rstrip(".")
            return name in self._names or bool(ipaddress.ip_address(name))
        except ValueError:
            return False

    def _objection(self, headers: Headers) -> str | None:
        host = headers.get("host", "")
        if not self._is_ours(host):
            return "the tray does not answer to that name; add it to hosts under [page] in the settings"
        if headers.get("origin", f"http://{host}") not in (f"http://{host}", f"https://{host}", *self._app.origins()):
            return "requests from other sites are refused; to allow one, add it to origins under [page] in the settings"
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        objection = self._objection(Headers(scope=scope))
        await (JSONResponse({"error": objection}, 403) if objection else self._app)(scope, receive, with_headers)
