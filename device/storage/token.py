"""The secret that lets a phone act as the GM, or Foundry ask for rolls."""

import logging
import secrets
from pathlib import Path

from config.errors import ConfigError
from config.files.writing import write_atomically

log = logging.getLogger(__name__)
_LENGTH = 20  # 120 bits, and few enough for a QR code on 64 rows of pixels


def new_token() -> str:
    return secrets.token_urlsafe(_LENGTH)[:_LENGTH]


def is_bearer(authorization: str, token: str) -> bool:
    return bool(token) and secrets.compare_digest(authorization.encode(), f"Bearer {token}".encode())


class Token:
    """Kept with the data, so that the GM's phone still works after a restart."""

    def __init__(self, path: Path) -> None:
        self._path, self.text, self._stored = path, "", ""

    def load(self) -> None:
        """Makes one if there is none. Until this is called, nothing matches."""
        self.refresh()
        if not self.text:
            self.renew()

    def refresh(self) -> None:
        """Takes up a token that another process has written, as `dicetray address --renew` does."""
        try:
            stored = self._path.read_text("ascii").strip()
        except (OSError, UnicodeDecodeError):
            return
        if stored != self._stored and len(stored) >= _LENGTH:
            self.text = self._stored = stored

    def renew(self) -> None:
        self.text = new_token()
        try:
            write_atomically(self._path, self.text.encode(), 0o600)
            self._stored = self.text
        except ConfigError as error:
            log.warning("%s; the new code lasts until the tray stops", error)

    def matches(self, authorization: str) -> bool:
        return is_bearer(authorization, self.text)
