"""Adds forgiving validators to a game's dataclasses, so that a new game needs no code for reading files."""

import re
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from functools import cache, partial
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from pydantic import AfterValidator, BeforeValidator, Field, TypeAdapter, create_model

from config.files.validation import Section, fold_case, reject_bool, validation_error
from rules.party import MAX_NAME_LENGTH, Between, MaxLength, SheetError


def _clean_text(value: object, limit: int = MAX_NAME_LENGTH) -> object:
    if not isinstance(value, str):
        return str(value) if type(value) is int else value
    if len(value.strip()) > limit:
        raise validation_error(f"{value[:20]!r}... is too long; use at most {limit} letters")
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", value).split())


def _split_commas(value: object) -> object:
    return [part for part in value.split(",") if part.strip()] if isinstance(value, str) else value


def _unique_names(table: object) -> object:
    seen = {""}
    for name in table if isinstance(table, dict) else ():
        if (folded := " ".join(name.casefold().split())) in seen:
            raise validation_error("is empty or given twice; name each once", name)
        seen.add(folded)
    return table


def _construct(kind: Callable[..., object], section: Section) -> object:
    try:
        return kind(**dict(section))
    except SheetError as error:
        raise validation_error(str(error), *error.place) from None


_VALIDATORS = {str: _clean_text, int: reject_bool, Literal: fold_case, tuple: _split_commas, Mapping: _unique_names}
Text = Annotated[str, BeforeValidator(_clean_text)]


def shorthand_key(kind: Any) -> str | None:
    """The field that a bare value fills: `Climb = 2` stands for `Climb = { rank = 2 }`."""
    return next((field.name for field in fields(kind)[:1] if not field.kw_only), None)


def schema_of(hint: Any) -> Any:
    """A pydantic type that validates into `hint`."""
    origin, args = get_origin(hint), get_args(hint)
    if isinstance(hint, type) and is_dataclass(hint):
        hints, key = get_type_hints(hint, include_extras=True), shorthand_key(hint)
        definitions: dict[str, Any] = {field.name: (schema_of(hints[field.name]), field) for field in fields(hint)}
        model = create_model(hint.__name__, __base__=Section, **definitions)
        expand = BeforeValidator(lambda value: {key: value} if key and not isinstance(value, dict | list) else value)
        return Annotated[model, AfterValidator(partial(_construct, hint)), expand]
    if origin is Annotated and isinstance(args[1], Between):
        return Annotated[int, Field(ge=args[1].low, le=args[1].high), BeforeValidator(reject_bool)]
    if origin is Annotated and isinstance(args[1], MaxLength):
        return Annotated[str, BeforeValidator(lambda value: _clean_text(value, args[1].characters))]
    if origin in (tuple, Mapping, Union, UnionType):
        hint = (Union if origin is UnionType else origin)[tuple(map(schema_of, args))]
    validator = _VALIDATORS.get(origin or hint)
    return Annotated[hint, BeforeValidator(validator)] if validator else hint


def _adapter_for(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(schema_of(kind))


adapter_for: Callable[[type], TypeAdapter[Any]] = cache(_adapter_for)
