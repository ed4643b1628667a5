"""How far each campaign's journal has been posted. It is kept in the data folder, without the webhook's address."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

from config.errors import ConfigError
from config.files.writing import write_atomically
from device.integrations.discord.posts import address_hash
from device.storage.data_folder import DataFolder
from device.storage.json_file import json_bytes, read_json

log = logging.getLogger(__name__)
_MAX_UNNOTED = 5  # facts that the journal may be ahead by after a power cut; more means that a backup was restored


class _Position(BaseModel):
    saved: int  # the last fact in the journal
    posted: int  # the last that has been dealt with
    unsure: int = 0  # a fact that was sent and may have arrived


class _Stored(BaseModel):
    webhook: str  # a hash, to notice a change of address
    refusal: str = ""  # why the webhook was given up
    dropped: int = 0  # facts that were due and will not be posted, since the last post that was
    campaigns: dict[str, _Position] = {}


class Due(NamedTuple):
    campaign: str
    number: int
    unsure: bool


class Outbox:
    """For any thread. If the disk refuses a write, posting goes on from memory."""

    def __init__(self, path: Path, address: str) -> None:
        self._path, self._lock = path, threading.Lock()
        self._closed = self._failing = False
        found, webhook = read_json(path, _Stored.model_validate), address_hash(address)
        self._stored = found if found and found.webhook == webhook else _Stored(webhook=webhook)

    @property
    def dropped(self) -> int:
        return self._stored.dropped

    @property
    def refusal(self) -> str:
        return self._stored.refusal

    @property
    def backlog(self) -> int:
        """How many facts have yet to be dealt with."""
        with self._lock:
            return sum(max(0, each.saved - each.posted) for each in self._stored.campaigns.values())

    def next_due(self) -> Due | None:
        """Campaigns are stored in the order in which they were last opened, so the oldest posts come first."""
        with self._lock:
            for campaign, each in self._stored.campaigns.items():
                if each.posted < each.saved:
                    return Due(campaign, each.posted + 1, each.unsure == each.posted + 1)
        return None

    def open_campaign(self, campaign: str, facts: int) -> None:
        """Its facts so far are the past, and are not posted, unless they were already due."""
        with self._changing() as stored:
            position = stored.campaigns.pop(campaign, None)
            if position is None or not 0 <= facts - position.saved <= _MAX_UNNOTED:
                stored.dropped += position.saved - position.posted if position else 0
                position = _Position(saved=facts, posted=facts)
            stored.campaigns[campaign] = position
            self._advance(position, facts)

    def note_saved(self, campaign: str, facts: int) -> None:
        with self._changing() as stored:
            self._advance(stored.campaigns[campaign], facts)

    def _advance(self, position: _Position, facts: int) -> None:
        position.saved = facts
        if self._stored.refusal:
            self._stored.dropped += max(0, facts - position.posted)
            position.posted = facts

    def rename_campaign(self, old: str, new: str | None) -> None:
        """With None, it has been deleted."""
        with self._changing() as stored:
            if (position := stored.campaigns.pop(old, None)) and new:
                stored.campaigns[new] = position
            elif position:
                stored.dropped += position.saved - position.posted

    def note_unsure(self, due: Due, *, unsure: bool) -> None:
        with self._changing() as stored:
            if position := stored.campaigns.get(due.campaign):
                position.unsure = due.number * unsure

    def note_done(self, due: Due, *, posted: bool = False, dropped: bool = False) -> None:
        with self._changing() as stored:
            position = stored.campaigns.get(due.campaign)
            if position and position.posted == due.number - 1:  # or else it was restored or renamed meanwhile
                position.posted = due.number
                stored.dropped = 0 if posted else stored.dropped + dropped

    def set_refusal(self, refusal: str) -> None:
        """While there is one, nothing is due."""
        with self._changing() as stored:
            stored.refusal = refusal
            for position in stored.campaigns.values():
                self._advance(position, position.saved)

    def close(self) -> None:
        """Later changes are not written, since a request that hangs may outlive the tray that made it."""
        with self._lock:
            self._closed = True

    @contextmanager
    def _changing(self) -> Iterator[_Stored]:
        with self._lock:
            yield self._stored
            try:
                if not self._closed:
                    write_atomically(
                        self._path,
                        json_bytes(DataFolder.discord_outbox, self._stored.model_dump()),
                        0o600,
                        make_folder=True,
                    )
                self._failing = False
            except ConfigError as error:
                if not self._failing:
                    log.warning("%s; after a restart, some rolls may be posted again or not at all", error)
                self._failing = True
