"""All that the flow asks for."""

from dataclasses import dataclass
from typing import TypeAlias

from device.facts import Fact
from device.flow.errands import Errand
from device.flow.state import Bookmark
from rules.dice import Pool
from rules.steps import Reckoning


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


Effect: TypeAlias = Roll | Reckoning | Save | Announce | Errand
