"""What a group's own dice look like, weighed against what the face reader says."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vision.arrays import Array, Picture
from vision.reading.finder import Candidate
from vision.reading.model_spec import BLANK, FACES, NOT_A_DIE, Face
from vision.reading.similarity import similarity
from vision.sighting import SURE

_EQUAL_SIMILARITY = 0.72  # the similarity at which a lesson counts as much as the face reader
_TEMPERATURE = 0.025  # so much more similarity multiplies its weight by e
_SAME_FACE = 0.88
_OVERRULE_SIMILARITY = 0.82  # as _EQUAL_SIMILARITY, against a face reader that is sure
_MIN_SIMILARITY = 0.63  # enough to be the best guess at an unreadable face; unrelated faces reach 0.6
_MIN_LEGIBLE_CHANCE = 0.5
# Limits on a lesson's weight, beside the reader's 1: the tray asks about the reader's face, asks about the lesson's
# face, or takes the lesson's face without asking.
_ASK, _SUGGEST, _DECIDE = 0.5, 2.0, math.inf
_UNREADABLE = np.array([bool(face.sides) and not face.legible for face in FACES])
_SIDES = np.array([face.sides or 0 for face in FACES])


@dataclass(frozen=True, eq=False)
class Lesson:
    face: Face
    crop: Picture
    spot: Candidate
    descriptor: Array
    chances: Array  # what the face reader makes of it, untaught
    correction: str | None = None  # names the action in which the GM corrected it; None if it was taught on purpose

    @property
    def read_as(self) -> Face:
        return FACES[self.chances.argmax()]._replace(pips=False)

    @property
    def needed(self) -> bool:
        return self.read_as != self.face or self.chances.max() < SURE

    @property
    def disputed(self) -> bool:
        return self.read_as.legible and self.read_as != self.face and self.chances.max() >= SURE


class _Limits(NamedTuple):
    """The most that a lesson may weigh against another face, by how well the reader reads the die."""

    unreadable: float
    doubtful: float
    sure: float


class Lessons:
    """Never changed once made, so the camera's thread can read while another makes the next."""

    def __init__(self, lessons: Sequence[Lesson] = (), earlier: "Lessons | None" = None) -> None:
        """Lessons that were in `earlier` are not compared with each other again."""
        self.lessons = tuple(lessons)
        self.faces = tuple(dict.fromkeys([*FACES, *(each.face for each in lessons)]))  # FACES, then the taught names
        self._descriptors = np.array([each.descriptor for each in lessons])
        self._matches: dict[Lesson, set[Lesson]] = {lesson: set() for lesson in lessons}
        self._find_matches(earlier._matches if earlier else {})
        trusted = {each for each in lessons if len(self._agreeing(each)) >= len(self._conflicts(each))}
        self._trusted = np.array([each in trusted for each in lessons], bool)
        self._limits = np.array([self._limits_of(each, trusted) for each in lessons])
        self._needed = np.array([each.needed for each in lessons], bool)
        self._taught_as = np.array([self.faces.index(each.face) for each in lessons], int)
        self._read_as = np.array([self.faces.index(each.read_as) for each in lessons], int)

    def _find_matches(self, known: dict[Lesson, set[Lesson]]) -> None:
        done = [index for index, lesson in enumerate(self.lessons) if lesson in known]
        for index, lesson in enumerate(self.lessons):
            if lesson in known:
                self._matches[lesson] |= known[lesson] & self._matches.keys()
                continue
            among = np.array([other for other in done if self.lessons[other].face.sides == lesson.face.sides], int)
            scores = similarity(lesson.crop, lesson.spot, self._descriptors[among]) if len(among) else np.zeros(0)
            for other in among[scores > _SAME_FACE]:
                self._matches[lesson].add(self.lessons[other])
                self._matches[self.lessons[other]].add(lesson)
            done.append(index)

    def _agreeing(self, lesson: Lesson) -> list[Lesson]:
        """With the lesson itself."""
        return [lesson, *(match for match in self._matches[lesson] if match.face == lesson.face)]

    def _conflicts(self, lesson: Lesson) -> list[Lesson]:
        """A 6 is a 9 turned round, so those two do not contradict each other."""
        value = lesson.face.value
        return [t for t in self._matches[lesson] if t.face != lesson.face and {t.face.value, value} != {6, 9}]

    def _limits_of(self, lesson: Lesson, trusted: set[Lesson]) -> _Limits:
        """A correction may be a slip or a trial, so no number of them silently overrules a reader that is sure."""
        corrections = [each.correction for each in self._agreeing(lesson)]
        taught, actions = corrections.count(None), len(set(corrections) - {None})
        sure = _DECIDE if taught >= 2 else _SUGGEST if taught + actions >= 3 else _ASK
        doubtful = sure if lesson.disputed else _DECIDE if taught or actions >= 2 else _SUGGEST
        most = _SUGGEST if trusted.intersection(self._conflicts(lesson)) else _DECIDE
        return _Limits(most, min(most, doubtful), min(most, sure))

    @property
    def contradictions(self) -> list[tuple[Lesson, Lesson]]:
        """Lessons that look alike and were taught as different faces, the later one second."""
        order = {lesson: index for index, lesson in enumerate(self.lessons)}
        pairs = [(order[other], order[each]) for each in self.lessons for other in self._conflicts(each)]
        return [(self.lessons[first], self.lessons[second]) for first, second in sorted(pairs) if first < second]

    def is_known(self, example: Lesson) -> bool:
        """Whether, with these lessons, the example is read right and without a question."""
        chances = self.weigh(example.crop, example.spot, example.chances)
        right = self.faces[chances.argmax()]._replace(pips=False) == example.face
        return right and bool(chances.max() >= SURE) and example.read_as != NOT_A_DIE

    def weigh(self, picture: Picture, spot: Candidate, chances: Array) -> Array:
        """From the reader's chance for each of FACES, the chance for each of `faces`."""
        face, chance = FACES[chances.argmax()]._replace(pips=False), float(chances.max())
        guess, sure = self.faces.index(face), face.legible and chance >= SURE
        unchanged, mistaken_for_it = np.pad(chances, (0, len(self.faces) - len(FACES))), self._read_as == guess
        # Only a face that the reader has taken for this one before can make it think again when it is sure.
        helpful = self._trusted & (mistaken_for_it & (self._taught_as != guess) if sure else self._needed)
        if not helpful.any():
            return unchanged
        among = np.flatnonzero(helpful | (self._trusted & mistaken_for_it))
        scores, faces = similarity(picture, spot, self._descriptors[among]), self._taught_as[among]
        if face == BLANK:  # there are no marks to compare
            scores = np.where(mistaken_for_it[among], _SAME_FACE, scores)
        if scores.max() < _MIN_SIMILARITY:
            return unchanged
        shape_chances = np.bincount(_SIDES, chances)[[self.faces[each].sides or 0 for each in faces]]
        equal = _OVERRULE_SIMILARITY if sure else _EQUAL_SIMILARITY
        weights = np.exp((scores - equal) / _TEMPERATURE) * (0.1 + 0.9 * shape_chances)
        best = weights.argmax()
        # A faint similarity never beats a legible face.
        if _UNREADABLE[chances.argmax()] or scores[best] > _EQUAL_SIMILARITY:
            weights[best] += min(1, 4 * chances[_UNREADABLE].sum()) * shape_chances[best]
        limits = self._limits[among, 2 if sure else int(face.legible and chance > _MIN_LEGIBLE_CHANCE)] * chance
        votes = _votes(faces, weights, np.where(faces == guess, _DECIDE, limits), len(self.faces))
        return np.asarray((unchanged + votes) / (1 + votes.sum()))


def _votes(faces: Array, weights: Array, limits: Array, count: int) -> Array:
    """The weight for each face. Lessons that share a limit keep to it together."""
    votes = np.zeros(count)
    for limit in np.unique(limits):
        votes += np.bincount(faces, weights * (limits == limit), count).clip(max=limit)
    return votes
