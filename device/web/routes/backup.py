"""Routes for backing the tray up, and restoring it."""

import asyncio
import tempfile
from pathlib import Path
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from device.errors import TrayError
from device.storage.backups.catalogue import automatic_backups, newest_backup
from device.web.requests import JsonBody, json_body
from device.web.router import Api

MAX_BYTES = 500_000_000
_TYPE = "application/vnd.sqlite3"
_SILENT_SECONDS = 20


class _Automatic(JsonBody):
    name: str


async def _receive(request: Request, target: Path) -> None:
    """To a file, since a backup may be larger than a Pi's free memory."""
    too_large = HTTPException(413, f"too large; a backup is {MAX_BYTES // 10**6} MB at most", {"Connection": "close"})
    if int(request.headers.get("content-length", "0")) > MAX_BYTES:
        raise too_large
    try:
        with target.open("wb") as file:
            async with asyncio.timeout(_SILENT_SECONDS) as timeout:
                async for chunk in request.stream():
                    if file.tell() + len(chunk) > MAX_BYTES:
                        raise too_large
                    file.write(chunk)
                    timeout.reschedule(asyncio.get_running_loop().time() + _SILENT_SECONDS)
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, "the file never finished; send it again", {"Connection": "close"}) from None
    except OSError as error:
        raise TrayError(f"the file cannot be stored ({error.strerror}); free some space on the tray") from None


def add_routes(api: Api) -> None:
    app, restoring = api.app, asyncio.Lock()

    async def restore(backup: Path) -> dict[str, Any]:
        try:
            kept = await run_in_threadpool(app.backups.restore, backup)
        except TrayError as error:
            raise TrayError(str(error).replace(str(backup), "that file")) from None
        return {"campaign": app.campaign, "kept": [kept.name] if kept else []}

    @api.route("GET", "/backup", gives=_TYPE)
    def download(request: Request) -> Response:
        """One file with every campaign, the lessons, the camera's set-up and the page's settings, but no token."""
        return Response(app.backups.download(), media_type=_TYPE)

    @api.route("GET", "/backup/status")
    def status(request: Request) -> Any:
        """Any `trouble` with the journal, the backup `offered` for it, and the tray's own backups, newest first."""
        backups, offered = automatic_backups(app.data), app.journal.report and newest_backup(app.data)
        return {
            "trouble": app.journal.report,
            "offered": offered.path.name if offered else None,
            "automatic": [{"name": each.path.name, "reason": each.reason, "date": each.date} for each in backups],
        }

    @api.route("POST", "/restore", body=_TYPE)
    async def upload(request: Request) -> Any:
        """Put a backup in the place of the tray's data. `kept` names the automatic backup of what was there."""
        async with restoring:
            with tempfile.TemporaryDirectory(prefix="dicetray-") as folder:
                await _receive(request, backup := Path(folder, "backup"))
                return await restore(backup)

    @api.route("POST", "/restore/automatic", body=_Automatic)
    async def restore_automatic(request: Request) -> Any:
        """As POST /restore, with one of the tray's automatic backups."""
        async with restoring:
            return await restore(app.backups.automatic((await json_body(request, _Automatic)).name))
