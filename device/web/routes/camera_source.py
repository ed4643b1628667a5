"""Routes that choose the camera, and the photo that stands in for one. All are the GM's."""

from dataclasses import dataclass
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request

from config.settings.camera_source import NO_CAMERA, without_password
from device.camera.photos import MAX_PHOTO_BYTES, decode_photo
from device.web.requests import JsonBody, body_of, json_body
from device.web.router import Api
from vision.cameras.discovery import list_cameras


class _Source(JsonBody):
    source: str


@dataclass(frozen=True)
class CameraStatus:
    """`source` is without its password. `trouble` says why there is no picture. The virtual felt is not `real`."""

    source: str
    real: bool
    watching: bool
    trouble: str
    set_up: bool


def add_routes(api: Api) -> None:
    app, setup = api.app, api.app.camera_setup

    @api.route("GET", "/camera")
    def status(request: Request) -> CameraStatus:
        """Which camera is in use, and whether it gives a picture."""
        source = app.settings_store.settings.camera.source
        watching = source.casefold() != NO_CAMERA and app.pipeline.latest is not None
        return CameraStatus(without_password(source), setup.has_worker, watching, setup.trouble, setup.is_set_up)

    @api.route("PUT", "/camera", body=_Source)
    async def choose(request: Request) -> CameraStatus:
        """Change the camera. The outline belongs to the old one, so the whole picture counts until the next set-up."""
        source, before = (await json_body(request, _Source)).source, app.settings_store.settings.camera.source
        if not setup.has_worker:
            raise HTTPException(409, "the virtual tray has its own felt; for a camera, start it without --mock")
        settings = await run_in_threadpool(app.settings_store.change, {"camera.source": source})
        if settings.camera.source != before:
            await run_in_threadpool(setup.forget)
        return status(request)

    @api.route("GET", "/cameras")
    def cameras(request: Request) -> Any:
        """The cameras that this computer has, each with a `source` and a `name`."""
        return {"cameras": [camera._asdict() for camera in list_cameras()]}

    @api.route("POST", "/photo", body="image/*")
    async def photo(request: Request) -> Any:
        """Count the dice in a photo of the tray as a throw. Gives the dice that were read."""
        data = await body_of(request, MAX_PHOTO_BYTES)
        throw = await run_in_threadpool(lambda: app.pipeline.read_photo(decode_photo(data)))
        if throw is None:
            raise HTTPException(400, "no dice were found in the photo; take it from straight above, and nearer")
        await api.ask(throw)
        return {"dice": [str(die) for die in throw.dice]}
