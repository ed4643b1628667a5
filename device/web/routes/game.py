"""Routes for watching the game, and for playing it."""

from functools import partial
from typing import Any, Literal

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from device.flow import events
from device.web.access import Access
from device.web.requests import JsonBody, json_body
from device.web.router import DATA_VERSION, Api
from device.web.stream import Broadcast
from rules.dice import ALL_SHAPES, Die, RulesError, face_values, shape_names, symbol_die
from rules.dice.faces import check_symbol
from rules.game import Level
from rules.viewer import TABLE, Viewer

_AS_EVENTS = "It is sent whole at once and at each change, with a comment every 5 s."


class TapBody(JsonBody):
    revision: int
    index: int


class Face(JsonBody):
    sides: int
    value: int | None = None
    symbol: str | None = None  # a named face, in place of `value`

    @property
    def die(self) -> Die:
        if self.symbol and self.sides in ALL_SHAPES:
            return symbol_die(self.sides, check_symbol(self.symbol))
        if self.sides not in ALL_SHAPES or self.value is None or self.value not in face_values(self.sides):
            shapes = shape_names(ALL_SHAPES, "or")
            raise RulesError(
                f"there is no d{self.sides} with a {self.value}; use a {shapes}. A d10's 0 is 10, and a d100's 00 is 0"
            )
        return Die(self.sides, self.value)


class _Correction(TapBody):
    pool: str
    face: Face | None


class _SheetEdit(JsonBody):
    person: str
    gauge: str
    level: Level
    was: Level


class _Press(JsonBody):
    revision: int
    button: Literal["up", "down", "ok", "back"]
    held: bool = False


def add_view_routes(api: Api, broadcast: Broadcast, path: str, access: Access, doc: str) -> None:
    route = partial(api.route, "GET", open_to_all=access is Access.ANYONE, for_player=access is Access.PLAYER)

    def viewer_of(request: Request) -> Viewer:
        """The table's view is the same on every screen, whatever token its browser has."""
        return TABLE if access is Access.ANYONE else api.viewer(request)

    @route(f"{path}/view", doc=doc)
    async def view(request: Request) -> Response:
        return Response(broadcast.text(viewer_of(request)), media_type="application/json")

    @route(f"{path}/events", gives="text/event-stream", doc=f"{doc} {_AS_EVENTS}")
    async def stream(request: Request) -> Response:
        viewer, version = viewer_of(request), api.data_version
        has_place = broadcast.admit(viewer)

        def welcome() -> bool:
            same_data = DATA_VERSION not in request.headers or api.data_version == version  # or else the page reloads
            return has_place() and viewer_of(request) == viewer and same_data

        return StreamingResponse(broadcast.follow(viewer, welcome), media_type="text/event-stream")


def add_routes(api: Api, broadcast: Broadcast) -> None:
    async def apply(event: events.Event) -> dict[str, int]:
        return {"revision": (await api.ask(event)).screen.revision}

    add_view_routes(api, broadcast, "", Access.ANYONE, "What the table sees: the screen, dice, roster and last facts.")
    add_view_routes(api, broadcast, "/gm", Access.GM, "The table's view, with the taps, the dice and what is secret.")

    @api.route("GET", "/shapes", open_to_all=True)
    async def shapes(request: Request) -> Any:
        """The shapes of dice that the tray knows, each with the values of its faces."""
        return {"shapes": [{"sides": sides, "faces": list(face_values(sides))} for sides in ALL_SHAPES]}

    @api.route("POST", "/tap", body=TapBody)
    async def tap(request: Request) -> Any:
        """Take one of the `taps` of the GM's view, if that `revision` is still showing."""
        body = await json_body(request, TapBody)
        return await apply(events.Tap(body.revision, body.index))

    @api.route("POST", "/press", body=_Press)
    async def press(request: Request) -> Any:
        """Press or hold a button, if that `revision` is still showing."""
        body = await json_body(request, _Press)
        return await apply(events.WebPress(body.revision, events.Button(body.button), body.held))

    @api.route("POST", "/correct", body=_Correction)
    async def correct(request: Request) -> Any:
        """Change one die of the `pools` of the GM's view, or with a null `face` remove it."""
        body = await json_body(request, _Correction)
        return await apply(
            events.Correction(body.revision, body.pool, body.index, body.face.die if body.face else None)
        )

    @api.route("POST", "/amend", body=_SheetEdit)
    async def amend(request: Request) -> Any:
        """Set one gauge of someone in the roster, if it is still as it `was`. It can be undone."""
        body = await json_body(request, _SheetEdit)
        return await apply(events.SheetEdit(body.person, body.gauge, body.level, body.was))
