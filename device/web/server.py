"""Serves the page and its API from a thread of their own."""

import asyncio
import socket
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from config.settings import Page
from device.appliance import Appliance
from device.errors import TrayError
from device.flow.effects import Effect
from device.flow.errands import RenewToken
from device.flow.events import Event, Invitation, Tick
from device.flow.state import State
from device.mock.hands import Hands
from device.mock.live import LiveRig
from device.web import keeping, playing, seeing, virtual
from device.web.access import Gate, Token
from device.web.requests import REFUSALS
from device.web.routes import Api
from device.web.stream import Broadcast

STATIC = Path(__file__).parent / "static"
_MOST_CONNECTIONS = 256


def _listen(page: Page) -> socket.socket:
    try:
        listener = socket.create_server(("" if page.listen == "network" else "127.0.0.1", page.port), backlog=128)
    except OSError as error:
        problem = str(error.strerror).partition(" (")[0]
        raise TrayError(f"the page cannot use port {page.port} ({problem}); give another with --port") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _own_address(page: Page) -> str:
    """Asked again and again, since a Pi often finds its network after the tray has started."""
    if page.listen != "network":
        return "127.0.0.1"
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(("192.0.2.1", 9))  # sends nothing: it only has the system pick a route
        return str(probe.getsockname()[0])
    return f"{socket.gethostname()}.local"


def _app(api: Api, broadcast: Broadcast, mock: tuple[LiveRig, Hands] | None) -> Gate:
    playing.add_routes(api, broadcast)
    keeping.add_routes(api)
    seeing.add_routes(api)
    if mock:
        virtual.add_routes(api, *mock)

    @api.route("GET", "", open_to_all=True)
    async def about(request: Request) -> Any:
        return {"campaign": api.appliance.campaign, "mock": bool(mock), "gm": api.token.is_in(request.headers)}

    async def page(request: Request) -> Response:
        return FileResponse(STATIC / "index.html")

    pages = [Route(path, page) for path in ("/", "/gm", "/stats", "/setup", *["/tray"] * bool(mock))]
    routes = [*pages, *api.routes, Mount("/static", StaticFiles(directory=STATIC))]
    return Gate(Starlette(routes=routes, exception_handlers=REFUSALS), api.appliance.setup.settings.page.hosts)


@contextmanager
def serving(
    appliance: Appliance, tell: Callable[[str], None], mock: tuple[LiveRig, Hands] | None = None
) -> Iterator[None]:
    tray, page = appliance.tray, appliance.setup.settings.page
    if page.listen == "off":
        yield
        return
    with _listen(page) as listener:
        token, loop, port = Token(appliance.setup.data), asyncio.new_event_loop(), listener.getsockname()[1]
        broadcast = Broadcast(tray.state, appliance.sight)

        def address(path: str) -> str:
            return f"http://{_own_address(page)}:{port}{path}#{token.text}"

        def attend(state: State, event: Event, effects: Sequence[Effect]) -> None:
            if renewing := RenewToken() in effects:
                token.renew()
            if (renewing or isinstance(event, Tick)) and (now := address("/gm")) != state.fittings.address:
                tray.post(Invitation(now))
            with suppress(RuntimeError):  # the server has just stopped
                loop.call_soon_threadsafe(broadcast.publish, state)

        server = _server(_app(Api(appliance, token), broadcast, mock))

        def serve() -> None:
            with asyncio.Runner(loop_factory=lambda: loop) as runner:
                runner.run(server.serve([listener]))

        thread = threading.Thread(target=serve, name="page", daemon=True)
        thread.start()
        tray.listeners.append(attend)
        tray.post(Invitation(address("/gm")))
        in_a_log = not (mock or sys.stderr.isatty())  # which is no place for the token
        tell("Open " + (address("/").partition("#")[0] if in_a_log else address("/tray" if mock else "/gm")))
        try:
            yield
        finally:
            tray.listeners.remove(attend)
            with suppress(RuntimeError):
                loop.call_soon_threadsafe(broadcast.close)
            server.should_exit = True
            thread.join()


def _server(app: Gate) -> uvicorn.Server:
    return uvicorn.Server(
        uvicorn.Config(
            app,
            lifespan="off",
            ws="none",
            log_config=None,
            log_level="error",
            server_header=False,
            proxy_headers=False,
            limit_concurrency=_MOST_CONNECTIONS,
            timeout_graceful_shutdown=1,
        )
    )
