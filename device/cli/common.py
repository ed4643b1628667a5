"""Options and output that the commands share."""

import json
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
Config = Annotated[Path | None, typer.Option(metavar="FILE", help="The settings file.")]
Data = Annotated[Path | None, typer.Option(metavar="DIR", help="The folder that holds the journal.")]

BAD_INPUT = 2


def printable(text: str) -> str:
    """One line, with nothing in it that a terminal would obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", text)


def emit(as_json: bool, record: Mapping[str, Any], text: str) -> None:
    print(json.dumps(record) if as_json else printable(text), flush=True)


def complain(message: object) -> None:
    print(f"dicetray: {printable(str(message))}", file=sys.stderr)
