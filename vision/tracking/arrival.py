"""Looks back from dice at rest, to see how they got there."""

import cmath
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from vision.arrays import Array
from vision.sighting import SeenDie
from vision.tracking.motion import REST_SECONDS, THUMBNAIL_DIE_PX
from vision.tracking.patch import Patch, Spot
from vision.tracking.paths import distances, places
from vision.tracking.scene import CORE, Scene

NEAR_HAND, IN_HAND, ON_PALM = 0.1, 0.5, 0.75  # shares of a die's surroundings
_SET_DOWN_SECONDS = 0.28  # a hand that is at a place for less cannot have put a die there
_FALL_SECONDS = 0.8
_LAST_ROLL_SECONDS = 0.7  # of a die's roll, in which it is looked for
_MAX_ROLL_SECONDS = 1.5  # before a die reaches its place
_MAX_GAP_SECONDS = 0.25  # in a throw, with nothing seen to roll
_MAX_LEAD_SECONDS = 1.0  # by which a die may have stopped before the others of its throw came
_MIN_TRAVEL = 0.7  # in die widths
_NEARBY = 7.0  # in die widths
_ONE_SIDE = 0.75  # how well the directions of the hands in a throw must agree, from 0 to 1


class Arrival(NamedTuple):
    """A die at rest where no known die lies, and how it got there."""

    die: SeenDie
    rested_at: float  # since when it has looked as it does now, whenever it was in sight
    clear_until: float  # when its place was last seen empty
    by_hand: bool  # a hand was on it or over it until it rested
    handled: bool  # a hand was long enough at its place to have set it down, though not seen there to the last
    travel: float  # how far from all the resting dice something near it was last seen loose, in die widths
    near_hand: float  # the share of its surroundings that a hand covers now

    @property
    def rolled(self) -> bool:
        return self.travel > _MIN_TRAVEL

    @property
    def tumbled(self) -> bool:
        """It was seen to roll, or else no hand can have put it there."""
        return self.rolled or not self.by_hand


def trace(scene: Scene, die: SeenDie, bodies: Array, resting: Sequence[Spot], on_palm_at: float) -> Arrival:
    """`bodies` is a mask of all the dice in sight, and `resting` are those that are not yet known.

    `on_palm_at` is when dice were last seen lying on an open hand, which they can leave only by falling.
    """
    *earlier, now = scene.moments
    patch, rested_at, covered = Patch(now.texture, die), now.time, list[bool]()
    clear_until = scene.clear_until(die)
    for later, moment in pairwise(reversed(scene.moments)):
        if patch.matches(moment.texture):
            rested_at, covered = moment.time, []
            continue
        covered.append(scene.surrounded(die, bodies, moment) > NEAR_HAND)
        if not covered[-1]:
            # A die that is wedged among known ones is hidden by them, so its place seems clear to the last.
            if clear_until > rested_at:
                clear_until = max(moment.time, later.time - REST_SECONDS / 2)
            break
    travel, hand_near = 0.0, False
    for moment in earlier:
        if rested_at - _LAST_ROLL_SECONDS <= moment.time < rested_at:
            hand_near = hand_near or scene.share(moment.hand, die, CORE) > IN_HAND
            nearby = moment.centres[distances(moment.centres, places([die]))[:, 0] < _NEARBY * die.size]
            travel = distances(nearby, places(resting)).min(axis=1).max(initial=travel * die.size) / die.size
    too_brief = clear_until <= rested_at < clear_until + _SET_DOWN_SECONDS
    by_hand = any(covered) and not too_brief and not 0 < rested_at - on_palm_at < _FALL_SECONDS
    # With no frame before it, nothing says that it was thrown.
    by_hand, handled = by_hand or not covered, by_hand or (hand_near and not too_brief)
    return Arrival(die, rested_at, clear_until, by_hand, handled, travel, scene.surrounded(die, bodies))


def of_last_roll(scene: Scene, arrivals: Sequence[Arrival]) -> list[Arrival]:
    """Without those that had lain unread long before the last of them can have begun to roll."""
    if not arrivals:
        return []
    last = max(arrivals, key=lambda arrival: arrival.rested_at)
    began = min(throw_start(scene, [last]), max(arrival.clear_until for arrival in arrivals))
    return [arrival for arrival in arrivals if arrival.rested_at > began - _MAX_LEAD_SECONDS]


def throw_start(scene: Scene, arrivals: Sequence[Arrival]) -> float:
    """When the rolling began that ended with these dice."""
    began = min(arrival.rested_at for arrival in arrivals)
    earliest = min(arrival.clear_until for arrival in arrivals) - _MAX_ROLL_SECONDS
    for moment in reversed(scene.moments):
        if moment.rolling and max(earliest, began - _MAX_GAP_SECONDS) <= moment.time < began:
            began = moment.time
    return began


def thrower_side(scene: Scene, began: float, rested_at: float) -> float | None:
    """Where the hand reached in that let go of the dice. None if none was seen, or if there were two."""
    hands = [moment.hand for moment in scene.moments if began - 2 * _MAX_GAP_SECONDS <= moment.time <= rested_at]
    hands = [hand for hand in hands if cv2.countNonZero(hand & scene.floor) > 2 * THUMBNAIL_DIE_PX**2]
    if len(hands) < 2:  # dice that fly in together can look like a hand for a frame
        return None
    rows, columns = np.nonzero(np.bitwise_or.reduce(hands) & scene.rim)
    if not len(rows):
        return None
    floor = cv2.moments(scene.floor)
    outwards = columns - floor["m10"] / floor["m00"] + 1j * (rows - floor["m01"] / floor["m00"])
    mean = complex((outwards / np.abs(outwards)).mean())
    return round(cmath.phase(mean), 2) if abs(mean) > _ONE_SIDE else None
