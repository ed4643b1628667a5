"""How far each campaign's journal has been posted. It is kept in the data folder, without the webhook's address."""

import hashlib
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel, ValidationError

from config.errors import ConfigError
from config.files.text import write_atomically

log = logging.getLogger(__name__)
_MAX_MESSAGES = 500  # as far back as undo reaches
_MAX_UNNOTED = 5  # facts that the journal may be ahead by after a power cut; more means that a backup was restored


class _Position(BaseModel):
    saved: int  # the last fact in the journal
    posted: int  # the last that has been dealt with
    unsure: int = 0  # a fact that was sent and may have arrived
    messages: dict[int, str] = {}  # Discord's id for each fact's post, or "" if its reply had none


class _Stored(BaseModel):
    version: Literal[1] = 1
    webhook: str  # a hash, to notice a change of address
    refusal: str = ""  # why the webhook was given up
    campaigns: dict[str, _Position] = {}


class Due(NamedTuple):
    campaign: str
    number: int
    unsure: bool
    messages: dict[int, str]


class Outbox:
    """For any thread. If the disk refuses a write, posting goes on from memory."""

    def __init__(self, path: Path, address: str) -> None:
        self._path, self._lock = path, threading.Lock()
        self._closed = self._failing = False
        self._stored = _Stored(webhook=hashlib.sha256(address.encode()).hexdigest()[:16])
        try:
            found = _Stored.model_validate_json(path.read_bytes())
            self._stored = found if found.webhook == self._stored.webhook else self._stored
        except FileNotFoundError:
            pass
        except (OSError, ValidationError):
            log.warning("%s cannot be read, so posting to Discord starts afresh with the next roll", path)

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
                    return Due(campaign, each.posted + 1, each.unsure == each.posted + 1, dict(each.messages))
        return None

    def open_campaign(self, campaign: str, facts: int) -> None:
        """Its facts so far are the past, and are not posted, unless they were already due."""
        with self._changing() as stored:
            position = stored.campaigns.pop(campaign, None)
            if position is None or not 0 <= facts - position.saved <= _MAX_UNNOTED:
                position = _Position(saved=facts, posted=facts)
            stored.campaigns[campaign] = position
            self._advance(position, facts)

    def note_saved(self, campaign: str, facts: int) -> None:
        with self._changing() as stored:
            self._advance(stored.campaigns[campaign], facts)

    def _advance(self, position: _Position, facts: int) -> None:
        position.saved = facts
        position.posted = facts if self._stored.refusal else position.posted

    def note_unsure(self, due: Due, *, unsure: bool) -> None:
        with self._changing() as stored:
            stored.campaigns[due.campaign].unsure = due.number * unsure

    def note_done(self, due: Due, message: str | None = None) -> None:
        with self._changing() as stored:
            position = stored.campaigns[due.campaign]
            if position.posted == due.number - 1:  # or else a backup was restored meanwhile
                position.posted = due.number
                if message is not None:
                    position.messages = dict([*position.messages.items(), (due.number, message)][-_MAX_MESSAGES:])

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
                    write_atomically(self._path, self._stored.model_dump_json().encode(), 0o600, make_folder=True)
                self._failing = False
            except ConfigError as error:
                if not self._failing:
                    log.warning("%s; after a restart, some rolls may be posted again or not at all", error)
                self._failing = True
