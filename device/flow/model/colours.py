"""Whose dice are which, by their colour."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from vision.reading.tint import SAME_TINT, Tint

GM = ""  # the GM as an owner of dice; a player is the id of their sheet
_OWNED = 0.75 * SAME_TINT  # the distance within which a die is one of those that were shown
_MISNAMED = SAME_TINT / 2  # dice this close are one colour, even if their names differ


class Coloured(Protocol):
    @property
    def colour(self) -> str | None: ...

    @property
    def tint(self) -> Tint | None: ...


class Split(NamedTuple):
    gms: tuple[bool, ...]  # for each die, whether it is the GM's
    too_alike: bool = False  # some could be either's, so none is taken for the GM's


@dataclass(frozen=True)
class DiceColours:
    gm_colour: str = ""  # from the settings; dice that the GM has shown come before it
    shown: Mapping[str, tuple[Tint, ...]] = field(default_factory=dict)  # by owner

    def owners(self, tint: Tint | None, within: float = _OWNED) -> list[str]:
        return [owner for owner, tints in self.shown.items() if _is_near(tint, tints, within)]

    def player_of(self, dice: Sequence[Coloured]) -> str | None:
        """The one player who owns most of these dice."""
        owned = [owners[0] for die in dice if len(owners := self.owners(die.tint)) == 1]
        return next((owner for owner in owned if owner != GM and 2 * owned.count(owner) > len(dice)), None)

    def split(self, dice: Sequence[Coloured]) -> Split:
        if GM in self.shown:
            gms = [GM in self.owners(die.tint) for die in dice]
        else:
            named = [bool(self.gm_colour) and die.colour == self.gm_colour for die in dice]
            tints = [die.tint for die, is_named in zip(dice, named, strict=True) if is_named]
            gms = [each or _is_near(die.tint, tints, _MISNAMED) for die, each in zip(dice, named, strict=True)]
        theirs = [die.tint for die, is_gms in zip(dice, gms, strict=True) if is_gms]
        others = [die.tint for die, is_gms in zip(dice, gms, strict=True) if not is_gms]
        shared = any(owner != GM for tint in theirs for owner in self.owners(tint))
        if shared or any(_is_near(tint, theirs, _OWNED) for tint in others):
            return Split((False,) * len(dice), too_alike=True)
        return Split(tuple(gms))


def _is_near(tint: Tint | None, others: Sequence[Tint | None], within: float) -> bool:
    return tint is not None and any(other is not None and tint.distance(other) < within for other in others)
