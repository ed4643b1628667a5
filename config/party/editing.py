"""Rewrites a party file's text for a changed party, leaving its comments and everything unchanged as written."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import is_dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import tomlkit
from tomlkit.items import Table

from config.errors import ConfigError
from config.files.schema import adapter_for, shorthand_key
from config.files.toml_file import find_key
from config.files.toml_text import dumps, holds_tables, inline
from config.party import too_many, with_folded_id
from config.party.sheets import as_written, entries
from rules.party import Party, Sheet

_ODD_LAYOUT = "the form cannot follow how the party file is laid out; edit the file as text"
_HEADING = re.compile(r"""\s*\[(?P<array>\[?)\s*["']?(?P<root>\w+)["']?\s*(?:(?P<nested>\.).*)?\]\s*\]?\s*(#.*)?$""")


class _Block(NamedTuple):
    """One sheet with the comments that touch it, or the text between two sheets.

    Each sheet is edited apart, since tomlkit takes a comment above a heading for the end of the table before it.
    """

    section: str  # "character", "npc", or "" for other text
    text: str
    sheet: Sheet | None = None


def edit_party(text: str, before: Party[Any], after: Party[Any]) -> str:
    """`before` is what `text` holds. Sheets are matched by id, and new ones go after the last of their section."""
    if excess := too_many(after):
        raise ConfigError(excess)
    blocks, edited = _blocks_with_sheets(text, before), list[_Block]()
    for block in blocks:
        if not block.sheet:
            edited.append(block)
        elif new := after.sheets.get(block.sheet.id):
            edited.append(_edit_block(block, new, _section_of(new, after)))
        elif edited:
            edited[-1] = edited[-1]._replace(text=re.sub(r"\n\n$", "\n", edited[-1].text))
    touched = {key for key, sheet in before.sheets.items() if after.sheets.get(key) != sheet}
    touched |= before.templates ^ after.templates
    for section, sheets in (("character", after.characters), ("npc", after.npcs)):
        if added := [_new_block(section, sheet) for sheet in sheets if sheet.id not in before.sheets]:
            place = max(
                (index + 1 for index, each in enumerate(edited) if each.section == section), default=len(edited)
            )
            edited[place:place] = added
            touched |= {each.sheet.id for each in edited[place - 1 : place + 1] if each.sheet}
    _verify(blocks, touched)
    _verify(edited, touched)
    return "".join(block.text for block in edited)


def _blocks_with_sheets(text: str, party: Party[Any]) -> list[_Block]:
    blocks, sheets = list(_split(text)), {"character": party.characters, "npc": party.npcs}
    if any(len(each) != sum(block.section == section for block in blocks) for section, each in sheets.items()):
        raise ConfigError(_ODD_LAYOUT)
    unvisited = {section: iter(each) for section, each in sheets.items()}
    return [each._replace(sheet=next(unvisited[each.section])) if each.section in sheets else each for each in blocks]


def _verify(blocks: list[_Block], touched: set[str]) -> None:
    """Reads the touched sheets back, among the file's other text. The whole of a bestiary would take seconds."""
    blocks = [block for block in blocks if not block.sheet or block.sheet.id in touched]
    try:
        data = tomllib.loads("".join(block.text for block in blocks))
        for section in ("character", "npc"):
            sheets = [block.sheet for block in blocks if block.sheet and block.section == section]
            for sheet, table in zip(sheets, data.get(find_key(data, section) or section, []), strict=True):
                if with_folded_id(adapter_for(type(sheet)).validate_python(table)) != sheet:
                    raise ConfigError(_ODD_LAYOUT)
    except ValueError:  # TOML's, pydantic's and zip's
        raise ConfigError(_ODD_LAYOUT) from None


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
    return _Block(section, dumps({section: [as_written(sheet)]}), sheet)


def _edit_block(block: _Block, new: Sheet, section: str) -> _Block:
    text = block.text
    if block.sheet != new:
        document: Any = tomlkit.parse(text)
        _update(next(iter(document.values()))[0], block.sheet, new, top_level=True)
        text = tomlkit.dumps(document).rstrip("\n") + "\n"
    if section != block.section:
        text = re.sub(rf"""(?im)^(\s*\[\[?\s*["']?){block.section}\b""", rf"\g<1>{section}", text)
    return _Block(section, text, new)


def _update(table: Any, old: Any, new: Any, *, top_level: bool = False) -> None:
    """`old` and `new` are two mappings, or two instances of one dataclass."""
    before, after = entries(old), entries(new)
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
        elif is_dataclass(value) and list(as_written(value)) == [shorthand_key(value)]:
            table[written] = _to_toml(getattr(value, shorthand_key(value) or ""))
        else:
            table[written] = _to_toml(value)


def _to_toml(value: Any, *, as_table: bool = False) -> Any:
    """`as_table` gives a table of tables a heading and a line each, as the examples do."""
    written = as_written(value)
    if not (as_table and holds_tables(written)):
        return tomlkit.value(inline(written))
    table = tomlkit.table()
    table.update({key: _to_toml(each) for key, each in written.items()})
    return table
