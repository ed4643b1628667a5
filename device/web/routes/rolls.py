"""Routes for rolls that no game judges: plain ones, which the table throws, and secret ones, which the tray rolls."""

import secrets
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request

from device.flow.events import SecretRoll, StartAction
from device.flow.state import State
from device.web.requests import JsonBody, json_body
from device.web.router import Api
from rules.dice import Die, Pool
from rules.dice.notation import parse_dice_roll
from rules.dice.reading import in_words
from rules.dice.scoring import roll_with
from rules.party import suggestion
from rules.plain import is_plain, plain_action, request_of
from rules.viewer import GM, TABLE, Viewer


class _RollRequest(JsonBody):
    roll: str = ""  # such as 2d20kh1+5; empty for any dice
    label: str = ""
    player: str | None = None  # a character's id: only their player and the GM are told the result


class _SecretRollRequest(JsonBody):
    pool: str  # a roll, such as 4d8 or 1d20+5 # Perception
    player: str | None = None  # a character's id: their player is told the result too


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
    def audience(player: str | None, default: Viewer) -> Viewer:
        characters = [sheet.id for sheet in api.app.loop.state.game.party.characters]
        if player and player not in characters:
            raise HTTPException(400, f"there is no character {player[:64]!r}; {suggestion(player[:64], characters)}")
        return Viewer.player(player) if player else default

    @api.route("POST", "/secret-roll", body=_SecretRollRequest)
    async def secret_roll(request: Request) -> Any:
        """Have the tray make a roll such as `4d8` or `1d20+5` out of the table's sight. Gives the fact."""
        body, dice = await json_body(request, _SecretRollRequest), list[Die]()

        def roll_die(sides: int) -> Die:
            dice.extend(api.app.effects.roll(Pool.of([sides])))
            return dice[-1]

        roll_with(expression := parse_dice_roll(body.pool), roll_die)
        state = await api.ask(SecretRoll(tuple(dice), expression, audience(body.player, GM)))
        return state.status.unsaved[-1].as_json()

    @api.route("POST", "/rolls", body=_RollRequest)
    async def ask_for_roll(request: Request) -> Any:
        """Ask the table for a plain roll. Whatever was in progress is taken up again afterwards."""
        body, key = await json_body(request, _RollRequest), secrets.token_hex(8)
        action = plain_action(body.roll.strip(), body.label.strip(), key)
        state = await api.ask(StartAction(action, audience=audience(body.player, TABLE)))
        reading = in_words(parse_dice_roll(body.roll.strip())) if body.roll.strip() else "any dice"
        return (roll_status(state, key) or {}) | {"reading": reading}

    @api.route("GET", "/rolls/{id}")
    async def read_roll(request: Request) -> Any:
        """Whether a roll is still awaited, or else its fact."""
        if not (status := roll_status(api.app.loop.state, request.path_params["id"])):
            raise HTTPException(404, "no such roll is awaited or stands in the record; ask for it again")
        return status
