"""Everything that is not yet confirmed, in the form in which it is saved for a restart."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from device.flow.facts import Fact
from device.flow.model.action import Action
from vision.sighting import Throw

# Whether the dice are an earlier thrower's or the next; whether they are out of turn; whether they were thrown at all.
ThrowQuestion: TypeAlias = Literal["whose", "turn", "thrown"]


@dataclass(frozen=True)
class PendingActions:
    action: Action
    waiting: tuple[Action, ...] = ()  # complete, and left for the GM to confirm later
    interrupted: tuple[Action, ...] = ()  # resumed when `action` is done


@dataclass(frozen=True)
class QueuedThrow:
    """Dice thrown while a verdict waited for its OK, or about which the GM must be asked."""

    throw: Throw
    depth: int  # how many actions were interrupted beneath that verdict
    ready: bool = False  # the verdict is confirmed, so the throw goes to the next pool
    question: ThrowQuestion | None = None


@dataclass(frozen=True)
class HeldDice:
    """Dice whose turn an undo, an edit or a drop has taken away. They go to no other pool unless the GM says so."""

    action: Action | None
    owners: tuple[tuple[str, str], ...] = ()  # each pool's key and thrower: the action resumes when these match again
    label: str = ""
    throws: tuple[Throw, ...] = ()  # those that were queued behind it


@dataclass(frozen=True)
class ConfirmedAction:
    number: int  # of the fact that it became
    action: Action
    gm_pools: tuple[str, ...] = ()  # the keys of those that the GM threw, whose colour and side the tray learns


@dataclass(frozen=True)
class ResumePoint:
    """What a restart needs to come back to the same prompt."""

    position: PendingActions
    trail: tuple[PendingActions, ...] = ()
    queued: tuple[QueuedThrow, ...] = ()
    held: tuple[HeldDice, ...] = ()
    redoable: tuple[Fact, ...] = ()
    confirmed: tuple[ConfirmedAction, ...] = ()
