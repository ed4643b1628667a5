"""Connects the Discord poster to the running tray, for as long as the settings name a webhook."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from config.settings import Settings
from config.settings.store import SettingsStore
from device.camera.pipeline import CameraPipeline
from device.errors import TrayError
from device.flow.events import CampaignOpened, Event, Notice
from device.flow.state import State
from device.history.public_fact import PublicFact, public_fact
from device.integrations.discord.outbox import Outbox
from device.integrations.discord.pictures import PictureStore
from device.integrations.discord.posts import PostIds
from device.loop_interface import Loop
from device.storage.data_folder import DataFolder
from device.storage.journal.queries import read_history
from rules.game import Game
from vision.sighting import Revision, Throw

if TYPE_CHECKING:
    from device.integrations.discord.poster import Poster

log = logging.getLogger(__name__)
_FINISH_SECONDS = 9


@dataclass(frozen=True)
class DiscordStatus:
    """`waiting` counts the facts that are not yet dealt with. `trouble` says why, or why the webhook was given up.

    `dropped` counts those that were due and will never be posted, since the last one that was.
    """

    state: Literal["off", "on", "refused"]
    picture: bool
    waiting: int = 0
    trouble: str = ""
    dropped: int = 0


class DiscordService:
    """The event loop only hands work on: files are written by its background worker, and posts by the poster."""

    def __init__(self, data: Path, store: SettingsStore, loop: Loop, pipeline: CameraPipeline) -> None:
        self._data, self._store, self._loop, self._pipeline = DataFolder(data), store, loop, pipeline
        self._pictures, self._lock = PictureStore(self._data.discord_pictures), threading.Lock()
        self._games: dict[str, Game] = {}  # by campaign, to group the dice
        self._poster: Poster | None = None
        self._address: str | None = None
        self._noted: tuple[str, int] | None = None  # the campaign, and its number of saved facts
        self._apply(store.settings)
        store.listeners.append(self._apply)
        loop.listeners.append(self._on_event)

    @property
    def status(self) -> DiscordStatus:
        poster, picture = self._poster, self._store.settings.discord.picture
        if poster is None:
            return DiscordStatus("off", picture)
        outbox = poster.outbox
        state: Literal["on", "refused"] = "refused" if outbox.refusal else "on"
        return DiscordStatus(state, picture, outbox.backlog, outbox.refusal or poster.trouble, outbox.dropped)

    def rename_campaign(self, old: str, new: str) -> None:
        if self._poster:
            self._poster.outbox.rename_campaign(old, new)

    def forget_campaign(self, name: str) -> None:
        if self._poster:
            self._announce_dropped(self._poster, partial(self._poster.outbox.rename_campaign, name, None))

    def _announce_dropped(self, poster: "Poster", change: Callable[[], None]) -> None:
        before = poster.outbox.dropped
        change()
        self._notify_dropped(poster.outbox.dropped - before)

    def _notify_dropped(self, count: int) -> None:
        if count > 0:
            self._notify(f"{count} not posted")

    def send_test(self) -> None:
        if (poster := self._poster) is None:
            raise TrayError("there is no webhook; paste its address first")
        poster.send_test()

    def finish(self) -> None:
        """Wait a while for the posts that are due."""
        self._loop.background.wait()
        if self._poster and not self._poster.wait_until_posted(_FINISH_SECONDS):
            log.warning("some rolls are not yet posted to Discord; they wait for the next start")

    def close(self) -> None:
        if self._poster:
            self._poster.close()

    def _apply(self, settings: Settings) -> None:
        if not settings.discord.picture:
            self._pictures.discard_all()
        address = settings.discord.webhook.get_secret_value()
        if address == self._address:
            return
        self._notify_dropped(self._poster.outbox.backlog if self._poster else 0)
        self.close()
        poster = self._start(address) if address else None
        if poster is None:
            with suppress(OSError):  # so that rolls made meanwhile are the past when it is turned on again
                self._data.discord_outbox.unlink()
        if not (poster and poster.outbox.backlog):
            self._pictures.discard_all()
        with self._lock:
            self._address, self._poster, self._noted = address, poster, None
        self._follow(self._loop.state)

    def _start(self, address: str) -> "Poster":
        # A tray without a webhook need not load an HTTP client.
        from device.integrations.discord.poster import Poster  # noqa: PLC0415
        from device.integrations.discord.webhook import Webhook  # noqa: PLC0415

        outbox, play = Outbox(self._data.discord_outbox, address), self._loop.state.play
        self._games[play.campaign] = play.game
        outbox.open_campaign(play.campaign, _saved(self._loop.state))
        if outbox.refusal and not self._loop.state.screen.notice:
            self._notify("Discord refused")
        return Poster(
            Webhook(address), outbox, PostIds(self._data, address), self._pictures, self._read_fact, self._notify
        )

    def _notify(self, text: str) -> None:
        self._loop.post(Notice(text))

    def _read_fact(self, campaign: str, number: int) -> PublicFact | None:
        entries = list(read_history(self._data.path, campaign, number - 1, number + 1))
        return public_fact(entries[0].fact, self._games.get(campaign)) if entries else None

    def _on_event(self, state: State, event: Event) -> None:
        if self._poster is None:
            return
        thrown = self._pipeline.thrown
        if isinstance(event, Throw | Revision) and event.dice and thrown and self._store.settings.discord.picture:
            crops, floor = [die.crop for die in event.dice], self._pipeline.calibration.floor
            self._loop.background.submit(partial(self._pictures.remember, crops, thrown.picture, floor))
        self._follow(state, reopened=isinstance(event, CampaignOpened))

    def _follow(self, state: State, *, reopened: bool = False) -> None:
        with self._lock:
            now = state.play.campaign, _saved(state)
            before, self._noted = self._noted, now
            self._games[state.play.campaign] = state.game
            if self._poster and (reopened or now != before):
                since = before[1] if before and before[0] == now[0] and not reopened else None
                self._loop.background.submit(partial(self._note, self._poster, state, since))

    def _note(self, poster: "Poster", state: State, since: int | None) -> None:
        """`since` is the last fact noted before, or None if the campaign has just been opened."""
        campaign, saved = state.play.campaign, _saved(state)
        if since is None:
            self._announce_dropped(poster, partial(poster.outbox.open_campaign, campaign, saved))
        else:
            wants_pictures = self._store.settings.discord.picture and not poster.outbox.refusal
            for number, action in ((each.number, each.action) for each in state.play.confirmed):
                if wants_pictures and since < number <= saved:
                    self._pictures.keep(campaign, number, action)
            poster.outbox.note_saved(campaign, saved)
        poster.wake()


def _saved(state: State) -> int:
    return state.play.fact_count - len(state.status.unsaved)
