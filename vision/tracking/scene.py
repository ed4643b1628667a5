"""What is in the picture besides the dice that lie still: hands, and loose things. It keeps the last few seconds."""

import math
import statistics
from collections import deque
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.sighting import SeenDie
from vision.tracking.background import Background
from vision.tracking.masks import SQUARE, Box, grown, overlap, parts_of, solid_parts
from vision.tracking.motion import REST_SECONDS, THUMBNAIL_DIE_PX, Reduced
from vision.tracking.patch import Patch, Spot, Texture

Outline: TypeAlias = Sequence[tuple[float, float]]  # corners, as shares of the picture's width and height
WHOLE_PICTURE: Outline = ((0, 0), (1, 0), (1, 1), (0, 1))
CORE, BODY, SURROUNDINGS = 0.35, 0.68, 1.15  # radii, in die widths
SCENERY_SECONDS = 5.0  # a thing that is still for this long is part of the table, not a hand
_THROW_SECONDS = 0.45  # for which a thrower's hand is over the floor
_KEPT_SECONDS, _MAX_MOMENTS = 8.0, 120
_DIE_AREA = THUMBNAIL_DIE_PX**2
_MIN_HAND_AREA = 1.6 * _DIE_AREA
_MAX_LOOSE_AREA, _MAX_LOOSE_DEPTH = 8 * _DIE_AREA, 1.7 * THUMBNAIL_DIE_PX  # more is no heap of dice
_MIN_OUTLINE = 5  # in levels of brightness
_PLAIN_TINGE = 2.5  # a hand that is less unlike the floor than this does not show whole
_SAME_PRINT = 0.55  # a correlation, which a die that lies on part of the print lowers
_MAX_TINGED_LIGHT = 0.3  # of a patch of light, for the dice in it
_PUT_DOWN_SECONDS = 1.0  # a large thing with no arm that is still for this long is no hand


class Moment(NamedTuple):
    """A frame in which something changed."""

    time: float
    texture: Texture
    things: Array  # a mask of all that is neither the tray nor a known die
    hand: Array  # a mask of whatever reaches in from outside the floor, with any dice that it touches
    centres: Array  # of the things that are loose on the floor, which may be dice, in the picture's pixels
    detail: Picture | None = None  # the frame, kept only if a loose thing has moved

    @property
    def rolling(self) -> bool:
        return self.detail is not None


class Scene:
    def __init__(self, small: Picture, scale: float, floor: Outline, dice: Iterable[Spot], now: float) -> None:
        """`small` is a thumbnail, and `scale` its size over the picture's."""
        self._scale, self._shape = scale, small.shape[:2]
        self.floor = np.zeros(self._shape, np.uint8)
        cv2.fillPoly(self.floor, [np.rint(np.array(floor) * self._shape[::-1]).astype(np.int32)], 1)
        # A die against the wall leans out over it.
        inside = grown(self.floor, THUMBNAIL_DIE_PX // 2)
        self.outside = 1 - cv2.erode(inside, SQUARE, borderValue=0)
        self._edge = 1 - cv2.erode(self.floor, SQUARE, borderValue=0)  # with all that is beyond it
        self.rim = self.outside & grown(1 - self.outside, 2)
        self.background = Background(small, self.discs(dice, 0.85), self.floor)
        self.moments: deque[Moment] = deque(maxlen=_MAX_MOMENTS)
        self._moved_at = self.rolled_at = self._hand_seen_at = self._hand_came_at = -math.inf
        self._frame = self._reference = self.background.compare(small, now)
        self.things = self._hand = self._loose = self._known = np.zeros(self._shape, np.uint8)
        self._lying: list[Spot] = []
        self._bare: Texture | None = None  # the tray when it was last seen empty
        self._last_moved = np.full(self._shape, now, float)
        self._last_clear = np.full(self._shape, now, float)

    @property
    def now(self) -> float:
        return self.moments[-1].time

    @property
    def texture(self) -> Texture:
        return self.moments[-1].texture

    @property
    def is_still(self) -> bool:
        return self.now - self._moved_at >= REST_SECONDS

    @property
    def is_rolling(self) -> bool:
        return self.now - self.rolled_at < REST_SECONDS

    @property
    def has_hand(self) -> bool:
        return cv2.countNonZero(self._hand) > 0

    @property
    def hand_over_floor(self) -> bool:
        return self.now - self._hand_seen_at < REST_SECONDS

    @property
    def is_handling(self) -> bool:
        """Whether a hand has been over the floor for longer than a throw takes, with nothing rolling."""
        return self._hand_seen_at == self.now > self._hand_came_at + _THROW_SECONDS and not self.is_rolling

    @property
    def hand_only_darted_in(self) -> bool:
        """Whether the last hand over the floor has gone, and was there for no longer than a throw takes."""
        return self._hand_seen_at < min(self.now, self._hand_came_at + _THROW_SECONDS)

    def discs(self, dice: Iterable[Spot], radius: float) -> Array:
        mask = np.zeros(self._shape, np.uint8)
        for die in dice:
            centre = (round(die.x * self._scale - 0.5), round(die.y * self._scale - 0.5))
            cv2.circle(mask, centre, round(die.size * radius * self._scale), 1, -1)
        return mask

    def square(self, image: Array, die: Spot, radius: float) -> Array:
        """The part of a thumbnail around a die."""
        return image[_square(die.x * self._scale, die.y * self._scale, die.size * radius * self._scale, self._shape)]

    def share(self, mask: Array, die: Spot, radius: float) -> float:
        return cv2.mean(self.square(mask, die, radius))[0]

    def surrounded(self, die: Spot, bodies: Array, moment: Moment | None = None) -> float:
        """The share of a die's surroundings that is hand. The `bodies` of dice count as neither hand nor floor."""
        hand = self.square((moment or self.moments[-1]).hand, die, SURROUNDINGS)
        if not cv2.countNonZero(hand):
            return 0
        around = self.square(self.discs([die], SURROUNDINGS), die, SURROUNDINGS) > self.square(
            bodies, die, SURROUNDINGS
        )
        return np.count_nonzero(around & hand) / (np.count_nonzero(around) + 5)

    def on_floor(self, die: Spot) -> bool:
        """A die against the wall leans out over it, so it has some leeway."""
        return self.share(self.floor, die, 0.25) > 0

    def note_if_bare(self, dice: Iterable[SeenDie]) -> None:
        """Of a tray at rest. What the reader is not sure of may be print."""
        if not any(die.sure and self.on_floor(die) for die in dice):
            self._bare = self.texture

    def is_print(self, spot: Spot, moment: Moment | None = None) -> bool:
        """Whether it is a part of the floor's own pattern."""
        moment = moment or self.moments[-1]
        if self._bare is None or max(self.share(mask, spot, CORE) for mask in (moment.things, self._known)) > 0.5:
            return False
        return Patch(moment.texture, spot).correlation(self._bare) > _SAME_PRINT

    def still_things(self) -> Array:
        """A mask of where a die may have come to rest, and of the dice that are loose."""
        return self._loose | solid_parts(self.things & (self._last_moved <= self.now - REST_SECONDS))

    def clear_until(self, die: Spot) -> float:
        """When the die's place was last seen with nothing unknown on it."""
        # A known die that it touches hides part of it, and that part always seems clear.
        times, unknown = self.square(self._last_clear, die, CORE), self.square(self.things, die, CORE).view(bool)
        return float(statistics.median(times[unknown].tolist() or times.ravel().tolist()))

    def update(self, reduced: Reduced, texture: Texture, lying: Iterable[Spot], now: float, before: float) -> None:
        """`lying` are the known dice that are in their places, and `before` is the time of the frame before."""
        if self.background.is_uncovered(reduced.thumbnail):  # what seemed to happen on the floor happened on a cover
            self.background.restore()
            self.lose_sight(before)
            self.moments = deque([self.moments[-1]], _MAX_MOMENTS)
        self._frame = frame = self.background.compare(reduced.thumbnail, now)
        # A still tray's frames are skipped, but it was still until now.
        self._last_clear[self.things == 0] = max(before, now - REST_SECONDS / 2)
        # A tumbling die changes a patch. The wall of a tray that it has set rocking changes only a line.
        moved, rolling = solid_parts(grown(frame.contrast.differs(self._reference.contrast))), False
        self._last_moved[moved.view(bool)] = now
        if (lying := list(lying)) != self._lying:
            self._lying, self._known = lying, self.discs(lying, BODY)
        known, lately = self._known, now - _PUT_DOWN_SECONDS
        self.things, hand, loose = self._sort_things(known, lately)
        if self.background.has_hue_of_skin:
            self._add_outlined_hands(hand, loose, known, lately)
        self._add_faint_hands(hand, loose, known, lately)
        if cv2.countNonZero(moved):
            # A hand's shadow moves too, so only movement on a loose thing counts.
            free = (loose | self._loose) & (1 - grown(hand | self._hand))
            rolling = cv2.countNonZero(moved & free) > _DIE_AREA / 10
            self._moved_at, self.rolled_at, self._reference = now, now if rolling else self.rolled_at, frame
        if cv2.countNonZero(hand & self.floor) > _DIE_AREA / 2:
            was_there = self._hand_seen_at == self.now if self.moments else False
            self._hand_seen_at, self._hand_came_at = now, self._hand_came_at if was_there else now
        self._hand, self._loose = hand, loose
        centres = (_centres(loose) + 0.5) / self._scale
        self.moments.append(Moment(now, texture, self.things, hand, centres, reduced.detail if rolling else None))
        while len(self.moments) > 2 and self.moments[1].time < now - _KEPT_SECONDS:
            self.moments.popleft()

    def explain(self, dice: Iterable[Spot]) -> None:
        """These dice are now known."""
        unknown = 1 - self.discs(dice, BODY)
        self.things, self._hand, self._loose = (
            solid_parts(mask & unknown) for mask in (self.things, self._hand, self._loose)
        )

    def lose_sight(self, now: float) -> None:
        """Anything may happen unseen, just as under a hand that covers the whole picture."""
        self.things = hand = np.ones(self._shape, np.uint8)
        blank = self.texture._replace(levels=np.zeros_like(self.texture.levels))
        self.moments.append(Moment(now, blank, hand, hand, np.zeros((0, 2))))

    def _sort_things(self, known: Array, lately: float) -> tuple[Array, Array, Array]:
        """Masks of all things, of the hands, and of what is loose. A fingertip on the rim is neither."""
        filled = cv2.morphologyEx(self._frame.unlike, cv2.MORPH_CLOSE, SQUARE)
        unknown = solid_parts(filled & (1 - known))
        things, hand, loose = (np.zeros(self._shape, np.uint8) for _ in range(3))
        if not cv2.countNonZero(unknown):
            return things, hand, loose
        new_edges = self.background.new_edges(self._frame)
        # A known die may be all that shows between a fingertip and its finger.
        for box, part in parts_of(unknown, grown(unknown) | known):
            if _has_outline(part, new_edges[box]):
                things[box] |= part
                if _is_large(part):  # its arm may not show against a wooden wall
                    if overlap(part, self._edge[box]) or self._has_moved(box, part, lately):
                        hand[box] |= part
                elif not overlap(part, self.outside[box]):
                    loose[box] |= part
                elif cv2.countNonZero(part & (1 - self.background.guessed[box])) > max(
                    _MIN_HAND_AREA, cv2.countNonZero(part) / 2
                ):
                    hand[box] |= part
        return things, hand, loose

    def _has_moved(self, box: Box, part: Array, since: float) -> bool:
        return cv2.minMaxLoc(self._last_moved[box], part)[1] > since

    def _add_outlined_hands(self, hand: Array, loose: Array, known: Array, lately: float) -> None:
        """On a floor of its own hue, a hand differs from a shadow only by its edges."""
        mask = solid_parts(self.background.outlined(self._frame, known | loose) & (1 - known))
        for box, part in parts_of(mask, grown(mask) | known):
            seen, unseen = (overlap(part, each[box]) for each in (hand & self.floor, self.floor & (1 - self.things)))
            is_alive = overlap(part, hand[box]) > _MIN_HAND_AREA or self._has_moved(box, part, lately)
            if unseen > max(_MIN_HAND_AREA, seen) and is_alive and overlap(part, self.outside[box]):
                hand[box] |= part
        loose &= 1 - hand

    def _add_faint_hands(self, hand: Array, loose: Array, known: Array, lately: float) -> None:
        """On a floor of nearly its colour, a hand shows only faintly, and scraps of it would pass for loose dice."""
        frame = self._frame
        if cv2.countNonZero(hand) < _MAX_LOOSE_AREA and cv2.countNonZero(faint := frame.faint) > 2 * _MAX_LOOSE_AREA:
            faint = solid_parts(cv2.morphologyEx(faint, cv2.MORPH_CLOSE, SQUARE) & (1 - known))
            new_edges = self.background.new_edges(frame)
            for box, part in parts_of(faint, grown(faint)):
                if _is_large(part) and _has_outline(part, new_edges[box]) and self._has_moved(box, part, lately):
                    hand[box] |= part
        if cv2.countNonZero(loose) and 0 < cv2.mean(frame.tinge, hand & self.floor)[0] < _PLAIN_TINGE:
            for box, part in parts_of(hand | loose, grown(hand | loose) | known | (frame.faint & frame.lit)):
                if (part & hand[box]).any():
                    hand[box] |= part
        loose &= 1 - hand
        self.things |= hand

    def learn(self, dice: Sequence[Spot], *, dice_in_hand: bool) -> None:
        """Learn the background afresh, except under the dice, under hands, and where something moves."""
        now = self.now
        alive, since = np.zeros(self._shape, np.uint8), now - SCENERY_SECONDS * (3 if dice_in_hand else 1)
        for box, part in parts_of(self._hand, self._hand.copy()):
            if self._has_moved(box, part, now - REST_SECONDS if self._is_light(box, part) else since):
                alive[box] |= part
        # Parts of an arm can pass for the table, so while one is about, only what has long been still is learnt.
        still_for = SCENERY_SECONDS if cv2.countNonZero(alive) else REST_SECONDS
        hands = alive | (self._last_moved > now - still_for)
        self.background.learn(self._frame, self.discs(dice, 0.9) | grown(hands, 3), now)

    def _is_light(self, box: Box, part: Array) -> bool:
        """Whether it only passes for a hand: it has the tray's own hue, as sunlight or a deep shadow has."""
        tinged = overlap(part, (self._frame.tinge[box] > 1).view(np.uint8))
        return not self.background.has_hue_of_skin and tinged < cv2.countNonZero(part) * _MAX_TINGED_LIGHT


def _is_large(part: Array) -> bool:
    is_wide = cv2.countNonZero(part) > _MAX_LOOSE_AREA
    return is_wide and bool(cv2.distanceTransform(part, cv2.DIST_L1, 3).max() > _MAX_LOOSE_DEPTH)


def _has_outline(part: Array, new_edges: Array) -> bool:
    return cv2.mean(new_edges, cv2.morphologyEx(part, cv2.MORPH_GRADIENT, SQUARE))[0] > _MIN_OUTLINE


@lru_cache(maxsize=256)
def _square(x: float, y: float, reach: float, shape: tuple[int, ...]) -> Box:
    left, top = min(max(0, round(x - reach)), shape[1] - 1), min(max(0, round(y - reach)), shape[0] - 1)
    return slice(top, top + math.ceil(2 * reach)), slice(left, left + math.ceil(2 * reach))


def _centres(mask: Array) -> Array:
    """The deepest points of the mask, at least most of a die apart, so that dice which touch are told apart."""
    centres: list[Sequence[int]] = []
    if cv2.countNonZero(mask):
        depth = cv2.GaussianBlur(cv2.distanceTransform(mask, cv2.DIST_L2, 3), (3, 3), 0)
        while len(centres) < 40:
            _, deepest, _, place = cv2.minMaxLoc(depth)
            if deepest < 0.22 * THUMBNAIL_DIE_PX:
                break
            centres.append(place)
            cv2.circle(depth, place, round(0.65 * THUMBNAIL_DIE_PX), 0, -1)
    return np.array(centres, float).reshape(-1, 2)
