"""Routes for taught dice."""

from base64 import b64encode
from typing import Annotated, Any, Literal

import cv2
from pydantic import Field
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request

from device.lessons.store import StoredLesson
from device.lessons.teaching import Example
from device.web.requests import JsonBody, json_body, query_number
from device.web.router import Api
from device.web.routes.game import Face

_PAGE_SIZE = 12


class _Teach(Face):
    crops: tuple[str, ...] | None = None  # names from the last preview; without them, the dice now in the tray


class _DiceSet(JsonBody):
    name: str
    action: Literal["on", "off", "forget"]


class _Lesson(JsonBody):
    number: Annotated[int, Field(ge=1, lt=2**63)]


def _example(example: Example) -> dict[str, Any]:
    return {
        "name": example.name,
        "png": b64encode(cv2.imencode(".png", example.crop)[1].tobytes()).decode(),
        "read_as": {"sides": example.seen.sides, "value": example.seen.value, "symbol": example.seen.symbol},
        "disagreement": example.disagreement,
    }


def _lesson(lesson: StoredLesson) -> dict[str, Any]:
    row = lesson.row
    details = {**row.face.as_json(), "origin": row.origin, "png": b64encode(row.png).decode()}
    return {"number": lesson.number, "set": lesson.dice_set, **details}


def add_routes(api: Api) -> None:
    service, teaching = api.app.lesson_service, api.app.teaching

    @api.route("GET", "/lessons")
    def lessons(request: Request) -> Any:
        """The sets of taught dice, the faces that have names, and any lessons that contradict each other."""
        service.poll()
        return {
            "teaching": api.app.options.settings.camera.dice_set,
            "sets": [each._asdict() for each in service.store.sets()],
            "named": [face.as_json() for face in service.store.named_faces()],
            "game_names": list(api.app.loop.state.play.game.face_names),
            "contradictions": [each._asdict() for each in service.contradictions()],
        }

    @api.route("GET", "/lessons/pictures", query={"skip": "how many newer ones to leave out"})
    def pictures(request: Request) -> Any:
        """Twelve lessons with their pictures, newest first."""
        found = service.store.newest(_PAGE_SIZE + 1, query_number(request, "skip", 0))
        return {"lessons": [_lesson(each) for each in found[:_PAGE_SIZE]], "more": len(found) > _PAGE_SIZE}

    @api.route("POST", "/lessons/preview", body=Face)
    async def preview(request: Request) -> Any:
        """Pictures of the dice in the tray, and whether each seems to show this face. Nothing is learnt."""
        examples = await run_in_threadpool(teaching.preview, (await json_body(request, Face)).die)
        return {"dice": [_example(each) for each in examples]}

    @api.route("POST", "/lessons", body=_Teach)
    async def teach(request: Request) -> Any:
        """Learn this face from the `crops` of the last preview, or from the dice of its shape in the tray."""
        body = await json_body(request, _Teach)
        if body.crops is None:
            return {"remark": (await run_in_threadpool(teaching.teach, body.die, ask=False)).text}
        return {"remark": (await run_in_threadpool(teaching.teach_previewed, body.die, body.crops)).text}

    @api.route("POST", "/lessons/set", body=_DiceSet)
    async def change_set(request: Request) -> None:
        """Switch a set of taught dice on or off, or forget it."""
        body = await json_body(request, _DiceSet)
        if body.action == "forget":
            await run_in_threadpool(service.store.forget, body.name)
        else:
            await run_in_threadpool(service.store.switch, body.name, on=body.action == "on")

    @api.route("POST", "/lessons/forget", body=_Lesson)
    async def forget(request: Request) -> None:
        """Drop one lesson."""
        await run_in_threadpool(service.store.forget_lesson, (await json_body(request, _Lesson)).number)
