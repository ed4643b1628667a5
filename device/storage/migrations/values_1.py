"""Converts the JSON that a journal of format 1 holds: facts, notes, and the action in progress."""

import re
from typing import Any

Json = dict[str, Any]
_LATER_HANDFUL = re.compile(r"^roll([2-9]|10)(/more\d+)?$")  # of a plain roll
_FOR_GM = {"role": "gm"}


def convert_fact(game: str, old: Json) -> Json:
    """Who may see a fact, and which fact it replaces, were marks in its record."""
    record = dict(old.get("record", {}))
    fact = (
        old | {"record": record} | {key: convert_notes(game, old[key]) for key in ("changes", "before") if key in old}
    )
    if "replaces" in record:
        fact["replaces"] = record.pop("replaces")
    if mark := record.pop("gm_only", None):
        concealed = mark.get("concealed")
        fact |= {"audience": _FOR_GM, "summary": mark["summary"]} if concealed else {"gm_summary": mark["summary"]}
    if fact["kind"] == "secret":
        fact["audience"] = _FOR_GM
    return fact


def convert_notes(game: str, old: Json) -> Json:
    return old


def convert_resume_point(game: str, old: Json) -> Json:
    """It was called the bookmark."""
    return old | {
        "position": _position(old["position"]),
        "trail": [_position(each) for each in old.get("trail", ())],
        "held": [each | {"action": each["action"] and _action(each["action"])} for each in old.get("held", ())],
        "confirmed": [each | {"action": _action(each["action"])} for each in old.get("confirmed", ())],
        "redoable": [convert_fact(game, each) for each in old.get("redoable", ())],
    }


def _position(old: Json) -> Json:
    others = {key: [_action(each) for each in old.get(key, ())] for key in ("waiting", "interrupted")}
    return {"action": _action(old["action"]), **others}


def _action(old: Json) -> Json:
    action = _renamed(old, tallies="entries")
    action["entries"] = {
        _LATER_HANDFUL.sub(r"roll1/part\1\2", key): each for key, each in action.get("entries", {}).items()
    }
    for entry in action["entries"].values():
        entry["dice"] = [_renamed(die, vouched="verified") for die in entry.get("dice", ())]
    return action


def _renamed(fields: Json, **names: str) -> Json:
    return {names.get(key, key): value for key, value in fields.items()}
