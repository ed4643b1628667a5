"""The settings in force, and changes to them while the tray runs."""

import json
import logging
import os
import stat
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import reduce
from pathlib import Path
from typing import Any

from pydantic import BaseModel, SecretStr, TypeAdapter, ValidationError

from config.document import Document
from config.errors import ConfigError
from config.files.text import read_text, write_atomically
from config.files.toml_file import find_key
from config.files.validation import problems_in
from config.settings import Settings, load_settings, read_settings

log = logging.getLogger(__name__)
OVERRIDES_FILE = "settings-changes.json"


class _Override(BaseModel):
    """A change kept in the data folder. It lapses when someone changes the same key in the settings file."""

    value: Any
    file_value: Any


_OVERRIDES = TypeAdapter(dict[str, _Override])


class SettingsStore:
    """Keys are dotted paths, such as `bridge.sound` or `rules.sets.d10_zero`.

    A change goes into the settings file, comments kept. Where there is none, or it is read-only as on an installed
    tray, the change goes into the data folder.
    """

    def __init__(self, path: Path | None, data: Path, settings: Settings) -> None:
        """`settings` is what was read from `path`, with any options from the command line."""
        self.path, self.overrides_path = path, data / OVERRIDES_FILE
        self.settings = self._from_file = settings
        self.listeners: list[Callable[[Settings], None]] = []  # called after a change, on the thread that made it
        self._lock = threading.Lock()
        self._overrides: dict[str, _Override] = {}
        self._load_overrides()

    @property
    def file_is_writable(self) -> bool:
        return self.path is not None and all(
            os.access(each, os.W_OK) for each in (self.path, self.path.resolve().parent)
        )

    @property
    def overridden(self) -> list[str]:
        """The keys whose values come from the data folder."""
        return list(self._overrides)

    def value(self, key: str) -> Any:
        """As plain data, secrets included."""
        return _value_of(self.settings, key)

    def change(self, changes: Mapping[str, Any]) -> Settings:
        """All of them or, with a ConfigError, none."""
        with self._lock:
            settings = _with_changes(self.settings, changes)
            values = {key: _value_of(settings, key) for key in changes}
            if self.path and self.file_is_writable:
                self._write_file(self.path, values)
                self._from_file = _with_changes(self._from_file, values)
                overrides = {key: each for key, each in self._overrides.items() if key not in values}
            else:
                overrides = self._overrides | {
                    key: _Override(value=value, file_value=_value_of(self._from_file, key))
                    for key, value in values.items()
                }
            self._write_overrides({key: each for key, each in overrides.items() if each.value != each.file_value})
            self.settings = settings
            self._notify()
            return settings

    def reload_overrides(self) -> None:
        """For when a backup has replaced the data folder."""
        with self._lock:
            self.settings, self._overrides = self._from_file, {}
            self._load_overrides()
            self._notify()

    def _notify(self) -> None:
        for listener in self.listeners:
            listener(self.settings)

    def _load_overrides(self) -> None:
        try:
            if not self.overrides_path.exists():
                return
            stored = _OVERRIDES.validate_json(read_text(self.overrides_path))
        except (OSError, ConfigError, ValidationError):
            log.warning("%s cannot be read, so the settings changed on the page are not in force", self.overrides_path)
            return
        for key, override in stored.items():
            with suppress(ConfigError):  # a key or value that this release does not have
                changed = _with_changes(self.settings, {key: override.value})
                if _value_of(self._from_file, key) == override.file_value:
                    self.settings, self._overrides[key] = changed, override

    def _write_overrides(self, overrides: dict[str, _Override]) -> None:
        if overrides or self.overrides_path.exists():
            text = json.dumps({key: dict(each) for key, each in overrides.items()}, indent=2)
            write_atomically(self.overrides_path, text.encode(), 0o600, make_folder=True)
        self._overrides = overrides

    def _write_file(self, path: Path, values: Mapping[str, Any]) -> None:
        import tomlkit  # noqa: PLC0415 (commands that only read the settings must start quickly)

        document = tomlkit.parse(Document(path).text)
        for key, value in values.items():
            *sections, name = key.split(".")
            table: Any = document
            for section in sections:
                inline = isinstance(table, tomlkit.items.InlineTable)
                spelling = find_key(table, section) or section
                table.setdefault(spelling, tomlkit.inline_table() if inline else {})
                table = table[spelling]
            table[find_key(table, name) or name] = value
        text = tomlkit.dumps(document)
        has_secret = bool(read_settings(Document(path, text)).discord.webhook)
        mode = stat.S_IMODE(path.stat().st_mode) & (~stat.S_IRWXO if has_secret else ~0)
        write_atomically(path, text.encode(), mode)


def open_store(path: Path | None, data: Path) -> SettingsStore:
    return SettingsStore(path, data, load_settings(path))


def _plain(value: Any) -> Any:
    if isinstance(value, SecretStr):
        return value.get_secret_value()
    return list(value) if isinstance(value, tuple) else value


def _value_of(settings: Settings, key: str) -> Any:
    section, *rest = key.split(".")
    table = settings.rulings(rest.pop(0)) if section == "rules" else getattr(settings, section)
    return _plain(reduce(getattr, rest, table))


def _with_changes(settings: Settings, changes: Mapping[str, Any]) -> Settings:
    data = settings.model_dump()
    data["discord"]["webhook"] = _plain(settings.discord.webhook)
    for key, value in changes.items():
        *sections, name = key.split(".")
        reduce(lambda table, section: table.setdefault(section, {}), sections, data)[name] = value
    try:
        return Settings.model_validate(data)
    except ValidationError as errors:
        raise ConfigError(str(problems_in(errors)[0])) from None
