"""Decides which of the dice now at rest are earlier dice that have moved.

Dice are conserved: unless a hand took it, every earlier die is still in the tray.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from vision.reading.tint import SAME_TINT
from vision.sighting import SeenDie
from vision.tracking.patch import Patch
from vision.tracking.paths import Paths

REACH = 3.0  # how far a hand can push a die unseen, in die widths
_IN_FLIGHT_SECONDS = 0.6  # a die that moves on this soon after it seemed to stop had not landed
_FUMBLE_SECONDS = 0.8  # nobody picks dice up and throws them again in less
_ERRATIC_COST = 4.0  # a path that costs more was too fast to follow, and says little
_MISREAD_SHAPE_COST, _SAME_FACE_BONUS = 2.0, 0.3


@dataclass(eq=False)
class Track:
    """A die in the tray, or one that has just left it."""

    die: SeenDie  # as it was last read
    patch: Patch
    thrown_at: float = -math.inf  # when it came to rest; never, if its face is no longer the one thrown
    obscured: bool = False  # it was read with a hand close by
    moved_at: float | None = None  # since when its patch has not matched
    touched: bool = False  # a hand has been at it since then
    in_view_until: float = math.inf  # once it is taken: until when the hand that took it was in the picture

    def moved_within(self, seconds: float) -> bool:
        """Whether it moved that soon after it was thrown, with no hand at it."""
        return not self.touched and self.moved_at is not None and self.moved_at - self.thrown_at < seconds

    @property
    def in_flight(self) -> bool:
        return self.moved_within(_IN_FLIGHT_SECONDS)


class Match(NamedTuple):
    track: Track
    die: SeenDie
    doubtful: bool  # a new die with another face fits nearly as well


class Movement(NamedTuple):
    """How the dice got to where they lie."""

    paths: Paths
    began_at: float
    rolled: bool  # they were seen rolling; otherwise they were put down or pushed
    any_stayed: bool


def match_dice(moved: Sequence[Track], taken: Sequence[Track], dice: Sequence[SeenDie], how: Movement) -> list[Match]:
    """`moved` dice have left their places, and `taken` ones have been seen to be out of the tray."""
    in_hand = [track for track in taken if track.in_view_until >= how.began_at]
    handled = [track for track in (*moved, *in_hand) if track.touched]
    sudden = any(how.began_at - (track.moved_at or 0) < _FUMBLE_SECONDS for track in handled)
    fewer = len(dice) < len(moved) + len(in_hand)
    tracks = [*moved, *(in_hand if not how.rolled or (sudden and fewer) else [])]

    costs = {track: _costs(track, dice, how, fumbled=fewer) for track in tracks}
    pairs: dict[Track, int] = {}
    options = [(cost, track, index) for track in tracks for index, cost in enumerate(costs[track]) if cost < math.inf]
    for _, track, index in sorted(options, key=lambda option: option[0]):
        if track not in pairs and index not in pairs.values():
            pairs[track] = index

    turned = [track for track, index in pairs.items() if track.die.face != dice[index].face and not track.in_flight]
    if not (how.any_stayed or fewer) and len(turned) >= max(3, 0.6 * len(pairs)):
        return []  # no knock turns nearly every die: they were swept up too quickly to see
    only_these = all(any(track.die.looks_like(die) for track in tracks) for die in dice)
    if how.rolled and only_these and not (sudden or fewer) and any(track.touched for track in turned):
        pairs = {track: index for track, index in pairs.items() if not track.touched}  # picked up and thrown again

    new = [index for index in range(len(dice)) if index not in pairs.values()]

    def doubtful(track: Track, index: int) -> bool:
        cost = max(0, costs[track][index])
        limit = 1.2 * cost + 0.3 if cost < _ERRATIC_COST else cost + _ERRATIC_COST * cost
        return any(costs[track][other] < limit and dice[other].face != dice[index].face for other in new)

    return [Match(track, dice[index], doubtful(track, index)) for track, index in pairs.items()]


def _costs(track: Track, dice: Sequence[SeenDie], how: Movement, *, fumbled: bool) -> list[float]:
    """How unlikely it is that each die is this one."""
    old, costs = track.die, []
    # A die that was read in flight may have been misread, but not if it was sure and its like is here.
    maybe_misread = track.in_flight and not (old.sure and any(old.looks_like(die) for die in dice))
    for die, path in zip(dice, how.paths.costs(old, track.moved_at or 0, dice), strict=True):
        tint = old.tint.distance(die.tint) if old.tint and die.tint else 0
        other_shape = old.sides != die.sides
        other_colour = tint > 1.5 * SAME_TINT and (how.rolled or old.gap(die) > 1.5)
        another_die = (other_colour or (other_shape and old.sure and die.sure)) and not maybe_misread
        if another_die or (track.touched and how.rolled and not fumbled and old.gap(die) > REACH):
            costs.append(math.inf)
        else:
            look = 5 * max(0, tint - SAME_TINT / 2) + _MISREAD_SHAPE_COST * other_shape
            costs.append(look + (old.gap(die) if track.touched else path) - _SAME_FACE_BONUS * (old.face == die.face))
    return costs
