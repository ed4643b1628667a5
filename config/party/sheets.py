"""One sheet to and from plain values, as a form, an import or the file has them."""

from collections.abc import Mapping
from dataclasses import MISSING, fields, is_dataclass
from typing import Any

from pydantic import ValidationError
from pydantic_core import to_jsonable_python

from config.errors import ConfigError
from config.files.schema import adapter_for
from config.files.toml_file import Problem
from config.files.validation import problems_in
from rules.game import GameKind
from rules.party import Sheet, SheetError

LABELS = {
    "short": ("Short name", "For the tray's screen, up to 8 letters. The tray finds one if this is empty."),
    "count": ("How many usually come", ""),
    "ally": ("On the party's side", ""),
    "hidden": ("Hidden until revealed", ""),
    "chosen": ("Always on the buttons", "Of a long list of NPCs, the buttons offer these and the recent ones."),
}


class InvalidSheetError(ConfigError):
    def __init__(self, *problems: Problem) -> None:
        self.problems = problems
        super().__init__(self.messages[0])

    @property
    def messages(self) -> list[str]:
        """Each names its field as the form does: `Skills, Climb, Rank`."""
        places = (", ".join(_label(key) for key in place if isinstance(key, str)) for place, _ in self.problems)
        return [f"{place}: " * bool(place) + each.message for place, each in zip(places, self.problems, strict=True)]


def _label(key: str) -> str:
    words = LABELS[key][0] if key in LABELS else key.replace("_", " ")
    return words.upper() if len(words) <= 2 else words[:1].upper() + words[1:]


def make_sheet(game: GameKind, values: Mapping[str, Any]) -> Sheet:
    try:
        sheet: Sheet = adapter_for(game.sheet_kind).validate_python(values)
        game.check_sheet(sheet)
    except ValidationError as errors:
        raise InvalidSheetError(*problems_in(errors)) from None
    except SheetError as error:
        raise InvalidSheetError(Problem(error.place, str(error))) from None
    return sheet


def sheet_values(sheet: Sheet) -> dict[str, Any]:
    values: dict[str, Any] = to_jsonable_python(sheet)
    return values


def entries(value: Any) -> dict[str, Any]:
    """A mapping's items or a dataclass's fields. TOML has no null, so None is left out."""
    items = value if isinstance(value, Mapping) else {field.name: getattr(value, field.name) for field in fields(value)}
    return {key: each for key, each in items.items() if each is not None}


def as_written(value: Any) -> Any:
    """A sheet or a part of one as plain values, without the fields that have their defaults."""
    if is_dataclass(value):
        defaults = {f.name: f.default if f.default_factory is MISSING else f.default_factory() for f in fields(value)}
        return {key: as_written(each) for key, each in entries(value).items() if each != defaults[key]}
    if isinstance(value, Mapping):
        return {key: as_written(each) for key, each in value.items()}
    return list(map(as_written, value)) if isinstance(value, tuple) else value
