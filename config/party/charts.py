"""A game's chart, from a CSV file with the columns from, to and result."""

from config.errors import ConfigError
from config.files.spreadsheet import read_spreadsheet, whole_number
from config.files.text import TextFile
from rules.charts import Chart, ChartKind, Row
from rules.dice import RulesError
from rules.party import MAX_NAME_LENGTH


def _plain_result(cell: str) -> str:
    """A number loses the formatting that a spreadsheet gave it, such as `-3.0`."""
    number = whole_number(cell)
    return " ".join(cell.split()) if number is None or cell == f"+{number}" else str(number)


def load_chart(file: TextFile, kind: ChartKind) -> Chart:
    rows: list[Row] = []
    sheet = read_spreadsheet(file, ["from"], ["to"], ["result"])
    if sheet.errors:
        raise ConfigError(f"{file.path}, line {sheet.errors[0].line}: {sheet.errors[0].message}")
    lines = sorted(sheet.rows, key=lambda line: line.number("from"))
    for line in lines:
        low, result = line.number("from"), _plain_result(line.cells["result"])
        high = line.number("to") if line.cells["to"] else low
        if high < low:
            raise line.error(f"from {low} to {high} runs backwards; swap them")
        if rows and low != rows[-1].high + 1:
            fault = "overlaps" if low <= rows[-1].high else "leaves a gap after"
            raise line.error(
                f"{low} {fault} the row that ends at {rows[-1].high}; start this one at {rows[-1].high + 1}"
            )
        if not 0 < len(result) <= MAX_NAME_LENGTH:
            raise line.error(f"the result is empty or too long; write 1 to {MAX_NAME_LENGTH} letters")
        try:
            kind.check(result)
        except RulesError as error:
            raise line.error(str(error)) from None
        rows.append(Row(low, high, result))
    if kind.covers and not rows[0].low <= kind.covers[0] <= kind.covers[1] <= rows[-1].high:
        raise lines[0 if rows[0].low > kind.covers[0] else -1].error(
            f"the chart runs from {rows[0].low} to {rows[-1].high}; make it cover {kind.covers[0]} to {kind.covers[1]}"
        )
    return Chart(tuple(rows))
