"""Reads a text file however it was saved."""

import codecs
import math
import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from charset_normalizer import from_bytes

from config.errors import ConfigError

MAX_BYTES = 10_000_000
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


def read_bytes(path: Path, max_bytes: int = MAX_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except FileNotFoundError:
        raise ConfigError(f"{path}: no such file; check the path") from None
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}; name a text file that you may read") from None
    if len(data) > max_bytes:
        raise ConfigError(f"{path}: larger than {max_bytes // 10**6} MB; check that it is the file you meant")
    return data


def read_file(path: Path, max_bytes: int = MAX_BYTES) -> TextFile:
    return decode(path, read_bytes(path, max_bytes))


def read_text(path: Path, max_bytes: int = MAX_BYTES) -> str:
    return read_file(path, max_bytes).text
