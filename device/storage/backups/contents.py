"""The files that go into a backup. They include whatever decides a result, wherever it is kept."""

import json
import logging
import re
import sqlite3
from collections.abc import Callable, Container, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from config.errors import ConfigError
from config.files.text import MAX_BYTES
from config.files.toml_file import TomlFile
from config.settings.store import SettingsStore, portable_changes
from device.storage.campaign_records import (
    DEFAULT_CAMPAIGN,
    all_records,
    current_campaign,
    current_campaign_change,
    party_path,
)
from device.storage.data_folder import CampaignFolder, DataFolder, described

log = logging.getLogger(__name__)
CHARTS = (DataFolder.charts, CampaignFolder.charts)


@dataclass(frozen=True)
class Surroundings:
    """What a tray has outside its data folder."""

    store: SettingsStore | None = None  # None where the settings file is not known
    campaign: str | None = None  # the one in play
    parties: Mapping[str, Path] = field(default_factory=dict)  # from --party, by campaign
    add_unsaved: Callable[[sqlite3.Connection], object] | None = None  # puts what waits under NOT SAVED into a journal


def belongs_in_backup(name: str) -> bool:
    """An allow-list, so that no token gets into a backup, and no backup can write outside the data folder."""
    stored = described(name)
    return bool(stored and stored.backed_up and stored is not DataFolder.journal and is_portable(name))


def is_portable(name: str) -> bool:
    """Whether this relative path means the same on Linux, macOS and Windows, and stays inside its folder."""
    return name.isprintable() and all(re.fullmatch(r'[^.\\:*?"<>|][^\\:*?"<>|]*', part) for part in name.split("/"))


def backed_up_files(data: DataFolder, surroundings: Surroundings) -> dict[str, bytes]:
    """By their paths within the data folder."""
    files = {
        path: database_bytes(path) if path == data.lessons else path.read_bytes()
        for path, stored in data.files()
        if belongs_in_backup(name_within(data, path)) and not (stored in CHARTS and path.stat().st_size > MAX_BYTES)
    }
    store = surroundings.store
    if changes := portable_changes(files.pop(data.settings_changes, b"")) | (store.portable_values() if store else {}):
        files[data.settings_changes] = json.dumps({key: {"value": each} for key, each in changes.items()}).encode()
    current = current_campaign(data, store.settings.table.campaign if store else DEFAULT_CAMPAIGN)
    for record in all_records(data):
        if record.name == (surroundings.campaign or current):
            files |= current_campaign_change(data, record.name, None)
        configured = store.settings.table.party if store else ""
        source = surroundings.parties.get(record.name) or party_path(data, record.name, configured)
        inside = source in (data.party, data.campaign(record.name).party)
        files |= _self_contained(source, source if inside else data.campaign(record.name).party, files)
        if not inside and source.is_file():
            files |= replace(record, own_party=True).as_change(data)
    return {name_within(data, path): content for path, content in files.items()}


def _self_contained(source: Path, target: Path, included: Container[Path]) -> dict[Path, bytes]:
    """What it takes for the party to be at `target` with all its charts. A broken one is taken as it is."""
    from config.party.copying import party_files  # noqa: PLC0415 (it loads every game's schema)

    if not source.is_file():
        return {}
    try:
        party = TomlFile(source)
        charts = party.get("charts")
        written = [Path(str(each)) for each in charts.values()] if isinstance(charts, dict) else []
        if source != target or any(each.is_absolute() or source.parent / each not in included for each in written):
            return party_files(party, target)
    except ConfigError as error:
        log.warning("%s (the backup has the file as it is, and the party as it was last played)", error)
    return {target: source.read_bytes()}


def name_within(data: DataFolder, path: Path) -> str:
    return path.relative_to(data.path).as_posix()


def database_bytes(path: Path) -> bytes:
    """Through SQLite, since the file may be in the middle of a change."""
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(path)) as database:
        return database.serialize()
    return path.read_bytes()
