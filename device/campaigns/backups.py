"""Backups of a tray that is running: on request, at each evening's end, and putting one back."""

import logging
import sqlite3
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from config.errors import ConfigError
from config.settings.store import SettingsStore
from device.campaigns import resume
from device.campaigns.service import CampaignService
from device.errors import TrayError
from device.flow.events import Event, Notice, Tick
from device.flow.screens.campaigns import OfferBackup
from device.flow.state import State
from device.loop_interface import Loop
from device.storage.backups.catalogue import automatic_backups, newest_backup
from device.storage.backups.contents import Surroundings
from device.storage.backups.making import back_up_evening, facts_by_campaign, snapshot
from device.storage.backups.restoring import replace_data
from device.storage.data_folder import DataFolder
from device.storage.journal import evenings
from device.storage.journal.writer import Journal, add_facts

log = logging.getLogger(__name__)
QUIET_SECONDS = 1800  # with no fact for this long, the evening is taken to have ended

# Inside it play is stopped and the journal is closed. Afterwards the named campaign is opened again from the disk.
ReplacingData = Callable[[str | None], AbstractContextManager[object]]


class BackupService:
    def __init__(
        self,
        data: DataFolder,
        journal: Journal,
        store: SettingsStore,
        campaigns: CampaignService,
        loop: Loop,
        replacing_data: ReplacingData,
    ) -> None:
        self._data, self._journal, self._store, self._campaigns = data, journal, store, campaigns
        self._loop, self._replacing_data = loop, replacing_data
        self._last_fact, self._last_fact_time = ("", 0), 0.0
        self._evening_is_open = True

    @property
    def surroundings(self) -> Surroundings:
        return Surroundings(
            self._store, self._loop.state.play.campaign, self._campaigns.party_options, self._add_unsaved
        )

    def _add_unsaved(self, database: sqlite3.Connection) -> None:
        play, status = (state := self._loop.state).play, state.status
        if status.saving_fails:
            with database:
                point = resume.as_text(play.resume_point)
                add_facts(database, play.campaign, play.game.name, status.unsaved, point, evenings.now())

    def download(self) -> bytes:
        with snapshot(self._data, self.surroundings, Path("a download")) as database:
            return database.serialize()

    def restore(self, backup: Path, campaign: str | None = None) -> Path | None:
        """Returns the backup of what was there. Play goes on in `campaign`, if the backup has it."""
        kept = replace_data(self._data, backup, self.surroundings, self._replacing_data(campaign))
        self._loop.post(Notice("Backup restored"))
        return kept

    def automatic(self, name: str) -> Path:
        if not (found := [each.path for each in automatic_backups(self._data) if each.path.name == name]):
            raise TrayError(f"the tray has no backup {name[:80]!r}; choose one from the list")
        return found[0]

    def offer(self) -> OfferBackup | None:
        """After a loss: the newest backup, if it has results that the journal has not."""
        if not (self._journal.notice and (newest := newest_backup(self._data))):
            return None
        ours, theirs = (facts_by_campaign(path) for path in (self._data.journal, newest.path))
        if all(count <= ours.get(campaign, 0) for campaign, count in theirs.items()):
            return None
        return OfferBackup(self._journal.notice, sum(ours.values()), newest.path.name, sum(theirs.values()))

    def watch_evenings(self, clock: Callable[[], float]) -> None:
        """An evening that ended with the plug being pulled is backed up now."""

        def on_event(state: State, event: Event) -> None:
            last = state.play.campaign, state.play.fact_count
            if last != self._last_fact:
                self._evening_is_open = True
                self._last_fact, self._last_fact_time = last, clock()
            elif isinstance(event, Tick) and self._evening_is_open and clock() - self._last_fact_time > QUIET_SECONDS:
                self._evening_is_open = False
                self._loop.background.submit(self._end_evening)

        self._loop.listeners.append(on_event)
        if not self._journal.notice:  # or else the backup on offer would no longer be the newest
            self._loop.background.submit(self.back_up_evening)

    def _end_evening(self) -> None:
        self._journal.stop_playing()
        self.back_up_evening()

    def back_up_evening(self) -> None:
        try:
            back_up_evening(self._data, self.surroundings)
        except (OSError, ConfigError, TrayError) as error:
            log.warning("no automatic backup was made: %s", error)
