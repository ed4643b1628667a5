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
    return {key: _note(key, value) for key, value in old.items()} if game == "event-chart" else old


def _note(key: str, old: Any) -> Any:
    if old and key == "escaped":
        return {"npcs": [npc | {"notes": convert_notes("event-chart", npc["notes"])} for npc in old["npcs"]]}
    return _event_chart_hurts(old) if old and key.partition("/")[0] == "hurts" else old


def _event_chart_hurts(old: Json) -> Json:
    """The first spell and the first poison had fields of their own. Now all are in two lists, and numbered."""
    hurts, save = dict(old), "Ingested poison"
    spells = [hurts.pop("spell", 0), *hurts.pop("later_spells", ())]
    first = [hurts.pop("poison", 0), hurts.pop("saves", 0), hurts.pop("poison_save", save)]
    lists = {"spells": [[left, 0, save] for left in spells], "poisons": [first, *hurts.pop("later_poisons", ())]}
    for name, effects in lists.items():
        if lasting := [each for each in effects if each[0]]:
            hurts[name] = [[number, *each] for number, each in enumerate(lasting, 1)]
    return hurts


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
    if str(which := action.get("answers", {}).get("which")).isdecimal() and action["name"] in ("react", "again"):
        action["answers"]["which"] = f"number/{int(which) + 1}"  # of event-chart's spells or poisons
    for entry in action["entries"].values():
        entry["dice"] = [_renamed(die, vouched="verified") for die in entry.get("dice", ())]
    return action


def _renamed(fields: Json, **names: str) -> Json:
    return {names.get(key, key): value for key, value in fields.items()}
