"""All that goes into the flow, and all that it asks for."""

from dataclasses import dataclass
from enum import Enum
from typing import TypeAlias

from device.facts import Fact
from device.flow.state import Bookmark
from rules.dice import Die, Pool
from vision.sighting import Throw


class Button(Enum):
    UP = "up"
    DOWN = "down"
    OK = "ok"
    BACK = "back"


@dataclass(frozen=True)
class Press:
    button: Button
    screen: int  # the one that was showing when the button went down
    held: bool = False


@dataclass(frozen=True)
class Rolled:
    dice: tuple[Die, ...]


@dataclass(frozen=True)
class Saved:
    up_to: int  # the number of the last fact committed, or 0


@dataclass(frozen=True)
class NotSaved:
    reason: str


@dataclass(frozen=True)
class Fault:
    part: str
    working: bool


@dataclass(frozen=True)
class Tick:
    """A second has passed."""


Event: TypeAlias = Press | Throw | Rolled | Saved | NotSaved | Fault | Tick


@dataclass(frozen=True)
class Roll:
    pool: Pool


@dataclass(frozen=True)
class Save:
    facts: tuple[Fact, ...]
    bookmark: Bookmark


@dataclass(frozen=True)
class Announce:
    """The fact is safely in the journal."""

    fact: Fact


Effect: TypeAlias = Roll | Save | Announce
