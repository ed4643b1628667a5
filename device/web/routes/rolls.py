"""Routes that ask the table for a plain roll, and report its dice once the GM has confirmed them."""

import secrets
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request

from device.flow.events import StartAction
from device.flow.state import State
from device.web.requests import JsonBody, json_body
from device.web.router import Api
from rules.plain import is_plain, plain_action, request_of


class _RollRequest(JsonBody):
    roll: str = ""  # such as 2d20kh1+5; empty for any dice
    label: str = ""


def roll_status(state: State, request: str) -> dict[str, Any] | None:
    """None if the roll was dropped, undone, or never asked for."""
    for fact in state.play.undoable:
        if fact.record.get("request") == request:
            saved = fact not in state.status.unsaved
            return {
                "id": request,
                "status": "confirmed" if saved else "waiting",
                "fact": fact.as_json() if saved else None,
            }
    position = state.position
    actions = (position.action, *position.interrupted, *position.waiting)
    if any(is_plain(action.name) and request_of(action.name).id == request for action in actions):
        return {"id": request, "status": "waiting", "fact": None}
    return None


def add_routes(api: Api) -> None:
    @api.route("POST", "/rolls", body=_RollRequest)
    async def ask_for_roll(request: Request) -> Any:
        """Ask the table for a plain roll. Whatever was in progress is taken up again afterwards."""
        body, key = await json_body(request, _RollRequest), secrets.token_hex(8)
        state = await api.ask(StartAction(plain_action(body.roll.strip(), body.label.strip(), key)))
        return roll_status(state, key)

    @api.route("GET", "/rolls/{id}")
    async def read_roll(request: Request) -> Any:
        """Whether a roll is still awaited, or else its fact."""
        if not (status := roll_status(api.app.loop.state, request.path_params["id"])):
            raise HTTPException(404, "no such roll is awaited or stands in the record; ask for it again")
        return status
