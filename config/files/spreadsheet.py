"""Reads a CSV file as spreadsheets really save them."""

import csv
import io
import operator
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from config.errors import ConfigError
from config.files.text import TextFile
from config.files.toml_file import normalize_key

_CODE_FENCE = re.compile(r"\s*(```|~~~)")  # round a table that was copied from a chat or a Markdown page
_MARKDOWN_RULE = re.compile(r":?-{3,}:?")  # under the headings of a Markdown table
_OPEN_QUOTE = 'a quote (") is opened and not closed; close it, or remove it'


@dataclass(frozen=True)
class Row:
    path: Path
    line: int
    cells: dict[str, str]  # by normalized heading

    def error(self, message: str) -> ConfigError:
        return ConfigError(f"{self.path}, line {self.line}: {message}")

    def number(self, heading: str) -> int:
        if (number := whole_number(self.cells[heading])) is None:
            raise self.error(f"{heading}: {self.cells[heading]!r} will not do; write a whole number")
        return number


class Line(NamedTuple):
    number: int
    cells: list[str]


class LineError(NamedTuple):
    line: int
    message: str


class Spreadsheet(NamedTuple):
    heading_line: int
    headings: dict[str, str]  # as written, by normalized heading
    rows: list[Row]
    errors: list[LineError]  # of the rows that are not in `rows`
    tabs: tuple[str, ...] = ()  # of a workbook, the one that was read first


def whole_number(cell: str) -> int | None:
    """Also as a spreadsheet may have formatted it: `4.0`, `4,00`, `4.00E+00`, or with a typographic minus."""
    written = re.sub("[\u2212\u2013]", "-", unicodedata.normalize("NFKC", cell)).replace(",", ".")
    if not re.fullmatch(r"[+-]?[0-9]{1,9}(\.00?|(\.[0-9]+)?[eE]\+?0?[0-8])?", written):
        return None
    return int(number) if (number := float(written)).is_integer() else None


def read_spreadsheet(file: TextFile, *required: Sequence[str]) -> Spreadsheet:
    """The headings are the first row that has one from each list in `required`. Empty rows are skipped."""
    text, open_quotes = inside_fences(file.text), list[int]()
    for delimiter in ",;\t|":
        lines, open_quote = _split(text, delimiter)
        if open_quote and _find_headings(lines, required) is not None:
            raise ConfigError(f"{file.path}, line {open_quote}: {_OPEN_QUOTE}")
        if table := find_table(file.path, lines, required):
            return table
        open_quotes += [open_quote] * bool(open_quote)
    if open_quotes:
        raise ConfigError(f"{file.path}, line {open_quotes[0]}: {_OPEN_QUOTE}")
    raise no_headings(file.path, required)


def no_headings(path: Path, required: Sequence[Sequence[str]]) -> ConfigError:
    wanted = " and ".join(repr(spellings[0]) for spellings in required)
    return ConfigError(f"{path}: no row of headings; add one that has {wanted}")


def inside_fences(text: str) -> list[str]:
    """The lines, with those of a code fence made empty, and also the talk outside a pair of fences."""
    lines = io.StringIO(text).readlines()
    fences = [bool(_CODE_FENCE.match(line)) for line in lines]
    paired, inside = sum(fences) > 1, accumulate(fences, operator.xor)
    return [
        line if not is_fence and (is_inside or not paired) else "\n"
        for line, is_fence, is_inside in zip(lines, fences, inside, strict=True)
    ]


def _split(text: list[str], delimiter: str) -> tuple[list[Line], int]:
    """The rows as far as the first with a quote that is not closed, and that row's line, or else 0."""
    reader, lines, start = csv.reader(text, delimiter=delimiter, skipinitialspace=True), list[Line](), 0
    try:
        for cells in reader:
            source = text[start : reader.line_num]
            is_suspect = any("\n" in cell for cell in cells) or reader.line_num == len(text)
            if is_suspect and _has_open_quote(source, delimiter, len(lines[-1].cells) if lines else 0):
                return lines, start + 1
            if cells:
                lines.append(Line(start + 1, [cell.strip().removeprefix("'") for cell in cells]))
            start = reader.line_num
    except csv.Error:  # the cell has grown past the reader's limit
        return lines, start + 1
    return lines, 0


def _has_open_quote(source: list[str], delimiter: str, columns: int) -> bool:
    """A cell may have several lines. But it has swallowed rows if it is never closed, or is closed by a later row's."""
    if not source[1:]:
        return "\n" in "".join(
            next(csv.reader([source[0].rstrip("\n") + "\n"], delimiter=delimiter, skipinitialspace=True))
        )
    try:
        list(
            csv.reader(
                (line.rstrip() + "\n" for line in source), delimiter=delimiter, skipinitialspace=True, strict=True
            )
        )
    except csv.Error:
        return True
    return columns > 2 and all(line.count(delimiter) >= columns - 1 for line in source)


def _find_headings(lines: Sequence[Line], required: Sequence[Sequence[str]]) -> int | None:
    for index, (_, cells) in enumerate(lines):
        keys = set(map(normalize_key, cells))
        if all(keys.intersection(spellings) for spellings in required) and sum(map(bool, cells)) > 1:
            return index
    return None


def find_table(path: Path, lines: list[Line], required: Sequence[Sequence[str]]) -> Spreadsheet | None:
    if (index := _find_headings(lines, required)) is None:
        return None
    return _rows_under(Row(path, lines[index].number, {}), lines[index].cells, lines[index + 1 :])


def _rows_under(top: Row, headings: list[str], lines: list[Line]) -> Spreadsheet:
    keys, rows, errors = list(map(normalize_key, headings)), [], []
    if twice := [key for key, count in Counter(keys).items() if key and count > 1]:
        raise top.error(f"two columns are headed {twice[0]!r}; rename one")
    for line, cells in lines:
        if all(map(_MARKDOWN_RULE.fullmatch, filter(None, cells))):
            continue
        row = Row(top.path, line, {key: cell for key, cell in zip(keys, cells + [""] * len(keys), strict=False) if key})
        if any(cells[len(keys) :]):
            errors.append(LineError(line, 'more cells than headings; put "quotes" round any cell with a comma in it'))
        elif any(row.cells.values()) and list(map(normalize_key, cells)) != keys:
            rows.append(row)
    if not (rows or errors):
        raise top.error("there is nothing under the headings; add a row")
    return Spreadsheet(top.line, {key: text for key, text in zip(keys, headings, strict=True) if key}, rows, errors)
