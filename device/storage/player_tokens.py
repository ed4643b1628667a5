"""The secrets that let a phone act as one character's player."""

import logging
import threading
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from config.errors import ConfigError
from config.files.writing import write_atomically
from device.storage.data_folder import DataFolder
from device.storage.json_file import json_bytes, read_json
from device.storage.token import is_bearer, new_token

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Invite:
    campaign: str
    character: str
    token: str
    joined: bool = False  # a phone has used it


def _parse(fields: dict[str, Any]) -> tuple[Invite, ...]:
    return tuple(Invite(**each) for each in fields["invites"])


class PlayerTokens:
    """Kept with the data, so that a phone stays joined through restarts. Any thread may use it."""

    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.RLock()
        self._invites = read_json(path, _parse) or ()

    def find(self, campaign: str, character: str) -> Invite | None:
        return next((each for each in self._invites if (each.campaign, each.character) == (campaign, character)), None)

    def matching(self, authorization: str) -> Invite | None:
        return next((each for each in self._invites if is_bearer(authorization, each.token)), None)

    def invite(self, campaign: str, character: str) -> Invite:
        """The code stays the same until it is withdrawn, so showing it again shuts no phone out."""
        with self._lock:
            if not (invite := self.find(campaign, character)):
                self._save((*self._invites, invite := Invite(campaign, character, new_token())))
            return invite

    def mark_joined(self, invite: Invite) -> None:
        self._update(lambda each: replace(each, joined=True) if each == invite else each)

    def withdraw(self, campaign: str, character: str) -> None:
        self._update(lambda each: None if (each.campaign, each.character) == (campaign, character) else each)

    def rename_campaign(self, old: str, new: str) -> None:
        self._update(lambda each: replace(each, campaign=new) if each.campaign == old else each)

    def forget_campaign(self, campaign: str) -> None:
        self._update(lambda each: None if each.campaign == campaign else each)

    def _update(self, change: Callable[[Invite], Invite | None]) -> None:
        with self._lock:
            if (invites := tuple(filter(None, map(change, self._invites)))) != self._invites:
                self._save(invites)

    def _save(self, invites: tuple[Invite, ...]) -> None:
        self._invites = invites
        stored = json_bytes(DataFolder.player_tokens, {"invites": [asdict(each) for each in invites]})
        try:
            write_atomically(self._path, stored, 0o600)
        except ConfigError as error:
            log.warning("%s; the change to the players' codes lasts until the tray stops", error)
