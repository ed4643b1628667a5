"""Routes for the camera's pictures and its set-up. All are the GM's."""

import asyncio
from dataclasses import asdict
from io import BytesIO
from typing import Any, Literal

import cv2
from pydantic import ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from device.camera.calibration import Calibration
from device.camera.setup import SAVED
from device.flow.events import SetupMode
from device.flow.screens.camera_setup import SetupPageOpen
from device.support.report import part_states
from device.web.requests import JsonBody, json_body
from device.web.router import Api
from vision.arrays import Picture
from vision.cameras.calibration import Floor
from vision.reading.crops import shrink

_MAX_WIDTH = 1280
SETUP_MODE_SECONDS = 8


class _Outline(JsonBody):
    floor: tuple[tuple[float, float], ...] | None = None  # without one it is found, and the dice are measured


class _Mode(JsonBody):
    action: Literal["start", "renew", "stop"]


def _with_floor(calibration: Calibration, floor: Floor) -> Calibration:
    try:
        return Calibration(floor=floor, die_width=calibration.die_width)
    except ValidationError as errors:
        raise HTTPException(400, f"floor: {errors.errors()[0]['msg'].removeprefix('Value error, ')}") from None


def _jpeg(picture: Picture | None) -> Response:
    if picture is None:
        raise HTTPException(404, "there is no picture yet; check the camera")
    small = shrink(picture, min(1, _MAX_WIDTH / max(picture.shape[:2])))
    return Response(cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, 82])[1].tobytes(), media_type="image/jpeg")


def add_routes(api: Api) -> None:
    app, pipeline = api.app, api.app.pipeline

    @api.route("GET", "/camera.jpg", gives="image/jpeg")
    def live(request: Request) -> Response:
        """What the camera sees now."""
        return _jpeg(pipeline.latest)

    @api.route("GET", "/throw.jpg", gives="image/jpeg")
    def thrown(request: Request) -> Response:
        """The picture in which the last throw was read."""
        return _jpeg(pipeline.thrown.picture if pipeline.thrown else None)

    @api.route("GET", "/crop.jpg", query={"name": "the `crop` of a die in /gm/view"}, gives="image/jpeg")
    def crop(request: Request) -> Response:
        """One die, close up."""
        if (picture := pipeline.crops.get(request.query_params.get("name", ""))) is None:
            raise HTTPException(404, "that die's picture is not kept; give the `crop` of a die in /gm/view as `name`")
        return _jpeg(picture)

    @api.route("GET", "/oled.png", gives="image/png")
    def oled(request: Request) -> Response:
        """The tray's screen."""
        app.loop.panel.wait()
        if (drawn := app.loop.panel.drawn) is None:
            raise HTTPException(404, "nothing has been drawn yet; ask again")
        drawn.image.copy().save(png := BytesIO(), "PNG")
        return Response(png.getvalue(), media_type="image/png")

    @api.route("GET", "/setup")
    def setup(request: Request) -> Any:
        """The tray's outline, the meters for focus and light, and the state of each part."""
        return {
            "floor": pipeline.calibration.floor,
            "meter": asdict(meter) if (meter := app.camera_setup.meter()) else None,
            "parts": part_states(app),
        }

    @api.route("PUT", "/setup", body=_Outline)
    async def save_setup(request: Request) -> Any:
        """Save an outline of `[x, y]` shares of the picture. Without one, find it from the dice in the tray."""
        floor = (await json_body(request, _Outline)).floor
        if floor is None:
            calibration, _, remark = await run_in_threadpool(app.camera_setup.find)
        else:
            calibration, remark = _with_floor(pipeline.calibration, floor), SAVED
        if calibration:
            await run_in_threadpool(app.camera_setup.save, calibration)
        return {"floor": pipeline.calibration.floor, "saved": calibration is not None, "remark": remark}

    timers: list[asyncio.TimerHandle] = []

    @api.route("POST", "/setup/mode", body=_Mode)
    async def setup_mode(request: Request) -> Any:
        """Stop counting dice as throws. It lapses after 8 s unless renewed, so a phone put away cannot stop play."""
        action = (await json_body(request, _Mode)).action
        while timers:
            timers.pop().cancel()
        if action != "stop":
            timers.append(asyncio.get_running_loop().call_later(SETUP_MODE_SECONDS, app.loop.post, SetupMode(on=False)))
        state = app.loop.state if action == "renew" else await api.ask(SetupMode(on=action == "start"))
        return {"on": isinstance(state.overlay, SetupPageOpen)}
