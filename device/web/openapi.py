"""Describes the registered routes as an OpenAPI 3.1 document."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, is_dataclass
from importlib import metadata
from typing import Any, get_type_hints

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode
from typing_extensions import is_typeddict

from device.web.access import Access
from device.web.router import PREFIX, Operation

_JSON = "application/json"
_TOKENS = {
    Access.GM: "The GM's token: the part after # in the address of the GM's page.",
    Access.PLAYER: "A player's token, from /players/{id}/invite. It opens one character.",
    Access.FOUNDRY: "The token in Foundry's pairing code. It is good for nothing else.",
}


@dataclass(frozen=True)
class Refusal:
    """`error` is one sentence, with the remedy."""

    error: str


class _PlainNames(GenerateJsonSchema):
    def normalize_name(self, name: str) -> str:
        return re.sub(r"(^|(?<=__))_(?=[A-Z])", "", super().normalize_name(name))


def _reply_type(operation: Operation) -> Any:
    """Any JSON object, unless the handler's annotation says more."""
    hint = get_type_hints(operation.handler).get("return")
    return hint if is_dataclass(hint) or is_typeddict(hint) else dict[str, Any]


def describe(operations: Sequence[Operation]) -> dict[str, Any]:
    types: set[tuple[Any, JsonSchemaMode]] = {(Refusal, "serialization")}
    types |= {(_reply_type(each), "serialization") for each in operations}
    types |= {(each.body, "validation") for each in operations if isinstance(each.body, type)}
    by_mode, shared = TypeAdapter.json_schemas(
        [(kind, mode, TypeAdapter(kind)) for kind, mode in types],
        ref_template="#/components/schemas/{model}",
        schema_generator=_PlainNames,
    )
    schemas = {kind: schema for (kind, _), schema in by_mode.items()}
    paths: dict[str, dict[str, Any]] = {}
    for each in sorted(operations, key=lambda each: each.path):
        paths.setdefault(each.path, {})[each.method.lower()] = _operation(each, schemas)
    tokens = {
        access.name.lower(): {"type": "http", "scheme": "bearer", "description": text}
        for access, text in _TOKENS.items()
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "dicetray", "version": metadata.version("dicetray-pi")},
        "paths": paths,
        "components": {"schemas": shared["$defs"], "securitySchemes": tokens},
    }


def _operation(operation: Operation, schemas: dict[Any, Any]) -> dict[str, Any]:
    summary, _, more = operation.doc.partition("\n\n")
    words = re.findall(r"\w+", operation.path.removeprefix(PREFIX)) or ["about"]
    text = {"schema": {"type": "string"}}
    in_path = [{"name": name, "in": "path", "required": True} for name in re.findall(r"{(\w+)}", operation.path)]
    in_query = [{"name": name, "in": "query", "description": about} for name, about in operation.query.items()]
    replies = {kind: {"schema": schemas[_reply_type(operation)]} if kind == _JSON else {} for kind in operation.gives}
    body = operation.body
    content = {_JSON: {"schema": schemas[body]}} if isinstance(body, type) else {str(body): {}}
    optional = {
        "description": more,
        "parameters": [parameter | text for parameter in (*in_path, *in_query)],
        "requestBody": {"required": True, "content": content} if body else None,
    }
    return {
        "operationId": "_".join((operation.method.lower(), *words)),
        "tags": words[:1],
        "summary": " ".join(summary.split()),
        **{key: value for key, value in optional.items() if value},
        "security": [] if operation.access is Access.ANYONE else [{operation.access.name.lower(): []}],
        "responses": {
            "200": {"description": "Done.", "content": replies},
            "default": {"description": "Refused.", "content": {_JSON: {"schema": schemas[Refusal]}}},
        },
    }
