"""Commands on the dice that a group has taught."""

from pathlib import Path
from typing import TYPE_CHECKING

from config.files.paths import default_data_dir, settings_file
from device.cli.common import Commands, complain, data_folder, emit, name, number

if TYPE_CHECKING:
    from device.lessons.service import LessonService


def _open_service(data: Path) -> "LessonService":
    from device.lessons.service import LessonService
    from vision.reader import Reader

    return LessonService(data, Reader())


def _lesson_count(count: int) -> str:
    return "1 lesson" if count == 1 else f"{count} lessons"


def _report_contradictions(service: "LessonService") -> None:
    for each in service.contradictions():
        complain(f"{each.text}; if one is wrong, run: dicetray lessons --drop NUMBER")


def teach(labels: Path, dice_set: str | None, data: Path | None, config: Path | None, as_json: bool) -> None:
    """Learn your own dice from labelled photos."""
    from config.settings import load_settings

    service = _open_service(data or default_data_dir())
    dice_set = dice_set or load_settings(settings_file(config)).camera.dice_set
    count = service.teach(labels, dice_set)
    kept = next(each for each in service.store.sets() if each.name.casefold() == dice_set.casefold())
    record = {
        "set": kept.name,
        "dice": count,
        "lessons": kept.lessons,
        "contradictions": len(service.contradictions()),
    }
    dice = "1 die" if count == 1 else f"{count} dice"
    switched = "" if kept.in_use else ", and is switched off"
    emit(as_json, record, f"Learnt from {dice}. The set {kept.name!r} has {_lesson_count(kept.lessons)}{switched}.")
    _report_contradictions(service)


def lessons(
    on: str | None, off: str | None, forget: str | None, drop: int | None, check: bool, data: Path | None, as_json: bool
) -> None:
    """List the sets of taught dice; switch one off, or forget it."""
    from device.lessons.store import Store

    store = Store(folder := data_folder(data))
    for dice_set, wanted in ((on, True), (off, False)):
        if dice_set:
            store.switch(dice_set, on=wanted)
    if forget:
        store.forget(forget)
    if drop:
        store.forget_lesson(drop)
    for each in store.sets():
        switched = "" if each.in_use else ", switched off"
        emit(as_json, each._asdict(), f"{each.name}: {_lesson_count(each.lessons)}{switched}")
    if check:
        (service := _open_service(folder)).load()
        _report_contradictions(service)


def add_to(commands: Commands) -> None:
    option = commands.add(teach, "--data", "--config", "--json")
    option("labels", type=Path, metavar="LABELS", help="a line of JSON for each photo")
    option("--set", dest="dice_set", type=name, metavar="NAME", help="the set of dice that they belong to")

    option = commands.add(lessons, "--data", "--json")
    option("--on", metavar="SET", help="use this set again")
    option("--off", metavar="SET", help="keep this set, but do not use it")
    option("--forget", metavar="SET", help="delete this set")
    option("--drop", type=number(1, 2**62), metavar="NUMBER", help="delete one lesson")
    option("--check", action="store_true", help="point out lessons that contradict each other")
