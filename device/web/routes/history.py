"""Routes for history, evenings and statistics."""

from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from itertools import chain, islice
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from device.flow.events import Event, Tick
from device.flow.state import State
from device.history import recap
from device.history.export import FORMATS, as_row
from device.history.stats_cache import SAVE_EVERY, StatsCache
from device.storage.journal import queries
from device.storage.journal.evenings import evenings, find_evening
from device.web.requests import JsonBody, json_body, query_number
from device.web.router import Api
from rules.viewer import TABLE

_TYPES = {"text": "text/plain", "json": "application/x-ndjson", "csv": "text/csv", "markdown": "text/markdown"}
_EVENING = {"evening": "an evening's number, or last"}
_BOUNDS = {**_EVENING, "after": "only facts with a higher number", "before": "only facts with a lower number"}
_PAGE, _MAX_PAGE = 50, 500
_COUNTING_SECONDS = 0.1  # of each second; the odds wait on the same worker
_LINES_A_CHUNK = 200


class _EveningMark(JsonBody):
    first: int | None = None  # the next fact, unless given
    starts: bool = True


def _chunks(lines: Iterable[str]) -> Iterator[str]:
    remaining = iter(lines)
    while chunk := "".join(islice(remaining, _LINES_A_CHUNK)):
        yield chunk


def add_routes(api: Api) -> None:
    _add_history(api)
    _add_evenings(api)
    _add_stats(api)


def _add_history(api: Api) -> None:
    app, data = api.app, api.app.options.data

    def bounds(request: Request, campaign: str) -> tuple[int, int]:
        after, before = query_number(request, "after", 0), query_number(request, "before", queries.NO_LIMIT)
        if "evening" not in request.query_params:
            return after, before
        with queries.open_readonly(data) as database:
            evening = find_evening(database, campaign, request.query_params["evening"])
        return max(after, evening.first - 1), min(before, evening.last + 1)

    @api.route(
        "GET",
        "/history",
        query={"format": f"{', '.join(_TYPES)}; json unless given", **_BOUNDS},
        gives=(*_TYPES.values(),),
    )
    def history(request: Request) -> Response:
        """The campaign's facts, oldest first. Markdown is the players' recap, and takes only `evening`."""
        if (form := request.query_params.get("format", "json")) not in _TYPES:
            raise HTTPException(400, f"there is no such format; use one of: {', '.join(_TYPES)}")
        play = app.loop.state.play
        if form == "markdown":
            chunks = _chunks(recap.markdown(data, play.campaign, play.game, request.query_params.get("evening")))
        else:
            chunks = _chunks(FORMATS[form](queries.read_history(data, play.campaign, *bounds(request, play.campaign))))
        first = next(chunks, "")  # a journal that cannot be opened is reported while the status can still be set
        return StreamingResponse(chain([first], chunks), media_type=_TYPES[form])

    @api.route("GET", "/history/page", query={"limit": f"{_PAGE} unless given, and {_MAX_PAGE} at most", **_BOUNDS})
    def history_page(request: Request) -> Any:
        """The newest `limit` facts, newest first. `more` says whether there are older ones."""
        campaign, limit = app.campaign, min(query_number(request, "limit", _PAGE), _MAX_PAGE)
        entries = queries.read_history(data, campaign, *bounds(request, campaign), newest_first=True)
        rows = [as_row(entry) for entry in islice(entries, limit + 1)]
        return {"campaign": campaign, "facts": rows[:limit], "more": len(rows) > limit}


def _add_evenings(api: Api) -> None:
    app = api.app

    @api.route("GET", "/evenings")
    def list_evenings(request: Request) -> Any:
        """The campaign's evenings, oldest first."""
        with queries.open_readonly(app.options.data) as database:
            return {"evenings": [evening._asdict() for evening in evenings(database, app.campaign)]}

    @api.route("GET", "/recap", open_to_all=True, query=_EVENING)
    def recap_of_evening(request: Request) -> recap.Recap:
        """The highlights of the last evening, or of `evening`, and how the party stood at its end."""
        play = app.loop.state.play
        with queries.open_readonly(app.options.data) as database:
            evening = find_evening(database, play.campaign, request.query_params.get("evening", "last"))
            assert database is not None  # or there would be no evening
            return recap.recap(database, play.campaign, play.game, evening)

    @api.route("POST", "/evenings", body=_EveningMark)
    async def mark_evening(request: Request) -> Any:
        """Start an evening with the next fact or at fact `first`. With `starts` false, join it to the one before."""
        form, play = await json_body(request, _EveningMark), app.loop.state.play
        first = play.fact_count + 1 if form.first is None else form.first
        if not 1 <= first <= play.fact_count + 1:
            raise HTTPException(400, f"first: there is no such fact; use 1 to {play.fact_count + 1}")
        await run_in_threadpool(app.journal.mark_evening, play.campaign, first, starts=form.starts)
        return await run_in_threadpool(list_evenings, request)


def _add_stats(api: Api) -> None:
    app = api.app
    cache_of = lru_cache(1)(partial(StatsCache, app.options.data, writes=True))

    def count_ahead(state: State, event: Event) -> None:
        """A little at a time, so that the first request after months of play is as quick as any other."""
        if isinstance(event, Tick) and state.play.fact_count >= SAVE_EVERY:
            cache = cache_of(state.play.campaign)
            if abs(state.play.fact_count - len(state.status.unsaved) - cache.counted) >= SAVE_EVERY:
                app.loop.background.submit(partial(cache.catch_up, _COUNTING_SECONDS))

    app.loop.listeners.append(count_ahead)

    @api.route("GET", "/stats", open_to_all=True)
    def stats(request: Request) -> Any:
        """Face counts, fairness and luck, by shape and by player. Luck leaves out rolls that involve a secret sheet."""
        play = app.loop.state.play
        return cache_of(play.campaign).figures(TABLE, {sheet.id for sheet in play.game.party.characters})
