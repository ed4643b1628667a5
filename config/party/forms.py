"""JSON schemas from which the web page draws its forms for a sheet and for the settings."""

import re
from dataclasses import fields
from typing import Any

from pydantic_core import to_jsonable_python

from config.files.paths import COMMENTED_SETTINGS
from config.files.schema import adapter_for
from config.party import GameClass, example_sheets
from config.settings import Settings
from rules.party import Sheet
from rules.registry import GAMES

_SHEET_LABELS = {
    "short": ("Short name", "For the tray's screen, up to 8 letters. The tray finds one if this is empty."),
    "count": ("How many usually come", ""),
    "ally": ("On the party's side", ""),
    "hidden": ("Hidden until revealed", ""),
    "chosen": ("Always on the buttons", "Of a long list of NPCs, the buttons offer these and the recent ones."),
}
_SETTING_LABELS = {
    "table.gm_colour": (
        "GM\u2019s dice colour",
        "If nobody else has that colour, you can throw at once with a player.",
    ),
    "bridge.sound": ("Beep at a verdict", ""),
    "bridge.brightness": ("Ring brightness, per cent", "Above 30, a ring of 24 draws more than a USB port gives."),
    "oled.sleep_minutes": ("Minutes until the screen sleeps", "With 0 it never does, and may burn in."),
}


def sheet_values(sheet: Sheet) -> dict[str, Any]:
    values: dict[str, Any] = to_jsonable_python(sheet)
    return values


def sheet_form(game: GameClass) -> dict[str, Any]:
    """The id is not on the form: the tray makes it, and it never changes."""
    schema = adapter_for(game.sheet_kind).json_schema()
    del schema["properties"]["id"]
    schema["required"].remove("id")
    for key, (title, description) in _SHEET_LABELS.items():
        schema["properties"][key] |= {"title": title, "description": description}
    return {
        "schema": schema,
        "npc_only": [field.name for field in fields(Sheet) if field.name not in ("id", "name", "short")],
        "examples": [sheet_values(sheet) for sheet in example_sheets(game)],
    }


def settings_form(game: GameClass) -> dict[str, Any]:
    """The settings that a GM may change during play, by their keys in a SettingsStore."""
    properties = {}
    if game.name in GAMES:
        for key, field in adapter_for(game.rulings_kind).json_schema()["properties"].items():
            properties[f"rules.{game.name}.{key}"] = {"description": _comment_on(game.name, key)} | field
    for key, (title, description) in _SETTING_LABELS.items():
        section, name = key.split(".")
        field = getattr(Settings(), section).model_json_schema()["properties"][name]
        properties[key] = field | {"title": title, "description": description}
    return {"type": "object", "properties": properties}


def _comment_on(game: str, key: str) -> str:
    """A house rule is explained once, in the commented settings file."""
    section = COMMENTED_SETTINGS.read_text(encoding="utf-8").partition(f"[rules.{game}]")[2].partition("\n[")[0]
    match = re.search(rf"(?m)((?:^# .*\n)*)^{key} =", section)
    return " ".join(match[1].replace("# ", "").split()) if match else ""
