"""The house rules that a group may set."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Rulings:
    d10_zero: Literal["ten", "zero"] = "ten"
    pursuits_in_fights: bool = True

    @property
    def zero_is_best(self) -> bool:
        return self.d10_zero == "zero"
