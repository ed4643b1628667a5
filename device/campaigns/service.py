"""Lists, creates and opens campaigns while the tray runs."""

import logging
import unicodedata
from collections.abc import Mapping
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from itertools import chain, count
from pathlib import Path
from typing import Any

from config.errors import ConfigError
from config.files.paths import example_party
from config.files.text import TextFile
from config.files.toml_file import TomlFile
from config.files.writing import Changes, write_changed, write_together
from config.house.registry import game_names, read_house_game
from config.party.copying import party_files
from config.settings.house_rules import checked_rules
from config.settings.store import SettingsStore
from device.campaigns.party_loader import PartyLoader
from device.campaigns.resume import resume
from device.campaigns.setup import CampaignSetup
from device.errors import TrayError
from device.flow.events import CampaignOpened, Event, Notice
from device.flow.model.campaigns import CampaignEntry, CampaignList, GameEntry, NewCampaign, OpenCampaign
from device.flow.state import MAX_UNDOS, State
from device.loop_interface import Loop
from device.storage.campaign_records import CampaignRecord, current_campaign, current_campaign_change
from device.storage.data_folder import DataFolder
from device.storage.journal import queries
from device.storage.journal.writer import Journal
from device.storage.stored_game import all_campaigns
from rules.party import MAX_NAME_LENGTH, spelt_as, suggestion
from rules.registry import GAMES

log = logging.getLogger(__name__)


class CampaignService:
    """A switch has two steps: `open` reads the campaign and makes an event, which the flow may still turn down."""

    party_loader: PartyLoader  # of the campaign in play

    def __init__(self, data: DataFolder, journal: Journal, store: SettingsStore, *, trial: bool = False) -> None:
        self._data, self._journal, self._store, self._trial = data, journal, store, trial
        self.party_options: dict[str, Path] = {}  # --party holds for the campaign that it was given with
        self._opening: dict[str, tuple[PartyLoader, str]] = {}  # with the notice to show once it is in play

    def start(self, name: str | None, system: str | None, party: Path | None, *, offer_example: bool = False) -> State:
        """The first state, from the options of `dicetray run`."""
        current = current_campaign(self._data, self._store.settings.table.campaign)
        if self._data.current_campaign.exists():
            self._remember(current)  # one from a backup must now yield to a change in this tray's settings
        name = name or current
        if party:
            self.party_options[name] = party
        self.party_loader, state = self._load(name, system, offer_example=offer_example)
        return state.with_status(campaigns=self._for_flow())

    def restart(self, preferred: str | None) -> State:
        """After the data folder has changed. Without the `preferred` campaign, the current one is opened."""
        name = preferred if preferred in {each.name for each in self.all()} else None
        try:
            return self.start(name, None, None)
        except ConfigError:  # the command line's party is for another game than the campaign now has
            self.party_options.clear()
            return self.start(name, None, None)

    def attach(self, loop: Loop) -> None:
        self._loop = loop
        loop.listeners.append(self._on_event)

    def all(self) -> list[queries.Campaign]:
        with suppress(TrayError), queries.open_readonly(self._data.path) as database:
            return all_campaigns(self._data, database)
        return all_campaigns(self._data, None)

    def create(self, name: str, game: str, *, with_example: bool) -> str:
        """Returns the name as it is stored."""
        name, example = self.free_name(name), example_party(game)
        if game not in game_names():  # or else a path would be taken for a game's file
            raise TrayError(f"there is no game {game!r}; {suggestion(game, game_names())}")
        if with_example and not example.exists():
            raise TrayError(f"{game} has no example party; start with none")
        party = self._data.campaign(name).party
        return self._record(
            name, game, party_files(TomlFile(example), party) if with_example and not party.exists() else {}
        )

    def create_with_own_game(self, name: str, file: TextFile) -> str:
        """The campaign keeps a copy of the house game's file."""
        name, game = self.free_name(name), read_house_game(file.path, file.text)
        return self._record(name, game.name, {self._data.campaign(name).game: file.text.encode()})

    def free_name(self, name: str, *, in_place_of: str | None = None) -> str:
        """The name as it would be stored."""
        name = " ".join(unicodedata.normalize("NFC", name).split())
        if not 1 <= len(name) <= MAX_NAME_LENGTH or not name.isprintable():
            raise TrayError(f"a campaign's name has 1 to {MAX_NAME_LENGTH} letters, digits, spaces or signs")
        if taken := spelt_as(name, self._names() - {in_place_of or ""}):
            raise TrayError(f"there is already a campaign {taken!r}; choose another name")
        return name

    def require(self, name: str) -> None:
        if name not in self._names():
            raise TrayError(f"there is no campaign {name!r}; {suggestion(name, self._names())}")

    def _record(self, name: str, game: str, files: Changes) -> str:
        rules = vars(self._store.settings.rulings(game)) if game in GAMES else {}
        write_together(self._data.path, {**files, **CampaignRecord(name, game, rules=rules).as_change(self._data)})
        self._loop.post(self._for_flow())
        return name

    def change_settings(self, rules: Mapping[str, Any], settings: Mapping[str, Any]) -> Event | None:
        """The house rules of the campaign in play, and the tray's own settings: both, or neither.

        Returns the event that puts changed rules in force.
        """
        loader = self.party_loader
        before = loader.rules
        record = replace(loader.record, rules=before | checked_rules(loader.game_kind.rulings_kind, rules))
        self._store.change(settings, record.as_change(self._data) if rules else {})
        loader.record = record
        return loader.reloaded() if record.rules != before else None

    def open(self, name: str) -> Event:
        """On the storage worker, so that it reads what earlier saves wrote."""
        if name == self.party_loader.campaign:
            return Notice(name)
        self.require(name)
        loader, state = self._load(name)
        self._opening[name] = loader, state.screen.notice or name
        return CampaignOpened(state.play)

    def open_after_saves(self, name: str) -> "Future[Event]":
        """For the page: `open` on the storage worker, with its event or its error."""
        answer: Future[Event] = Future()

        def job() -> None:
            try:
                answer.set_result(self.open(name))
            except Exception as error:
                answer.set_exception(error)

        self._loop.storage.submit(job)
        return answer

    def carry_out(self, effect: OpenCampaign | NewCampaign) -> Event:
        """For the buttons, on the storage worker."""
        if isinstance(effect, OpenCampaign):
            return self.open(effect.name)
        taken, names = self._names(), chain([effect.game], (f"{effect.game} {number}" for number in count(2)))
        name = next(name for name in names if not spelt_as(name, taken))
        return self.open(self.create(name, effect.game, with_example=effect.with_example))

    def _names(self) -> set[str]:
        return {self.party_loader.campaign, *(each.name for each in self.all())}

    def _for_flow(self) -> CampaignList:
        return CampaignList(
            tuple(CampaignEntry(each.name, each.game) for each in self.all()),
            tuple(GameEntry(name, example_party(name).exists()) for name in game_names()),
        )

    def _load(self, name: str, system: str | None = None, *, offer_example: bool = False) -> tuple[PartyLoader, State]:
        stored, settings = self._journal.load(name, MAX_UNDOS), self._store.settings
        party = self.party_options.get(name)
        campaign = CampaignSetup(self._data, name, settings, stored, system, party, offer_example).prepare()
        loader = PartyLoader(
            self._data, campaign, needed=str(campaign.party) == settings.table.party, trial=self._trial
        )
        for message in filter(None, (loader.trouble, *loader.file.warnings)):
            log.warning("%s", message)
        state = resume(name, loader.game, stored)
        notice = "Game file: error" if campaign.game_is_missing else loader.notice
        return loader, state.with_notice(notice or state.screen.notice)

    def _on_event(self, state: State, event: Event) -> None:
        if isinstance(event, CampaignOpened) and state.play.campaign != self.party_loader.campaign:
            self.party_loader, notice = self._opening[state.play.campaign]
            self._loop.post(Notice(notice))
            self._loop.storage.submit(lambda: self._remember(state.play.campaign))

    def as_current(self, name: str) -> Changes:
        """The change that makes the tray start in this campaign."""
        return current_campaign_change(self._data, name, self._store.settings.table.campaign)

    def _remember(self, name: str) -> None:
        try:
            write_changed(self._data.path, self.as_current(name))
        except ConfigError as error:
            log.warning("%s", error)
