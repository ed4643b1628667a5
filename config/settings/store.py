"""The settings in force, and changes to them while the tray runs."""

import json
import logging
import os
import stat
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import SecretStr, ValidationError

from config.document import Document
from config.errors import ConfigError
from config.files.toml_file import find_key
from config.files.validation import problems_in
from config.files.writing import Changes, Restricted, write_atomically, write_together
from config.settings import Settings, load_settings, read_settings
from config.settings.camera_source import without_password

log = logging.getLogger(__name__)
# These go into a backup. The others that the page can change are secrets, or name this tray's hardware.
_PORTABLE = ("table.gm_colour", "bridge.sound", "bridge.brightness", "oled.sleep_minutes", "discord.picture")

# By key: its `value`, and the `file_value` that the settings file had then. A change lapses once the file has another.
# One from a backup has no `file_value` until the tray has started.
_Entries = dict[str, dict[str, Any]]


class SettingsStore:
    """Keys are dotted paths, such as `bridge.sound`.

    A change is kept in a file of the data folder. It is also written into the settings file, if that is allowed.
    """

    def __init__(self, path: Path | None, changes_path: Path, settings: Settings) -> None:
        """`settings` is what was read from `path`, with any options from the command line."""
        self.path, self.changes_path, self.file_settings = path, changes_path, settings
        self.listeners: list[Callable[[Settings], None]] = []  # called after a change, on the thread that made it
        self._lock, self.settings, self._entries = threading.Lock(), settings, _Entries()
        self._load()

    @property
    def file_is_writable(self) -> bool:
        return self.path is not None and all(
            os.access(each, os.W_OK) for each in (self.path, self.path.resolve().parent)
        )

    @property
    def overridden(self) -> list[str]:
        """The keys whose values are not those of the settings file."""
        return [key for key, entry in self._entries.items() if entry["value"] != entry["file_value"]]

    def value(self, key: str) -> Any:
        """As plain data, secrets included."""
        return _value_of(self.settings, key)

    def portable_values(self) -> dict[str, Any]:
        return {key: self.value(key) for key in _PORTABLE}

    def change(self, changes: Mapping[str, Any], also: Changes | None = None) -> Settings:
        """All of them and `also`, which are other files of the data folder; or, with a ConfigError, nothing."""
        with self._lock:
            settings = _with_changes(self.settings, changes)
            values = {key: _value_of(settings, key) for key in changes}
            self._save(self._entries | self._entries_for(values), also or {})
            self.settings = settings
            if values and self.path and self.file_is_writable:
                self._copy_to_file(self.path, values)
            self._notify()
            return settings

    def reload(self) -> None:
        """For a tray that starts, or has had a backup restored. Changes that have lapsed are dropped from the disk."""
        with self._lock:
            if self._load() != self._entries:
                with suppress(ConfigError):
                    self._save(self._entries, {})
            self._notify()

    def _notify(self) -> None:
        for listener in self.listeners:
            listener(self.settings)

    def _entries_for(self, values: Mapping[str, Any]) -> _Entries:
        return {
            key: {"value": value, "file_value": _value_of(self.file_settings, key)} for key, value in values.items()
        }

    def _load(self) -> _Entries:
        """Returns all that were stored, whether or not they are in force."""
        settings, stored, values = self.file_settings, _Entries(), {}
        with suppress(OSError):
            stored = _parse(self.changes_path.read_bytes())
        for key, entry in stored.items():
            with suppress(ConfigError):  # a damaged key or value
                changed = _with_changes(settings, {key: entry["value"]})
                if "file_value" not in entry or entry["file_value"] == _value_of(self.file_settings, key):
                    settings, values[key] = changed, entry["value"]
        self.settings, self._entries = settings, self._entries_for(values)
        return stored

    def _save(self, entries: _Entries, also: Changes) -> None:
        kept = {
            key: entry for key, entry in entries.items() if key in _PORTABLE or entry["value"] != entry["file_value"]
        }
        content = Restricted(json.dumps(kept, indent=2).encode(), 0o600) if kept else None
        write_together(self.changes_path.parent, {self.changes_path: content, **also})
        self._entries = kept

    def _copy_to_file(self, path: Path, values: Mapping[str, Any]) -> None:
        """The change is in force already, whether or not this is done."""
        try:
            _edit_file(path, values)
            self.file_settings = _with_changes(self.file_settings, values)
            self._save(self._entries | self._entries_for(values), {})
        except ConfigError as error:
            log.warning("%s (the change is kept in %s)", error, self.changes_path)


def open_store(path: Path | None, changes_path: Path) -> SettingsStore:
    return SettingsStore(path, changes_path, load_settings(path))


def portable_changes(stored: bytes) -> dict[str, Any]:
    """The values, in a file of changes, that go into a backup."""
    return {key: entry["value"] for key, entry in _parse(stored).items() if key in _PORTABLE}


def local_changes(stored: bytes) -> _Entries:
    """The entries, in a file of changes, that a restore leaves alone."""
    return {key: entry for key, entry in _parse(stored).items() if key not in _PORTABLE}


def _parse(stored: bytes) -> _Entries:
    with suppress(ValueError, AttributeError, RecursionError):
        entries = json.loads(stored).items()
        return {
            key: each for key, each in entries if key.count(".") == 1 and isinstance(each, dict) and "value" in each
        }
    return {}


def _edit_file(path: Path, values: Mapping[str, Any]) -> None:
    """Its comments stay. Once it holds a secret, other users may not read it."""
    import tomlkit  # noqa: PLC0415 (commands that only read the settings must start quickly)

    document: Any = tomlkit.parse(Document(path).text)
    for key, value in values.items():
        section, name = key.split(".")
        table = document.setdefault(find_key(document, section) or section, {})
        table[find_key(table, name) or name] = value
    text = tomlkit.dumps(document)
    settings = read_settings(Document(path, text))
    has_secret = settings.discord.webhook or without_password(settings.camera.source) != settings.camera.source
    write_atomically(path, text.encode(), stat.S_IMODE(path.stat().st_mode) & (~stat.S_IRWXO if has_secret else ~0))


def _plain(value: Any) -> Any:
    if isinstance(value, SecretStr):
        return value.get_secret_value()
    return list(value) if isinstance(value, tuple) else value


def _value_of(settings: Settings, key: str) -> Any:
    section, name = key.split(".")
    return _plain(getattr(getattr(settings, section), name))


def _with_changes(settings: Settings, changes: Mapping[str, Any]) -> Settings:
    data = settings.model_dump()
    data["discord"]["webhook"] = _plain(settings.discord.webhook)
    for key, value in changes.items():
        section, name = key.split(".")
        if not isinstance(data.get(section), dict) or name not in data[section]:
            raise ConfigError(f"there is no setting {key}")
        data[section][name] = value
    try:
        return Settings.model_validate(data)
    except ValidationError as errors:
        raise ConfigError(str(problems_in(errors)[0])) from None
