"""Routes for watching the game, and for playing it."""

from typing import Any, Literal

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from device.flow import events
from device.web.requests import JsonBody, json_body
from device.web.router import Api
from device.web.stream import Broadcast
from rules.dice import ALL_SHAPES, Die, RulesError, face_values, shape_names
from rules.game import Level

_AS_EVENTS = "It is sent whole at once and at each change, with a comment every 5 s."


class _Tap(JsonBody):
    revision: int
    index: int


class Face(JsonBody):
    sides: int
    value: int

    @property
    def die(self) -> Die:
        if self.sides not in ALL_SHAPES or self.value not in face_values(self.sides):
            shapes = shape_names(ALL_SHAPES, "or")
            raise RulesError(
                f"there is no d{self.sides} with a {self.value}; use a {shapes}. A d10's 0 is 10, and a d100's 00 is 0"
            )
        return Die(self.sides, self.value)


class _Correction(_Tap):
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


def add_routes(api: Api, broadcast: Broadcast) -> None:
    async def apply(event: events.Event) -> dict[str, int]:
        return {"revision": (await api.ask(event)).screen.revision}

    def add_view_routes(path: str, doc: str, *, gm: bool) -> None:
        @api.route("GET", f"{path}/view", open_to_all=not gm, doc=doc)
        async def view(request: Request) -> Response:
            return Response(broadcast.text(gm=gm), media_type="application/json")

        @api.route("GET", f"{path}/events", open_to_all=not gm, gives="text/event-stream", doc=f"{doc} {_AS_EVENTS}")
        async def stream(request: Request) -> Response:
            broadcast.admit(gm=gm)
            views = broadcast.follow(lambda: not gm or api.is_gm(request), gm=gm)
            return StreamingResponse(views, media_type="text/event-stream")

    add_view_routes("", "What the table sees: the screen, the dice, the roster and the last facts.", gm=False)
    add_view_routes("/gm", "The table's view, with the taps, each pool's dice, and what is secret.", gm=True)

    @api.route("GET", "/shapes", open_to_all=True)
    async def shapes(request: Request) -> Any:
        """The shapes of dice that the tray knows, each with the values of its faces."""
        return {"shapes": [{"sides": sides, "faces": list(face_values(sides))} for sides in ALL_SHAPES]}

    @api.route("POST", "/tap", body=_Tap)
    async def tap(request: Request) -> Any:
        """Take one of the `taps` of the GM's view, if that `revision` is still showing."""
        body = await json_body(request, _Tap)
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
