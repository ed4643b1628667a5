"""The secret that lets a phone act as the GM."""

import logging
import secrets
from pathlib import Path

from config.errors import ConfigError
from config.files.text import write_atomically

log = logging.getLogger(__name__)
_LENGTH = 20  # 120 bits, and few enough for a QR code on 64 rows of pixels


class Token:
    """Kept with the data, so that the GM's phone still works after a restart."""

    def __init__(self, path: Path) -> None:
        self._path, self.text = path, ""

    def load(self) -> None:
        """Makes one if there is none. Until this is called, nothing matches."""
        try:
            self.text = self._path.read_text("ascii").strip()
        except (OSError, UnicodeDecodeError):
            self.text = ""
        if len(self.text) < _LENGTH:
            self.renew()

    def renew(self) -> None:
        self.text = secrets.token_urlsafe(_LENGTH)[:_LENGTH]
        try:
            write_atomically(self._path, self.text.encode(), 0o600)
        except ConfigError as error:
            log.warning("%s; the new code lasts until the tray stops", error)

    def matches(self, authorization: str) -> bool:
        return bool(self.text) and secrets.compare_digest(authorization.encode(), f"Bearer {self.text}".encode())
