"""Puts a tray together from its parts, whatever its hardware."""

import logging
import secrets
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from config.errors import ConfigError
from config.files.writing import PENDING_CHANGE
from config.settings import Settings
from config.settings.store import SettingsStore
from device.camera.calibration import Calibration
from device.camera.clips import ClipStore
from device.camera.lights import Lights, white_level
from device.camera.pipeline import CameraPipeline
from device.camera.setup import CameraSetup
from device.campaigns.backups import BackupService
from device.campaigns.dice_colours import ColourStore
from device.campaigns.editing import CampaignEditor
from device.campaigns.house_rules import follow_settings_file
from device.campaigns.party_loader import PartyLoader
from device.campaigns.service import CampaignService
from device.flow.events import Button, CampaignOpened, Event, GmColourChanged, PartStatus, Tick
from device.flow.facts import Fact
from device.flow.model.colours import DiceColours
from device.flow.screens.camera_setup import AimCamera
from device.flow.screens.campaigns import AskSameEvening
from device.flow.state import Capabilities, State
from device.integrations.discord.service import DiscordService
from device.lessons.service import LessonService
from device.lessons.teaching import Teaching
from device.runtime.effect_runner import EffectRunner
from device.runtime.loop import EventLoop, Hardware
from device.storage import migrations
from device.storage.data_folder import DataFolder
from device.storage.journal.writer import DAMAGED, Journal
from device.storage.json_file import damaged_files
from device.storage.player_tokens import PlayerTokens
from device.storage.token import Token
from firmware_bridge.host import Host, Key
from firmware_bridge.link import Link
from vision.reader import Reader

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class LaunchOptions:
    """What a tray is started from. `party` and `campaign` override the settings."""

    settings: Settings
    data: Path
    party: Path | None = None
    campaign: str | None = None
    game: str | None = None  # a name, or a house game's file
    settings_path: Path | None = None  # where `settings` came from, and where changes from the page go
    offer_example: bool = False  # a new campaign with no party gets its game's example
    trial: bool = False  # `data` is temporary: nothing of the user's is written, and nothing is posted


class App:
    def __init__(
        self,
        options: LaunchOptions,
        hardware: Hardware,
        reader: Reader,
        on_fact: Callable[[Fact], None],
        *,
        real: bool = False,
    ) -> None:
        """A `real` tray that has never been set up or played starts with the camera's set-up."""
        if options.trial:
            options = replace(options, settings=options.settings.without_webhook(), settings_path=None)
        self.options, self.data = options, DataFolder(options.data)
        self.restores = 0  # how often the stored data has been replaced since the tray started
        with ExitStack() as parts:
            self.journal = parts.enter_context(closing(Journal(options.data)))
            state = self._open_data()
            settings, calibration = self.settings_store.settings, Calibration.load(options.data)
            self.pipeline = CameraPipeline(reader, calibration or Calibration(), settings.camera.die_px)
            self.camera_setup = CameraSetup(self.pipeline, options.data, hardware.clock)
            self.lesson_service = LessonService(options.data, reader)
            self.teaching = Teaching(self.lesson_service, self.pipeline, settings.camera)
            self.colours = ColourStore(self.data, self.pipeline)
            self.clips = ClipStore(options.data, self.pipeline)
            self.token = Token(self.data.gm_token)
            self.foundry_token = Token(self.data.foundry_token)
            self.player_tokens = PlayerTokens(self.data.player_tokens)

            # No revision of an earlier run is met again, so a tap from before a restart is stale.
            state = state.with_screen(revision=secrets.randbits(48)).with_status(
                capabilities=Capabilities(camera=True, power=hardware.can_power_off),
                colours=DiceColours(settings.table.gm_colour, self.colours.shown(state)),
            )
            self._after_loop = parts.enter_context(ExitStack())
            self.loop = parts.enter_context(closing(EventLoop(state, hardware, settings)))
            self._attach_services(parts, hardware, on_fact)
            self._ask_first(set_up=real and calibration is None)
            self._parts = parts.pop_all()

    def _open_data(self) -> State:
        options, data = self.options, self.data
        if report := migrations.upgrade(data, options.settings):
            self.journal.report_loss(DAMAGED, report)
        for path in (damaged := damaged_files(data)):
            log.warning("%s is damaged; what cannot be read of it is not used", path)
        self.settings_store = store = SettingsStore(options.settings_path, data.settings_changes, options.settings)
        store.reload()
        try:
            follow_settings_file(data, store)
        except ConfigError as error:
            log.warning("%s", error)
        self.campaigns = CampaignService(data, self.journal, store, trial=options.trial)
        state = self.campaigns.start(options.campaign, options.game, options.party, offer_example=options.offer_example)
        others = {folder.path for folder in data.campaign_folders()} - {data.campaign(state.play.campaign).path}
        notices = [f"Damaged: {path.name}" for path in damaged if path.parent not in others]
        return state.with_notice(self.journal.notice or state.screen.notice or next(iter(notices), ""))

    def _attach_services(self, parts: ExitStack, hardware: Hardware, on_fact: Callable[[Fact], None]) -> None:
        data, loop, store = self.data, self.loop, self.settings_store
        self.backups = BackupService(data, self.journal, store, self.campaigns, loop, self._replacing_data)
        self.campaign_editor = CampaignEditor(data, store, self.campaigns, self.backups, loop, self._replacing_data)
        self.effects = loop.run_effect = EffectRunner(
            loop,
            self.journal,
            self.campaigns,
            self.backups,
            self.camera_setup,
            self.teaching,
            self.colours,
            self.clips,
            self.token,
            self.player_tokens,
            hardware.rng,
            on_fact,
        )
        bridge = store.settings.bridge
        host = Host(bridge.leds, white_level(bridge), store.settings.buttons.hold_seconds)
        self.link = parts.enter_context(closing(Link(hardware.connect_bridge, host, self._on_key, self._on_bridge)))
        self._lights = Lights(self.link, self.pipeline, bridge)
        loop.listeners += [self._poll_files, self._lights]
        self.campaigns.attach(loop)
        self.colours.attach(loop)
        self.discord = parts.enter_context(closing(DiscordService(data.path, store, loop, self.pipeline)))
        self.campaign_editor.on_renamed += [self.player_tokens.rename_campaign, self.discord.rename_campaign]
        self.campaign_editor.on_deleted += [self.player_tokens.forget_campaign, self.discord.forget_campaign]
        store.listeners.append(self._apply_settings)
        if not self.options.trial:
            self.backups.watch_evenings(hardware.clock)
            self._after_loop.callback(self.backups.back_up_evening)

    def _ask_first(self, *, set_up: bool) -> None:
        state = self.loop.state
        if offer := self.backups.offer():
            self.loop.state = state.with_notice("").open_overlay(offer)
        elif set_up and not state.play.fact_count:
            self.loop.state = state.open_overlay(AimCamera())
        elif self.journal.evening_is_in_doubt(self.campaign):
            self.loop.state = state.open_overlay(AskSameEvening())

    @property
    def campaign(self) -> str:
        return self.loop.state.play.campaign

    @property
    def party_loader(self) -> PartyLoader:
        return self.campaigns.party_loader

    @contextmanager
    def _replacing_data(self, campaign: str | None) -> Iterator[None]:
        """Stops play and closes the journal. Unless the change is refused, every part then reads its files again."""
        with self.loop.paused():
            try:
                with self.journal.released():
                    yield
            except ConfigError:
                if (self.data.path / PENDING_CHANGE).exists():  # the old data is gone, in part
                    self._reload(campaign)
                raise
            self._reload(campaign)

    def _reload(self, campaign: str | None) -> None:
        """Lessons need nothing, since their file is watched."""
        before = self.loop.state
        self.settings_store.reload()
        fresh = self.campaigns.restart(campaign or self.options.campaign)
        state = replace(before, play=fresh.play).at(fresh.position)
        state = state.with_screen(number=before.screen.number + 1, revision=before.screen.revision + 1)
        self.restores += 1
        self.loop.state = state.with_status(unsaved=(), saving_fails=False, campaigns=fresh.status.campaigns)
        for listener in self.loop.listeners:
            listener(self.loop.state, CampaignOpened(fresh.play))
        if (calibration := Calibration.load(self.data.path) or Calibration()) != self.pipeline.calibration:
            self.pipeline.set_calibration(calibration)

    def _apply_settings(self, settings: Settings) -> None:
        self.loop.sleep_minutes = settings.oled.sleep_minutes
        self.loop.post(GmColourChanged(settings.table.gm_colour))
        self._lights.apply(settings.bridge)

    def _on_key(self, key: Key) -> None:
        self.loop.press(Button(key.button), key.held, key.time)

    def _on_bridge(self, working: bool) -> None:
        self.loop.post(PartStatus("bridge", working))

    def _poll_files(self, state: State, event: Event) -> None:
        if isinstance(event, Tick):
            self.loop.background.submit(self.party_loader.poll)
            self.loop.background.submit(self.lesson_service.poll)

    def close(self) -> None:
        self._parts.close()
