"""Converts the tables of a journal of format 1, sound or damaged."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from device.flow.facts import Fact
from device.storage.journal.checks import check_structure
from device.storage.journal.damaged_rows import damaged_rows
from device.storage.journal.evenings import BREAK_SECONDS
from device.storage.journal.files import connect_readonly, is_damage
from device.storage.journal.salvage import add_once, complete, is_fact_row, table_rows
from device.storage.journal.schema import FactRow, empty_journal, put_campaign, to_body
from device.storage.migrations.values_1 import convert_fact, convert_notes, convert_resume_point

_MAX_CLOCK_CORRECTION = 60  # seconds; a longer step back meant that the Pi had been restarted
_MALFORMED = (ValueError, TypeError, LookupError, AttributeError, OverflowError)


def convert_journal(path: Path, recorded_games: Mapping[str, str]) -> tuple[sqlite3.Connection, str]:
    """A temporary journal of the present format, and a report if the old one was damaged."""
    unreadable = not _is_readable(path)
    rows = filter(is_fact_row, damaged_rows(path)) if unreadable else _fact_rows(path)
    campaigns = {name: (str(game), bookmark) for name, game, bookmark in table_rows(path, "campaigns", 3)}
    games = {name: game for name, (game, _) in campaigns.items()} | dict(recorded_games)
    database, damaged = empty_journal(), set[object]()
    with database:
        for campaign, _, time, _, body, *_ in rows:
            try:
                fact = Fact.from_stored(convert_fact(games.get(campaign, ""), json.loads(body)))
                add_once(database, FactRow(campaign, fact.number, time, fact.undoes, to_body(fact)))
            except _MALFORMED:
                damaged.add(body)
        for name, (_, bookmark) in campaigns.items():
            put_campaign(database, name, games[name], _resume_point(games[name], bookmark))
        _add_evenings(database, path)
        found = complete(database, games, dict(_notes(path, games)), len(damaged))
    return database, found.report if unreadable or damaged else ""


def _is_readable(path: Path) -> bool:
    try:
        with connect_readonly(path) as old:
            check_structure(old)
        return all(map(is_fact_row, _fact_rows(path)))
    except (sqlite3.DatabaseError, ValueError) as error:
        if not is_damage(error):
            raise
        return False


def _fact_rows(path: Path) -> Iterator[tuple[Any, ...]]:
    with connect_readonly(path) as old:
        yield from old.execute("SELECT * FROM facts")


def _resume_point(game: str, bookmark: Any) -> str:
    """One that is damaged stays as it is, so that the tray says that it was dropped."""
    with suppress(*_MALFORMED):
        return json.dumps(convert_resume_point(game, json.loads(bookmark)))
    return str(bookmark or "")


def _notes(path: Path, games: Mapping[str, str]) -> Iterator[tuple[str, dict[str, Any]]]:
    rows = table_rows(path, "notes", 3)
    for campaign, game in games.items():
        with suppress(*_MALFORMED):
            yield (
                campaign,
                convert_notes(game, {key: json.loads(value) for name, key, value in rows if name == campaign}),
            )


def _add_evenings(database: sqlite3.Connection, path: Path) -> None:
    """Their tables were optional. Facts after the last that they covered have only their dates to divide them."""
    database.executemany("INSERT OR IGNORE INTO evenings VALUES (?, ?, 1)", table_rows(path, "evenings", 2))
    last_saved = {campaign: rest for campaign, *rest in table_rows(path, "last_saved", 4)}
    gaps = (
        "SELECT number, strftime('%s', time) - lag(strftime('%s', time)) OVER (ORDER BY number)"
        " FROM facts WHERE campaign = ? AND number >= ?"
    )
    for campaign, last in database.execute("SELECT campaign, max(number) FROM facts GROUP BY campaign").fetchall():
        covered, boot, uptime = last_saved.get(campaign, (0, None, None))
        for number, seconds in database.execute(gaps, (campaign, covered)).fetchall():
            if seconds and not -_MAX_CLOCK_CORRECTION <= seconds < BREAK_SECONDS:
                database.execute("INSERT OR IGNORE INTO evenings VALUES (?, ?, 1)", (campaign, number))
        if covered == last and isinstance(uptime, float):
            database.execute("INSERT INTO last_saved VALUES (?, ?, ?, 1, 0)", (campaign, boot, uptime))
