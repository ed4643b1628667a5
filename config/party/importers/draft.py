"""What the readers of JSON files have in common."""

from typing import Any, NamedTuple

from pydantic import BaseModel, model_validator


class Draft(NamedTuple):
    values: dict[str, Any]  # of a house game's sheet, without its id
    unused: list[str]  # what the file has for this sheet and the tray cannot use


class Entry(BaseModel, coerce_numbers_to_str=True, str_strip_whitespace=True, defer_build=True):
    """An object in another program's file. Keys that it does not name are passed over, and a null is a missing key."""

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: Any) -> Any:
        return {key: value for key, value in data.items() if value is not None} if isinstance(data, dict) else data


def ability_modifier(score: int) -> int:
    return (score - 10) // 2


def d20_roll(modifier: int) -> str:
    return f"d20{modifier:+}" if modifier else "d20"


def damage_roll(dice: str, bonus: int, kind: str) -> str:
    """Such as `2d6+3[fire]`."""
    return "".join(dice.split()) + f"{bonus:+}" * bool(bonus) + f"[{kind.casefold()}]" * bool(kind)
