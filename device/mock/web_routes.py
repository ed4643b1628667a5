"""Routes of the virtual tray. They reach only the mock's camera and pins, so the rest is the real thing."""

import zlib
from collections.abc import Callable
from typing import Any, Literal

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request

from config.settings import Colour
from device.camera.photos import MAX_PHOTO_BYTES, decode_photo
from device.flow.events import Button
from device.mock.live import LiveRig
from device.mock.thrower import MockThrower
from device.web.dice_marks import Marks
from device.web.requests import JsonBody, body_of, json_body
from device.web.router import Api
from rules.dice import ALL_SHAPES
from rules.dice.notation import parse_pool


class _Throw(JsonBody):
    pool: str = ""  # without one, what the tray is asking for
    colours: tuple[Colour | None, ...] = ()  # of the pool's dice, the smaller shapes first
    colour: Colour | None = None  # of each die that has none in `colours`, and that the game wants in none
    cocked: bool = False
    logo: bool = False


class _Press(JsonBody):
    button: Literal["up", "down", "ok", "back"]
    held: bool = False


def add_routes(rig: LiveRig, thrower: MockThrower, api: Api) -> None:
    async def run_locked(job: Callable[[], None], *, needs_felt: bool = True) -> None:
        def locked() -> None:
            with rig.input_lock:
                job()

        if needs_felt and rig.camera:
            raise HTTPException(409, "this tray is watching a camera; start it without --camera to throw from here")
        await run_in_threadpool(locked)

    @api.route("POST", "/mock/throw", body=_Throw)
    async def throw(request: Request) -> Any:
        """Throw a `pool`, or without one what the tray is asking for. The felt is swept, except for a reroll."""
        body = await json_body(request, _Throw)
        pool = parse_pool(body.pool, ALL_SHAPES) if body.pool else None
        colours = [colour or "" for colour in body.colours]
        await run_locked(
            lambda: thrower.throw(pool, cocked=body.cocked, logo=body.logo, colours=colours, colour=body.colour or "")
        )
        return {"thrown": thrower.last}

    @api.route("GET", "/mock/felt")
    def felt(request: Request) -> Any:
        """The marks for /camera.jpg. Its `id` changes with the picture, whoever threw or cleared."""
        state, pipeline = rig.loop.state, rig.app.pipeline
        picture = pipeline.latest
        marks = Marks(state, picture, pipeline.on_floor)
        checksum = None if picture is None else zlib.crc32(picture[::4, ::4].tobytes())
        return {
            "revision": state.screen.revision,
            "picture": {"id": checksum, **marks.picture_size},
            "pools": marks.pools(),
            "others": marks.others(),
        }

    @api.route("POST", "/mock/clear")
    async def clear(request: Request) -> None:
        """Take every die off the felt."""
        await run_locked(rig.clear)

    @api.route("POST", "/mock/press", body=_Press)
    async def press(request: Request) -> None:
        """Press or hold a button, through the mock's pins."""
        body = await json_body(request, _Press)
        await run_locked(lambda: rig.press(Button(body.button), hold=body.held), needs_felt=False)

    @api.route("POST", "/mock/photo", body="image/*")
    async def photo(request: Request) -> Any:
        """Show the camera a photo, as a throw. Gives the dice that were read."""
        data, before = await body_of(request, MAX_PHOTO_BYTES), rig.app.pipeline.thrown
        await run_locked(lambda: rig.throw_picture(decode_photo(data)))
        after = rig.app.pipeline.thrown
        return {"dice": [str(die) for die in after.dice] if after and after is not before else []}
