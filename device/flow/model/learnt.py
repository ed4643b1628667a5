"""What the last few confirmed actions have shown of who throws which dice, and from where."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Protocol, TypeAlias

from device.flow.model.colours import SAME_SET_DISTANCE, Coloured, are_alike, are_unlike, is_like
from device.flow.model.sides import FromSide, angle_between, same_side


class ThrownDie(Coloured, FromSide, Protocol): ...


Dice: TypeAlias = Sequence[ThrownDie]


@dataclass(frozen=True)
class LearntThrowers:
    gm_pools: tuple[Dice, ...] = ()
    other_pools: tuple[Dice, ...] = ()

    @cached_property
    def _gms(self) -> Dice:
        return [*chain(*self.gm_pools)]

    @cached_property
    def _others(self) -> Dice:
        return [*chain(*self.other_pools)]

    def are_players(self, dice: Dice) -> bool:
        """Whether the GM has a colour of their own, and none of these dice has it."""
        return any(map(self._is_gms_alone, self._gms)) and not any(map(self._is_gms_alone, dice))

    def are_gms(self, dice: Dice, *, beside: Dice = ()) -> bool:
        """Whether only the GM throws their colour. `beside` are other dice in the tray.

        Some sets have a colour for each shape, so someone must have been seen with these shapes in another colour.
        """
        if not all(map(self._is_gms_alone, dice)):
            return False
        elsewhere = {die.sides for die in (*self._others, *beside) if die.tint and not self._is_gms_alone(die)}
        return all(die.sides in elsewhere for die in dice)

    def has_gm_thrown_like(self, dice: Dice) -> bool:
        """In these colours and shapes, and from this side as far as can be told. Players may have done so too."""
        near = [die for pool in self.gm_pools if same_side(dice, pool) is not False for die in pool]
        return are_alike(dice, near) and {die.sides for die in dice} <= {die.sides for die in near}

    def came_from_gms_seat(self, dice: Dice) -> bool:
        """Whether the hand was seen where the GM's has been, and nobody else's."""
        gms, others = (any(same_side(dice, pool) for pool in pools) for pools in (self.gm_pools, self.other_pools))
        return gms and not others

    def has_player_thrown(self, die: ThrownDie) -> bool:
        """One of this colour."""
        return is_like(die, self._others)

    def are_one_set(self, ours: Dice, theirs: Dice) -> bool | None:
        """Whether one person throws both handfuls' colours. None if that is not known."""
        with_theirs = [
            die for pool in (*self.gm_pools, *self.other_pools) if not are_unlike(pool, theirs) for die in pool
        ]
        if are_alike(ours, [*theirs, *with_theirs]):
            return True
        known = are_alike([*ours, *theirs], [*self._gms, *self._others])
        return False if known and are_unlike(ours, with_theirs) else None

    def same_side(self, ours: Dice, theirs: Dice) -> bool | None:
        """Two hands that are neither near nor far apart are two people's, if just one of them is at the GM's seat."""
        side = same_side(ours, theirs)
        if side is None and angle_between(ours, theirs) is not None and self.gm_pools:
            return False if {same_side(dice, self._gms) for dice in (ours, theirs)} == {True, False} else None
        return side

    def _is_gms_alone(self, die: ThrownDie) -> bool:
        return is_like(die, self._gms, SAME_SET_DISTANCE) and not is_like(die, self._others)
