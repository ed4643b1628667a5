"""The JSON schema from which the web page draws its form for a sheet."""

from dataclasses import fields
from typing import Any

from config.files.schema import adapter_for
from config.party import example_sheets
from config.party.sheets import LABELS, sheet_values
from rules.game import GameKind
from rules.party import Sheet


def sheet_form(game: GameKind) -> dict[str, Any]:
    """The id is not on the form: the tray makes it, and it never changes."""
    schema = adapter_for(game.sheet_kind).json_schema()
    del schema["properties"]["id"]
    schema["required"].remove("id")
    for key, (title, description) in LABELS.items():
        schema["properties"][key] |= {"title": title, "description": description}
    return {
        "schema": schema,
        "npc_only": [field.name for field in fields(Sheet) if field.name not in ("id", "name", "short")],
        "examples": [sheet_values(sheet) for sheet in example_sheets(game)],
    }
