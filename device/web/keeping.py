"""Routes for what the tray keeps: history, statistics, the party file and lessons."""

import threading
from functools import lru_cache
from typing import Any, Literal

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from config.places import example_party
from config.text import MOST_BYTES
from device.journal import reading
from device.journal.telling import FORMS
from device.stats import stats_of
from device.web.playing import Face
from device.web.requests import Form, form_of
from device.web.routes import Api

_TYPES = {"text": "text/plain", "json": "application/x-ndjson", "csv": "text/csv", "markdown": "text/markdown"}


class _Party(Form):
    text: str
    was: str


class _DiceSet(Form):
    name: str
    action: Literal["on", "off", "forget"]


class _Lesson(Form):
    number: int


def add_routes(api: Api) -> None:
    _journal_routes(api)
    _party_routes(api)
    _lesson_routes(api)


def _journal_routes(api: Api) -> None:
    appliance, one_at_a_time = api.appliance, threading.Lock()

    @api.route("GET", "/history")
    def history(request: Request) -> Response:
        if (form := request.query_params.get("format", "json")) not in FORMS:
            raise HTTPException(400, f"there is no such format; use one of: {', '.join(FORMS)}")
        with reading.campaign_in(appliance.setup.data, appliance.campaign) as (entries, _):
            return Response("".join(FORMS[form](appliance.campaign, entries)), media_type=_TYPES[form])

    @lru_cache(1)
    def stats_after(facts: int) -> dict[str, Any]:
        with reading.campaign_in(appliance.setup.data, appliance.campaign) as (entries, _):
            return stats_of(entries, appliance.tray.state.game.name)

    @api.route("GET", "/stats", open_to_all=True)
    def stats(request: Request) -> Any:
        with one_at_a_time:
            state = appliance.tray.state
            return stats_after(state.facts - len(state.unsaved))


def _party_routes(api: Api) -> None:
    casting = api.appliance.casting

    @api.route("GET", "/party")
    def party(request: Request) -> Any:
        example = example_party(casting.game.name).read_text(encoding="utf-8")
        return {"text": casting.text(), "trouble": casting.trouble, "example": example}

    @api.route("PUT", "/party")
    async def save_party(request: Request) -> None:
        form = await form_of(request, _Party, 3 * MOST_BYTES)
        if len(form.text.encode()) > MOST_BYTES:
            raise HTTPException(413, "a party file is 1 MB at most; take some of it out")
        await api.ask(await run_in_threadpool(casting.save, form.text, form.was))


def _lesson_routes(api: Api) -> None:
    school = api.appliance.school

    @api.route("GET", "/lessons")
    def lessons(request: Request) -> Any:
        school.look()
        return {
            "teaching": api.appliance.setup.settings.camera.dice_set,
            "sets": [each._asdict() for each in school.store.sets()],
            "contradictions": [each._asdict() for each in school.contradictions()],
        }

    @api.route("POST", "/lessons")
    async def teach(request: Request) -> Any:
        remark = await run_in_threadpool(api.appliance.teach, (await form_of(request, Face)).die)
        return {"remark": remark.text}

    @api.route("POST", "/lessons/set")
    async def change_set(request: Request) -> None:
        form = await form_of(request, _DiceSet)
        if form.action == "forget":
            await run_in_threadpool(school.store.forget, form.name)
        else:
            await run_in_threadpool(school.store.switch, form.name, on=form.action == "on")

    @api.route("POST", "/lessons/forget")
    async def forget(request: Request) -> None:
        await run_in_threadpool(school.store.forget_lesson, (await form_of(request, _Lesson)).number % 2**63)
