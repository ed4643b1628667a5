"""The form for the settings that a GM may change during play: its JSON schema, and its errors in its own words."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError

from config.files.paths import COMMENTED_SETTINGS
from config.files.schema import adapter_for
from config.files.toml_file import Problem
from config.settings import Settings
from config.settings.house_rules import checked_rules

if TYPE_CHECKING:
    from rules.game import GameKind

_LABELS = {
    "table.gm_colour": (
        "GM\u2019s dice colour",
        "If nobody else has that colour, you can throw at once with a player. Dice shown to the tray come first.",
    ),
    "bridge.sound": ("Beep at a verdict", ""),
    "bridge.brightness": ("Ring brightness, per cent", ""),
    "oled.sleep_minutes": ("Minutes until the screen sleeps", "With 0 it never does, and may burn in."),
}


def rule_key(game: str, rule: str) -> str:
    return f"rules.{game}.{rule}"


def settings_form(kind: "GameKind") -> dict[str, Any]:
    """Its keys are the dotted paths of the settings file."""
    properties = {}
    for rule, field in adapter_for(kind.rulings_kind).json_schema().get("properties", {}).items():
        words = {"title": rule.replace("_", " ").capitalize(), "description": _comment_on(kind.name, rule)}
        properties[rule_key(kind.name, rule)] = field | words
    for key, (title, description) in _LABELS.items():
        section, name = key.split(".")
        field = getattr(Settings(), section).model_json_schema()["properties"][name]
        properties[key] = field | {"title": title, "description": description}
    return {"type": "object", "properties": properties}


def problems_of(kind: "GameKind", values: Mapping[str, Any]) -> list[Problem]:
    """What is wrong with these entries of the form. Each message starts with its field's label."""
    fields, problems = settings_form(kind)["properties"], []
    for key, value in values.items():
        section, *_, name = key.split(".")
        try:
            if section == "rules":
                checked_rules(kind.rulings_kind, {name: value})
            else:
                Settings.model_validate({section: {name: value}})
        except ValidationError:
            problems.append(Problem([key], f"{fields[key]['title']}: {_remedy(fields[key])}"))
    return problems


def _remedy(field: Mapping[str, Any]) -> str:
    if "enum" in field:
        return f"choose one of {', '.join(str(each) or 'none' for each in field['enum'])}"
    if field.get("type") == "boolean":
        return "tick it or leave it empty"
    number = "a whole number" if field.get("type") == "integer" else "a number"
    return f"use {number} from {field['minimum']} to {field['maximum']}" if "maximum" in field else f"use {number}"


def _comment_on(game: str, rule: str) -> str:
    """A house rule is explained once, in the commented settings file."""
    section = COMMENTED_SETTINGS.read_text(encoding="utf-8").partition(f"[rules.{game}]")[2].partition("\n[")[0]
    match = re.search(rf"(?m)((?:^# .*\n)*)^{rule} =", section)
    return " ".join(match[1].replace("# ", "").split()) if match else ""
