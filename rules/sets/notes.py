"""What the sets game keeps track of between actions."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from rules.scene import Note, Person, Scene
from rules.sets.rulings import Rulings
from rules.sets.sheets import Character

SetsScene: TypeAlias = Scene[Character, Rulings]
Fighter: TypeAlias = Person[Character]

ARMS, LEGS = ("left arm", "right arm"), ("left leg", "right leg")
MAX_ENTRIES = 50  # in each of a sheet's lists


@dataclass(frozen=True)
class Hurts(Note):
    KEY = "hurts"
    trauma: int = 0
    killed: bool = False  # outright, whatever the Trauma
    bleeding: int = 0
    wounds: tuple[str, ...] = ()
    injuries: tuple[str, ...] = ()
    impairments: tuple[str, ...] = ()
    limbs_out: tuple[str, ...] = ()

    @property
    def dice_lost(self) -> int:
        """An Impairment that ends in a number, as `Dazed -2` does, takes so many dice."""
        return sum(int(m[1]) for each in self.impairments if (m := re.search("[-\u2212\u2013] ?([0-9]{1,2})$", each)))

    @property
    def limbs(self) -> list[str]:
        """The limbs that still work."""
        return [limb for limb in (*ARMS, *LEGS) if limb not in map(str.casefold, self.limbs_out)]


@dataclass(frozen=True)
class Stance(Note):
    KEY = "fight/stance"
    positioning: Mapping[str, int] = field(default_factory=dict)  # by target
    attacked: bool = False  # this round
    claimed: str = ""  # the target of this round's claim, which halves their initiative
    difficulty: int = 0  # of their last shot
    pursuits: Mapping[str, str] = field(default_factory=dict)  # as last claimed, by weapon or defence


@dataclass(frozen=True)
class Habits(Note):
    KEY = "habits"
    skills: Mapping[str, tuple[str, str]] = field(default_factory=dict)  # the Attribute and Pursuit of each


@dataclass(frozen=True)
class Recent(Note):
    KEY = "recent"
    checks: tuple[tuple[str, str], ...] = ()  # who and which Skill, latest first
