"""Puts a tray together from its parts, whatever its hardware."""

import secrets
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from config.settings import Settings
from config.settings.store import SettingsStore
from device.camera.calibration import Calibration
from device.camera.clips import ClipStore
from device.camera.pipeline import CameraPipeline
from device.camera.setup import CameraSetup
from device.campaigns.dice_colours import ColourStore
from device.campaigns.party_loader import PartyLoader
from device.campaigns.service import CampaignService
from device.flow.events import Button, Event, GmColourChanged, PartStatus, Tick
from device.flow.facts import Fact
from device.flow.model.colours import DiceColours
from device.flow.screens.camera_setup import AimCamera
from device.flow.state import Capabilities, State
from device.integrations.discord.service import DiscordService
from device.lessons.service import LessonService
from device.lessons.teaching import Teaching
from device.runtime.effect_runner import EffectRunner
from device.runtime.lights import Lights, white_level
from device.runtime.loop import EventLoop, Hardware
from device.storage.data_folder import DataFolder
from device.storage.journal.writer import Journal
from device.storage.player_tokens import PlayerTokens
from device.storage.token import Token
from firmware_bridge.host import Host, Key
from firmware_bridge.link import Link
from vision.reader import Reader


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
        self.options, self.data = options, DataFolder(options.data)
        self.restores = 0  # of backups, since the tray started
        self.settings_store = SettingsStore(options.settings_path, options.data, options.settings)
        settings = self.settings_store.settings
        with ExitStack() as parts:
            self.journal = parts.enter_context(closing(Journal(options.data)))
            calibration = Calibration.load(options.data)
            self.campaigns = CampaignService(options.data, self.journal, self.settings_store)
            state = self.campaigns.start(
                options.campaign, options.game, options.party, offer_example=options.offer_example
            )
            if self.journal.notice:
                state = state.with_notice(self.journal.notice)
            # No revision of an earlier run is met again, so a tap from before a restart is stale.
            state = state.with_screen(revision=secrets.randbits(48))
            state = state.with_status(capabilities=Capabilities(camera=True, power=hardware.can_power_off))
            if real and calibration is None and not state.play.fact_count:
                state = state.open_overlay(AimCamera())

            self.pipeline = CameraPipeline(reader, calibration or Calibration(), settings.camera.die_px)
            self.camera_setup = CameraSetup(self.pipeline, options.data, hardware.clock)
            self.lesson_service = LessonService(options.data, reader)
            self.teaching = Teaching(self.lesson_service, self.pipeline, settings.camera)
            self.colours = ColourStore(options.data, self.pipeline)
            self.clips = ClipStore(options.data, self.pipeline)
            state = state.with_status(colours=DiceColours(settings.table.gm_colour, self.colours.shown))
            self.token = Token(self.data.gm_token)
            self.foundry_token = Token(self.data.foundry_token)
            self.player_tokens = PlayerTokens(self.data.player_tokens)
            self.loop = loop = parts.enter_context(closing(EventLoop(state, hardware, settings)))
            self.effects = loop.run_effect = EffectRunner(
                loop,
                self.journal,
                self.campaigns,
                self.camera_setup,
                self.teaching,
                self.colours,
                self.clips,
                self.token,
                hardware.rng,
                on_fact,
            )
            host = Host(settings.bridge.leds, white_level(settings.bridge), settings.buttons.hold_seconds)
            self.link = parts.enter_context(closing(Link(hardware.connect_bridge, host, self._on_key, self._on_bridge)))
            self._lights = Lights(self.link, self.pipeline, settings.bridge, hardware.clock)
            loop.listeners += [self._poll_files, self._lights]
            self.campaigns.attach(loop)
            discord = DiscordService(options.data, self.settings_store, loop, self.pipeline)
            self.discord = parts.enter_context(closing(discord))
            self.settings_store.listeners.append(self._apply_settings)
            self._parts = parts.pop_all()

    @property
    def campaign(self) -> str:
        return self.loop.state.play.campaign

    @property
    def party_loader(self) -> PartyLoader:
        return self.campaigns.party_loader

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
