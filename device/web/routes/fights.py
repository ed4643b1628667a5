"""Routes for the GM's shortcuts in a fight: searching the NPCs, and starting an action with its first answers."""

from typing import Any

from starlette.requests import Request

from device.flow.events import StartAction
from device.web.requests import JsonBody, json_body
from device.web.router import Api
from rules.party import Sheet
from rules.scene import Scene

_MAX_FOUND = 30


class _ActionRequest(JsonBody):
    action: str  # one of the `actions` in the GM's view
    answers: dict[str, int | str | list[str]] = {}  # noqa: RUF012 (pydantic copies it)


def search(scene: Scene[Any, Any], query: str) -> list[Sheet]:
    """The templates that are not hidden and have every word in their name. Names that start so come first."""
    words, hidden = query.casefold().split(), {npc.id for npc in scene.hidden}
    if not words:
        return [npc.sheet for npc in scene.templates]
    found = (npc for npc in scene.party.npcs if npc.id not in hidden and all(w in npc.name.casefold() for w in words))
    return sorted(found, key=lambda npc: (not npc.name.casefold().startswith(words[0]), npc.name.casefold()))


def add_routes(api: Api) -> None:
    @api.route("GET", "/npcs", query={"q": "Words of the name. Without them, the NPCs that the buttons offer"})
    async def find_npcs(request: Request) -> Any:
        """Who could join a fight: the characters who are not in it, and the first 30 NPC templates that match."""
        state = api.app.loop.state
        scene = Scene(state.game.party, None, state.notes)
        found, fighters = search(scene, request.query_params.get("q", "")), scene.fighters
        return {
            "characters": [{"id": who.id, "name": who.name} for who in scene.characters if who not in fighters],
            "npcs": [{"id": npc.id, "name": npc.name, "count": npc.count} for npc in found[:_MAX_FOUND]],
            "found": len(found),
            "round": scene.round,
        }

    @api.route("POST", "/actions", body=_ActionRequest)
    async def start_action(request: Request) -> Any:
        """Start an action, with `answers` to its steps by key. The tray asks for the rest, and the GM confirms it."""
        body = await json_body(request, _ActionRequest)
        answers = {key: tuple(each) if isinstance(each, list) else each for key, each in body.answers.items()}
        state = await api.ask(StartAction(body.action, answers=answers))
        return {"revision": state.screen.revision}
