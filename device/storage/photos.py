"""Players' photos of their own dice, kept so that the GM can look at them."""

import re
import secrets
from contextlib import suppress
from pathlib import Path

from config.files.writing import write_atomically

MAX_PHOTOS = 200


class PhotoStore:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def add(self, jpeg: bytes) -> str:
        """Returns its name."""
        name = secrets.token_hex(8)
        write_atomically(self._path(name), jpeg, make_folder=True)
        return name

    def remove(self, name: str) -> None:
        self._path(name).unlink(missing_ok=True)

    def prune(self) -> None:
        """Keeps the newest."""
        with suppress(OSError):
            for path in sorted(self._folder.glob("*.jpg"), key=lambda path: path.stat().st_mtime)[:-MAX_PHOTOS]:
                path.unlink()

    def read(self, name: str) -> bytes | None:
        with suppress(OSError):
            return self._path(name).read_bytes() if re.fullmatch(r"[0-9a-f]{16}", name) else None
        return None

    def _path(self, name: str) -> Path:
        return self._folder / f"{name}.jpg"
