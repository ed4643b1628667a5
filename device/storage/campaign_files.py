from pathlib import Path

from device.storage import campaign_records
from device.storage.data_folder import DataFolder


class CampaignFolder:
    def __init__(self, data: Path, name: str) -> None:
        self.data, self.name, folder = DataFolder(data), name, DataFolder(data).campaign(name)
        self.path, self.game_file = folder.path, folder.game if folder.game.exists() else None

    def party_in_use(self, configured: str) -> Path:
        return campaign_records.party_path(self.data, self.name, configured)


def current_campaign(data: Path, configured: str) -> str:
    return campaign_records.current_campaign(DataFolder(data), configured)
