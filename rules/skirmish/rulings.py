"""The house rules that a group may set."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Rulings:
    blade_attack_skill: Literal["blade", "hand"] = "blade"
