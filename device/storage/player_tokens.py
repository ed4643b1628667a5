"""The secrets that let a phone act as one character's player."""

import json
import logging
import threading
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from config.errors import ConfigError
from config.files.text import write_atomically
from device.storage.token import is_bearer, new_token

log = logging.getLogger(__name__)
VERSION = 1


@dataclass(frozen=True)
class Invite:
    campaign: str
    character: str
    token: str
    joined: bool = False  # a phone has used it


class PlayerTokens:
    """Kept with the data, so that a phone stays joined through restarts. Any thread may use it."""

    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.RLock()
        self._invites: tuple[Invite, ...] = ()
        try:
            stored = (Invite(**each) for each in json.loads(path.read_bytes())["invites"])
            self._invites = tuple(each for each in stored if isinstance(each.token, str))
        except FileNotFoundError:
            pass
        except (OSError, ValueError, LookupError, TypeError):
            log.warning("%s cannot be read; show the players their codes again", path)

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
        text = json.dumps({"version": VERSION, "invites": [asdict(each) for each in invites]})
        try:
            write_atomically(self._path, text.encode(), 0o600)
        except ConfigError as error:
            log.warning("%s; the change to the players' codes lasts until the tray stops", error)
