"""Events from players' phones, and the GM's answers to them. A player's `revision` is that of their own view."""

from dataclasses import dataclass
from typing import TypeAlias

from rules.game import Level
from vision.sighting import Throw


@dataclass(frozen=True)
class PlayerTap:
    character: str
    revision: int
    index: int


@dataclass(frozen=True)
class PlayerTyped:
    character: str
    revision: int
    text: str


@dataclass(frozen=True)
class PlayerPhoto:
    character: str
    revision: int
    throw: Throw
    name: str  # under which the photo is stored


@dataclass(frozen=True)
class PlayerProposal:
    character: str
    gauge: str
    level: Level
    was: Level


@dataclass(frozen=True)
class RequestAnswered:
    number: int
    accepted: bool


@dataclass(frozen=True)
class PlayerInvited:
    """Answers the effect InvitePlayer."""

    character: str
    token: str


PlayerEvent: TypeAlias = PlayerTap | PlayerTyped | PlayerPhoto | PlayerProposal | RequestAnswered | PlayerInvited
