"""What is recorded of each campaign beside its facts, and which one is current."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from device.storage.data_folder import CampaignFolder, DataFolder
from device.storage.json_file import json_bytes, read_json

DEFAULT_CAMPAIGN = "main"


@dataclass(frozen=True)
class CampaignRecord:
    name: str
    game: str
    own_party: bool = True  # or else the one that the settings name, or the data folder's
    rules: Mapping[str, Any] = field(default_factory=dict)  # the house rules in force

    def __post_init__(self) -> None:
        if not (isinstance(self.name, str) and isinstance(self.game, str) and isinstance(self.rules, Mapping)):
            raise TypeError("not a campaign's record")

    def as_change(self, data: DataFolder) -> dict[Path, bytes]:
        return {data.campaign(self.name).record: json_bytes(CampaignFolder.record, asdict(self))}


def _read(folder: CampaignFolder) -> CampaignRecord | None:
    return read_json(folder.record, lambda fields: CampaignRecord(**fields))


def read_record(data: DataFolder, name: str) -> CampaignRecord | None:
    """None if it is missing or damaged. Opening the campaign writes it again."""
    record = _read(data.campaign(name))
    return record if record and record.name == name else None


def all_records(data: DataFolder) -> list[CampaignRecord]:
    records = ((folder, _read(folder)) for folder in data.campaign_folders())
    return [record for folder, record in records if record and data.campaign(record.name).path == folder.path]


def recorded_campaigns(data: DataFolder) -> dict[str, str]:
    """The game of each campaign, by the campaign's name."""
    return {record.name: record.game for record in all_records(data)}


def party_path(data: DataFolder, name: str, configured: str) -> Path:
    """`configured` is the party that the settings name, if they name one."""
    own, record = data.campaign(name).party, read_record(data, name)
    return own if own.exists() or (record and record.own_party) else Path(configured or data.party)


def current_campaign(data: DataFolder, configured: str = DEFAULT_CAMPAIGN) -> str:
    """The one last switched to, unless the `configured` one in the settings has been changed since."""

    def chosen(fields: dict[str, Any]) -> str | None:
        return str(fields["name"]) if fields["configured"] in (configured, None) else None

    return read_json(data.current_campaign, chosen) or configured


def current_campaign_change(data: DataFolder, name: str, configured: str | None) -> dict[Path, bytes]:
    """With None, it holds whatever the settings say. A backup needs that, since it leaves the settings behind."""
    return {data.current_campaign: json_bytes(DataFolder.current_campaign, {"name": name, "configured": configured})}
