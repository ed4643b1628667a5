"""Finds the dice that are not yet known, and reads those that have come to rest."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from vision.arrays import Picture
from vision.reader import Reader
from vision.reading.die_sizes import DieSizes
from vision.reading.finder import Candidate
from vision.reading.viewpoint import Viewpoint
from vision.sighting import SeenDie
from vision.tracking.arrival import IN_HAND, NEAR_HAND, ON_PALM, Arrival, trace
from vision.tracking.masks import grown
from vision.tracking.motion import REST_SECONDS, THUMBNAIL_DIE_PX
from vision.tracking.patch import ALIKE, Patch, Spot, gap
from vision.tracking.scene import BODY, CORE, Scene

MAX_WAIT_SECONDS = 1.2  # for which dice at rest wait for the rest of their throw
# For how long a die that may be rocking must stay how alike. In a grainy picture, every die seems to rock.
_STEADY = ((REST_SECONDS, 0.975), (0.5, 0.93), (MAX_WAIT_SECONDS, ALIKE))
_SAME_SPOT = 0.4  # in die widths
PLAIN_HEAT = 0.6  # the finder's for a die in full view


class Findings(NamedTuple):
    arrivals: Sequence[Arrival]  # ready to be settled
    moving: Sequence[Spot]  # over the floor, and in no hand
    held: Sequence[Spot]  # still, but in a hand or partly under one
    rolling: bool
    waiting: bool  # dice at rest have been left unread, so that they are reported with the rest of their throw


class DiceSearch:
    def __init__(self, reader: Reader, die_px: float | None, sizes: DieSizes) -> None:
        self._reader, self.die_px, self._viewpoint = reader, die_px, Viewpoint(sizes)
        self._on_palm_at = -math.inf

    def read_all(self, picture: Picture) -> list[SeenDie]:
        return self._reader.read(picture, self.die_px, (), self._viewpoint)

    def has_dice_on_palm(self, now: float) -> bool:
        return now - self._on_palm_at < MAX_WAIT_SECONDS

    def find(self, scene: Scene, picture: Picture, detail: Picture) -> list[Candidate]:
        """While something moves, only where things are. Once all is still, everywhere.

        The `detail` is grainier than the picture would be at that size, so it is not used for new dice at rest.
        """
        if not self.die_px or (scene.is_still and cv2.countNonZero(scene.things)):
            return self._reader.find(picture, self.die_px)
        across, down = picture.shape[1] / detail.shape[1], picture.shape[0] / detail.shape[0]
        part, left, top = detail, 0, 0
        if not scene.is_still:
            box = cv2.boundingRect(grown(scene.still_things(), THUMBNAIL_DIE_PX // 2))
            left, top, width, height = (2 * each for each in box)
            part = detail[top : top + height, left : left + width]
        return [
            Candidate((x + left + 0.5) * across - 0.5, (y + top + 0.5) * down - 0.5, size * across, heat)
            for x, y, size, heat in (self._reader.find(part, self.die_px / across) if part.size else ())
        ]

    def examine(
        self,
        scene: Scene,
        pictures: Sequence[Picture],
        spots: Sequence[Candidate],
        known: Sequence[SeenDie],
        *,
        at_once: bool = False,
    ) -> Findings:
        """`known` dice lie in their places. `at_once` waits for no die that is still rolling or rocking.

        `pictures` are the last few frames, the newest first. With none, new dice wait for a frame that can be read.
        """
        bodies, spots = scene.discs([*spots, *known], BODY), [spot for spot in spots if is_apart(spot, known)]
        hand = {spot: scene.surrounded(spot, bodies) for spot in spots}
        still = [spot for spot in spots if is_still(scene, spot, REST_SECONDS)]
        moving = [spot for spot in spots if spot not in still and hand[spot] < IN_HAND and scene.on_floor(spot)]
        free, held = [spot for spot in still if hand[spot] < IN_HAND], [spot for spot in still if hand[spot] >= IN_HAND]
        rolling = scene.is_rolling or any(hand[spot] < NEAR_HAND for spot in moving)
        if any(hand[spot] > ON_PALM and spot.heat > PLAIN_HEAT for spot in held):
            self._on_palm_at = scene.now
        new = [spot for spot in free if scene.share(scene.things, spot, CORE)]
        waited = (spot for spot in new if scene.now - scene.clear_until(spot) >= MAX_WAIT_SECONDS)
        too_soon = rolling and not (at_once or any(is_still(scene, spot, MAX_WAIT_SECONDS) for spot in waited))
        if too_soon or (new and not pictures):
            return Findings((), moving, held, rolling, waiting=bool(new))

        dice = [die for die in self._read(scene, pictures, free) if is_apart(die, known)]
        if not at_once and any(_may_fall(scene, die) for die in dice):
            return Findings((), moving, held, rolling, waiting=True)
        arrivals = [trace(scene, die, bodies, [*spots, *dice], self._on_palm_at) for die in dice]
        hidden = [
            each.die
            for each in arrivals
            if _is_in_hand(each, others_are=self.has_dice_on_palm(scene.now) and bool(held))
        ]
        ready = [each for each in arrivals if each.die not in hidden]
        return Findings(ready, moving, [*held, *hidden], rolling, waiting=False)

    def _read(self, scene: Scene, pictures: Sequence[Picture], spots: Sequence[Candidate]) -> list[SeenDie]:
        if not (spots and pictures):
            return []
        (picture, *earlier), light = pictures, scene.background.light
        if scene.background.has_cast:
            picture, earlier = cv2.transform(picture, np.diag(1 / light)), []
        return self._reader.read_spots(picture, spots, earlier if scene.is_still else (), self._viewpoint)


def is_apart(spot: Spot, others: Sequence[Spot]) -> bool:
    return all(gap(spot, other) > _SAME_SPOT for other in others)


def is_still(scene: Scene, spot: Spot, seconds: float, likeness: float = ALIKE) -> bool:
    """A die that spins on the spot hardly changes a thumbnail, so its own pixels are compared."""
    patch = Patch(scene.texture, spot)
    for moment in reversed(scene.moments):
        if moment.texture is not scene.texture and patch.correlation(moment.texture) < likeness:
            return False
        if moment.time <= scene.now - seconds:
            return True
    return False


def _may_fall(scene: Scene, die: SeenDie) -> bool:
    """A die that is round, or leans, is given a moment to stop rocking."""
    if die.sure and die.sides not in (12, 20):
        return False
    return not any(is_still(scene, die, seconds, likeness) for seconds, likeness in _STEADY)


def _is_in_hand(arrival: Arrival, *, others_are: bool) -> bool:
    """A die at the edge of a palm has mostly floor around it, so it is judged by the dice beside it."""
    if arrival.rolled and arrival.die.sides:
        return False
    return arrival.near_hand >= IN_HAND / 2 or (others_are and (arrival.handled or arrival.near_hand > 0))
