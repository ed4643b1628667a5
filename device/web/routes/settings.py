"""Routes for the settings that a GM may change during play."""

from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request

from config.party.forms import settings_form
from device.web.requests import JsonBody, json_body
from device.web.router import Api


class _Changes(JsonBody):
    values: dict[str, Any]


def add_routes(api: Api) -> None:
    store = api.app.settings_store

    @api.route("GET", "/settings")
    def settings(request: Request) -> Any:
        """The house rules of the game in play and the tray's own settings, with their schema."""
        schema = settings_form(api.app.party_loader.game_class)
        return {"schema": schema, "values": {key: store.value(key) for key in schema["properties"]}}

    @api.route("PUT", "/settings", body=_Changes)
    async def change(request: Request) -> Any:
        """Change some of those settings. They take effect at once."""
        values = (await json_body(request, _Changes)).values
        allowed = (await run_in_threadpool(settings, request))["values"]
        if unknown := sorted(values.keys() - allowed.keys()):
            raise HTTPException(400, f"{unknown[0][:80]} cannot be changed here; use one of: {', '.join(allowed)}")
        await run_in_threadpool(store.change, values)
        return await run_in_threadpool(settings, request)
