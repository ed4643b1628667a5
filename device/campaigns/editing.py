"""Renames and deletes campaigns while the tray runs."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from config.settings.store import SettingsStore
from device.campaigns.backups import BackupService, ReplacingData
from device.campaigns.service import CampaignService
from device.errors import TrayError
from device.flow.events import StaleError
from device.loop_interface import Loop
from device.storage.campaign_changes import delete_campaign, rename_campaign
from device.storage.campaign_records import current_campaign
from device.storage.data_folder import DataFolder


@dataclass
class CampaignEditor:
    data: DataFolder
    store: SettingsStore
    campaigns: CampaignService
    backups: BackupService
    loop: Loop
    replacing_data: ReplacingData
    on_renamed: list[Callable[[str, str], None]] = field(default_factory=list)  # with the old name and the new
    on_deleted: list[Callable[[str], None]] = field(default_factory=list)

    def rename(self, old: str, new: str) -> str:
        """Returns the name as it is stored."""
        self.campaigns.require(old)
        if (new := self.campaigns.free_name(new, in_place_of=old)) == old:
            return new
        playing = self.loop.state.play.campaign
        with self.replacing_data(new if playing == old else playing):
            self._require_saved()
            rename_campaign(self.data, old, new, self.campaigns.as_current(new) if self._is_current(old) else {})
            if party := self.campaigns.party_options.pop(old, None):
                self.campaigns.party_options[new] = party
            for listener in self.on_renamed:
                listener(old, new)
        return new

    def delete(self, name: str) -> Path:
        """Returns the backup that still has it."""
        self.campaigns.require(name)
        if name == (playing := self.loop.state.play.campaign):
            raise TrayError(f"{name!r} is in play; switch to another campaign before you delete it")
        with self.replacing_data(playing):
            self._require_saved()
            also = self.campaigns.as_current(playing) if self._is_current(name) else {}
            backup = delete_campaign(self.data, name, self.backups.surroundings, also)
            self.campaigns.party_options.pop(name, None)
            for listener in self.on_deleted:
                listener(name)
        return backup

    def _is_current(self, name: str) -> bool:
        return name == current_campaign(self.data, self.store.settings.table.campaign)

    def _require_saved(self) -> None:
        if self.loop.state.status.saving_fails:
            raise StaleError("the last results are not saved yet; free some space on the tray first")
