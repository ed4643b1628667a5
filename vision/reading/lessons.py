"""What a group's own dice look like, weighed against what the face reader says."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vision.arrays import Array, Picture
from vision.reading.finder import Candidate
from vision.reading.model_spec import FACE_INDEX, FACES, Face
from vision.reading.similarity import similarity
from vision.sighting import SURE

_EQUAL_SIMILARITY = 0.72  # the similarity at which a lesson counts as much as the face reader
_TEMPERATURE = 0.025  # so much more similarity multiplies its weight by e
_SAME_FACE = 0.88
_OVERRULE_SIMILARITY = 0.82  # as _EQUAL_SIMILARITY, against a face reader that is sure
_MIN_SIMILARITY = 0.63  # enough to be the best guess at an unreadable face; unrelated faces reach 0.6
_SINGLE_LESSON_MAX_WEIGHT = 0.5  # enough to make the tray ask, and never to change its answer
UNREADABLE = np.array([bool(face.sides) and face.value is None for face in FACES])
_SIDES = np.array([face.sides or 0 for face in FACES])


@dataclass(frozen=True, eq=False)
class Lesson:
    face: Face
    crop: Picture
    spot: Candidate
    descriptor: Array
    chances: Array  # what the face reader makes of it, untaught

    @property
    def read_as(self) -> Face:
        return FACES[self.chances.argmax()]._replace(pips=False)

    @property
    def needed(self) -> bool:
        return self.read_as != self.face or self.chances.max() < SURE

    @property
    def disputed(self) -> bool:
        return self.read_as.value is not None and self.read_as != self.face and self.chances.max() >= SURE


class Lessons:
    """Never changed once made, so the camera's thread can read while another makes the next."""

    def __init__(self, lessons: Sequence[Lesson] = (), earlier: "Lessons | None" = None) -> None:
        """Lessons that were in `earlier` are not compared with each other again."""
        self.lessons = tuple(lessons)
        self._descriptors = np.array([each.descriptor for each in lessons])
        self._matches: dict[Lesson, set[Lesson]] = {lesson: set() for lesson in lessons}
        self._find_matches(earlier._matches if earlier else {})
        agreeing = {each: sum(match.face == each.face for match in matches) for each, matches in self._matches.items()}
        self._trusted = np.array([agreeing[each] + 1 >= len(self._conflicts(each)) for each in lessons], bool)
        self._lone = np.array([each.disputed and not agreeing[each] for each in lessons], bool)
        self._needed = np.array([each.needed for each in lessons], bool)
        self._faces = np.array([FACE_INDEX[each.face] for each in lessons], int)
        self._read_as = np.array([FACE_INDEX[each.read_as] for each in lessons], int)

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

    def _conflicts(self, lesson: Lesson) -> list[Lesson]:
        """A 6 is a 9 turned round, so those two do not contradict each other."""
        values = lesson.face.value
        return [t for t in self._matches[lesson] if t.face != lesson.face and {t.face.value, values} != {6, 9}]

    @property
    def contradictions(self) -> list[tuple[Lesson, Lesson]]:
        """Lessons that look alike and were taught as different faces, the later one second."""
        order = {lesson: index for index, lesson in enumerate(self.lessons)}
        pairs = [(order[other], order[each]) for each in self.lessons for other in self._conflicts(each)]
        return [(self.lessons[first], self.lessons[second]) for first, second in sorted(pairs) if first < second]

    def weigh(self, picture: Picture, spot: Candidate, chances: Array) -> Array:
        """The chances of each of FACES adjusted by the lessons."""
        guess = FACE_INDEX[FACES[chances.argmax()]._replace(pips=False)]
        sure, mistaken_for_it = chances.max() >= SURE and FACES[guess].value is not None, self._read_as == guess
        # Only a face that the reader has taken for this one before can make it think again when it is sure.
        helpful = self._trusted & (mistaken_for_it & (self._faces != guess) if sure else self._needed)
        if not helpful.any():
            return chances
        among = np.flatnonzero(helpful | (self._trusted & mistaken_for_it))
        scores, faces, lone = similarity(picture, spot, self._descriptors[among]), self._faces[among], self._lone[among]
        if scores.max() < _MIN_SIMILARITY:
            return chances
        shape_chances = np.bincount(_SIDES, chances)[_SIDES[faces]]
        equal = _OVERRULE_SIMILARITY if sure else _EQUAL_SIMILARITY
        weights = np.exp((scores - equal) / _TEMPERATURE) * (0.1 + 0.9 * shape_chances)
        best = weights.argmax()
        # A faint similarity never beats a legible face.
        if UNREADABLE[chances.argmax()] or scores[best] > _EQUAL_SIMILARITY:
            weights[best] += min(1, 4 * chances[UNREADABLE].sum()) * shape_chances[best]
        weights[lone] = np.minimum(weights[lone], _SINGLE_LESSON_MAX_WEIGHT * chances.max())
        weighed = chances + np.bincount(faces, weights, len(FACES))
        return np.asarray(weighed / (1 + weights.sum()))
