"""Routes that set Discord up. None of them gives the webhook's address back."""

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request

from device.integrations.discord.service import DiscordStatus
from device.web.requests import JsonBody, json_body
from device.web.router import Api


class _DiscordSettings(JsonBody):
    """What is left out stays as it is. An empty `webhook` turns posting off."""

    webhook: str | None = None
    picture: bool | None = None


def add_routes(api: Api) -> None:
    app = api.app

    @api.route("GET", "/discord")
    def status(request: Request) -> DiscordStatus:
        """Whether rolls are being posted."""
        return app.discord.status

    @api.route("PUT", "/discord", body=_DiscordSettings)
    async def change(request: Request) -> DiscordStatus:
        """Set the webhook, and whether posts have pictures."""
        changes = {f"discord.{key}": value for key, value in await json_body(request, _DiscordSettings)}
        await run_in_threadpool(app.settings_store.change, {k: v for k, v in changes.items() if v is not None})
        return await run_in_threadpool(status, request)

    @api.route("POST", "/discord/test")
    def test(request: Request) -> DiscordStatus:
        """Post a test message. If it arrives, a webhook that was given up is used again."""
        app.discord.send_test()
        return app.discord.status
