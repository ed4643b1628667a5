"""What the flow knows of the other campaigns, and its effects on them."""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias


class CampaignEntry(NamedTuple):
    name: str
    game: str


class GameEntry(NamedTuple):
    name: str
    has_example: bool


@dataclass(frozen=True)
class CampaignList:
    """Also the event that says it has changed."""

    campaigns: tuple[CampaignEntry, ...] = ()
    games: tuple[GameEntry, ...] = ()


@dataclass(frozen=True)
class OpenCampaign:
    name: str


@dataclass(frozen=True)
class NewCampaign:
    """It is named after its game, since four buttons cannot type."""

    game: str
    with_example: bool


@dataclass(frozen=True)
class MarkEvening:
    starts: bool  # whether the next fact starts an evening


@dataclass(frozen=True)
class RestoreBackup:
    name: str  # of one of the tray's automatic backups


CampaignEffect: TypeAlias = OpenCampaign | NewCampaign | MarkEvening | RestoreBackup
