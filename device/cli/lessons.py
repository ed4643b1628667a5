"""Commands on the dice that a group has taught."""

from pathlib import Path
from typing import TYPE_CHECKING

from config.files.paths import default_data_dir, settings_file
from device.cli.common import Commands, complain, data_folder, emit, name, number

if TYPE_CHECKING:
    from device.lessons.service import Learning, LessonService


def _open_service(data: Path) -> "LessonService":
    from device.lessons.service import LessonService
    from vision.reader import Reader

    return LessonService(data, Reader())


def _lesson_count(count: int) -> str:
    return "1 lesson" if count == 1 else f"{count} lessons"


def _progress(learning: "Learning") -> str:
    def dice(count: int) -> str:
        return "1 die" if count == 1 else f"{count} dice"

    _, known, learnt, in_use = learning
    unread = (learning.examples - known - learnt) * in_use
    sentences = [
        f"Learnt from {dice(learnt)}." if learnt else "Nothing is read differently.",
        f"It already read {dice(known)} right." * bool(known),
        f"It is still unsure of {dice(unread)}: check each one's face and place, and add photos." * bool(unread),
    ]
    return " ".join(filter(None, sentences))


def _report_contradictions(service: "LessonService") -> None:
    for each in service.contradictions():
        complain(f"{each.text}; if one is wrong, run: dicetray lessons --drop NUMBER")


def teach(labels: Path, dice_set: str | None, data: Path | None, config: Path | None, as_json: bool) -> None:
    """Learn your own dice from labelled photos."""
    from config.settings import load_settings
    from device.storage.migrations import writable

    settings = load_settings(settings_file(config))
    service = _open_service(writable(data or default_data_dir(), settings))
    dice_set = dice_set or settings.camera.dice_set
    learning, kept = service.teach(labels, dice_set), service.store.dice_set(dice_set)
    record = {
        "set": kept.name,
        "dice": learning.examples,
        "learnt": learning.learnt,
        "lessons": kept.lessons,
        "contradictions": len(service.contradictions()),
    }
    switched = "" if kept.in_use else ", and is switched off"
    emit(as_json, record, f"{_progress(learning)} The set {kept.name!r} has {_lesson_count(kept.lessons)}{switched}.")
    _report_contradictions(service)


def lessons(
    on: str | None, off: str | None, forget: str | None, drop: int | None, check: bool, data: Path | None, as_json: bool
) -> None:
    """List the sets of taught dice; switch one off, or forget it."""
    from device.lessons.store import Store
    from device.storage.migrations import readable, writable

    upgraded = writable if on or off or forget or drop else readable
    store = Store(folder := upgraded(data_folder(data)))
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
