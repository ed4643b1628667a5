"""Routes for the party: its sheets one by one, a spreadsheet of them, its charts, and the file as text."""

from pathlib import Path
from typing import Any

from pydantic import ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse

from config.errors import ConfigError
from config.files.paths import example_party
from config.files.schema import adapter_for
from config.files.text import MAX_BYTES, TextFile, decode
from config.files.validation import problems_in
from config.party import new_id
from config.party.editing import with_sheet, without_sheet
from config.party.forms import sheet_form, sheet_values
from config.party.importers import csv_import
from device.campaigns.party_loader import PartyLoader
from device.flow.events import StaleError
from device.web.requests import JsonBody, body_of, json_body
from device.web.router import Api
from rules.party import Party, suggestion

_MAX_SHEET_BYTES = 200_000
_UPLOAD_QUERY = {"file": "the file's name, for messages", "campaign": "refused unless this campaign is in play"}
_IMPORT_QUERY = {**_UPLOAD_QUERY, "column": "HEADING=ROLE, once for each column to change", "save": "1 to import"}


class _Text(JsonBody):
    text: str
    was: str
    campaign: str | None = None


class _Sheet(JsonBody):
    values: dict[str, Any]
    npc: bool = False
    was: dict[str, Any] | None = None  # as it was shown, with its id; None adds a sheet
    campaign: str | None = None


class _Removal(JsonBody):
    was: dict[str, Any]
    campaign: str | None = None


def add_routes(api: Api) -> None:
    _file_routes(api)
    _sheet_routes(api)
    _upload_routes(api)


def _loader(api: Api, campaign: str | None) -> PartyLoader:
    """`campaign` is the one that the page was showing, so that an edit never lands in another."""
    loader = api.app.party_loader
    if campaign not in (None, loader.campaign):
        raise StaleError(f"the tray is now playing {loader.campaign!r}; switch back to {campaign!r} to save this")
    return loader


def _file_routes(api: Api) -> None:
    @api.route("GET", "/party")
    def party(request: Request) -> Any:
        """The party file as text, and the game's example. If it is broken: why, and the last text that was good."""
        loader = api.app.party_loader
        example = example_party(loader.game_class.name)
        return {
            "text": loader.text(),
            "trouble": loader.trouble,
            "last_good": loader.last_good_text() if loader.trouble else "",
            "example": example.read_text(encoding="utf-8") if example.exists() else "",
            "campaign": loader.campaign,
            "path": str(loader.path),
        }

    @api.route("PUT", "/party", body=_Text)
    async def save_party(request: Request) -> None:
        """Save the party file, if it is valid and still as it was."""
        body = await json_body(request, _Text, 3 * MAX_BYTES)
        if len(body.text.encode()) > MAX_BYTES:
            raise HTTPException(413, "a party file is 1 MB at most; take some of it out")
        await api.ask(await run_in_threadpool(_loader(api, body.campaign).save, body.text, body.was))


def _unchanged_id(party: Party[Any], was: dict[str, Any]) -> str:
    sheet = party.sheets.get(str(was.get("id")))
    if sheet is None or sheet_values(sheet) != was:
        raise StaleError("this sheet has been changed or removed since it was shown")
    return str(sheet.id)


def _sheet_routes(api: Api) -> None:
    @api.route("GET", "/party/sheets")
    def sheets(request: Request) -> Any:
        """Every sheet, and the game's schema for one."""
        loader = api.app.party_loader
        party = loader.file.party
        return sheet_form(loader.game_class) | {
            "campaign": loader.campaign,
            "sheets": [
                {"npc": sheet.id in party.templates, "values": sheet_values(sheet), "remark": sheet.remark}
                for sheet in party.sheets.values()
            ],
            "trouble": loader.trouble,
            "warnings": loader.file.warnings,
            "charts": list(loader.game_class.charts),
        }

    @api.route("PUT", "/party/sheets", body=_Sheet)
    async def save_sheet(request: Request) -> Any:
        """Add or change one sheet, keeping the file's comments."""
        body = await json_body(request, _Sheet, _MAX_SHEET_BYTES)
        loader = _loader(api, body.campaign)

        def change(party: Party[Any]) -> Party[Any]:
            key = _unchanged_id(party, body.was) if body.was else new_id(str(body.values.get("name")), party.sheets)
            sheet = adapter_for(loader.game_class.sheet_kind).validate_python(body.values | {"id": key})
            return with_sheet(party, sheet, npc=body.npc)

        try:
            await api.ask(await run_in_threadpool(loader.edit, change))
        except ValidationError as errors:
            problems = problems_in(errors)
            return JSONResponse({"error": str(problems[0]), "problems": [each._asdict() for each in problems]}, 400)
        return None

    @api.route("POST", "/party/sheets/remove", body=_Removal)
    async def remove_sheet(request: Request) -> None:
        """Take one sheet out of the party."""
        body = await json_body(request, _Removal, _MAX_SHEET_BYTES)
        edit = _loader(api, body.campaign).edit
        await api.ask(await run_in_threadpool(edit, lambda party: without_sheet(party, _unchanged_id(party, body.was))))


def _upload_routes(api: Api) -> None:
    async def uploaded(request: Request) -> tuple[PartyLoader, TextFile]:
        name, data = Path(request.query_params.get("file", "the file")[:100]), await body_of(request, MAX_BYTES)
        return _loader(api, request.query_params.get("campaign")), await run_in_threadpool(decode, name, data)

    @api.route("POST", "/party/import", body="text/csv", query=_IMPORT_QUERY)
    async def import_spreadsheet(request: Request) -> Any:
        """Say how a CSV file of characters is understood. With `save=1`, add them to the party."""
        loader, file = await uploaded(request)
        chosen = {
            choice.rpartition("=")[0]: choice.rpartition("=")[2] for choice in request.query_params.getlist("column")
        }

        def merge(party: Party[Any]) -> Party[Any]:
            if (imported := csv_import.import_party(loader.game_class, file, chosen, party)).errors:
                raise ConfigError(f"{file.path}, {' | '.join(imported.errors)}")
            return imported.merged_into(party)

        before = loader.file.party
        preview = await run_in_threadpool(csv_import.import_party, loader.game_class, file, chosen, before)
        if request.query_params.get("save") == "1":
            await api.ask(await run_in_threadpool(loader.edit, merge))
        added = [sheet.name for sheet in preview.sheets if sheet.id not in before.sheets]
        # A wounded character who has no row keeps their sheet, but a new row may be them under another name.
        wounds = csv_import.wound_warnings(api.app.loop.state.notes, before, preview.sheets) if added else []
        return {
            "columns": [
                each._asdict() | {"name": each.name, "sample": preview.samples[each.heading]}
                for each in preview.columns
            ],
            "roles": preview.roles,
            "added": added,
            "replaced": [sheet.name for sheet in preview.sheets if sheet.id in before.sheets],
            "warnings": [*([] if preview.errors else wounds), *preview.warnings],
            "guesses": preview.guesses,
            "errors": preview.errors,
        }

    @api.route("PUT", "/party/chart", body="text/csv", query={**_UPLOAD_QUERY, "chart": "which of the game's charts"})
    async def save_chart(request: Request) -> Any:
        """Replace the chart that `chart` names with a CSV file."""
        loader, file = await uploaded(request)
        if (name := request.query_params.get("chart", "")) not in loader.game_class.charts:
            raise HTTPException(400, f"this game has no such chart; {suggestion(name, loader.game_class.charts)}")
        await api.ask(await run_in_threadpool(loader.save_chart, name, file))
        return {"warnings": file.warnings}
