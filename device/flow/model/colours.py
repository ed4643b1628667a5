"""Whose dice are which, by their colour."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple, Protocol, TypeVar

from vision.reading.tint import SAME_TINT, Tint
from vision.sighting import GLARE_COLOURS

GM_OWNER = ""  # the GM as an owner of dice; a player is the id of their sheet
SAME_SET_DISTANCE = 0.75 * SAME_TINT  # within it, a die is one of those that were shown
_MISNAMED = SAME_TINT / 2  # dice this close are one colour, even if their names differ


class Coloured(Protocol):
    @property
    def sides(self) -> int | None: ...

    @property
    def colour(self) -> str | None: ...

    @property
    def tint(self) -> Tint | None: ...


C = TypeVar("C", bound=Coloured)


class Split(NamedTuple):
    gms: tuple[bool, ...]  # for each die, whether it is the GM's
    too_alike: bool = False  # some could be either's, so none is taken for the GM's


@dataclass(frozen=True)
class DiceColours:
    """What the group has told the tray."""

    gm_colour: str = ""  # from the settings; dice that the GM has shown come before it
    shown: Mapping[str, tuple[Tint, ...]] = field(default_factory=dict)  # by owner

    def owners(self, tint: Tint | None, within: float = SAME_SET_DISTANCE) -> list[str]:
        return [owner for owner, tints in self.shown.items() if _is_near(tint, tints, within)]

    def player_of(self, dice: Sequence[Coloured]) -> str | None:
        """The one player who owns most of these dice."""
        owned = [owners[0] for die in dice if len(owners := self.owners(die.tint)) == 1]
        return next((owner for owner in owned if owner != GM_OWNER and 2 * owned.count(owner) > len(dice)), None)

    def split(self, dice: Sequence[Coloured]) -> Split:
        if GM_OWNER in self.shown:
            gms = [GM_OWNER in self.owners(die.tint) for die in dice]
        else:
            named = [bool(self.gm_colour) and die.colour == self.gm_colour for die in dice]
            tints = [die.tint for die, is_named in zip(dice, named, strict=True) if is_named]
            gms = [each or _is_near(die.tint, tints, _MISNAMED) for die, each in zip(dice, named, strict=True)]
        theirs = [die.tint for die, is_gms in zip(dice, gms, strict=True) if is_gms]
        others = [die.tint for die, is_gms in zip(dice, gms, strict=True) if not is_gms]
        shared = any(owner != GM_OWNER for tint in theirs for owner in self.owners(tint))
        if shared or any(_is_near(tint, theirs, SAME_SET_DISTANCE) for tint in others):
            return Split((False,) * len(dice), too_alike=True)
        return Split(tuple(gms))


def is_like(die: Coloured, others: Sequence[Coloured], within: float = SAME_TINT) -> bool:
    return _is_near(die.tint, _tints(others), within)


def are_alike(dice: Sequence[Coloured], others: Sequence[Coloured]) -> bool:
    """Whether each of the dice has a colour that is among the others'."""
    return all(is_like(die, others) for die in dice)


def are_unlike(dice: Sequence[Coloured], others: Sequence[Coloured]) -> bool:
    """Whether all their colours are known, and none is shared."""
    known = all(die.tint for die in (*dice, *others))
    return known and not any(is_like(die, others) for die in dice)


def may_be_misread(dice: Sequence[Coloured], floor: Tint | None) -> bool:
    """Whether their colour may not be their own. Glare whitens a die here and there, and clear dice show the floor."""
    if len(dice) == 1 and dice[0].colour in GLARE_COLOURS:
        return True
    return all(_is_near(die.tint, [floor], SAME_SET_DISTANCE) for die in dice)


def by_colour(dice: Sequence[C]) -> list[list[C]]:
    """In groups such that no die is like one of another group."""
    groups: list[list[C]] = []
    for die in dice:
        alike = [group for group in groups if not are_unlike([die], group)]
        groups = [*(group for group in groups if group not in alike), [*chain(*alike), die]]
    return groups


def _tints(dice: Sequence[Coloured]) -> list[Tint | None]:
    return [die.tint for die in dice]


def _is_near(tint: Tint | None, others: Sequence[Tint | None], within: float) -> bool:
    return tint is not None and any(other is not None and tint.distance(other) < within for other in others)
