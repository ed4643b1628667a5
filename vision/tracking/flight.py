"""Counts the dice of a throw while they tumble, so that one which leaves the picture is missed afterwards."""

import cv2
import numpy as np

from vision.reader import Reader
from vision.reading.finder import Candidate
from vision.tracking.masks import grown
from vision.tracking.motion import THUMBNAIL_DIE_PX
from vision.tracking.patch import gap
from vision.tracking.scene import CORE, Moment, Scene
from vision.tracking.search import PLAIN_HEAT

_FRAMES = 3  # each costs a run of the finder, and a die that leaves later is in these too
_SAME_DIE = 0.7  # in die widths: a blurred die may be found twice
_THROW_SECONDS = 0.5  # before the roll, in which the thrower's hand is seen
_CROSSING_SECONDS = 0.25
_HAND_MARGIN_PX = 2 * THUMBNAIL_DIE_PX  # over a wooden table, only scraps of a hand show
_MAX_HEAP_AREA = 8 * THUMBNAIL_DIE_PX**2  # dice that fly over the wall pass for a hand of up to this size


def count_in_flight(reader: Reader, die_px: float, scene: Scene, began_at: float, stayed: int, arrived: int) -> int:
    """How many dice were over the floor as a roll began. Of those there now, some `stayed` and some `arrived` in it.

    Any one count may be too high, so two must agree.
    """
    moments = [moment for moment in scene.moments if moment.rolling and moment.time >= began_at][:_FRAMES]
    loose = max((len(moment.centres) for moment in moments), default=0)
    counts = [stayed + loose, stayed + arrived + _crossed_the_wall(scene, began_at)]
    for number, moment in enumerate(moments, 1):
        if number == _FRAMES and max(counts) <= stayed + arrived:
            break  # the last count alone could prove nothing
        counts.append(_count(reader, die_px, scene, moment))
    return sorted(counts)[-2]


def _crossed_the_wall(scene: Scene, began_at: float) -> bool:
    """Whether something was beyond the floor for a moment, far from where any hand has been."""
    moments = [moment for moment in scene.moments if moment.time > began_at - _THROW_SECONDS]
    others = grown(cv2.bitwise_and(scene.things, scene.outside), THUMBNAIL_DIE_PX // 2)
    if hands := [moment.hand for moment in moments if _has_hand(moment)]:
        others |= grown(np.bitwise_or.reduce(hands), _HAND_MARGIN_PX)
    beyond = scene.outside & (1 - others)
    seen = [moment.time for moment in moments if cv2.countNonZero(moment.things & beyond) > THUMBNAIL_DIE_PX**2 / 4]
    return bool(seen) and began_at < seen[0] and seen[-1] - seen[0] < _CROSSING_SECONDS


def _has_hand(moment: Moment) -> bool:
    return cv2.countNonZero(moment.hand) > _MAX_HEAP_AREA


def _count(reader: Reader, die_px: float, scene: Scene, moment: Moment) -> int:
    assert moment.detail is not None
    scale, has_hand = moment.texture.scale, _has_hand(moment)
    left, top, width, height = (2 * each for each in cv2.boundingRect(1 - scene.outside))
    found = reader.find(moment.detail[top : top + height, left : left + width], die_px * scale)
    dice: list[Candidate] = []
    for x, y, size, heat in sorted(found, key=lambda spot: -spot.heat):
        spot = Candidate((x + left) / scale, (y + top) / scale, size / scale, heat)
        is_held = has_hand and scene.share(moment.hand, spot, CORE) > 0.5
        if heat > PLAIN_HEAT and not is_held and all(gap(spot, die) > _SAME_DIE for die in dice):
            dice.append(spot)
    return sum(not scene.is_print(die, moment) for die in dice)
