"""The house rules that a group may set."""

from dataclasses import dataclass
from typing import Annotated

from rules.party import Between


@dataclass(frozen=True)
class Rulings:
    dice_per_extra_action: Annotated[int, Between(0, 10)] = 1
