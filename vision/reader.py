"""A picture in, its dice out."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from rules.dice import Die
from vision.arrays import Array, Picture
from vision.reading.classifier import Prediction, classify, look_again
from vision.reading.colour import body_colours
from vision.reading.context import in_context
from vision.reading.crops import LESSON_CROP_PX, LESSON_DIE_PX, Pyramid
from vision.reading.die_sizes import DieSizes
from vision.reading.face_chances import face_chances
from vision.reading.finder import Candidate, find_spots
from vision.reading.guesses import best_guesses
from vision.reading.lessons import Lesson, Lessons
from vision.reading.model_spec import BLANK, FACE_INDEX, FACES, OTHER_DIE, Face
from vision.reading.runtime import MODELS, Network
from vision.reading.selection import is_unconfirmed, real_dice
from vision.reading.similarity import descriptor
from vision.reading.stacks import stacked
from vision.reading.tint import Tint
from vision.reading.top_face import Top, find_tops
from vision.reading.viewpoint import Viewpoint
from vision.sighting import SeenDie

_FAINT = 0.38  # below this heat the finder's own doubt lowers the confidence
_BURNT_OUT = 245  # the level of a body's darkest channel
_BURNT_OUT_DOUBT = 1.5
_SQUARE_ON = 0.985  # the cosine of 10 degrees
_REMEASURE_LOG_ODDS = 1.5  # that a die is raised, by its size; above this it is measured twice more
_LESSON_ZOOM = {12: 1.2, 20: 1.7}
_CUT = 0.35  # a centre nearer the edge than this many widths may hide a pip


class Reader:
    def __init__(self, models: Path = MODELS, threads: int = 1) -> None:
        self._finder = Network(models / "finder.onnx", threads)
        self._faces = Network(models / "reader.onnx", threads)
        self._close_ups = Network(models / "closeup.onnx", threads)
        self._stacks = Network(models / "stacks.onnx", threads)
        self.lessons: Lessons | None = None

    def read(
        self,
        picture: Picture,
        die_px: float | None = None,
        earlier: Sequence[Picture] = (),
        viewpoint: Viewpoint | None = None,
    ) -> list[SeenDie]:
        """The dice from left to right.

        `earlier` frames of the same resting dice help with the doubtful ones. A `viewpoint` carries what earlier
        throws showed of the camera's angle, which helps to tell cocked dice.
        """
        frames, viewpoint = list(map(Pyramid, (picture, *earlier))), viewpoint or (Viewpoint() if die_px else None)
        return self._read(frames, find_spots(self._finder, frames[0], die_px), viewpoint)

    def find(self, picture: Picture, die_px: float | None = None) -> list[Candidate]:
        """Where dice may be, the likeliest first. It costs a fraction of reading them."""
        return find_spots(self._finder, Pyramid(picture), die_px)

    def read_spots(
        self,
        picture: Picture,
        spots: Sequence[Candidate],
        earlier: Sequence[Picture] = (),
        viewpoint: Viewpoint | None = None,
    ) -> list[SeenDie]:
        """As `read`, for some of the spots that `find` gave. Without a `viewpoint`, the camera may be hand-held."""
        return self._read(list(map(Pyramid, (picture, *earlier))), spots, viewpoint)

    def _read(
        self, frames: Sequence[Pyramid], spots: Sequence[Candidate], viewpoint: Viewpoint | None
    ) -> list[SeenDie]:
        picture, mounted, viewpoint = frames[0].picture, viewpoint is not None, viewpoint or Viewpoint()
        looks = real_dice(classify(self._faces, frames, spots), mounted)
        tops = find_tops(viewpoint, picture, looks, mounted)
        # Asking for a die to be thrown again changes the game, so its tilt is measured twice more first.
        if suspects := [n for n, top in enumerate(tops) if top.cocked]:
            looks = real_dice(self._look_twice(frames, looks, suspects), mounted)  # it may turn out to be no die
            tops = find_tops(viewpoint, picture, looks, mounted)
        rows = face_chances(self._close_ups, frames[0], looks, tops)
        if not (kept := [n for n, look in enumerate(looks) if not is_unconfirmed(look, rows[n], looks, mounted)]):
            return []
        looks, tops, sizes = [looks[n] for n in kept], [tops[n] for n in kept], viewpoint.sizes if mounted else None
        return sorted(self._judge(frames, looks, tops, rows[kept], sizes), key=lambda die: die.x)

    def _look_twice(
        self, frames: Sequence[Pyramid], looks: Sequence[Prediction], chosen: list[int]
    ) -> list[Prediction]:
        return look_again(self._faces, frames, look_again(self._faces, frames, looks, chosen), chosen)

    def _find_stacks(
        self,
        frames: Sequence[Pyramid],
        looks: Sequence[Prediction],
        tops: Sequence[Top],
        tints: Sequence[Tint],
        sizes: DieSizes | None,
    ) -> list[bool]:
        """`sizes` is None for a hand-held camera, to which some flat dice are nearer than others."""
        spots, facings = [look.spot for look in looks], [float(top.face.normal[2]) for top in tops]
        if sizes is None:
            # In a photo taken aslant, a die hides part of the one behind it just as if it lay on it.
            seems = stacked(self._stacks, frames[0], spots, np.zeros(len(spots)))
            return [each and facing > _SQUARE_ON for each, facing in zip(seems, facings, strict=True)]
        odds = sizes.weigh(looks, tints, facings)
        if large := np.flatnonzero(odds > _REMEASURE_LOG_ODDS).tolist():
            odds = sizes.weigh(self._look_twice(frames, looks, large), tints, facings)
        return stacked(self._stacks, frames[0], spots, odds)

    def _judge(
        self,
        frames: Sequence[Pyramid],
        looks: Sequence[Prediction],
        tops: Sequence[Top],
        chances: Array,
        sizes: DieSizes | None,
    ) -> Iterator[SeenDie]:
        """Weighs each die's `chances` by the dice round it, the lessons and the light."""
        picture, spots = frames[0].picture, [look.spot for look in looks]
        colours, tints = zip(*body_colours(frames[0], spots, [look.sides for look in looks]), strict=True)
        chances, faces = in_context(chances, tints), FACES
        if lessons := self.lessons:
            rows = zip(map(_lesson_spot, looks), chances, strict=True)
            chances, faces = np.array([lessons.weigh(picture, spot, row) for spot, row in rows]), lessons.faces
        chances = np.array(list(map(_doubted, chances, spots, tints)))
        others = chances[:, FACE_INDEX[OTHER_DIE]].tolist()
        stacks = self._find_stacks(frames, looks, tops, tints, sizes)
        for n, guesses in enumerate(best_guesses(chances, faces)):
            (x, y, size, _), best = spots[n], max(guesses, key=lambda guess: guess.shape_chance)
            seen = partial(SeenDie, guesses=guesses, colour=colours[n], tint=tints[n], aslant=tops[n].aslant)
            if others[n] > best.shape_chance:  # it has a shape that the tray does not read
                yield seen(None, None, x, y, size, others[n])
            else:
                cocked, cut = tops[n].cocked or stacks[n], _is_cut(picture, spots[n])
                yield seen(best.sides, best.value, x, y, size, best.chance, cocked, cut, symbol=best.symbol)

    def study(self, crop: Picture, face: Die, correction: str | None = None) -> Lesson:
        """`crop` is a lesson's. The face reader places the die, as it will those that are compared with it."""
        pyramid, middle = Pyramid(crop), (LESSON_CROP_PX - 1) / 2
        [look] = classify(self._faces, [pyramid], [Candidate(middle, middle, LESSON_DIE_PX, 1)])
        alone = face_chances(self._close_ups, pyramid, [look], [Top([look.pose.as_shape(look.sides)], np.ones(1))])
        [chances] = in_context(alone)
        spot = _lesson_spot(look)
        return Lesson(Face.of(face), crop, spot, descriptor(crop, spot), chances, correction)


def _lesson_spot(look: Prediction) -> Candidate:
    """What lessons compare: the whole die, or closer on a top face that is a small part of it."""
    if (zoom := _LESSON_ZOOM.get(look.sides)) is None:
        return look.spot
    centre = look.pose.centre
    return Candidate(centre.real, centre.imag, look.spot.size / zoom, look.spot.heat)


def _doubted(chances: Array, spot: Candidate, tint: Tint) -> Array:
    """A die that the finder hardly saw, or that is burnt out, has to be read more clearly to be sure."""
    trust = min(1, spot.heat / _FAINT)
    if min(tint) >= _BURNT_OUT:  # where there is no ink left, the light may have taken it
        trust *= 0.5 if chances.argmax() == FACE_INDEX[BLANK] else float(chances.max()) ** _BURNT_OUT_DOUBT
    return chances * trust


def _is_cut(picture: Picture, spot: Candidate) -> bool:
    return min(spot.x, spot.y, picture.shape[1] - spot.x, picture.shape[0] - spot.y) < _CUT * spot.size
