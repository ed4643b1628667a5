"""House rules as plain values, checked against each game's own dataclass."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from config.files.schema import adapter_for
from config.files.toml_file import normalize_key
from config.files.validation import problems_in, validation_error
from rules.party import suggestion
from rules.registry import GAMES, rulings_named


def checked_rules(rulings_kind: type[Any], values: Mapping[str, Any]) -> dict[str, Any]:
    """Only the rules that are given, in their usual spelling. Raises ValidationError."""
    rulings = adapter_for(rulings_kind).validate_python(dict(values))
    return {name: getattr(rulings, name) for name in map(normalize_key, values)}


def checked_rules_by_game(table: object) -> dict[str, dict[str, Any]]:
    """For the settings' [rules.GAME] tables."""
    if not isinstance(table, dict):
        raise validation_error("should be tables of keys, under headings such as [rules.sets]")
    rules = {}
    for key, values in table.items():
        if (game := normalize_key(key).replace("_", "-")) not in GAMES or not isinstance(values, dict):
            games = [name for name in GAMES if normalize_key(key) in vars(rulings_named(name)())]
            raise validation_error(
                f"put it under [rules.{games[0]}]" if games else f"no such game; {suggestion(key, GAMES)}", key
            )
        try:
            rules[game] = checked_rules(rulings_named(game), values)
        except ValidationError as errors:
            place, message = problems_in(errors)[0]
            raise validation_error(message, key, *place) from None
    return rules
