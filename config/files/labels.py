"""A labels file: one line of JSON for each photo, listing its dice."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, Field, ValidationError, model_validator

from config.errors import ConfigError
from config.files.text import read_text
from rules.dice import ALL_SHAPES, Die, face_values, shape_names, symbol_die
from rules.dice.faces import check_symbol

_EXAMPLE = '{"image": "a.jpg", "dice": [{"sides": 6, "value": 6, "x": 120, "y": 80, "size": 60}]}'
_MAX_BYTES = 20_000_000
_REMEDIES = {10: ", so write its 0 as 10", 100: ", so write what is printed, from 0 to 90"}


class Label(BaseModel, frozen=True, allow_inf_nan=False):
    """A die with no `value` shows the face that `symbol` names, or one that is not known."""

    sides: int | None
    value: int | None = None
    symbol: Annotated[str, AfterValidator(check_symbol)] | None = None
    x: Annotated[float, Field(ge=0)]
    y: Annotated[float, Field(ge=0)]
    size: Annotated[float, Field(ge=8)]
    pips: bool = False
    colour: str = ""
    hard: str = ""  # why it need not be read

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if self.value is None and self.symbol is None:
            if "value" not in self.model_fields_set:
                raise ValueError("give it a value or a symbol, or write null for its value")
            return self
        if self.sides is None or self.sides not in ALL_SHAPES:
            raise ValueError(f"only a {shape_names(ALL_SHAPES, 'or')} has a value or a symbol, so write null")
        if self.symbol and self.value is not None:
            raise ValueError("a face has a value or a symbol, so write null for one of them")
        if self.value is not None and self.value not in face_values(self.sides):
            raise ValueError(f"a d{self.sides} has no {self.value}{_REMEDIES.get(self.sides, '')}")
        return self

    @property
    def face(self) -> Die | None:
        if self.sides and self.symbol:
            return symbol_die(self.sides, self.symbol)
        return Die(self.sides, self.value) if self.sides and self.value is not None else None


class LabelledPhoto(BaseModel, frozen=True):
    image: Path
    dice: tuple[Label, ...]
    cluttered: bool = False
    place: str = ""  # the file and line that list it


def read_labels(path: Path) -> list[LabelledPhoto]:
    """Paths of images start from the file's own folder."""
    photos = []
    for number, line in enumerate(read_text(path, _MAX_BYTES).split("\n"), 1):
        if line.strip():
            place = f"{path}, line {number}"
            try:
                photo = LabelledPhoto.model_validate_json(line)
            except ValidationError as errors:
                fault = errors.errors()[0]
                keys = "".join(f"{f'number {key + 1}' if isinstance(key, int) else key}: " for key in fault["loc"])
                problem = fault["msg"].removeprefix("Value error, ").replace("at line 1 ", "at ")
                raise ConfigError(f"{place}: {keys}{problem}; a line looks like {_EXAMPLE}") from None
            image = path.parent / str(photo.image).replace("\\", "/")
            photos.append(photo.model_copy(update={"image": image, "place": place}))
    if not photos:
        raise ConfigError(f"{path}: it lists no photos; a line looks like {_EXAMPLE}")
    return photos
