"""A picture of the tray with nothing in it. It starts from any frame, and mends itself as things are taken away."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.reading.tint import Tint
from vision.tracking.masks import SQUARE, grown, zeros_of
from vision.tracking.motion import THUMBNAIL_DIE_PX, Contrast

_SUM = np.ones((1, 3), np.float32)
_TINGE_LIMIT = np.array([[0.025, 0.025, 0.025, 6]])  # a share of the levels, and some for noise
_GRAIN = 4  # times the lower quartile: in a grainy picture, the limit is raised to that
_FAINT_TINGE = 0.6  # of that limit
_BLACK = 6  # added to every level, so that ratios in the dark stay steady
_LEVELS = np.arange(256, dtype=np.float32) + _BLACK
_SAME_LIGHT, _EVEN_LIGHT = 0.07, 0.015
_DEEPEST_SHADOW, _BRIGHTEST = 0.4, 1.6
_MAX_CAST = 1.06  # of one channel's light over another's
_SKIN_WARMTH = 1.15  # the least red over blue
_SHARP = 0.12  # a step of this share of the brightness, within three pixels, is no soft shadow's
_SHARP_OVER_GRAIN = 3  # times the floor's own steps, which are elsewhere if the camera moves
_LASTING_SECONDS = 3.0  # a change of light that lasts this long is no flash
_SAME_LEVEL = 16  # in every channel
_MIN_CHANGED_SHARE = 0.1  # of the pixels


@dataclass(frozen=True)
class Comparison:
    """A thumbnail compared with the background."""

    levelled: Picture  # in the background's light
    contrast: Contrast
    unlike: Array  # a mask
    tinge: Array  # how far its colour is from the background's, where 1 is just unlike
    shade: Array  # its brightness over the background's

    @cached_property
    def edges(self) -> Array:
        return _edges(self.levelled)

    @property
    def faint(self) -> Array:
        """A mask of what is at least faintly unlike, as skin is on a floor of nearly its colour."""
        return (self.tinge > _FAINT_TINGE).view(np.uint8)

    @property
    def lit(self) -> Array:
        """A mask of what is in no shadow."""
        return (self.shade > 1 - 2 * _SAME_LIGHT).view(np.uint8)


class Background:
    def __init__(self, small: Picture, unknown: Array, floor: Array) -> None:
        """What lies under the `unknown` mask is guessed from its surroundings."""
        self.light = np.ones(3, np.float32)  # the last frame's over the background's, by channel
        self._steady_light, self._steady_since = self.light, 0.0
        guessed, bare = cv2.inpaint(small, unknown, 2, cv2.INPAINT_TELEA), floor & (1 - unknown)
        if bare.any() and not floor.all():  # the wall's colour must not run on to the floor
            guessed[(floor & unknown).view(bool)] = np.median(small[bare.view(bool)], axis=0)
        self._floor = floor
        self._set(guessed)
        self.guessed = unknown  # where the tray has yet to be seen bare
        self.keep()

    def keep(self) -> None:
        """This is the tray itself. A book that is later learnt in its place is forgotten as soon as it is lifted."""
        self._kept, self._differs_from_kept = (self._picture, self.guessed), False

    def is_uncovered(self, small: Picture) -> bool:
        """Whether the kept tray is back in sight."""
        return (
            self._differs_from_kept
            and _likeness(small, self._kept[0]) > _likeness(small, self._picture) + _MIN_CHANGED_SHARE
        )

    def restore(self) -> None:
        picture, self.guessed = self._kept
        self.light = self._steady_light = np.ones(3, np.float32)
        self._set(picture)
        self.keep()

    def _set(self, picture: Picture) -> None:
        self._picture, self._levels = picture, cv2.LUT(picture, _LEVELS)
        self._sampled = _some_columns(self._levels)
        self._contrast, self._edges = Contrast(picture), _edges(picture)
        self._brightness = sum(cv2.mean(picture))
        self.floor_tint = red, green, blue = Tint(*map(round, cv2.mean(picture, self._floor)[2::-1]))
        self.has_hue_of_skin = red > max(green, _SKIN_WARMTH * blue)
        if self.has_hue_of_skin:
            grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
            least = _SHARP_OVER_GRAIN * cv2.mean(self._edges, self._floor)[0]
            self._sharp = np.maximum(
                cv2.addWeighted(cv2.dilate(self._edges, SQUARE), 1, grey, _SHARP, 3), int(min(255, least))
            )
        self._weights = self._levels / cv2.merge([cv2.transform(self._levels * self._levels, _SUM)] * 3)

    @property
    def has_cast(self) -> bool:
        """Whether the light has a colour, as when the ring shows a verdict."""
        return bool(self.light.max() / self.light.min() > _MAX_CAST)

    def is_dark(self, small: Picture) -> bool:
        """Whether the light has gone out. The dice are still there, though none can be seen."""
        return sum(cv2.mean(small)) < self._brightness / 12

    def compare(self, small: Picture, now: float) -> Comparison:
        levels: Array = cv2.LUT(small, _LEVELS)
        ratios = _some_columns(levels) / self._sampled
        self.light = _common_ratio(ratios[::3].copy(), self.light)
        if _departure(self.light / self._steady_light) > _SAME_LIGHT:
            self._steady_light, self._steady_since = self.light, now
        gains, levelled = _row_gains(cv2.transform(ratios, (1 / (3 * self.light))[None])), small
        if gains is not None or _departure(self.light) > _EVEN_LIGHT:
            levels = cv2.transform(levels, np.diag(1 / self.light))
            levels *= 1 if gains is None else gains[:, None, None]
            levelled = cv2.convertScaleAbs(levels, beta=-_BLACK)
        contrast = Contrast(levelled)
        # Another colour or pattern, beyond what a shadow can do.
        shade: Array = cv2.transform(levels * self._weights, _SUM)
        tinge: Array = cv2.transform(cv2.absdiff(levels, cv2.merge([shade] * 3) * self._levels), _SUM)
        tinge /= cv2.transform(levels, _TINGE_LIMIT)
        some = np.sort(tinge[::6, ::6], axis=None)
        tinge /= max(1, _GRAIN * float(some[len(some) // 4]))
        unlike = (tinge > 1) | zeros_of(cv2.inRange(shade, _DEEPEST_SHADOW, _BRIGHTEST))
        return Comparison(levelled, contrast, unlike | contrast.differs(self._contrast), tinge, shade)

    def new_edges(self, frame: Comparison) -> Array:
        """A thing that has come has an outline here. One that has gone has its outline in the background."""
        return cv2.subtract(frame.edges, self._edges)

    def outlined(self, frame: Comparison, dice: Array) -> Array:
        """A mask of what has sharp edges that the floor lacks, as a hand of the floor's hue has. `dice` is a mask."""
        edges = (frame.edges > self._sharp).view(np.uint8) & (1 - grown(dice, 2))
        if cv2.countNonZero(edges) < 2 * THUMBNAIL_DIE_PX:
            return np.zeros(dice.shape, np.uint8)
        shaded = zeros_of(cv2.inRange(frame.shade, 1 - _SAME_LIGHT, 1 + _SAME_LIGHT)) & grown(edges, THUMBNAIL_DIE_PX)
        mask: Array = cv2.morphologyEx(edges | shaded | frame.unlike, cv2.MORPH_CLOSE, SQUARE, iterations=2)
        outlines = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        cv2.drawContours(mask, outlines, -1, 1, cv2.FILLED)
        return mask

    def learn(self, frame: Comparison, covered: Array, now: float) -> None:
        # A shadow that was learnt would leave a bright patch, so one is learnt only if it stays and stays.
        slowly = cv2.addWeighted(self._picture, 0.95, frame.levelled, 0.05, 0)
        in_shadow = ((frame.shade < 1 - _SAME_LIGHT) & (frame.shade > _DEEPEST_SHADOW)).view(np.uint8) & (
            1 - frame.unlike
        )
        picture = cv2.copyTo(self._picture, covered, cv2.copyTo(slowly, in_shadow, frame.levelled.copy()))
        self.guessed = self.guessed & covered
        if now - self._steady_since > _LASTING_SECONDS:
            picture = cv2.convertScaleAbs((picture + np.float32(_BLACK)) * self.light, beta=-_BLACK)
            self.light = self._steady_light = np.ones(3, np.float32)
        self._set(picture)
        self._differs_from_kept = _likeness(picture, self._kept[0]) < 1 - _MIN_CHANGED_SHARE


def _likeness(picture: Picture, other: Picture) -> float:
    """The share of the pixels that are the same."""
    return cv2.mean(cv2.inRange(cv2.absdiff(picture, other), np.zeros(3), np.full(3, _SAME_LEVEL, float)))[0] / 255


def _some_columns(levels: Array) -> Array:
    return cv2.resize(levels, (levels.shape[1] // 4, len(levels)), interpolation=cv2.INTER_NEAREST)


def _departure(light: Array) -> float:
    """From 1, in the channel where it is greatest."""
    return float(max(abs(each - 1) for each in light.tolist()))


def _common_ratio(ratios: Array, before: Array) -> Array:
    """The light that most pixels agree on. A hand may cover most of them, but its pixels agree with little."""

    def agreeing(light: Array) -> Array:
        return cv2.inRange(ratios, light * (1 - _SAME_LIGHT), light * (1 + _SAME_LIGHT))

    best = agreeing(before)
    if cv2.countNonZero(best) < 0.6 * best.size:
        some = np.sort(ratios.reshape(-1, 3)[::3].T)
        best = max(best, agreeing(some[:, some.shape[1] // 2]), agreeing(np.ones(3)), key=cv2.countNonZero)
    return np.array(cv2.mean(ratios, best)[:3], np.float32) if cv2.countNonZero(best) else before


def _row_gains(brightness: Array) -> Array | None:
    """A flickering lamp lights each row of a rolling shutter differently. None if the rows are lit alike."""
    ordered, count = np.sort(brightness), brightness.shape[1]
    by_row, most = ordered[:, count // 2], int(0.7 * count)
    # In a row that is partly covered, the median is not the lamp's doing.
    rows = (ordered[:, most:] < ordered[:, : count - most] * (1 + 2 * _SAME_LIGHT)).any(axis=1).nonzero()[0]
    if not len(rows) or cv2.norm(by_row[rows] - 1, cv2.NORM_INF) < _EVEN_LIGHT:
        return None
    return np.asarray(1 / np.interp(np.arange(len(by_row)), rows, by_row[rows]), np.float32)


def _edges(small: Picture) -> Array:
    return cv2.cvtColor(cv2.morphologyEx(small, cv2.MORPH_GRADIENT, SQUARE), cv2.COLOR_BGR2GRAY)
