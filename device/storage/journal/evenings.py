"""Divides a campaign's facts into evenings.

A Pi has no clock of its own: offline it starts at the time when it stopped, and it jumps when it finds a network.
So a break is measured by the uptime, and the date is used only when it is known to be right or nothing else is known.
"""

import sqlite3
import time
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from device.errors import TrayError
from device.storage.journal.queries import last_number
from device.storage.journal.schema import has_table

BREAK_SECONDS = 6 * 3600
_MAX_CLOCK_CORRECTION = 60  # seconds; a longer step back means that the Pi was restarted
_BOOT_ID = Path("/proc/sys/kernel/random/boot_id")
_CLOCK_IS_SET = Path("/run/systemd/timesync/synchronized")


class Moment(NamedTuple):
    time: datetime
    boot: str | None = None  # identifies this start of the machine; None where the system does not say
    uptime: float = 0
    clock_is_set: bool = False


class Evening(NamedTuple):
    number: int  # from 1
    first: int  # the numbers of its first and last facts
    last: int
    time: str  # of its first fact, by the tray's clock


def now() -> Moment:
    with suppress(OSError):
        boot = _BOOT_ID.read_text().strip()
        return Moment(datetime.now(UTC), boot, time.clock_gettime(time.CLOCK_BOOTTIME), _CLOCK_IS_SET.exists())
    return Moment(datetime.now(UTC))


def _is_break(seconds: float) -> bool:
    return not -_MAX_CLOCK_CORRECTION <= seconds < BREAK_SECONDS


def _follows_a_break(database: sqlite3.Connection, campaign: str, previous: int, moment: Moment) -> bool:
    query = "SELECT boot, uptime FROM last_saved WHERE campaign = ? AND number = ? AND boot IS NOT NULL"
    saved = database.execute(query, (campaign, previous)).fetchone()
    if saved and saved[0] == moment.boot:
        return _is_break(moment.uptime - saved[1])
    if saved and moment.boot and not moment.clock_is_set:
        return True  # it was switched off for an unknown time, which is far more often days than a power cut
    query = "SELECT ? - strftime('%s', time) FROM facts WHERE campaign = ? AND number = ?"
    (seconds,) = database.execute(query, (moment.time.timestamp(), campaign, previous)).fetchone()
    return seconds is not None and _is_break(seconds)


def _inferred_starts(database: sqlite3.Connection, campaign: str) -> list[int]:
    """For facts that an earlier release saved, which have only their dates."""
    divided = 0
    if has_table(database, "last_saved"):
        divided = database.execute("SELECT total(number) FROM last_saved WHERE campaign = ?", (campaign,)).fetchone()[0]
    query = (
        "SELECT number, strftime('%s', time) - lag(strftime('%s', time)) OVER (ORDER BY number)"
        " FROM facts WHERE campaign = ? AND number >= ?"
    )
    return [
        number for number, seconds in database.execute(query, (campaign, divided)) if seconds and _is_break(seconds)
    ]


def _store_inferred(database: sqlite3.Connection, campaign: str) -> int:
    """Returns the number of the last fact."""
    starts = [(campaign, first) for first in _inferred_starts(database, campaign)]
    database.executemany("INSERT OR IGNORE INTO evenings VALUES (?, ?)", starts)
    last = last_number(database, campaign)
    database.execute("DELETE FROM last_saved WHERE campaign = ? AND number != ?", (campaign, last))
    database.execute("INSERT OR IGNORE INTO last_saved VALUES (?, ?, NULL, NULL)", (campaign, last))
    return last


def before_saving(database: sqlite3.Connection, campaign: str, numbers: range, moment: Moment) -> None:
    """Call in the transaction that adds the facts with these numbers."""
    previous = _store_inferred(database, campaign)
    if previous and _follows_a_break(database, campaign, previous, moment):
        database.execute("INSERT OR IGNORE INTO evenings VALUES (?, ?)", (campaign, numbers[0]))
    row = (campaign, numbers[-1], moment.boot, moment.uptime)
    database.execute("INSERT OR REPLACE INTO last_saved VALUES (?, ?, ?, ?)", row)


def mark(database: sqlite3.Connection, campaign: str, first: int, *, starts: bool) -> None:
    """Make fact `first` the start of an evening, or join it to the evening before. It may be the next fact."""
    _store_inferred(database, campaign)
    add, remove = (
        "INSERT OR IGNORE INTO evenings VALUES (?, ?)",
        "DELETE FROM evenings WHERE campaign = ? AND first = ?",
    )
    database.execute(add if starts else remove, (campaign, first))


def evenings(database: sqlite3.Connection | None, campaign: str) -> list[Evening]:
    """Oldest first. One that has been started but has no facts yet is not listed."""
    if database is None:
        return []
    starts = {1, *_inferred_starts(database, campaign)}
    if has_table(database, "evenings"):
        starts.update(row[0] for row in database.execute("SELECT first FROM evenings WHERE campaign = ?", (campaign,)))
    query = "SELECT number, time FROM facts WHERE campaign = ? AND number >= ? ORDER BY number LIMIT 1"
    times = dict(filter(None, (database.execute(query, (campaign, start)).fetchone() for start in starts)))
    firsts = sorted(times)
    lasts = [*(first - 1 for first in firsts[1:]), last_number(database, campaign)]
    return [Evening(index + 1, first, lasts[index], times[first]) for index, first in enumerate(firsts)]


def find_evening(database: sqlite3.Connection | None, campaign: str, which: str) -> Evening:
    """`which` is an evening's number, or `last`."""
    found = evenings(database, campaign)
    by_name = {str(evening.number): evening for evening in found} | ({"last": found[-1]} if found else {})
    if which not in by_name:
        advice = f"use 1 to {len(found)}, or last" if found else "nothing has been confirmed yet"
        raise TrayError(f"campaign {campaign!r} has no evening {which[:20]!r}; {advice}")
    return by_name[which]
