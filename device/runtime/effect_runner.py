"""The one place where the flow's effects are carried out."""

import logging
import random
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import assert_never

from device.camera.clips import ClipStore
from device.camera.setup import CameraSetup
from device.campaigns import resume
from device.campaigns.backups import BackupService
from device.campaigns.dice_colours import ColourStore
from device.campaigns.service import CampaignService
from device.errors import TrayError
from device.flow import events
from device.flow.effects import (
    Effect,
    FactCommitted,
    InvitePlayer,
    LearnColour,
    Measure,
    RenewToken,
    Roll,
    Save,
    SaveClip,
    ShutDown,
    Teach,
    WithdrawInvite,
)
from device.flow.events import Event
from device.flow.facts import Fact
from device.flow.model.campaigns import MarkEvening, NewCampaign, OpenCampaign, RestoreBackup
from device.flow.model.player_events import PlayerInvited
from device.lessons.teaching import Teaching
from device.runtime.loop import EventLoop
from device.storage.journal.writer import Journal
from device.storage.player_tokens import PlayerTokens
from device.storage.token import Token
from rules.dice import Die, Pool, faces_of
from rules.steps import OddsRequest

log = logging.getLogger(__name__)


@dataclass
class EffectRunner:
    """Called on the event loop's thread. Anything slow goes to a worker, whose result comes back as an event."""

    loop: EventLoop
    journal: Journal
    campaigns: CampaignService
    backups: BackupService
    camera: CameraSetup
    teaching: Teaching
    colours: ColourStore
    clips: ClipStore
    token: Token
    player_tokens: PlayerTokens
    rng: random.Random
    on_fact: Callable[[Fact], None]
    shutting_down: threading.Event = field(default_factory=threading.Event)
    _measuring: bool = False

    def __call__(self, effect: Effect) -> None:
        background = self.loop.background.submit
        match effect:
            case Roll(pool):
                self.loop.post(events.DiceRolled(self.roll(pool)))
            case OddsRequest():
                background(partial(self._compute_odds, effect))
            case Save():
                self.loop.storage.submit(partial(self._save, effect))
            case FactCommitted(fact):
                self.on_fact(fact)
                background(partial(self.teaching.learn_from_fact, fact, self.loop.state.play.campaign))
            case Teach(face):
                background(partial(self.teaching.teach, face))
            case LearnColour(owner, forget=True):
                background(partial(self.colours.forget, owner, self.loop.state))
            case LearnColour(owner):
                background(partial(self.colours.learn, owner, self.loop.state))
            case SaveClip():
                background(partial(self.clips.save_with_notice, self.loop.state))
            case Measure(keep=True):
                background(self.camera.find_and_save)
            case Measure():
                if not self._measuring:  # a Pi may take longer than a tick
                    self._measuring = True
                    background(self._measure)
            case OpenCampaign() | NewCampaign():
                self.loop.storage.submit(partial(self.campaigns.carry_out, effect))
            case MarkEvening(starts):
                play = self.loop.state.play
                self.loop.storage.submit(
                    partial(self.journal.mark_evening, play.campaign, play.fact_count + 1, starts=starts)
                )
            case RestoreBackup(name):
                self.backups.restore(self.backups.automatic(name))
            case RenewToken():
                self.token.renew()
            case InvitePlayer(character):
                campaign = self.loop.state.play.campaign
                background(lambda: PlayerInvited(character, self.player_tokens.invite(campaign, character).token))
            case WithdrawInvite(character):
                background(partial(self.player_tokens.withdraw, self.loop.state.play.campaign, character))
            case ShutDown():
                self.loop.storage.submit(self.journal.stop_playing)
                self.shutting_down.set()
            case _:
                assert_never(effect)

    def roll(self, pool: Pool) -> tuple[Die, ...]:
        return tuple(self.rng.choice(faces_of(sides)) for sides in pool.shapes)

    def _compute_odds(self, question: OddsRequest) -> Event | None:
        wanted = self.loop.state.status.odds  # a held UP asks faster than large pools answer
        if not wanted or wanted[0] != question:
            return None
        return events.OddsComputed(question, question.function(*question.arguments))

    def _save(self, save: Save) -> Event:
        try:
            incomplete = self.journal.commit(save.campaign, save.game, save.facts, resume.as_text(save.resume_point))
        except Exception as error:  # whatever the cause, the screen must say NOT SAVED and the flow must retry
            if not self.loop.state.status.saving_fails:
                log.warning("%s", error, exc_info=not isinstance(error, TrayError))
            return events.NotSaved(str(error))
        if incomplete:
            self.loop.post(events.Notice("Saved in part"))
        return events.Saved(save.facts[-1].number if save.facts else 0)

    def _measure(self) -> Event | None:
        try:
            return self.camera.meter()
        finally:
            self._measuring = False
