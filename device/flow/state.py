"""The flow's state, as plain data in three parts: the game in play, the screen, and the tray's own status."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

from device.flow.effects import Effect
from device.flow.facts import Fact
from device.flow.model.action import Action, Answer, pools_of
from device.flow.model.campaigns import CampaignList
from device.flow.model.colours import DiceColours
from device.flow.model.learnt import LearntThrowers
from device.flow.model.pending import ConfirmedAction, HeldDice, PendingActions, QueuedThrow, ResumePoint
from device.flow.model.pool_entry import PoolEntry
from device.flow.model.seats import Seats
from rules.game import Game
from rules.plain import is_plain
from rules.steps import Notes, OddsRequest, Outcome, Progress, Roller, ThrowPool
from rules.viewer import Viewer
from vision.sighting import Delay, Meter

MAX_STEPS_BACK = 24
MAX_UNDOS = 500


@dataclass(frozen=True)
class Play:
    """The campaign and its unconfirmed actions. All of it comes back after a restart, except the last two."""

    campaign: str
    game: Game
    position: PendingActions
    trail: tuple[PendingActions, ...] = ()  # where BACK leads
    queued: tuple[QueuedThrow, ...] = ()
    held: tuple[HeldDice, ...] = ()
    notes: Notes = field(default_factory=dict)
    fact_count: int = 0
    undoable: tuple[Fact, ...] = ()
    redoable: tuple[Fact, ...] = ()
    confirmed: tuple[ConfirmedAction, ...] = ()  # of the last few facts, so that they can be reopened
    latest: Fact | None = None  # shown until play moves on
    given_throwers: LearntThrowers = field(default_factory=LearntThrowers)  # as a replayed clip's tray had learnt them

    @property
    def resume_point(self) -> ResumePoint:
        return ResumePoint(self.position, self.trail, self.queued, self.held, self.redoable, self.confirmed)

    @cached_property
    def progress(self) -> Progress:
        return self.position.action.progress(self.game, self.notes)

    @cached_property
    def projected_progress(self) -> Progress:
        """How far the action gets if every doubtful die is as it seems."""
        action = self.position.action
        if isinstance(step := self.progress.next, ThrowPool) and action.entry(step.key).dice:
            return action.progress(self.game, self.notes, on_guesses=True)
        return self.progress

    @cached_property
    def offered(self) -> frozenset[str]:
        """The names of the actions that the game allows now."""
        others = (option.id for option in self.game.other_actions(self.notes))
        return frozenset((self.game.default_action(self.notes), *others))

    @cached_property
    def learnt(self) -> LearntThrowers:
        standing, given = {fact.number for fact in self.undoable}, self.given_throwers
        pools = [
            (dice, key in each.gm_pools)
            for each in self.confirmed
            if each.number in standing
            for key, entry in each.action.entries.items()
            if (dice := [die for die in entry.dice if die.tint])
        ]
        gms, others = ([dice for dice, is_gms in pools if is_gms == wanted] for wanted in (True, False))
        return LearntThrowers((*given.gm_pools, *gms), (*given.other_pools, *others))

    def allows(self, action: str) -> bool:
        return action in self.offered or is_plain(action)


@dataclass(frozen=True)
class Overlay:
    """What is open on top of the game's own screen, such as a menu. `screens.screen.OverlayScreen` shows it."""

    shows_action: ClassVar[bool] = True  # so it is as private as the action in progress
    survives_edits: ClassVar[bool] = False  # it shows nothing of the game, so a sheet or party edit leaves it open


class OpenOverlay(NamedTuple):
    overlay: Overlay
    cursor_below: int  # restored when it closes


@dataclass(frozen=True)
class ScreenState:
    overlays: tuple[OpenOverlay, ...] = ()
    cursor: int = 0
    dialled: str = ""  # the key of the answer being dialled: its turns are one step for BACK
    number: int = 0  # a button press is valid for one number
    revision: int = 0  # a tap on the web page is valid for one revision
    notice: str = ""  # shown until the next press


@dataclass(frozen=True)
class Capabilities:
    """What this tray can do beyond the game."""

    camera: bool = False
    power: bool = False
    address: str = ""  # of the GM's page, with its token
    hotspot: str = ""  # the text of a QR code that joins the tray's own Wi-Fi, while that is up


@dataclass(frozen=True)
class Status:
    """The hardware, and the work that the flow has asked for and not yet heard back about."""

    capabilities: Capabilities = field(default_factory=Capabilities)
    campaigns: CampaignList = field(default_factory=CampaignList)
    colours: DiceColours = field(default_factory=DiceColours)
    delay: Delay = field(default_factory=Delay)  # why the camera is holding a throw back
    delay_warned: bool = False  # an OK has been refused for it, so the next goes through
    accepted_dice: tuple[int, ...] = ()  # the ids of the last ones that the camera missed and the GM says were thrown
    broken: frozenset[str] = frozenset()
    paused: bool = False
    meter: Meter | None = None
    unsaved: tuple[Fact, ...] = ()
    saving_fails: bool = False
    rolling: bool = False
    seats: Seats = field(default_factory=Seats)
    odds: tuple[OddsRequest, str] | None = None  # the text is empty while it is being computed


@dataclass(frozen=True)
class State:
    play: Play
    screen: ScreenState = field(default_factory=ScreenState)
    status: Status = field(default_factory=Status)
    effects: tuple[Effect, ...] = ()  # requested by a screen; `advance` hands them on and empties this

    @property
    def game(self) -> Game:
        return self.play.game

    @property
    def notes(self) -> Notes:
        return self.play.notes

    @property
    def position(self) -> PendingActions:
        return self.play.position

    @property
    def action(self) -> Action:
        return self.play.position.action

    @property
    def progress(self) -> Progress:
        return self.play.progress

    @property
    def projected_progress(self) -> Progress:
        return self.play.projected_progress

    @property
    def audience(self) -> Viewer:
        """Who may see the action in progress."""
        return self.action.audience_at(self.progress)

    @property
    def overlay(self) -> Overlay | None:
        return self.screen.overlays[-1].overlay if self.screen.overlays else None

    @property
    def asked_about(self) -> QueuedThrow | None:
        """The throw that the GM must place before play goes on."""
        return next((each for each in self.play.queued[:1] if each.question), None)

    @property
    def gm_pools(self) -> tuple[str, ...]:
        """The keys of the action's pools that the GM throws. The verdict may say that one was someone else's."""
        end = self.progress.next
        renamed = end.throwers if isinstance(end, Outcome) else {}
        return tuple(step.key for step in pools_of(self.progress) if self.is_gms(step) and step.key not in renamed)

    def is_gms(self, step: ThrowPool) -> bool:
        """The GM throws for the NPCs too."""
        if not step.whose:
            return step.asks_gm
        return any(entry.npc and entry.id == step.whose for entry in self.game.roster(self.notes))

    @property
    def tray_must_roll(self) -> bool:
        """The game wants dice rolled unasked, and has none, or has those of a pool that has since changed."""
        step = self.progress.next
        if not (isinstance(step, ThrowPool) and step.roller is Roller.TRAY):
            return False
        return all(die.source == "rolled" for die in self.action.entry(step.key).dice)

    def with_play(self, **changes: Any) -> "State":
        return replace(self, play=replace(self.play, **changes))

    def with_screen(self, **changes: Any) -> "State":
        return replace(self, screen=replace(self.screen, **changes))

    def with_status(self, **changes: Any) -> "State":
        return replace(self, status=replace(self.status, **changes))

    def with_notice(self, notice: str) -> "State":
        return self if notice == self.screen.notice else self.with_screen(notice=notice)

    def with_cursor(self, cursor: int) -> "State":
        return self.with_screen(cursor=cursor)

    def with_effect(self, effect: Effect) -> "State":
        return replace(self, effects=(*self.effects, effect))

    def open_overlay(self, overlay: Overlay) -> "State":
        return self.with_screen(overlays=(*self.screen.overlays, OpenOverlay(overlay, self.screen.cursor)), cursor=0)

    def replace_overlay(self, overlay: Overlay) -> "State":
        *below, top = self.screen.overlays
        return self.with_screen(overlays=(*below, top._replace(overlay=overlay)))

    def close_overlay(self) -> "State":
        *below, top = self.screen.overlays
        return self.with_screen(overlays=tuple(below), cursor=top.cursor_below)

    def close_overlays(self) -> "State":
        return self.with_screen(overlays=(), cursor=0, dialled="")

    def fresh_action(self) -> Action:
        return Action(self.game.default_action(self.notes))

    def at(self, position: PendingActions) -> "State":
        """Move, with no step for BACK to retrace."""
        return self.with_play(position=position).close_overlays().with_status(rolling=False)

    def move_to(self, position: PendingActions) -> "State":
        """Move, so that BACK returns here."""
        return self.at(position).with_play(trail=(*self.play.trail, self.position)[-MAX_STEPS_BACK:], latest=None)

    def with_action(self, action: Action) -> "State":
        return self.move_to(replace(self.position, action=action))

    def with_answer(self, key: str, answer: Answer) -> "State":
        return self.with_action(self.action.with_answer(key, answer))

    def with_entry(self, key: str, entry: PoolEntry) -> "State":
        return self.with_action(self.action.with_entry(key, entry))

    def with_dialled(self, key: str, answer: Answer) -> "State":
        moved = self.with_answer(key, answer).with_screen(dialled=key)
        return moved.with_play(trail=self.play.trail) if self.screen.dialled == key else moved

    def without_step(self, before: "State") -> "State":
        """Make the move from `before` part of the step that led there, so that one BACK takes back both."""
        trail = self.play.trail
        return self.with_play(trail=trail[:-1]) if trail[-1:] == (before.position,) else self

    def back(self) -> "State":
        return self.at(self.play.trail[-1]).with_play(trail=self.play.trail[:-1])
