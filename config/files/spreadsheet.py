"""Reads a CSV file as spreadsheets really save them."""

import csv
import io
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from config.errors import ConfigError
from config.files.text import TextFile
from config.files.toml_file import normalize_key

_CODE_FENCE = "```"  # closes a table that was copied from a chat or a Markdown page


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


class LineError(NamedTuple):
    line: int
    message: str


class Spreadsheet(NamedTuple):
    heading_line: int
    headings: dict[str, str]  # as written, by normalized heading
    rows: list[Row]
    errors: list[LineError]  # of the rows that are not in `rows`


def whole_number(cell: str) -> int | None:
    """Also as a spreadsheet may have formatted it: `4.0`, `4,00`, `4.00E+00`, or with a typographic minus."""
    written = re.sub("[\u2212\u2013]", "-", unicodedata.normalize("NFKC", cell)).replace(",", ".")
    if not re.fullmatch(r"[+-]?[0-9]{1,9}(\.00?|(\.[0-9]+)?[eE]\+?0?[0-8])?", written):
        return None
    return int(number) if (number := float(written)).is_integer() else None


def read_spreadsheet(file: TextFile, *required: Sequence[str]) -> Spreadsheet:
    """The headings are the first row that has one from each list in `required`. Empty rows are skipped."""
    for delimiter in ",;\t|":
        reader = csv.reader(io.StringIO(file.text), delimiter=delimiter, skipinitialspace=True)
        try:
            lines = [(reader.line_num, [cell.strip().removeprefix("'") for cell in cells]) for cells in reader]
        except csv.Error as error:
            raise ConfigError(f"{file.path}, line {reader.line_num}: {error}; save it again as CSV") from None
        for index, (line, cells) in enumerate(lines):
            keys = set(map(normalize_key, cells))
            if all(keys.intersection(spellings) for spellings in required) and sum(map(bool, cells)) > 1:
                return _rows_under(Row(file.path, line, {}), cells, lines[index + 1 :])
    wanted = " and ".join(repr(spellings[0]) for spellings in required)
    raise ConfigError(f"{file.path}: no row of headings; add one that has {wanted}, and save it as CSV")


def _rows_under(top: Row, headings: list[str], lines: list[tuple[int, list[str]]]) -> Spreadsheet:
    keys, rows, errors = list(map(normalize_key, headings)), [], []
    if twice := [key for key in keys if key and keys.count(key) > 1]:
        raise top.error(f"two columns are headed {twice[0]!r}; rename one")
    for line, cells in lines:
        if cells == [_CODE_FENCE]:
            continue
        row = Row(top.path, line, {key: cell for key, cell in zip(keys, cells + [""] * len(keys), strict=False) if key})
        if any(cells[len(keys) :]):
            errors.append(LineError(line, 'more cells than headings; put "quotes" round any cell with a comma in it'))
        elif any(row.cells.values()) and list(map(normalize_key, cells)) != keys:
            rows.append(row)
    if not (rows or errors):
        raise top.error("there is nothing under the headings; add a row")
    return Spreadsheet(top.line, {key: text for key, text in zip(keys, headings, strict=True) if key}, rows, errors)
