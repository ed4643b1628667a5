"""Routes for entering a roll by hand."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field
from starlette.requests import Request

from device.flow.events import DiceEntered
from device.flow.throws.typed import AwaitedPool, awaited_pools
from device.web.requests import JsonBody, json_body
from device.web.router import Api


class _Entry(JsonBody):
    revision: int
    dice: Annotated[str, Field(max_length=2000, examples=["3 3 5 7", "d6=3 d10=0", "3 3 5 v 2 7"])]


@dataclass(frozen=True)
class Awaited:
    """`pools` lists the sides of each die, for each pool that would do. It is empty if any dice of `shapes` will."""

    who: str
    pools: list[tuple[int, ...]]
    shapes: list[int]
    symbols: list[str]


@dataclass(frozen=True)
class EntryPrompt:
    revision: int
    awaited: Awaited | None


def _awaited(found: list[AwaitedPool]) -> Awaited | None:
    """Where the dice may go to several pools, their number will say which."""
    if not found:
        return None
    return Awaited(
        " or ".join(dict.fromkeys(each.step.who for each in found)),
        [] if found[1:] else [pool.shapes for pool in found[0].pools],
        list(dict.fromkeys(sides for each in found for sides in each.shapes)),
        list(dict.fromkeys(name for each in found for name in each.step.face_names)),
    )


def add_routes(api: Api) -> None:
    @api.route("GET", "/enter")
    def prompt(request: Request) -> EntryPrompt:
        """Whose dice would be entered now, and which."""
        state = api.app.loop.state
        return EntryPrompt(state.screen.revision, _awaited(list(awaited_pools(state))))

    @api.route("POST", "/enter", body=_Entry)
    async def enter(request: Request) -> Any:
        """Give the tray the faces of dice that were thrown elsewhere. They are recorded as entered."""
        body = await json_body(request, _Entry)
        return {"revision": (await api.ask(DiceEntered(body.revision, body.dice))).screen.revision}
