"""The route for following facts from a number, in their public form."""

from dataclasses import dataclass
from itertools import islice

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request

from device.flow.state import State
from device.history.public_fact import PublicFact, public_fact
from device.storage.journal.queries import read_history
from device.web.long_poll import WAIT_QUERY, LongPoll
from device.web.requests import query_number
from device.web.router import Api
from device.web.stream import Broadcast

MAX_FACTS = 100
_QUERY = {
    "after": "The number of the last fact that you have; 0 unless given",
    "campaign": "The campaign that this number belongs to",
    **WAIT_QUERY,
}


@dataclass(frozen=True)
class Facts:
    """Send `next` as `after` to get the facts that follow."""

    campaign: str
    facts: list[PublicFact]
    next: int


def _end_of(state: State) -> tuple[str, int]:
    """The campaign, and the number of its last saved fact."""
    return state.play.campaign, state.play.fact_count - len(state.status.unsaved)


def add_routes(api: Api, broadcast: Broadcast) -> None:
    app = api.app

    def read(state: State, after: int) -> list[PublicFact]:
        campaign, last = _end_of(state)
        entries = read_history(app.options.data, campaign, after, last + 1)
        return list(islice(filter(None, (public_fact(entry.fact, state.game) for entry in entries)), MAX_FACTS))

    async def follow(campaign: str, after: int, poll: LongPoll) -> Facts | None:
        """None if more facts have been saved meanwhile."""
        state = app.loop.state
        current, last = end = _end_of(state)
        if current != campaign or after > last:
            return Facts(current, [], last)
        if facts := await run_in_threadpool(read, state, after):
            return Facts(current, facts, facts[-1].number)
        changed = await poll.until(lambda: _end_of(app.loop.state) != end)
        return None if changed else Facts(current, [], after)

    @api.route("GET", "/facts", open_to_all=True, query=_QUERY)
    async def facts(request: Request) -> Facts:
        """Up to 100 confirmed facts after a number, oldest first, without anything that is for the GM alone.

        If `after` is beyond the last fact, or another campaign is in play, the reply has no facts and says where
        the journal now ends.
        """
        campaign, after = request.query_params.get("campaign", app.campaign), query_number(request, "after", 0)
        poll = LongPoll(request, broadcast)
        while (reply := await follow(campaign, after, poll)) is None:
            pass
        return reply
