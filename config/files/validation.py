"""The pydantic base class and error format that all of the TOML files share."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails, PydanticCustomError

from config.files.toml_file import Problem, excerpt, normalize_key
from rules.party import suggestion

# By error type, where pydantic's own message uses Python's words.
_EXPECTED = {
    "int_parsing": "a whole number",
    "int_from_float": "a whole number",
    "int_type": "a whole number",
    "bool_parsing": "true or false",
    "bool_type": "true or false",
    "string_type": '"quoted text"',
    "list_type": "a list of tables, each under a [[heading]]",
    "tuple_type": "a [list]",
    "dict_type": "a table",
}


def validation_error(message: str, *place: str | int) -> PydanticCustomError:
    """For validators. `place` leads from the table being checked to the value at fault."""
    return PydanticCustomError("custom", "{message}", {"message": message, "place": place})


def problems_in(errors: ValidationError) -> list[Problem]:
    return [_problem(error) for error in errors.errors()]


def _problem(error: ErrorDetails) -> Problem:
    place = (*(part for part in error["loc"] if part != "[key]"), *error.get("ctx", {}).get("place", ()))
    if error["type"] == "custom":
        return Problem(place, error["msg"])
    if error["type"] == "missing":
        return Problem(place, "missing; add it")
    rule = f"should be {_EXPECTED[error['type']]}" if error["type"] in _EXPECTED else error["msg"].partition(" ")[2]
    return Problem(place, f"{excerpt(error['input'])} will not do; it {rule}")


def reject_bool(value: object) -> object:
    if isinstance(value, bool):
        raise validation_error("should be a number, not true or false")
    return value


def fold_case(value: object) -> object:
    return value.strip().casefold() if isinstance(value, str) else value


Int = Annotated[int, BeforeValidator(reject_bool)]
Version = Annotated[Int, Field(ge=1, le=1)]
any_case = BeforeValidator(fold_case)


class Section(BaseModel):
    """A table whose keys may be typed in any case."""

    model_config = ConfigDict(
        frozen=True, str_strip_whitespace=True, allow_inf_nan=False, defer_build=True, hide_input_in_errors=True
    )

    @model_validator(mode="before")
    @classmethod
    def _normalize_keys(cls, table: Any) -> Any:
        if not isinstance(table, dict):
            raise validation_error("should be a table of keys, under a [heading]")
        normalized = {}
        for key, value in table.items():
            if (name := normalize_key(key)) not in cls.model_fields:
                raise validation_error(f"unknown key; {cls._remedy_for(name)}", key)
            if name in normalized:
                raise validation_error("given twice; remove one", key)
            normalized[name] = value
        return normalized

    @classmethod
    def _remedy_for(cls, unknown_key: str) -> str:
        for name, field in cls.model_fields.items():
            if unknown_key in getattr(field.annotation, "model_fields", ()):
                return f"put it under [{name}]"
        return suggestion(unknown_key, cls.model_fields)
