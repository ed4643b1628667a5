"""The house rules that a group may set."""

from dataclasses import dataclass
from typing import Annotated, Literal

from rules.party import Between


@dataclass(frozen=True)
class Rulings:
    tougher: bool = False
    martial_arts: Literal["off", "add", "extreme"] = "off"
    objects: bool = False
    combined_roll: bool = False
    awesome_strikes: bool = False
    live_action: bool = False
    live_damage: Literal["fixed", "difference", "both"] = "difference"
    live_fixed_damage: Annotated[int, Between(1, 999)] = 3
