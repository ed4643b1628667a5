"""The small JSON files of the data folder. Nothing that is wrong with one of them may stop the tray."""

import json
import logging
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from device.storage.data_folder import DataFolder, StoredFile

log = logging.getLogger(__name__)
T = TypeVar("T")


def read_json(path: Path, parse: Callable[[dict[str, Any]], T]) -> T | None:
    """None if the file is missing, or `parse` raises. It is given the fields without `version`.

    The version is not asked for: the journal's stands for the whole folder, so another one here is only damage.
    """
    try:
        fields = json.loads(path.read_bytes())
        return parse({key: value for key, value in fields.items() if key != "version"})
    except (FileNotFoundError, NotADirectoryError):
        pass
    except (OSError, ValueError, TypeError, LookupError, AttributeError, RecursionError):
        log.warning("%s is damaged, and is not used", path)
    return None


def json_bytes(stored: StoredFile, fields: Mapping[str, Any]) -> bytes:
    return json.dumps({"version": stored.version, **fields}, indent=2).encode()


def damaged_files(data: DataFolder) -> list[Path]:
    """The JSON files that cannot be parsed, or whose version is not this release's."""

    def is_sound(path: Path, stored: StoredFile) -> bool:
        try:
            return stored.version in (None, json.loads(path.read_bytes()).get("version", stored.version))
        except (OSError, ValueError, AttributeError, RecursionError):
            return False

    listed = (each for each in data.files() if each[1].name.endswith(".json"))
    return [path for path, stored in listed if not is_sound(path, stored)]
