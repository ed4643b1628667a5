"""A model of the bare floor, and what lies on it in a frame. Masks are thumbnails of 0 and 1."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.sighting import SeenDie
from vision.tracking.motion import THUMBNAIL_DIE_PX, changed_contrast, grown, local_contrast, solid_parts, thumbnail

CORE, BODY, SURROUNDINGS = 0.35, 0.65, 1.15  # radii, in die widths
_DIE_AREA = THUMBNAIL_DIE_PX**2
_SQUARE = np.ones((3, 3), np.uint8)
_SUM = np.ones((1, 3), np.float32)
_MIN_OUTLINE = 7  # in levels of brightness
_BLACK = 6  # added to every level, so that ratios in the dark stay steady


@dataclass(frozen=True)
class Comparison:
    """A frame compared with the floor."""

    small: Picture
    gain: Array  # its light over the floor's, by row and channel
    levelled: Picture  # in the floor's light
    contrast: Array
    unlike_floor: Array


@dataclass(frozen=True)
class Foreground:
    """What is in a frame besides the floor and the dice that are accounted for."""

    hand: Array  # whatever reaches in from the edge of the picture
    objects: Array  # the rest
    loose: Array  # the objects that are clear of the edge, unlike a fingertip on the rim
    anything: Array  # both, and any trace of what was there when the floor was learnt
    centres: Array  # of what may be dice, in the picture's pixels


class Background:
    def __init__(self, picture: Picture, scale: float, dice: Iterable[SeenDie]) -> None:
        self._scale, small = scale, thumbnail(picture, scale)
        self._shape = small.shape[:2]
        self._set_floor(cv2.inpaint(small, self._discs(dice, 0.8), 2, cv2.INPAINT_TELEA))

    def _set_floor(self, floor: Picture) -> None:
        self._floor, self._levels = floor, floor + np.float32(_BLACK)
        self._contrast, self._edges = local_contrast(floor), _edges(floor)
        self._brightness = sum(cv2.mean(floor))
        self._energy = cv2.transform(self._levels * self._levels, _SUM)

    def _discs(self, dice: Iterable[SeenDie], radius: float) -> Array:
        mask = np.zeros(self._shape, np.uint8)
        for die in dice:
            centre = (round(die.x * self._scale - 0.5), round(die.y * self._scale - 0.5))
            cv2.circle(mask, centre, round(die.size * radius * self._scale), 1, -1)
        return mask

    def share(self, mask: Array, die: SeenDie, radius: float) -> float:
        """How much of the circle round a die is in the mask."""
        return float(cv2.mean(mask, self._discs([die], radius))[0])

    def is_dark(self, picture: Picture) -> bool:
        """Whether the light has gone out. The dice are still there, though none can be seen."""
        return sum(cv2.mean(picture[::32, ::32])) < self._brightness / 12

    def compare(self, picture: Picture) -> Comparison:
        small = thumbnail(picture, self._scale)
        levels = small + np.float32(_BLACK)
        gain = _gain(levels[:, ::4] / self._levels[:, ::4])
        levels /= gain
        levelled = cv2.convertScaleAbs(levels, beta=-_BLACK)
        contrast = local_contrast(levelled)
        # Another colour or pattern, beyond what a shadow can do.
        shade: Array = cv2.transform(levels * self._levels, _SUM) / self._energy
        tinge = cv2.transform(cv2.absdiff(levels, cv2.merge([shade] * 3) * self._levels), _SUM)
        unlike = (tinge > 10 + 0.035 * cv2.transform(levels, _SUM)) | (shade < 0.4) | (shade > 1.25)
        return Comparison(small, gain, levelled, contrast, unlike | changed_contrast(contrast, self._contrast))

    def foreground(self, frame: Comparison, dice: Iterable[SeenDie]) -> Foreground:
        filled = cv2.morphologyEx(frame.unlike_floor, cv2.MORPH_CLOSE, _SQUARE)
        anything = solid_parts(filled & (1 - self._discs(dice, BODY)))
        hand, objects, loose = (np.zeros(self._shape, np.uint8) for _ in range(3))
        count, labels, stats, _ = cv2.connectedComponentsWithStats(anything)
        new_edges = cv2.subtract(_edges(frame.levelled), self._edges)
        for label in range(1, count):
            part, (left, top, width, height, area) = (labels == label).view(np.uint8), stats[label]
            # A thing that has gone leaves a difference too, but its outline is in the floor's picture.
            outline = cv2.morphologyEx(part, cv2.MORPH_GRADIENT, _SQUARE)
            if cv2.mean(new_edges, outline)[0] < _MIN_OUTLINE:
                continue
            at_edge = min(left, top, self._shape[1] - left - width, self._shape[0] - top - height) <= 1
            if at_edge and area > _DIE_AREA:
                hand |= part
            else:
                objects |= part
            if not at_edge:
                loose |= part
        return Foreground(hand, objects, loose, anything, (_centres(loose) + 0.5) / self._scale)

    def update(self, frame: Comparison, dice: Iterable[SeenDie], covered: Array | None = None) -> None:
        """Learn the floor afresh, except under the dice and where it is `covered`."""
        hidden = self._discs(dice, 0.95) if covered is None else self._discs(dice, 0.95) | grown(covered, 3)
        relit = cv2.convertScaleAbs(self._levels * frame.gain, beta=-_BLACK)
        self._set_floor(np.where(hidden[:, :, None], relit, frame.small))


def _gain(ratios: Array) -> Array:
    """A flickering lamp lights each row of a rolling shutter differently, so each row has a gain of its own."""
    overall = np.median(ratios[::4], axis=(0, 1))
    brightness = cv2.transform(ratios, (1 / (3 * overall))[None])
    by_row = np.median(brightness, axis=1)
    # In a row that is mostly covered, the median is not the lamp's doing.
    rows = np.flatnonzero((np.abs(brightness / by_row[:, None] - 1) < 0.07).mean(axis=1) > 0.6)
    by_row = np.interp(np.arange(len(by_row)), rows, by_row[rows]) if len(rows) else np.ones(len(by_row))
    return np.asarray(by_row[:, None, None] * overall, np.float32)


def _edges(small: Picture) -> Array:
    return cv2.transform(cv2.morphologyEx(small, cv2.MORPH_GRADIENT, _SQUARE), _SUM / 3)


def _centres(mask: Array) -> Array:
    """The deepest points of the mask, at least most of a die apart, so that dice which touch are told apart."""
    depth = cv2.GaussianBlur(cv2.distanceTransform(mask, cv2.DIST_L2, 3), (3, 3), 0)
    centres: list[Sequence[int]] = []
    while len(centres) < 40:
        _, deepest, _, place = cv2.minMaxLoc(depth)
        if deepest < 0.22 * THUMBNAIL_DIE_PX:
            break
        centres.append(place)
        cv2.circle(depth, place, round(0.65 * THUMBNAIL_DIE_PX), 0, -1)
    return np.array(centres, float).reshape(-1, 2)
