"""Effects: what the flow asks the runtime to do."""

from dataclasses import dataclass
from typing import TypeAlias

from device.flow.facts import Fact
from device.flow.model.campaigns import CampaignEffect
from device.flow.model.pending import ResumePoint
from rules.dice import Die, Pool
from rules.steps import OddsRequest


@dataclass(frozen=True)
class Roll:
    pool: Pool


@dataclass(frozen=True)
class Save:
    campaign: str
    game: str
    facts: tuple[Fact, ...]
    resume_point: ResumePoint


@dataclass(frozen=True)
class FactCommitted:
    """The fact is safely in the journal."""

    fact: Fact


@dataclass(frozen=True)
class Measure:
    """Answered with a Meter."""

    keep: bool = False  # store the floor and the dice's width as the tray's set-up


@dataclass(frozen=True)
class Teach:
    """Every die now in the tray shows this face."""

    face: Die


@dataclass(frozen=True)
class LearnColour:
    """Every die now in the tray is this owner's."""

    owner: str
    forget: bool = False


@dataclass(frozen=True)
class SaveClip:
    """Keep the camera's last moments for a bug report."""


@dataclass(frozen=True)
class RenewToken:
    pass


@dataclass(frozen=True)
class InvitePlayer:
    """Answered with a PlayerInvited."""

    character: str


@dataclass(frozen=True)
class WithdrawInvite:
    character: str


@dataclass(frozen=True)
class ShutDown:
    pass


Effect: TypeAlias = (
    Roll
    | OddsRequest
    | Save
    | FactCommitted
    | Measure
    | Teach
    | LearnColour
    | SaveClip
    | RenewToken
    | InvitePlayer
    | WithdrawInvite
    | ShutDown
    | CampaignEffect
)
