"""Lists, creates and opens campaigns while the tray runs."""

import logging
import unicodedata
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

from config.errors import ConfigError
from config.files.paths import example_party
from config.files.text import TextFile
from config.house.registry import game_names, read_house_game
from config.party.copying import copy_party
from config.settings import Settings
from config.settings.store import SettingsStore
from device.campaigns.party_loader import BROKEN_NOTICE, PartyLoader
from device.campaigns.resume import resume
from device.campaigns.setup import CampaignSetup, MissingGame
from device.errors import TrayError
from device.flow.campaigns import CampaignEntry, CampaignList, GameEntry, NewCampaign, OpenCampaign
from device.flow.events import CampaignOpened, Event, Notice
from device.flow.state import MAX_UNDOS, State
from device.loop_interface import Loop
from device.storage.campaign_files import CampaignFolder, current_campaign, recorded_campaigns, set_current_campaign
from device.storage.journal import queries
from device.storage.journal.writer import Journal
from rules.party import MAX_NAME_LENGTH, spelt_as, suggestion

log = logging.getLogger(__name__)


class CampaignService:
    """A switch has two steps: `open` reads the campaign and makes an event, which the flow may still turn down."""

    party_loader: PartyLoader  # of the campaign in play

    def __init__(self, data: Path, journal: Journal, store: SettingsStore) -> None:
        self._data, self._journal, self._store = data, journal, store
        self.on_renamed: list[Callable[[str, str], None]] = []  # with the old name and the new
        self.on_deleted: list[Callable[[str], None]] = []
        self._party_options: dict[str, Path | None] = {}  # --party holds for the campaign that it was given with
        self._opening: dict[str, tuple[PartyLoader, str]] = {}  # with the notice to show once it is in play

    def start(self, name: str | None, system: str | None, party: Path | None, *, offer_example: bool = False) -> State:
        """The first state, from the options of `dicetray run`."""
        name = name or current_campaign(self._data, self._store.settings.table.campaign)
        self._party_options[name] = party
        self.party_loader, state = self._load(name, system, offer_example=offer_example)
        return state.with_status(campaigns=self._for_flow())

    def attach(self, loop: Loop) -> None:
        self._loop = loop
        loop.listeners.append(self._on_event)
        self._store.listeners.append(self._on_settings)

    def all(self) -> list[queries.Campaign]:
        found = {name: queries.Campaign(name, game, 0) for name, game in recorded_campaigns(self._data).items()}
        with suppress(TrayError), queries.open_readonly(self._data) as database:
            found |= {each.name: each for each in (queries.campaigns(database) if database else ())}
        return sorted(found.values(), key=lambda each: each.name.casefold())

    def create(self, name: str, game: str, *, with_example: bool) -> str:
        """Returns the name as it is stored."""
        folder = self._new_folder(name)
        if game not in game_names():  # or else a path would be taken for a game's file
            raise TrayError(f"there is no game {game!r}; {suggestion(game, game_names())}")
        if with_example and not folder.party_path.exists():
            if not example_party(game).exists():
                raise TrayError(f"{game} has no example party; start with none")
            copy_party(example_party(game), folder.party_path)
        return self._record(folder, game)

    def create_with_own_game(self, name: str, file: TextFile) -> str:
        """The campaign keeps a copy of the house game's file."""
        folder, game = self._new_folder(name), read_house_game(file.path, file.text)
        folder.keep_game_file(file)
        return self._record(folder, game.name)

    def _new_folder(self, name: str) -> CampaignFolder:
        name = " ".join(unicodedata.normalize("NFC", name).split())
        if not 1 <= len(name) <= MAX_NAME_LENGTH or not name.isprintable():
            raise TrayError(f"a campaign's name has 1 to {MAX_NAME_LENGTH} letters, digits, spaces or signs")
        if taken := spelt_as(name, self._names()):
            raise TrayError(f"there is already a campaign {taken!r}; choose another name")
        return CampaignFolder(self._data, name)

    def _record(self, folder: CampaignFolder, game: str) -> str:
        folder.record(game, own_party=True)
        self._loop.post(self._for_flow())
        return folder.name

    def open(self, name: str) -> Event:
        """On the storage worker, so that it reads what earlier saves wrote."""
        if name == self.party_loader.campaign:
            return Notice(name)
        if name not in self._names():
            raise TrayError(f"there is no campaign {name!r}; {suggestion(name, self._names())}")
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
        stored, table = self._journal.load(name, MAX_UNDOS), self._store.settings.table
        folder, party = CampaignFolder(self._data, name), self._party_options.get(name)
        is_only = all(each.name == name for each in self.all())
        game, path = CampaignSetup(folder, table, stored.game, is_only, system, party, offer_example).prepare()
        loader = PartyLoader(folder, game, path, self._store, needed=str(path) == table.party)
        for message in filter(None, (loader.trouble, *loader.file.warnings)):
            log.warning("%s", message)
        state = resume(name, loader.game, stored)
        if issubclass(game, MissingGame):
            return loader, state.with_notice("Game file: error")
        return loader, state.with_notice(BROKEN_NOTICE) if loader.trouble else state

    def _on_event(self, state: State, event: Event) -> None:
        if isinstance(event, CampaignOpened) and state.play.campaign != self.party_loader.campaign:
            self.party_loader, notice = self._opening[state.play.campaign]
            self._loop.post(Notice(notice))
            self._loop.storage.submit(lambda: self._remember(state.play.campaign))

    def _remember(self, name: str) -> None:
        try:
            set_current_campaign(self._data, name, self._store.settings.table.campaign)
        except ConfigError as error:
            log.warning("%s", error)

    def _on_settings(self, settings: Settings) -> None:
        if (event := self.party_loader.reloaded()).game.house_rules != self._loop.state.game.house_rules:
            self._loop.post(event)
            self._loop.post(Notice("House rules changed"))
