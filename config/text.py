"""Reads a text file however it was saved."""

import codecs
import difflib
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from config.errors import ConfigError

MOST_BYTES = 1_000_000
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_text(path: Path) -> str:
    """With plain line ends and spaces, and accents composed."""
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except FileNotFoundError:
        raise ConfigError(f"{path}: no such file; check the path") from None
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}; name a text file that you may read") from None
    if len(data) > MOST_BYTES:
        raise ConfigError(f"{path}: larger than 1 MB; check that it is the file you meant")
    text = _decode(data)
    if text is None or "\0" in text:
        raise ConfigError(f"{path}: not a text file; save it as plain text in UTF-8")
    text = re.sub("[\ufeff\u200b\x1a]", "", re.sub("[\u00a0\u202f]", " ", text))
    return unicodedata.normalize("NFC", re.sub("\r+\n|\r", "\n", text))


def _decode(data: bytes) -> str | None:
    encodings = [encoding for mark, encoding in _MARKS if data.startswith(mark)]
    if not encodings and b"\0" in data[:2]:
        encodings = ["utf-16-be" if data[0] == 0 else "utf-16-le"]
    for encoding in encodings or ["utf-8", "cp1252"]:
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            continue
    return None


def suggestion(word: str, known: Iterable[str]) -> str:
    """The remedy for a word that is not one of those known."""
    by_case = {each.casefold(): each for each in known}
    close = difflib.get_close_matches(word.casefold(), by_case, 1)
    return f"did you mean {by_case[close[0]]!r}?" if close else f"use one of: {', '.join(by_case.values())}"
