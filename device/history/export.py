"""A campaign's history for the GM, as text, JSON or CSV. Hidden edits and secret rolls are in it."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from device.storage.journal.queries import Entry
from rules.viewer import GM, TABLE


def as_record(entry: Entry) -> dict[str, Any]:
    return {**entry.fact.as_json(), "time": entry.time, "undone": entry.undone}


def as_row(entry: Entry) -> dict[str, Any]:
    """A line of the GM's history."""
    fact = entry.fact
    return {
        "number": fact.number,
        "time": entry.time,
        "kind": fact.kind,
        "summary": _summary(entry),
        "dice": _dice(entry),
        "undoes": fact.undoes,
        "undone": entry.undone,
        "secret": fact.audience != TABLE,
        "for_player": fact.audience.character or None,
        "photos": sorted({die.photo for pool in fact.pools for die in pool.dice if die.photo}),
    }


def _summary(entry: Entry) -> str:
    return entry.fact.summary_for(GM)


def _dice(entry: Entry) -> str:
    """Such as `Ada: 3 3 5 (1 corrected)`. Dice read by the camera need no remark."""
    parts = []
    for pool in entry.fact.pools:
        sources = [die.source for die in pool.dice if die.source != "camera"]
        notice = ", ".join(f"{sources.count(source)} {source}" for source in dict.fromkeys(sources))
        faces = " ".join(die.face.label.zfill(2 if die.sides == 100 else 1) for die in pool.dice)
        parts.append(f"{pool.who}: {faces}" + f" ({notice})" * bool(notice))
    return "; ".join(parts)


def _text(entries: Iterable[Entry]) -> Iterator[str]:
    for entry in entries:
        line = f"{entry.fact.number}. {_summary(entry)}{' [undone]' * entry.undone}"
        yield re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", f"{line}  |  {dice}" if (dice := _dice(entry)) else line) + "\n"


def _json(entries: Iterable[Entry]) -> Iterator[str]:
    return (json.dumps(as_record(entry)) + "\n" for entry in entries)


def _csv(entries: Iterable[Entry]) -> Iterator[str]:
    def line(*cells: object) -> str:
        # A spreadsheet would run a name that starts like a formula.
        safe = (f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell for cell in cells)
        csv.writer(text := io.StringIO()).writerow(safe)
        return text.getvalue()

    yield line("number", "time", "kind", "who", "summary", "dice", "undone", "score", "outcome")
    for entry in entries:
        fact = entry.fact
        who, score, outcome = map(fact.record.get, ("who", "score", "outcome"))
        undone = "yes" * entry.undone
        yield line(fact.number, entry.time, fact.kind, who, _summary(entry), _dice(entry), undone, score, outcome)


FORMATS: dict[str, Callable[[Iterable[Entry]], Iterator[str]]] = {"text": _text, "json": _json, "csv": _csv}
