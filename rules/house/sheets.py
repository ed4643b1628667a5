"""A house game's sheet. Every game has the same keys, and its file says which tracks and numbers it uses."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated

from rules.party import Amount, Between, RollText, Sheet


def _help(title: str, description: str) -> dict[str, str]:
    return {"title": title, "description": description}


@dataclass(frozen=True, kw_only=True)
class HouseSheet(Sheet):
    tracks: Mapping[str, Amount] = field(
        default_factory=dict, metadata=_help("Tracks", "A name and its full level, such as HP: 24")
    )
    numbers: Mapping[str, Annotated[int, Between(-999, 9999)]] = field(
        default_factory=dict, metadata=_help("Numbers", "A name and its value, such as AC: 16")
    )
    rolls: Mapping[str, RollText] = field(
        default_factory=dict, metadata=_help("Rolls", "A name and its dice, such as Prowl: 3d6, or Initiative: d20+2")
    )
    attacks: Mapping[str, RollText] = field(
        default_factory=dict, metadata=_help("Attacks", "A name and its dice, such as Sword: d20+5 damage d8+3")
    )
    multiattack: tuple[str, ...] = field(
        default=(), metadata=_help("Attacks in a turn", "Their names in order, if there are several")
    )
    resists: tuple[str, ...] = field(default=(), metadata=_help("Resists", "Types of damage, such as fire"))
    vulnerable: tuple[str, ...] = field(default=(), metadata=_help("Vulnerable to", ""))
    immune: tuple[str, ...] = field(default=(), metadata=_help("Immune to", ""))
