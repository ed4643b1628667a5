"""Keeps a campaign's statistics up to date by counting only the facts that are new."""

import json
import math
import sqlite3
import threading
import time
import zlib
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from config.errors import ConfigError
from config.files.writing import write_atomically
from device.history.stats import Attempt, Thrower, Totals
from device.storage.data_folder import DataFolder
from device.storage.journal import queries
from device.storage.stored_game import stored_kind
from rules.game import GameKind
from rules.viewer import Viewer

_VERSION = 2  # raise it when a release counts differently
SAVE_EVERY = 200  # facts


class StatsCache:
    """The totals are also kept in a file, so that a restart or the `stats` command need not count from the start."""

    def __init__(self, data: Path, campaign: str, *, writes: bool = False) -> None:
        self.campaign, self._data, self._writes = campaign, data, writes
        self._path = DataFolder(data).cache / f"stats-{DataFolder(data).campaign(campaign).path.name}.json"
        self._lock = threading.Lock()
        self._reset()
        with suppress(OSError, ValueError, TypeError):
            self._load()

    def _reset(self) -> None:
        self._totals, self._fingerprint = Totals(), ""
        self.counted = self._saved = 0  # the number of the last fact in the totals, and in the file

    def figures(self, viewer: Viewer, characters: Collection[str] = ()) -> dict[str, Any]:
        """`characters` are the ids of those whose sheets are never secret."""
        with self._lock:
            self._count(math.inf)
            return self._totals.as_json(viewer, characters)

    def catch_up(self, seconds: float) -> None:
        """Counts for about this long. Does nothing while another thread is counting."""
        if self._lock.acquire(blocking=False):
            try:
                self._count(time.monotonic() + seconds)
            finally:
                self._lock.release()

    def _count(self, deadline: float) -> None:
        with queries.open_readonly(self._data) as database:
            if database is None:
                return self._reset()
            game = stored_kind(self._data, self.campaign, queries.game_of(database, self.campaign))
            if self._fingerprint != self._fingerprint_in(database, game):
                self._reset()
            for fact, _, _ in queries.history(database, self.campaign, self.counted):
                if fact.undoes:
                    for undone in queries.history(database, self.campaign, fact.undoes - 1, fact.undoes + 1):
                        self._totals.add(undone.fact, game, -1)
                self._totals.add(fact, game)
                self.counted = fact.number
                if time.monotonic() > deadline:
                    break
            self._fingerprint = self._fingerprint_in(database, game)
        if self._writes and self.counted - self._saved >= SAVE_EVERY:
            self._save()
        return None

    def _fingerprint_in(self, database: sqlite3.Connection, game: GameKind | None) -> str:
        """It differs if the facts counted are no longer those of the journal, as after a restore or a repair."""
        query = "SELECT rowid, CAST(time || body AS BLOB) FROM facts WHERE campaign = ? AND number = ?"
        rowid, row = database.execute(query, (self.campaign, self.counted)).fetchone() or (0, b"")
        return f"{_VERSION} {game and game.name} {rowid} {zlib.crc32(row)}"

    def _save(self) -> None:
        totals = self._totals
        players = [
            (key, each.name, each.outcomes, [*each.dice.items()], [*each.attempts.items()])
            for key, each in totals.throwers.items()
        ]
        text = json.dumps([self._fingerprint, self.counted, players, [*totals.tests.items()], totals.npcs_secret])
        with suppress(ConfigError):
            write_atomically(self._path, f"{zlib.crc32(text.encode())}\n{text}".encode(), make_folder=True)
        self._saved = self.counted

    def _load(self) -> None:
        checksum, text = self._path.read_bytes().split(b"\n")
        if int(checksum) != zlib.crc32(text):
            return
        fingerprint, counted, players, tests, npcs_secret = json.loads(text)
        totals = Totals(tests=dict(tests), npcs_secret=npcs_secret)
        for key, name, outcomes, dice, attempts in players:
            totals.throwers[key] = Thrower(
                name,
                Counter({tuple(die): count for die, count in dice}),
                Counter({Attempt(*attempt): count for attempt, count in attempts}),
                Counter(outcomes),
            )
        self._totals, self._fingerprint, self.counted, self._saved = totals, fingerprint, counted, counted
