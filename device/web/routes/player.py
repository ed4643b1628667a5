"""The routes that a player's token opens."""

import asyncio
from typing import Annotated, Any

import cv2
from pydantic import Field
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request

from device.camera.photos import MAX_PHOTO_BYTES, decode_photo
from device.flow.events import RefusedError
from device.flow.model import player_events as events
from device.flow.players.reactions import awaited_pool
from device.flow.players.seat import PlayerSeat
from device.storage.photos import PhotoStore
from device.web.access import Access
from device.web.requests import JsonBody, body_of, json_body, query_number
from device.web.router import Api
from device.web.routes.game import TapBody, add_view_routes
from device.web.stream import Broadcast
from rules.game import Level
from vision.sighting import Throw

_STORED_PHOTO_PX = 1280


class _TypedDice(JsonBody):
    revision: int
    dice: Annotated[str, Field(max_length=2000, examples=["3 3 5 7", "d6=3 d10=0"])]


class _Proposal(JsonBody):
    gauge: str
    level: Level
    was: Level


def add_routes(api: Api, broadcast: Broadcast) -> None:
    app, photos = api.app, PhotoStore(api.app.data.photos)
    uploading, reading = set[str](), asyncio.Lock()  # one photo from each player, and one in memory as pixels
    doc = "The table's view, with the player's `sheet`, their `questions`, and the `taps` open to them."
    add_view_routes(api, broadcast, "/player", Access.PLAYER, doc)

    async def apply(character: str, event: events.PlayerEvent) -> dict[str, int]:
        return {"revision": PlayerSeat(character, await api.ask(event)).revision}

    @api.route("POST", "/player/tap", for_player=True, body=TapBody)
    async def tap(request: Request) -> Any:
        """Take one of the `taps` of the player's view, if that `revision` is still showing."""
        character, body = api.viewer(request).character, await json_body(request, TapBody)
        return await apply(character, events.PlayerTap(character, body.revision, body.index))

    @api.route("POST", "/player/amend", for_player=True, body=_Proposal)
    async def propose(request: Request) -> Any:
        """Propose a `level` for one of the sheet's `gauges`. Nothing changes until the GM accepts it."""
        character, body = api.viewer(request).character, await json_body(request, _Proposal)
        return await apply(character, events.PlayerProposal(character, body.gauge, body.level, body.was))

    @api.route("POST", "/player/enter", for_player=True, body=_TypedDice)
    async def enter(request: Request) -> Any:
        """Give the faces of the player's own dice, while the view has `my_throw`. Their source is `phone`."""
        character, body = api.viewer(request).character, await json_body(request, _TypedDice)
        return await apply(character, events.PlayerTyped(character, body.revision, body.dice))

    def read(data: bytes) -> tuple[Throw, str]:
        picture = decode_photo(data)
        if not (throw := app.pipeline.read_photo(picture)):
            raise RefusedError("there are no dice in that photo; take it from above, closer and in good light")
        scale = min(1, _STORED_PHOTO_PX / max(picture.shape))
        small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        return throw, photos.add(
            cv2.imencode(".jpg", small)[1].tobytes()
        )  # without the phone's tags, such as its place

    @api.route("POST", "/player/photo", for_player=True, body="image/*", query={"revision": "of the player's view"})
    async def photo(request: Request) -> Any:
        """Give a photo of the player's own dice, while the view has `my_throw`. Their source is `photo`."""
        character, revision = api.viewer(request).character, query_number(request, "revision", 0)
        awaited_pool(character, revision, app.loop.state)  # before any work
        if character in uploading:
            raise HTTPException(429, "your last photo is still being read; wait for it", {"Retry-After": "1"})
        uploading.add(character)
        try:
            data = await body_of(request, MAX_PHOTO_BYTES)
            async with reading:
                throw, name = await run_in_threadpool(read, data)
        finally:
            uploading.discard(character)
        try:
            answer = await apply(character, events.PlayerPhoto(character, revision, throw, name))
        except RefusedError:
            await run_in_threadpool(photos.remove, name)
            raise
        await run_in_threadpool(photos.prune)
        return answer
