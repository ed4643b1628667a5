"""Routes for the party: its sheets one by one, a spreadsheet of them, its charts, and the file as text."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse

from config.errors import ConfigError
from config.files.paths import example_party
from config.files.text import MAX_BYTES, decode
from config.files.toml_file import Problem
from config.party import new_id
from config.party.changes import with_sheet, without_sheet
from config.party.forms import sheet_form
from config.party.importers import import_file
from config.party.importers.result import Import, wound_warnings
from config.party.sheets import InvalidSheetError, make_sheet, sheet_values
from device.campaigns.party_loader import PartyLoader
from device.flow.events import SheetEdit, StaleError
from device.web.requests import JsonBody, body_of, json_body, query_number
from device.web.router import Api
from rules.party import MAX_NPCS, Party, Sheet, suggestion
from rules.scene import Scene

_MAX_SHEET_BYTES = 200_000
_SEARCH_QUERY = {
    "search": "only the NPCs whose names have all of these words",
    "limit": "at most this many NPCs",
    "id": "this sheet too, whatever the search and the limit",
}
_UPLOAD_QUERY = {"file": "the file's name, for messages", "campaign": "refused unless this campaign is in play"}
_IMPORT_QUERY = {
    **_UPLOAD_QUERY,
    "column": "HEADING=ROLE, once for each column to change",
    "tab": "which tab of a workbook",
    "save": "1 to import",
}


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
        example = example_party(loader.game_kind.name)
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
            raise HTTPException(413, f"a party file is {MAX_BYTES // 10**6} MB at most; take some of it out")
        await api.ask(await run_in_threadpool(_loader(api, body.campaign).save, body.text, body.was))


def _unchanged_id(party: Party[Any], was: dict[str, Any]) -> str:
    """Whether it is hidden is left out, since that changes in play."""
    sheet = party.sheets.get(str(was.get("id")))
    if sheet is None or sheet_values(sheet) | {"hidden": None} != was | {"hidden": None}:
        raise StaleError("this sheet has been changed or removed since it was shown")
    return str(sheet.id)


def _check_name(sheet: Sheet, party: Party[Any]) -> None:
    """Namesakes that the file already has may stay."""
    namesakes = [other for other in party.sheets.values() if other.name.casefold() == sheet.name.casefold()]
    if namesakes and all(other.id != sheet.id for other in namesakes):
        raise InvalidSheetError(Problem(["name"], f"there is already a {namesakes[0].name}; give another name"))


def _search(party: Party[Any], text: str) -> list[Sheet]:
    """Names that start with the text come first. Then the chosen come before the rest."""
    words, start = text.casefold().split(), text.casefold().strip()
    found = [sheet for sheet in party.npcs if all(word in sheet.name.casefold() for word in words)]
    return sorted(found, key=lambda sheet: (not sheet.name.casefold().startswith(start), not sheet.chosen))


def _sheet_routes(api: Api) -> None:
    def is_hidden(party: Party[Any], key: str) -> bool:
        """Now, which a reveal may have made other than the file says."""
        scene = Scene(party, None, api.app.loop.state.notes)
        return scene.is_hidden(scene.person(key))

    @api.route("GET", "/party/sheets", query=_SEARCH_QUERY)
    def sheets(request: Request) -> Any:
        """The characters and the NPC templates, and the game's schema for one."""
        loader, query = api.app.party_loader, request.query_params
        party, game = loader.file.party, loader.game_kind
        found = _search(party, query.get("search", "")[:200])
        shown = {sheet.id: sheet for sheet in (*party.characters, *found[: query_number(request, "limit", MAX_NPCS)])}
        shown |= {key: party.sheets[key] for key in query.getlist("id") if key in party.sheets}
        return sheet_form(game) | {
            "campaign": loader.campaign,
            "sheets": [
                {
                    "npc": key in party.templates,
                    "values": sheet_values(sheet) | {"hidden": is_hidden(party, key)},
                    "remark": game.check_sheet(sheet),
                }
                for key, sheet in shown.items()
            ],
            "npcs": len(party.npcs),
            "found": len(found),
            "trouble": loader.trouble,
            "warnings": loader.file.warnings,
            "charts": list(game.charts),
        }

    @api.route("PUT", "/party/sheets", body=_Sheet)
    async def save_sheet(request: Request) -> Any:
        """Add or change one sheet, keeping the file's comments. A change to `hidden` is in force at once."""
        body = await json_body(request, _Sheet, _MAX_SHEET_BYTES)
        loader, saved = _loader(api, body.campaign), list[Sheet]()

        def change(party: Party[Any]) -> Party[Any]:
            key = _unchanged_id(party, body.was) if body.was else new_id(str(body.values.get("name")), party.sheets)
            sheet = make_sheet(loader.game_kind, body.values | {"id": key})
            _check_name(sheet, party)
            if body.npc and body.was and sheet.hidden == body.was.get("hidden"):
                return with_sheet(party, replace(sheet, hidden=party.sheets[key].hidden), npc=True)
            saved.append(sheet)
            return with_sheet(party, sheet, npc=body.npc)

        try:
            state = await api.ask(await run_in_threadpool(loader.edit, change))
        except InvalidSheetError as error:
            return JSONResponse({"error": str(error), "problems": [each._asdict() for each in error.problems]}, 400)
        for sheet in saved:
            if body.npc and is_hidden(state.game.party, sheet.id) != sheet.hidden:
                await api.ask(SheetEdit(sheet.id, "hidden", sheet.hidden, not sheet.hidden))
        return None

    @api.route("POST", "/party/sheets/remove", body=_Removal)
    async def remove_sheet(request: Request) -> None:
        """Take one sheet out of the party."""
        body = await json_body(request, _Removal, _MAX_SHEET_BYTES)
        edit = _loader(api, body.campaign).edit
        await api.ask(await run_in_threadpool(edit, lambda party: without_sheet(party, _unchanged_id(party, body.was))))


def _upload_routes(api: Api) -> None:
    async def uploaded(request: Request) -> tuple[PartyLoader, Path, bytes]:
        name, data = Path(request.query_params.get("file", "the file")[:100]), await body_of(request, MAX_BYTES)
        return _loader(api, request.query_params.get("campaign")), name, data

    @api.route("POST", "/party/import", body="application/octet-stream", query=_IMPORT_QUERY)
    async def import_sheets(request: Request) -> Any:
        """Say how a CSV, .xlsx or JSON file of characters is understood. With `save=1`, add them to the party."""
        (loader, name, data), query = await uploaded(request), request.query_params
        roles = {choice.rpartition("=")[0]: choice.rpartition("=")[2] for choice in query.getlist("column")}
        imports: list[tuple[Party[Any], Import]] = []

        def merge(party: Party[Any]) -> Party[Any]:
            imported = import_file(loader.game_kind, name, data, party, roles=roles, tab=query.get("tab", ""))
            imports.append((party, imported))
            if imported.errors and query.get("save") == "1":
                raise ConfigError(f"{name}, {' | '.join(imported.errors)}")
            return imported.merged_into(party)

        if query.get("save") == "1":
            await api.ask(await run_in_threadpool(loader.edit, merge))
        else:
            await run_in_threadpool(merge, loader.file.party)
        before, preview = imports[-1]
        added = [sheet.name for sheet in preview.sheets if sheet.id not in before.sheets]
        # A wounded character who has no row keeps their sheet, but a new row may be them under another name.
        wounds = wound_warnings(api.app.loop.state.notes, before, preview.sheets) if added else []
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
            "unused": preview.unused,
            "tabs": preview.tabs,
            "errors": preview.errors,
        }

    @api.route("PUT", "/party/chart", body="text/csv", query={**_UPLOAD_QUERY, "chart": "which of the game's charts"})
    async def save_chart(request: Request) -> Any:
        """Replace the chart that `chart` names with a CSV file."""
        loader, path, data = await uploaded(request)
        file = await run_in_threadpool(decode, path, data)
        if (name := request.query_params.get("chart", "")) not in loader.game_kind.charts:
            raise HTTPException(400, f"this game has no such chart; {suggestion(name, loader.game_kind.charts)}")
        await api.ask(await run_in_threadpool(loader.save_chart, name, file))
        return {"warnings": file.warnings}
