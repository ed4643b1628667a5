"""Routes for the settings that a GM may change during play."""

from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse

from config.settings.form import problems_of, rule_key, settings_form
from device.flow.events import Notice
from device.web.requests import JsonBody, json_body
from device.web.router import Api


class _Changes(JsonBody):
    values: dict[str, Any]


def add_routes(api: Api) -> None:
    app = api.app

    @api.route("GET", "/settings")
    def settings(request: Request) -> Any:
        """The house rules of the campaign in play and the tray's own settings, with their schema."""
        kind, rules = app.party_loader.game_kind, app.party_loader.rules
        schema, values = settings_form(kind), {rule_key(kind.name, rule): value for rule, value in rules.items()}
        tray = {key: app.settings_store.value(key) for key in schema["properties"] if key not in values}
        return {"schema": schema, "values": values | tray}

    @api.route("PUT", "/settings", body=_Changes)
    async def change(request: Request) -> Any:
        """Change some of those settings, at once. `changed` lists the keys that now have another value."""
        values = (await json_body(request, _Changes)).values
        before = (await run_in_threadpool(settings, request))["values"]
        if unknown := sorted(values.keys() - before.keys()):
            raise HTTPException(400, f"{unknown[0][:80]} cannot be changed here; use one of: {', '.join(before)}")
        if problems := await run_in_threadpool(problems_of, app.party_loader.game_kind, values):
            return JSONResponse({"error": problems[0].message, "problems": [each._asdict() for each in problems]}, 400)
        rules = {key.rpartition(".")[2]: value for key, value in values.items() if key.startswith("rules.")}
        tray = {key: value for key, value in values.items() if not key.startswith("rules.")}
        if event := await run_in_threadpool(app.campaigns.change_settings, rules, tray):
            await api.ask(event)
            await api.ask(Notice("House rules changed"))
        after = await run_in_threadpool(settings, request)
        return after | {"changed": [key for key in values if after["values"].get(key) != before[key]]}
