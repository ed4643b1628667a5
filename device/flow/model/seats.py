"""What players have sent from their phones and the tray has not yet used. None of it outlasts a restart."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from device.flow.model.action import Action, Answer
from rules.game import Level


@dataclass(frozen=True)
class RollRequest:
    number: int
    character: str
    label: str
    action: Action


@dataclass(frozen=True)
class Proposal:
    """A change to one of a player's own gauges, for the GM to accept or refuse."""

    number: int
    character: str
    label: str
    gauge: str
    level: Level
    was: Level


PlayerRequest: TypeAlias = RollRequest | Proposal


@dataclass(frozen=True)
class Seats:
    campaign: str = ""
    requests: tuple[PlayerRequest, ...] = ()  # oldest first
    request_count: int = 0
    early: Mapping[tuple[str, str], Answer] = field(default_factory=dict)  # by character and step's key
    ticked: Mapping[tuple[str, str], tuple[str, ...]] = field(default_factory=dict)  # likewise, until Done
    tap_counts: Mapping[str, int] = field(default_factory=dict)  # by character, so that no tap can be repeated
