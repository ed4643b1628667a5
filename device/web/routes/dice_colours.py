"""Routes for showing the tray whose dice are which colour."""

from dataclasses import dataclass

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request

from device.flow.screens.dice_colours import dice_owners
from device.web.requests import JsonBody, json_body
from device.web.router import Api


class _Showing(JsonBody):
    owner: str
    forget: bool = False


@dataclass(frozen=True)
class DiceOwner:
    id: str  # empty for the GM
    name: str
    colours: list[str]  # of each die that was shown, as #rrggbb


@dataclass(frozen=True)
class DiceOwners:
    owners: list[DiceOwner]
    remark: str = ""


def add_routes(api: Api) -> None:
    store = api.app.colours

    def owners() -> list[DiceOwner]:
        shown = store.shown(state := api.app.loop.state)
        return [
            DiceOwner(owner, name, [f"#{bytes(tint).hex()}" for tint in shown.get(owner, ())])
            for owner, name in dice_owners(state).items()
        ]

    @api.route("GET", "/dice-colours")
    def listing(request: Request) -> DiceOwners:
        """The GM and each character, with the colours of the dice that the tray has been shown."""
        return DiceOwners(owners())

    @api.route("POST", "/dice-colours", body=_Showing)
    async def show(request: Request) -> DiceOwners:
        """Take every die now in the tray as this owner's, or forget the owner's colour. The GM's id is empty."""
        form, state = await json_body(request, _Showing), api.app.loop.state
        if form.owner not in dice_owners(state):
            raise HTTPException(400, f"owner: nobody has the id {form.owner[:80]!r}; use one from GET /dice-colours")
        change = await run_in_threadpool(store.forget if form.forget else store.learn, form.owner, state)
        await api.ask(change)
        return DiceOwners(owners(), change.notice)
