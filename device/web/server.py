"""Serves the page and its API from a thread of their own."""

import asyncio
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeAlias

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from config.settings import Page
from device.app import App
from device.errors import TrayError
from device.flow.events import Event, GmUrlChanged, Tick
from device.flow.screens.players import PLAYER_PAGE
from device.flow.state import State
from device.web.access import HostOriginMiddleware
from device.web.addresses import load_hotspot, own_address
from device.web.connections import Listener
from device.web.requests import EXCEPTION_HANDLERS
from device.web.router import Api
from device.web.routes.all import add_routes
from device.web.stream import Broadcast
from rules.viewer import GM

STATIC = Path(__file__).parent / "static"
MockRoutes: TypeAlias = Callable[[Api], None]  # adds the virtual tray's routes


def _listen(page: Page) -> Listener:
    try:
        listener = socket.create_server(("" if page.listen == "network" else "127.0.0.1", page.port), backlog=128)
    except OSError as error:
        problem = str(error.strerror).partition(" (")[0]
        raise TrayError(f"the page cannot use port {page.port} ({problem}); give another with --port") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return Listener(listener)


def _app(api: Api, broadcast: Broadcast, mock: MockRoutes | None) -> HostOriginMiddleware:
    add_routes(api, broadcast)
    if mock:
        mock(api)

    @api.route("GET", "", open_to_all=True)
    async def about(request: Request) -> Any:
        """The campaign, whether this is the mock tray, and whether the token is the GM's."""
        return {"campaign": api.app.campaign, "mock": bool(mock), "gm": api.viewer(request) == GM}

    async def page(request: Request) -> Response:
        return FileResponse(STATIC / "index.html")

    pages = [Route(path, page) for path in ("/", "/gm", f"/{PLAYER_PAGE}", "/stats", "/setup", *["/tray"] * bool(mock))]
    routes = [*pages, *api.routes, Mount("/static", StaticFiles(directory=STATIC))]
    return HostOriginMiddleware(
        Starlette(routes=routes, exception_handlers=EXCEPTION_HANDLERS),
        api.app.options.settings.page.hosts,
        lambda: api.app.settings_store.settings.page.origins,
    )


@contextmanager
def serving(app: App, tell: Callable[[str], None], mock: MockRoutes | None = None) -> Iterator[None]:
    loop, page = app.loop, app.options.settings.page
    if page.listen == "off":
        yield
        return
    with _listen(page) as listener:
        token, server_loop, port = app.token, asyncio.SelectorEventLoop(), listener.getsockname()[1]
        token.load()
        broadcast = Broadcast(loop.state, app.pipeline)

        hotspot = load_hotspot(app.options.settings_path)

        def address(path: str) -> str:
            return f"http://{own_address(page, hotspot)}:{port}{path}#{token.text}"

        def ways_in() -> GmUrlChanged:
            return GmUrlChanged(address("/gm"), hotspot.join_code if hotspot and hotspot.is_up else "")

        def publish(state: State, event: Event) -> None:
            if isinstance(event, Tick):
                token.refresh()
            shown = GmUrlChanged(state.status.capabilities.address, state.status.capabilities.hotspot)
            if (isinstance(event, Tick) or not shown.address.endswith(token.text)) and (now := ways_in()) != shown:
                loop.post(now)
            with suppress(RuntimeError):  # the server has just stopped
                server_loop.call_soon_threadsafe(broadcast.publish, state)

        server = _server(listener.watching(_app(Api(app), broadcast, mock), token.matches))

        def serve() -> None:
            with asyncio.Runner(loop_factory=lambda: server_loop) as runner:
                runner.get_loop().create_task(listener.drop_silent())  # the runner cancels it
                runner.run(server.serve([listener]))

        thread = threading.Thread(target=serve, name="page", daemon=True)
        thread.start()
        loop.listeners.append(publish)
        loop.post(ways_in())
        in_a_log = not (mock or sys.stderr.isatty())  # which is no place for the token
        tell("Open " + (address("/").partition("#")[0] if in_a_log else address("/tray" if mock else "/gm")))
        try:
            yield
        finally:
            loop.listeners.remove(publish)
            with suppress(RuntimeError):
                server_loop.call_soon_threadsafe(broadcast.close)
            server.should_exit = True
            thread.join()


def _server(app: ASGIApp) -> uvicorn.Server:
    return uvicorn.Server(
        uvicorn.Config(
            app,
            lifespan="off",
            ws="none",
            log_config=None,
            log_level="error",
            server_header=False,
            proxy_headers=False,
            http="h11",
            timeout_graceful_shutdown=1,
        )
    )
