"""Reads an Excel workbook's tab as a spreadsheet."""

import io
import unicodedata
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook

from config.errors import ConfigError
from config.files.spreadsheet import Line, LineError, Spreadsheet, find_table, no_headings
from rules.party import spelt_as, suggestion

MAX_UNPACKED_BYTES = 50_000_000
MAX_COLUMNS, MAX_FILLED_ROWS = 200, 5000
_NO_RESULT = "a formula has no result yet; open the file in a spreadsheet program, and save it again"


class Workbook:
    def __init__(self, path: Path, data: bytes, tab: str = "") -> None:
        """`path` only names the file in messages. Without a `tab`, the first that has the right headings is read."""
        self._path, self._data, self._tab = path, data, tab

    def read(self, *required: Sequence[str]) -> Spreadsheet:
        """As `read_spreadsheet`. Its `tabs` are all that have such headings."""
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # about styles and extensions, which are not read
                return self._read(required)
        except ConfigError:
            raise
        except Exception:  # openpyxl lets through whatever a damaged archive or its XML raises
            raise ConfigError(
                f"{self._path}: not an Excel workbook that can be read; save it as .xlsx or CSV"
            ) from None

    def _read(self, required: Sequence[Sequence[str]]) -> Spreadsheet:
        if sum(each.file_size for each in ZipFile(io.BytesIO(self._data)).infolist()) > MAX_UNPACKED_BYTES:
            raise ConfigError(
                f"{self._path}: over {MAX_UNPACKED_BYTES // 10**6} MB unpacked; copy the one tab to a new file"
            )
        tabs = {tab.title: tab for tab in self._open(results=True).worksheets if tab.sheet_state == "visible"}
        if self._tab and not spelt_as(self._tab, tabs):
            raise ConfigError(f"{self._path}: there is no tab {self._tab!r}; {suggestion(self._tab, tabs)}")
        tables, empty_cells = dict[str, Spreadsheet](), dict[str, set[tuple[int, int]]]()
        for title in sorted(tabs, key=lambda title: title.casefold() != self._tab.casefold()):
            lines, empty_cells[title] = self._lines(tabs[title])
            try:
                table = find_table(self._path, lines, required)
            except ConfigError:
                if not tables:
                    raise
                continue  # a fault in a tab that is not being read
            if table:
                tables[title] = table
            elif self._tab and not tables:
                break
        if not tables:
            raise no_headings(self._path, required)
        title, table = next(iter(tables.items()))
        uncomputed = self._uncomputed(title, empty_cells[title]) if empty_cells[title] else []
        errors = [LineError(line, _NO_RESULT) for line in uncomputed if line >= table.heading_line]
        return table._replace(tabs=tuple(tables), errors=table.errors + errors)

    def _open(self, *, results: bool) -> Any:
        return load_workbook(io.BytesIO(self._data), read_only=True, data_only=results, keep_links=False)

    def _lines(self, tab: Any) -> tuple[list[Line], set[tuple[int, int]]]:
        """The filled rows, and the row and column of each cell that is in the file but has no value."""
        lines, empty = list[Line](), set[tuple[int, int]]()
        tab.reset_dimensions()  # some programs state a wrong size
        for number, row in enumerate(tab.iter_rows(), 1):
            if any(cells := [_text(cell) for cell in row[:MAX_COLUMNS]]):
                lines.append(Line(number, cells))
                stored = (cell for cell in row[:MAX_COLUMNS] if hasattr(cell, "column"))
                empty |= {(number, cell.column) for cell in stored if cell.value is None and cell.data_type == "n"}
            if len(lines) > MAX_FILLED_ROWS:
                break
        return lines, empty

    def _uncomputed(self, title: str, empty: set[tuple[int, int]]) -> list[int]:
        """The rows with a formula whose result was never stored, as when a script wrote the file."""
        tab = self._open(results=False)[title]
        tab.reset_dimensions()
        formulas = (cell for row in tab.iter_rows(max_row=max(empty)[0]) for cell in row if cell.data_type == "f")
        return sorted({cell.row for cell in formulas if (cell.row, cell.column) in empty})


def _text(cell: Any) -> str:
    """As the cell would be saved in a CSV file."""
    match value := cell.value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case int() | float():
            return f"{value * 100:.10g}%" if cell.number_format.endswith("%") else f"{value:.15g}"
    return unicodedata.normalize("NFC", str(value)).replace("\u00a0", " ").strip()
