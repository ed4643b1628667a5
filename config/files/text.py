"""Reads a text file however it was saved, and writes one safely."""

import codecs
import math
import os
import re
import unicodedata
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from charset_normalizer import from_bytes

from config.errors import ConfigError

MAX_BYTES = 1_000_000
_NARROW_ENCODINGS = ["utf_8", "cp1252"]
_WIDE_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]


class TextFile(NamedTuple):
    path: Path
    text: str  # with plain line ends and spaces, and accents composed
    warnings: tuple[str, ...] = ()


def decode(path: Path, data: bytes) -> TextFile:
    """`path` only names the file in messages."""
    encodings = _WIDE_ENCODINGS if b"\0" in data or data == codecs.BOM_UTF16_LE else _NARROW_ENCODINGS
    matches = from_bytes(data, cp_isolation=encodings, threshold=math.inf, preemptive_behaviour=False)
    # The library's own ranking puts Windows-1252 first for some short files that are valid UTF-8.
    match = min(matches, key=lambda each: each.encoding != "utf_8", default=None)
    if match is None or "\0" in str(match):
        raise ConfigError(f"{path}: not a text file; save it as plain text or CSV, in UTF-8")
    text = re.sub("[\ufeff\u200b\x1a]", "", re.sub("[\u00a0\u202f]", " ", str(match)))
    text = unicodedata.normalize("NFC", re.sub("\r+\n|\r", "\n", text))
    guessed = match.encoding == "cp1252" and not data.isascii()
    warning = f"{path}: it was read as Windows-1252; if any letter looks wrong, save it as UTF-8"
    return TextFile(path, text, (warning,) if guessed else ())


def read_file(path: Path, max_bytes: int = MAX_BYTES) -> TextFile:
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except FileNotFoundError:
        raise ConfigError(f"{path}: no such file; check the path") from None
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}; name a text file that you may read") from None
    if len(data) > max_bytes:
        raise ConfigError(f"{path}: larger than {max_bytes // 10**6} MB; check that it is the file you meant")
    return decode(path, data)


def read_text(path: Path, max_bytes: int = MAX_BYTES) -> str:
    return read_file(path, max_bytes).text


def write_atomically(path: Path, data: bytes, mode: int = 0o644, *, make_folder: bool = False) -> None:
    """After a power cut the file is the old one or the new one, and never part of either."""
    path = path.resolve()  # a link stays a link
    part = path.with_name(f".{path.name}.part")
    try:
        if make_folder:
            path.parent.mkdir(parents=True, exist_ok=True)
        with open(os.open(part, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, mode), "wb") as file:  # noqa: PTH123
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        part.replace(path)
    except OSError as error:
        with suppress(OSError):
            part.unlink()
        raise ConfigError(f"{path}: not saved ({error.strerror}); check the disk and the permissions") from None
