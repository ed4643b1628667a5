"""Routes to list, start and switch campaigns."""

import asyncio
from pathlib import Path
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request

from config.files.text import MAX_BYTES, decode
from config.house.registry import load_game
from device.flow.events import StaleError
from device.web.requests import JsonBody, body_of, json_body
from device.web.router import Api


class _Campaign(JsonBody):
    name: str


class _NewCampaign(JsonBody):
    name: str
    game: str
    example: bool = False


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
        games = api.app.loop.state.status.campaigns.games
        return {
            "current": api.app.campaign,
            "campaigns": [each._asdict() for each in service.all()],
            "games": [game._asdict() | {"about": load_game(game.name).about} for game in games],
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
