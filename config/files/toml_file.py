"""Reads a TOML file, and names the line of a mistake in it. It does not import pydantic, which is slow to load."""

import re
import tomllib
from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from config.errors import ConfigError
from config.files.text import TextFile, read_file

Place = Sequence[str | int]


class Problem(NamedTuple):
    place: Place
    message: str

    def __str__(self) -> str:
        keys = ".".join(part for part in self.place if isinstance(part, str))
        return f"{keys}: {self.message}" if keys else self.message


def normalize_key(key: str) -> str:
    """`Die PX`, `die-px` and `die_px` are one key."""
    return re.sub(r"[\s_-]+", "_", key.strip()).casefold()


def find_key(table: Any, name: str) -> str | None:
    """The key of `table` that means `name`, as the file spells it."""
    return name if name in table else next((key for key in table if normalize_key(key) == normalize_key(name)), None)


def excerpt(value: object) -> str:
    """A short quotation for an error, cut off before any part of a webhook's address, which is a secret."""
    return repr(re.sub(r"(?is)(://|webhook).*", r"\1...", str(value))[:40])


class TomlFile:
    def __init__(self, path: Path, text: str | None = None) -> None:
        """`text` replaces the file's own, to try an edit before it is saved."""
        self.path, self.text, self.warnings = read_file(path) if text is None else TextFile(path, text)
        try:
            self.data = tomllib.loads(self.text)
        except tomllib.TOMLDecodeError as error:
            raise ConfigError(self._syntax_message(str(error))) from None
        except (RecursionError, ValueError):
            raise ConfigError(f"{path}: a value is too long or too deeply nested; write it plainly") from None

    def get(self, name: str, default: object = None) -> Any:
        """A top-level value."""
        return self.data.get(find_key(self.data, name) or name, default)

    def error(self, place: Place, message: str) -> ConfigError:
        line = self._line_of(place)
        return ConfigError(f"{self.path}{f', line {line}' if line else ''}: {Problem(place, message)}")

    def _line_of(self, place: Place) -> int:
        """No TOML library keeps positions, so this finds the fewest first lines that hold as much of `place` as the
        whole file does. A missing key is thus blamed on its table's heading. 0 if none of `place` is there."""
        lines, depth, start = self.text.split("\n"), _depth(self.data, place), 0
        if depth > 1 and isinstance(index := place[1], int):  # one of perhaps thousands of tables: search it alone
            heading = re.compile(rf"""(?i)\s*\[\[\s*["']?{re.escape(str(place[0]))}["']?\s*\]\]""")
            starts = [number for number, line in enumerate(lines) if heading.match(line)]
            if len(starts) == len(self.get(str(place[0]))):
                start, place = starts[index], (place[0], 0, *place[2:])
                lines = lines[start : next(iter(starts[index + 1 :]), None)]

        def depth_within(count: int) -> int:
            for closer in ("", "]", "]}", '"""', "'''"):  # the cut may fall inside a value of several lines
                with suppress(tomllib.TOMLDecodeError):
                    return _depth(tomllib.loads("\n".join([*lines[:count], closer])), place)
            return 0

        return start + bisect_left(range(len(lines)), depth, key=depth_within)

    def _syntax_message(self, toml_error: str) -> str:
        lines = self.text.rstrip("\n").split("\n")
        match = re.search(r"line (\d+)", toml_error)
        number = min(int(match[1]), len(lines)) if match else len(lines)
        line = lines[number - 1].strip()
        if re.search("[\u201c\u201d\u201e\u2018\u2019]", line.split("#")[0]):
            remedy = 'use straight quotes ("), not curly ones'
        elif "\\" in line:
            remedy = "put text with backslashes in 'single quotes'"
        elif re.search("overwrite|twice|Duplicate", toml_error):
            remedy = "it is given twice; remove one"
        else:
            remedy = (
                'write key = value, with "quotes" round text and round keys with spaces or accents,'
                " and true or false in small letters"
            )
        return f"{self.path}, line {number}: cannot read {excerpt(line)}; {remedy}"


def _depth(data: Any, place: Place) -> int:
    """How many steps of `place` can be followed into `data`."""
    for depth, step in enumerate(place):
        if isinstance(data, dict) and (key := find_key(data, str(step))) is not None:
            data = data[key]
        elif isinstance(data, list) and isinstance(step, int) and step < len(data):
            data = data[step]
        else:
            return depth
    return len(place)
