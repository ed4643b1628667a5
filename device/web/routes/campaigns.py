"""Routes to list, start, switch, rename and delete campaigns."""

import asyncio
from pathlib import Path
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request

from config.files.text import MAX_BYTES, decode
from config.house.registry import game_summaries
from device.errors import TrayError
from device.flow.events import StaleError
from device.web.requests import JsonBody, body_of, json_body
from device.web.router import Api
from rules.party import spelt_as


class _Campaign(JsonBody):
    name: str


class _NewCampaign(JsonBody):
    name: str
    game: str
    example: bool = False


class _Renaming(JsonBody):
    name: str
    to: str


class _Deleting(JsonBody):
    name: str
    confirm: str


def add_routes(api: Api) -> None:
    service = api.app.campaigns

    async def switch_to(name: str) -> dict[str, str]:
        state = await api.ask(await asyncio.wrap_future(service.open_after_saves(name)))
        if state.play.campaign != name:
            raise StaleError(f"the last results are not saved yet, so the tray stays in {state.play.campaign!r}")
        return {"current": name}

    @api.route("GET", "/campaigns")
    def campaigns(request: Request) -> Any:
        """The campaigns, the one in play, and the games that a new one may use."""
        games, about = api.app.loop.state.status.campaigns.games, game_summaries()
        return {
            "current": api.app.campaign,
            "campaigns": [each._asdict() for each in service.all()],
            "games": [game._asdict() | {"about": about[game.name]} for game in games],
        }

    @api.route("POST", "/campaigns", body=_NewCampaign)
    async def create(request: Request) -> Any:
        """Start a campaign, with its game's example party or none, and switch to it."""
        body = await json_body(request, _NewCampaign)
        return await switch_to(await run_in_threadpool(service.create, body.name, body.game, with_example=body.example))

    query = {"name": "the campaign's name", "file": "the file's name, which names the game unless the file does"}

    @api.route("POST", "/campaigns/own-game", body="application/toml", query=query)
    async def create_with_own_game(request: Request) -> Any:
        """Start a campaign from a house game's file, and switch to it."""
        name, path = (
            request.query_params.get("name", ""),
            Path(Path(request.query_params.get("file", "ours")[:60]).name),
        )
        file = await run_in_threadpool(decode, path, await body_of(request, MAX_BYTES))
        return await switch_to(await run_in_threadpool(service.create_with_own_game, name, file))

    @api.route("POST", "/campaigns/switch", body=_Campaign)
    async def switch(request: Request) -> Any:
        """Play another campaign. The action in progress waits in the one that is left."""
        return await switch_to((await json_body(request, _Campaign)).name)

    @api.route("POST", "/campaigns/rename", body=_Renaming)
    async def rename(request: Request) -> Any:
        """Give a campaign another name. Its record, its party and its players' phones follow."""
        body = await json_body(request, _Renaming)
        return {"name": await run_in_threadpool(api.app.campaign_editor.rename, body.name, body.to)}

    @api.route("POST", "/campaigns/delete", body=_Deleting)
    async def delete(request: Request) -> Any:
        """Delete a campaign that is not in play. `confirm` repeats its name, and `backup` still has it."""
        body = await json_body(request, _Deleting)
        if not spelt_as(" ".join(body.confirm.split()), [body.name]):
            raise TrayError(f"nothing was deleted; to delete {body.name[:80]!r}, type its name")
        return {"backup": (await run_in_threadpool(api.app.campaign_editor.delete, body.name)).name}
