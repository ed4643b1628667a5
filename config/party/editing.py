"""Rewrites a party file's text for a changed party, leaving its comments and everything unchanged as written."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import MISSING, fields, is_dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple

import tomlkit
from tomlkit.items import Table

from config.errors import ConfigError
from config.files.schema import shorthand_key
from config.files.toml_file import find_key
from rules.party import Party, Sheet

_HEADING = re.compile(r"""\s*\[(?P<array>\[?)\s*["']?(?P<root>\w+)["']?\s*(?:(?P<nested>\.).*)?\]\s*\]?\s*(#.*)?$""")


class _Block(NamedTuple):
    """One sheet with the comments that touch it, or the text between two sheets.

    Each sheet is edited apart, since tomlkit takes a comment above a heading for the end of the table before it.
    """

    section: str  # "character", "npc", or "" for other text
    text: str


def with_sheet(party: Party[Any], sheet: Sheet, *, npc: bool) -> Party[Any]:
    """Adds the sheet, or replaces the one with its id."""
    sheets, others = (party.npcs, party.characters) if npc else (party.characters, party.npcs)
    sheets = tuple(({each.id: each for each in sheets} | {sheet.id: sheet}).values())
    others = tuple(each for each in others if each.id != sheet.id)
    return replace(party, characters=others if npc else sheets, npcs=sheets if npc else others)


def without_sheet(party: Party[Any], key: str) -> Party[Any]:
    characters, npcs = (tuple(each for each in some if each.id != key) for some in (party.characters, party.npcs))
    return replace(party, characters=characters, npcs=npcs)


def edit_party(text: str, before: Party[Any], after: Party[Any]) -> str:
    """`before` is what `text` holds. Sheets are matched by id, and new ones go after the last of their section."""
    blocks = list(_split(text))
    unvisited = {"character": list(before.characters), "npc": list(before.npcs)}
    if any(len(each) != sum(block.section == section for block in blocks) for section, each in unvisited.items()):
        raise ConfigError("the form needs each sheet under a [[character]] or [[npc]] heading; edit the file as text")
    edited: list[_Block] = []
    for block in blocks:
        if not block.section:
            edited.append(block)
        elif (old := unvisited[block.section].pop(0)).id in after.sheets:
            edited.append(_edit_block(block, old, after.sheets[old.id], _section_of(old, after)))
        elif edited:
            edited[-1] = edited[-1]._replace(text=re.sub(r"\n\n$", "\n", edited[-1].text))
    for sheet in after.sheets.values():
        if sheet.id not in before.sheets:
            section = _section_of(sheet, after)
            place = max((index + 1 for index, block in enumerate(edited) if block.section == section), default=None)
            edited.insert(place or len(edited), _new_block(section, sheet))
    return "".join(block.text for block in edited)


def _section_of(sheet: Sheet, party: Party[Any]) -> str:
    return "npc" if sheet.id in party.templates else "character"


def _split(text: str) -> Iterator[_Block]:
    lines = [f"{line}\n" for line in text.rstrip("\n").split("\n")]
    starts = {0: ""}
    for number, line in enumerate(lines):
        if (heading := _HEADING.match(line)) and not heading["nested"]:
            start = number
            while start and lines[start - 1].lstrip().startswith("#"):
                start -= 1
            # Comments at the very top are about the whole file.
            starts[start or number] = heading["root"].casefold() if heading["array"] else ""
    for start, stop in pairwise([*starts, len(lines)]):
        end = stop
        while end > start and lines[end - 1].strip()[:1] in ("", "#"):
            end -= 1
        while end < stop and lines[end].strip():
            end += 1
        yield _Block(starts[start], "".join(lines[start:end]))
        yield _Block("", "".join(lines[end:stop]))


def _new_block(section: str, sheet: Sheet) -> _Block:
    table = tomlkit.table()
    for key, value in _entries(sheet, with_defaults=False).items():
        table[key] = _to_toml(value, as_table=True)
    return _Block(section, "\n" + tomlkit.dumps({section: [table]}).strip() + "\n")


def _edit_block(block: _Block, old: Sheet, new: Sheet, section: str) -> _Block:
    text = block.text
    if old != new:
        document: Any = tomlkit.parse(text)
        _update(next(iter(document.values()))[0], old, new, top_level=True)
        text = tomlkit.dumps(document).rstrip("\n") + "\n"
    if section != block.section:
        text = re.sub(rf"""(?im)^(\s*\[\[?\s*["']?){block.section}\b""", rf"\g<1>{section}", text)
    return _Block(section, text)


def _update(table: Any, old: Any, new: Any, *, top_level: bool = False) -> None:
    """`old` and `new` are two mappings, or two instances of one dataclass."""
    before, after = _entries(old), _entries(new)
    for key in before.keys() - after.keys():
        table.pop(find_key(table, key) or key, None)
    for key, value in after.items():
        if key in before and before[key] == value:
            continue
        written = find_key(table, key) if key in before else None
        if written is None:
            table[key] = _to_toml(value, as_table=top_level)
        elif isinstance(table[written], Mapping) and (is_dataclass(value) or value):
            _update(table[written], before[key], value)
        elif isinstance(table[written], Table) and not value:
            del table[written]
        elif is_dataclass(value) and list(_entries(value, with_defaults=False)) == [shorthand_key(value)]:
            table[written] = _to_toml(getattr(value, shorthand_key(value) or ""))
        else:
            table[written] = _to_toml(value)


def _entries(value: Any, *, with_defaults: bool = True) -> dict[str, Any]:
    """A mapping's items or a dataclass's fields. TOML has no null, so None is left out."""
    if isinstance(value, Mapping):
        return dict(value)
    entries = {}
    for field in fields(value):
        default = field.default if field.default_factory is MISSING else field.default_factory()
        if (held := getattr(value, field.name)) is not None and (with_defaults or held != default):
            entries[field.name] = held
    return entries


def _to_toml(value: Any, *, as_table: bool = False) -> Any:
    """`as_table` gives a mapping of dataclasses a heading and a line each, as the examples do."""
    if isinstance(value, tuple):
        array = tomlkit.array()
        array.extend(map(_to_toml, value))
        return array
    if not (isinstance(value, Mapping) or is_dataclass(value)):
        return value
    entries = _entries(value, with_defaults=False)
    table = tomlkit.table() if as_table and any(map(is_dataclass, entries.values())) else tomlkit.inline_table()
    table.update({key: _to_toml(each) for key, each in entries.items()})
    return table
