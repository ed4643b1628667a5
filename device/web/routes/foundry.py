"""Routes for Foundry VTT: the GM's set-up, the module's files, and the rolls that the module asks for."""

import asyncio
import re
from dataclasses import dataclass, field
from typing import Any, Literal

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from config.settings import Settings
from device.flow.events import StartAction, WithdrawAction
from device.flow.state import State
from device.integrations.foundry.chat_rolls import chat_rolls
from device.integrations.foundry.package import archive, manifest
from device.storage.journal.queries import read_history
from device.web.long_poll import WAIT_QUERY, LongPoll
from device.web.requests import JsonBody, json_body
from device.web.router import PREFIX, Api
from device.web.routes.rolls import roll_status
from device.web.stream import Broadcast
from rules.party import MAX_NAME_LENGTH
from rules.plain import is_plain, plain_action, request_of
from rules.viewer import GM, TABLE

_KEY_PREFIX = "foundry-"  # so that this token can reach no roll that anyone else asked for


class _FoundrySettings(JsonBody):
    """What is left out stays as it is."""

    enabled: bool | None = None
    origins: list[str] | None = None


class _FoundryRequest(JsonBody):
    """A `private` roll is shown on the GM's page alone, and is not posted."""

    roll: str
    label: str = ""
    private: bool = False


@dataclass(frozen=True)
class FoundrySetup:
    enabled: bool
    origins: tuple[str, ...]
    token: str | None


@dataclass(frozen=True)
class FoundryDie:
    """A d100 is one die here, from 1 to 100."""

    sides: int
    value: int


@dataclass(frozen=True)
class FoundryRoll:
    """With `busy` the tray has not taken the request, so ask again. There are `dice` once it is `confirmed`."""

    status: Literal["busy", "waiting", "confirmed", "dropped"]
    dice: list[FoundryDie] = field(default_factory=list)


def add_routes(api: Api, broadcast: Broadcast) -> None:
    _add_setup(api)
    _add_files(api)
    _add_rolls(api, broadcast)
    _add_chat(api)


def _add_setup(api: Api) -> None:
    store, token = api.app.settings_store, api.app.foundry_token

    def load_token(settings: Settings) -> None:
        if settings.foundry.enabled and not token.text:
            token.load()

    load_token(store.settings)
    store.listeners.append(load_token)

    @api.route("GET", "/foundry")
    def setup(request: Request) -> FoundrySetup:
        """Whether Foundry may ask for dice, the sites that may call the tray, and the token to pair with."""
        enabled = store.settings.foundry.enabled
        return FoundrySetup(enabled, store.settings.page.origins, token.text if enabled else None)

    @api.route("PUT", "/foundry", body=_FoundrySettings)
    async def change(request: Request) -> FoundrySetup:
        """Turn Foundry on or off, or list the sites that may call the tray."""
        body = await json_body(request, _FoundrySettings)
        changes = {"foundry.enabled": body.enabled, "page.origins": body.origins}
        await run_in_threadpool(store.change, {key: value for key, value in changes.items() if value is not None})
        return setup(request)

    @api.route("POST", "/foundry/renew")
    def renew(request: Request) -> FoundrySetup:
        """Replace Foundry's token, which shuts out every browser that has the old one."""
        token.renew()
        return setup(request)


def _add_files(api: Api) -> None:
    def base_url(request: Request) -> str:
        if not api.app.settings_store.settings.foundry.enabled:
            raise HTTPException(404, "Foundry is off; turn it on in the GM's page, or under [foundry] in the settings")
        return str(request.url.replace(path=f"{PREFIX}/foundry", query=""))

    @api.route("GET", "/foundry/module.json", open_to_all=True)
    def module_manifest(request: Request) -> Any:
        """The manifest from which Foundry installs the module."""
        return manifest(base_url(request))

    @api.route("GET", "/foundry/module.zip", open_to_all=True, gives="application/zip")
    def module_archive(request: Request) -> Response:
        """The module's files."""
        return Response(archive(base_url(request)), media_type="application/zip")


def _key(request: Request) -> str:
    if not re.fullmatch(r"[A-Za-z0-9]{1,40}", name := request.path_params["id"]):
        raise HTTPException(400, "a roll's id has 1 to 40 letters and digits")
    return f"{_KEY_PREFIX}{name}"


def _roll(state: State, key: str) -> FoundryRoll:
    if (found := roll_status(state, key)) is None:
        return FoundryRoll("dropped")
    if found["fact"] is None:
        return FoundryRoll("waiting")
    return FoundryRoll("confirmed", [FoundryDie(die["sides"], die["value"]) for die in found["fact"]["dice"]])


def _is_busy(state: State) -> bool:
    """A request never comes between dice and their verdict, closes a menu, or jumps ahead of another request."""
    begun = (state.action, *state.position.interrupted)
    return bool(state.overlay or state.action.has_dice or any(is_plain(action.name) for action in begun))


def _add_rolls(api: Api, broadcast: Broadcast) -> None:
    loop, one_at_a_time = api.app.loop, asyncio.Lock()

    @api.route("PUT", "/foundry/rolls/{id}", for_foundry=True, body=_FoundryRequest)
    async def ask(request: Request) -> FoundryRoll:
        """Ask the table for a roll, under an id of the caller's making. It is safe to repeat."""
        body, key = await json_body(request, _FoundryRequest), _key(request)
        label = "".join(filter(str.isprintable, " ".join(body.label.split())))[:MAX_NAME_LENGTH]
        action = plain_action(body.roll, label or "Foundry", key, foundry=True)
        async with one_at_a_time:
            if roll_status(loop.state, key):
                return _roll(loop.state, key)
            if _is_busy(loop.state):
                return FoundryRoll("busy")
            return _roll(await api.ask(StartAction(action, audience=GM if body.private else TABLE)), key)

    @api.route("GET", "/foundry/rolls/{id}", for_foundry=True, query=WAIT_QUERY)
    async def read(request: Request) -> FoundryRoll:
        """The roll's dice, once the GM has confirmed them."""
        key = _key(request)
        await LongPoll(request, broadcast).until(lambda: _roll(loop.state, key).status != "waiting")
        return _roll(loop.state, key)

    @api.route("DELETE", "/foundry/rolls/{id}", for_foundry=True)
    async def withdraw(request: Request) -> FoundryRoll:
        """Call a roll off, unless dice have been thrown for it."""
        key = _key(request)
        async with one_at_a_time:
            for action in (loop.state.action, *loop.state.position.interrupted):
                if is_plain(action.name) and request_of(action.name).id == key:
                    await api.ask(WithdrawAction(action.name))
        return _roll(loop.state, key)


def _add_chat(api: Api) -> None:
    @api.route("GET", "/foundry/chat/{number}", for_foundry=True)
    def rolls(request: Request) -> Any:
        """The dice of a fact from /facts, as Foundry's `rolls`, with the formula as it was rolled."""
        if not re.fullmatch(r"[0-9]{1,15}", text := request.path_params["number"]):
            raise HTTPException(400, "give a fact's number")
        entries = read_history(api.app.options.data, api.app.campaign, int(text) - 1, int(text) + 1)
        facts = [entry.fact for entry in entries if entry.fact.seen_by(TABLE)]
        return {"rolls": [roll for fact in facts for roll in chat_rolls(fact)]}
