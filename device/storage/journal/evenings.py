"""Divides a campaign's facts into evenings.

A Pi has no clock of its own: offline it starts at the time when it stopped, and it jumps when it finds a network.
So a break is measured by the uptime, and across a restart by the date if that can be trusted. If it cannot, the evening
goes on only where the tray was cut off in the middle of play.
"""

import sqlite3
import sys
import time
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from device.errors import TrayError
from device.storage.journal.queries import last_number

BREAK_SECONDS = 6 * 3600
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
    joined: tuple[int, ...] = ()  # the first facts of evenings that the GM has joined to it


def now() -> Moment:
    if sys.platform == "linux":
        with suppress(OSError):
            boot, uptime = _BOOT_ID.read_text().strip(), time.clock_gettime(time.CLOCK_BOOTTIME)
            return Moment(datetime.now(UTC), boot, uptime, _CLOCK_IS_SET.exists())
    return Moment(datetime.now(UTC))


def _break_before(database: sqlite3.Connection, campaign: str, moment: Moment) -> bool | None:
    """Whether there has been a break since the campaign's last fact. None after a power cut of unknown length."""
    query = "SELECT boot, uptime, clock_is_set, playing FROM last_saved WHERE campaign = ?"
    boot, uptime, clock_was_set, playing = database.execute(query, (campaign,)).fetchone() or (None, 0, True, False)
    if boot and boot == moment.boot:
        return bool(moment.uptime - uptime >= BREAK_SECONDS)
    query = "SELECT ? - strftime('%s', time) FROM facts WHERE campaign = ? ORDER BY number DESC LIMIT 1"
    (seconds,) = database.execute(query, (moment.time.timestamp(), campaign)).fetchone() or (None,)
    if seconds is None:
        return False
    if not moment.boot or (clock_was_set and moment.clock_is_set):
        return bool(seconds >= BREAK_SECONDS)
    if seconds >= BREAK_SECONDS and not moment.clock_is_set:
        return True  # a stale clock is never ahead, so this one has run on
    return None if playing else True


def is_in_doubt(database: sqlite3.Connection, campaign: str, moment: Moment) -> bool:
    """Whether the next fact would be taken for the same evening only because play was cut off."""
    return _break_before(database, campaign, moment) is None


def before_saving(database: sqlite3.Connection, campaign: str, number: int, moment: Moment) -> None:
    """Call in the transaction that adds the facts from this number on."""
    if (
        is_break := _break_before(database, campaign, moment)
    ) is not False:  # a guess is a join, which the GM can split
        database.execute("INSERT OR IGNORE INTO evenings VALUES (?, ?, ?)", (campaign, number, bool(is_break)))
    row = (campaign, moment.boot, moment.uptime, moment.clock_is_set)
    database.execute("INSERT OR REPLACE INTO last_saved VALUES (?, ?, ?, ?, 1)", row)


def stop_playing(database: sqlite3.Connection) -> None:
    """From now until the next fact, a loss of power is no power cut."""
    database.execute("UPDATE last_saved SET playing = 0 WHERE playing")


def mark(database: sqlite3.Connection, campaign: str, first: int, *, starts: bool) -> None:
    """Make fact `first` the start of an evening, or join it to the evening before. It may be the next fact."""
    database.execute("INSERT OR REPLACE INTO evenings VALUES (?, ?, ?)", (campaign, first, starts))


def evenings(database: sqlite3.Connection | None, campaign: str) -> list[Evening]:
    """Oldest first. One that has been started but has no facts yet is not listed."""
    if database is None:
        return []
    marks = dict(database.execute("SELECT first, starts FROM evenings WHERE campaign = ?", (campaign,))) | {1: True}
    query = "SELECT number, time FROM facts WHERE campaign = ? AND number >= ? ORDER BY number LIMIT 1"
    found = (database.execute(query, (campaign, first)).fetchone() for first, starts in marks.items() if starts)
    times = dict(filter(None, found))
    firsts, joins = sorted(times), sorted(first for first, starts in marks.items() if not starts)
    lasts = [*(first - 1 for first in firsts[1:]), last_number(database, campaign)]
    return [
        Evening(number, first, last, times[first], tuple(join for join in joins if first < join <= last))
        for number, (first, last) in enumerate(zip(firsts, lasts, strict=False), 1)
    ]


def find_evening(database: sqlite3.Connection | None, campaign: str, which: str) -> Evening:
    """`which` is an evening's number, or `last`."""
    found = evenings(database, campaign)
    by_name = {str(evening.number): evening for evening in found} | ({"last": found[-1]} if found else {})
    if which not in by_name:
        advice = f"use 1 to {len(found)}, or last" if found else "nothing has been confirmed yet"
        raise TrayError(f"campaign {campaign!r} has no evening {which[:20]!r}; {advice}")
    return by_name[which]
