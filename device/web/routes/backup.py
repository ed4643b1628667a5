"""Routes for backing the tray up, and restoring it."""

import asyncio
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response, StreamingResponse

from device.errors import TrayError
from device.storage.backup import back_up
from device.web.live_restore import restore
from device.web.router import Api

MAX_BYTES = 500_000_000
_TYPE = "application/vnd.sqlite3"
_CHUNK_BYTES, _SILENT_SECONDS = 1 << 18, 20


def _chunks(file: BinaryIO) -> Iterator[bytes]:
    with file:
        while chunk := file.read(_CHUNK_BYTES):
            yield chunk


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

    @api.route("GET", "/backup", gives=_TYPE)
    def download(request: Request) -> Response:
        """One file with the journal, the parties, the lessons and the camera's set-up. It holds no secrets."""
        party = app.options.party or app.settings_store.settings.table.party
        with tempfile.TemporaryDirectory(prefix="dicetray-") as folder:
            back_up(app.options.data, copy := Path(folder, "backup"), Path(party) if party else None)
            headers = {"Content-Length": str(copy.stat().st_size)}
            return StreamingResponse(_chunks(copy.open("rb")), headers=headers, media_type=_TYPE)

    @api.route("GET", "/backup/status")
    async def status(request: Request) -> Any:
        """`trouble` says what was found wrong with the journal, and is otherwise empty."""
        return {"trouble": app.journal.report}

    @api.route("POST", "/restore", body=_TYPE)
    async def upload(request: Request) -> Any:
        """Put a backup in the place of the tray's data. `kept` names what was there, which stays in the data folder."""
        async with restoring:
            with tempfile.TemporaryDirectory(prefix="dicetray-") as folder:
                await _receive(request, backup := Path(folder, "backup"))
                try:
                    replaced = await run_in_threadpool(restore, app, backup)
                except TrayError as error:
                    raise TrayError(str(error).replace(str(backup), "that file")) from None
        return {"campaign": app.campaign, "kept": [path.name for path in replaced if path]}
