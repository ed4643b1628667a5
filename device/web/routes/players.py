"""The GM's routes for players' phones: their codes, what they ask for, and their photos."""

from dataclasses import dataclass

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from device.flow.model.player_events import RequestAnswered
from device.flow.screens.players import player_address
from device.storage.photos import MAX_PHOTOS, PhotoStore
from device.web.requests import JsonBody, json_body
from device.web.router import Api
from device.web.routes.phones import qr_png
from device.web.stream import Broadcast
from rules.viewer import Viewer


@dataclass(frozen=True)
class Player:
    """`joined` says that a phone has used the code, and `connected` that one has the page open."""

    id: str
    name: str
    invited: bool
    joined: bool
    connected: bool


@dataclass(frozen=True)
class Players:
    network: bool  # whether other machines may connect
    players: list[Player]


@dataclass(frozen=True)
class Invitation:
    token: str
    url: str
    png: str  # a QR code, in base 64


class _Answer(JsonBody):
    number: int
    accept: bool


def add_routes(api: Api, broadcast: Broadcast) -> None:
    app, tokens, photos = api.app, api.app.player_tokens, PhotoStore(api.app.data.photos)

    @api.route("GET", "/players")
    async def players(request: Request) -> Players:
        """The party's characters, and whose phones have joined."""
        play, listed = app.loop.state.play, []
        for sheet in play.game.party.characters:
            invite, followed = tokens.find(play.campaign, sheet.id), broadcast.is_followed_by(Viewer.player(sheet.id))
            listed.append(
                Player(sheet.id, sheet.name, bool(invite), bool(invite and invite.joined), bool(invite) and followed)
            )
        return Players(app.options.settings.page.listen == "network", listed)

    def character_in(request: Request) -> str:
        if not api.is_character(key := request.path_params["id"]):
            raise HTTPException(404, "the party has no character with that id; see /players")
        return str(key)

    @api.route("POST", "/players/{id}/invite")
    def invite(request: Request) -> Invitation:
        """The token and the address for that character's player. They stay the same until they are withdrawn."""
        token = tokens.invite(app.campaign, character_in(request)).token
        url = player_address(app.loop.state, token)
        return Invitation(token, url, qr_png(url))

    @api.route("DELETE", "/players/{id}/invite")
    def withdraw(request: Request) -> None:
        """Shut out every phone that has that character's token."""
        key = request.path_params["id"]
        tokens.withdraw(app.campaign, key if tokens.find(app.campaign, key) else character_in(request))

    @api.route("POST", "/requests", body=_Answer)
    async def answer(request: Request) -> None:
        """Accept or refuse one of the `requests` of the GM's view. An accepted roll starts at once."""
        body = await json_body(request, _Answer)
        await api.ask(RequestAnswered(body.number, body.accept))

    @api.route("GET", "/photos/{name}", gives="image/jpeg")
    async def photo(request: Request) -> Response:
        """A player's photo, by the `photo` of a die in the history."""
        if not (jpeg := await run_in_threadpool(photos.read, request.path_params["name"])):
            raise HTTPException(404, f"that photo is not kept; the tray has the newest {MAX_PHOTOS}")
        return Response(jpeg, media_type="image/jpeg")
