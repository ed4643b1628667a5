"""Decides which of the finder's candidates are dice. Lessons have no say in it."""

import statistics
from typing import NamedTuple

from vision.reading.classifier import Prediction
from vision.reading.finder import MIN_HEAT
from vision.reading.model_spec import FACE_INDEX, NOT_A_DIE

_NOT_A_DIE = FACE_INDEX[NOT_A_DIE]
_MIN_CREDIT_ILLEGIBLE, _MIN_CREDIT_LEGIBLE = 0.52, MIN_HEAT
_PLAIN = 0.65


class _Scored(NamedTuple):
    look: Prediction
    credit: float  # how far the finder and the face reader believe that this is a die
    legible: float
    centre: complex
    size: float

    @classmethod
    def of(cls, look: Prediction) -> "_Scored":
        x, y, size, heat = look.spot
        credit = heat * (1 - float(look.chances[_NOT_A_DIE]))
        return cls(look, credit, float(look.chances[_NOT_A_DIE + 1 :].max()), complex(x, y), size)

    @property
    def credible(self) -> bool:
        return self.credit > _MIN_CREDIT_ILLEGIBLE + self.legible * (_MIN_CREDIT_LEGIBLE - _MIN_CREDIT_ILLEGIBLE)

    @property
    def plain(self) -> bool:
        return self.credit * self.legible > _PLAIN

    def overlaps(self, other: "_Scored") -> bool:
        return abs(self.centre - other.centre) < 0.5 * max(self.size, other.size)


def real_dice(looks: list[Prediction]) -> list[Prediction]:
    """Drop what is not a die, is part of a likelier one, or is out of all proportion to the rest."""
    credible = [each for each in map(_Scored.of, looks) if each.credible]
    kept: list[_Scored] = []
    for each in sorted(credible, key=lambda each: each.credit * (1 + each.legible), reverse=True):
        # From far off, a tray with dice in it looks like a die with pips.
        inside = (other for other in credible if 2.5 * other.size < each.size and each.overlaps(other))
        holds_dice = sum(other.credit * other.legible for other in inside) > 2 * _PLAIN
        if not (holds_dice or any(map(each.overlaps, kept))):
            kept.append(each)
    if not kept:
        return []
    usual = statistics.median(each.size for each in kept if each.credit > 0.8 * kept[0].credit)
    return [each.look for each in kept if _in_proportion(each, usual)]


def _in_proportion(die: _Scored, usual: float) -> bool:
    leeway = 2 if die.legible > 0.5 or die.credit > _PLAIN else 1.5
    return 1 / leeway < die.size / usual < leeway or die.plain
