"""Writes new TOML. tomlkit edits a file that exists, but takes seconds to write a bestiary, and is slow to load."""

import json
import re
from collections.abc import Mapping
from typing import Any


def dumps(data: Mapping[str, Any], *path: str) -> str:
    """A list of tables, and a table of tables, get headings. So does each table at the top."""
    plain, headed, all_tables = [], [], all(isinstance(value, Mapping) for value in data.values())
    for name, value in data.items():
        heading = ".".join(map(_key, (*path, name)))
        if isinstance(value, list) and value and not path and all(isinstance(each, Mapping) for each in value):
            headed += [f"\n[[{heading}]]\n{dumps(each, name)}" for each in value]
        elif isinstance(value, Mapping) and (not path or (not path[1:] and (holds_tables(value) or all_tables))):
            headed.append(f"\n[{heading}]\n{dumps(value, *path, name)}")
        elif value is not None:
            plain.append(f"{_key(name)} = {inline(value)}\n")
    return "".join(plain + headed)


def holds_tables(value: Any) -> bool:
    return isinstance(value, Mapping) and any(isinstance(each, Mapping) for each in value.values())


def inline(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(inline, value))}]"
    if isinstance(value, Mapping):
        pairs = ", ".join(f"{_key(name)} = {inline(each)}" for name, each in value.items() if each is not None)
        return f"{{ {pairs} }}" if pairs else "{}"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")  # JSON's plain values are also TOML's


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else inline(name)
