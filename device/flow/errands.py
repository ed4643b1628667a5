"""What a page can ask of the appliance."""

from dataclasses import dataclass
from typing import TypeAlias

from rules.dice import Die


@dataclass(frozen=True)
class Measure:
    """Answered with a Meter."""

    keep: bool = False  # store the floor and the dice's width as the tray's set-up


@dataclass(frozen=True)
class Teach:
    """Every die now in the tray shows this face."""

    face: Die


@dataclass(frozen=True)
class RenewToken:
    pass


@dataclass(frozen=True)
class ShutDown:
    pass


Errand: TypeAlias = Measure | Teach | RenewToken | ShutDown
