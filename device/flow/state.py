"""All that the tray knows, and the few ways in which it moves."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

from device.facts import Fact
from device.flow.action import Action, Answer
from device.flow.errands import Errand
from device.flow.tally import Tally
from device.flow.view import Page
from rules.game import Game
from rules.steps import Notes, Progress, Reckoning, Roller, ThrowPool
from vision.sighting import Meter, Throw

MOST_STEPS_BACK = 24
MOST_UNDOS = 500

# A page off the game's own path, such as a menu. It is drawn afresh from each state.
Detour: TypeAlias = Callable[["State"], Page["State"]]


@dataclass(frozen=True)
class Position:
    """The actions that are not yet confirmed."""

    action: Action
    waiting: tuple[Action, ...] = ()  # thrown, and left for later
    interrupted: tuple[Action, ...] = ()  # to be taken up again when `action` is done


@dataclass(frozen=True)
class Bookmark:
    """What a restart needs to come back to the same prompt."""

    position: Position
    trail: tuple[Position, ...] = ()  # where BACK leads


class Early(NamedTuple):
    """Dice thrown before the tray was ready for them."""

    throw: Throw
    facts: int  # they land once there have been this many


@dataclass(frozen=True)
class Fittings:
    """What this tray can do beyond the game."""

    camera: bool = False
    power: bool = False
    address: str = ""  # of the GM's page, with its token


@dataclass(frozen=True)
class State:
    game: Game
    position: Position
    trail: tuple[Position, ...] = ()
    notes: Notes = field(default_factory=dict)

    facts: int = 0  # how many there have been
    undoable: tuple[Fact, ...] = ()
    unsaved: tuple[Fact, ...] = ()
    latest: Fact | None = None  # shown until play moves on
    confirmed: Action | None = None  # the dice of the latest fact, in case it is undone
    early: Early | None = None

    detours: tuple[tuple[Detour, int], ...] = ()  # each with the cursor to return to
    cursor: int = 0
    dialled: str = ""  # turns of one dial are one step for BACK
    screen: int = 0  # a press is for one screen, and a tap for one revision
    revision: int = 0
    remark: str = ""  # shown until the next press

    rolling: bool = False
    odds: tuple[Reckoning, str] | None = None  # the line is empty while it is being worked out
    errands: tuple[Errand, ...] = ()
    fittings: Fittings = field(default_factory=Fittings)
    meter: Meter | None = None
    paused: bool = False
    saving_fails: bool = False
    broken: frozenset[str] = frozenset()

    @property
    def action(self) -> Action:
        return self.position.action

    @property
    def bookmark(self) -> Bookmark:
        return Bookmark(self.position, self.trail)

    @cached_property
    def progress(self) -> Progress:
        return self.action.progress(self.game, self.notes)

    @cached_property
    def outlook(self) -> Progress:
        """How far the action gets if every doubtful die is as it seems."""
        if isinstance(step := self.progress.next, ThrowPool) and self.action.tally(step.key).dice:
            return self.action.progress(self.game, self.notes, on_guesses=True)
        return self.progress

    @property
    def tray_must_roll(self) -> bool:
        """The game wants dice rolled unasked, and has none, or has those of a pool that has since changed."""
        step = self.progress.next
        if not (isinstance(step, ThrowPool) and step.roller is Roller.TRAY):
            return False
        return all(die.source == "rolled" for die in self.action.tally(step.key).dice)

    def bookkept(self, **changes: Any) -> "State":
        """With changes that leave the game, the notes and the action alone, so that it need not be played again."""
        changed = replace(self, **changes)
        vars(changed).update({name: vars(self)[name] for name in ("progress", "outlook") if name in vars(self)})
        return changed

    def fresh_action(self) -> Action:
        return Action(self.game.usual_action(self.notes))

    def at(self, position: Position) -> "State":
        """Move, with no step for BACK to retrace."""
        return replace(self, position=position, detours=(), cursor=0, dialled="", rolling=False)

    def on_to(self, position: Position) -> "State":
        """Move, so that BACK returns here."""
        return replace(self.at(position), trail=(*self.trail, self.position)[-MOST_STEPS_BACK:], latest=None)

    def doing(self, action: Action) -> "State":
        return self.on_to(replace(self.position, action=action))

    def answering(self, key: str, answer: Answer) -> "State":
        return self.doing(self.action.answering(key, answer))

    def with_tally(self, key: str, tally: Tally) -> "State":
        return self.doing(self.action.with_tally(key, tally))

    def dialling(self, key: str, answer: Answer) -> "State":
        moved = self.answering(key, answer)
        return replace(moved, dialled=key, trail=self.trail if self.dialled == key else moved.trail)

    def back(self) -> "State":
        return replace(self.at(self.trail[-1]), trail=self.trail[:-1], early=None)

    def dropping(self) -> "State":
        """Give up the action in progress."""
        *interrupted, action = self.position.interrupted or (self.fresh_action(),)
        return self.on_to(Position(action, self.position.waiting, tuple(interrupted)))

    def opening(self, detour: Detour) -> "State":
        return self.bookkept(detours=(*self.detours, (detour, self.cursor)), cursor=0)

    def closing(self) -> "State":
        return self.bookkept(detours=self.detours[:-1], cursor=self.detours[-1][1])

    def sending(self, errand: Errand) -> "State":
        return replace(self, errands=(*self.errands, errand))

    def pointing(self, cursor: int) -> "State":
        return self.bookkept(cursor=cursor)
