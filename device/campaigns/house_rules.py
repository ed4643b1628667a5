"""Passes an edit of the settings file's house rules on to the campaigns, which each have their own."""

from dataclasses import replace
from pathlib import Path

from config.files.writing import Content, write_together
from config.settings.store import SettingsStore
from device.storage.campaign_records import all_records
from device.storage.data_folder import DataFolder
from device.storage.json_file import json_bytes, read_json


def follow_settings_file(data: DataFolder, store: SettingsStore) -> None:
    """Call it at start-up.

    What the file said at the last start is not backed up, so a restored campaign keeps its rules on any tray.
    """
    settings = store.file_settings
    seen = read_json(data.rules_seen, lambda fields: {game: dict(rules) for game, rules in fields["rules"].items()})
    if seen == settings.rules or (seen is not None and not store.path and not settings.rules):
        return
    changes: dict[Path, Content] = {data.rules_seen: json_bytes(DataFolder.rules_seen, {"rules": settings.rules})}
    for record in all_records(data) if seen is not None else ():
        old, new = (each.get(record.game, {}) for each in (seen or {}, settings.rules))
        if edited := {rule for rule in old | new if old.get(rule) != new.get(rule)}:
            now = {rule: value for rule, value in vars(settings.rulings(record.game)).items() if rule in edited}
            changes |= replace(record, rules={**record.rules, **now}).as_change(data)
    write_together(data.path, changes)
