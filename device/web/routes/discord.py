"""Routes that set Discord up. None of them gives the webhook's address back."""

import re
from urllib.parse import parse_qsl, urlencode

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request

from device.integrations.discord.service import DiscordStatus
from device.web.requests import JsonBody, json_body
from device.web.router import Api


class _DiscordSettings(JsonBody):
    """What is left out stays as it is. An empty `webhook` turns posting off. `thread` is a thread's link or id."""

    webhook: str | None = None
    thread: str | None = None
    picture: bool | None = None


def _in_thread(address: str, thread: str) -> str:
    """With no thread, the channel itself."""
    found = re.fullmatch(r"(?:https://[\w.]+/channels/\d+/)?(\d+)(?:/\d+)?/?", thread, re.ASCII)
    if not address or (thread and not found):
        raise HTTPException(400, "give the webhook, and the thread's link: in Discord, its Copy Link")
    base, _, query = address.partition("?")
    pairs = [pair for pair in parse_qsl(query) if pair[0] != "thread_id"] + ([("thread_id", found[1])] if found else [])
    return f"{base}?{urlencode(pairs)}".removesuffix("?")


def add_routes(api: Api) -> None:
    app = api.app

    @api.route("GET", "/discord")
    def status(request: Request) -> DiscordStatus:
        """Whether rolls are being posted."""
        return app.discord.status

    @api.route("PUT", "/discord", body=_DiscordSettings)
    async def change(request: Request) -> DiscordStatus:
        """Set the webhook, and whether posts have pictures."""
        body = await json_body(request, _DiscordSettings)
        webhook = body.webhook
        if body.thread is not None:
            address = app.settings_store.settings.discord.webhook.get_secret_value() if webhook is None else webhook
            webhook = _in_thread(address.strip(), body.thread.strip())
        changes = {"discord.webhook": webhook, "discord.picture": body.picture}
        await run_in_threadpool(app.settings_store.change, {k: v for k, v in changes.items() if v is not None})
        return await run_in_threadpool(status, request)

    @api.route("POST", "/discord/test")
    def test(request: Request) -> DiscordStatus:
        """Post a test message. If it arrives, a webhook that was given up is used again."""
        app.discord.send_test()
        return app.discord.status
