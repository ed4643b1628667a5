"""All that the tray knows, and the few ways in which it moves."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeAlias

from device.facts import Fact
from device.flow.action import Action, Answer
from device.flow.tally import Tally
from device.flow.view import Page
from rules.game import Game
from rules.steps import Notes, Progress
from vision.sighting import Throw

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
    early: Throw | None = None  # thrown before the outcome that it follows was confirmed

    detours: tuple[tuple[Detour, int], ...] = ()  # each with the cursor to return to
    cursor: int = 0
    dialled: str = ""  # turns of one dial are one step for BACK
    screen: int = 0
    remark: str = ""  # shown until the next press

    rolling: bool = False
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
        return self.action.progress(self.game, self.notes, on_guesses=True)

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

    def opening(self, detour: Detour) -> "State":
        return replace(self, detours=(*self.detours, (detour, self.cursor)), cursor=0)

    def closing(self) -> "State":
        return replace(self, detours=self.detours[:-1], cursor=self.detours[-1][1])

    def pointing(self, cursor: int) -> "State":
        return replace(self, cursor=cursor)
