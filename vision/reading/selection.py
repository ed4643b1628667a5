"""Decides which of the finder's candidates are dice. Lessons have no say in it."""

import math
import statistics
from typing import NamedTuple

import numpy as np

from vision.arrays import Array
from vision.reading.classifier import Prediction
from vision.reading.finder import MIN_HEAT
from vision.reading.model_spec import BLANK, CLOSE_UP_SHAPES, FACE_INDEX, FACES, LEGIBLE, MINUS, NOT_A_DIE, PLUS

_NOT_A_DIE, _PLUS, _MINUS, _BLANK = (FACE_INDEX[face] for face in (NOT_A_DIE, PLUS, MINUS, BLANK))
_FUDGE_CREDIT = 0.45  # of a plus or a minus, above which the picture is taken to show Fudge dice
_BLANK_ODDS_AMONG_FUDGE, _LONE_BLANK = 4, 0.7
# How far each answer shows that this is a die. Clutter often passes for an unreadable face.
_PROOF = np.array([1 if face.legible or face.sides in (None, *CLOSE_UP_SHAPES) else 0.4 for face in FACES], np.float32)
_MIN_CREDIT_ILLEGIBLE, _MIN_CREDIT_LEGIBLE = 0.52, MIN_HEAT
_MIN_CLOSE_UP_CHANCE = 0.6
_BESIDE = 1.3  # die widths between centres
_PLAIN = 0.65


class _Scored(NamedTuple):
    look: Prediction
    credit: float  # how far the finder and the face reader believe that this is a die
    legible: float  # the chance of the likeliest answer
    proof: float
    size: float

    @classmethod
    def of(cls, look: Prediction, among_fudge: bool) -> "_Scored":
        """Any plain square looks like a blank, so that counts fully only among Fudge dice, where it is likely."""
        chances = look.chances.copy()
        if among_fudge:
            chances[_BLANK] *= _BLANK_ODDS_AMONG_FUDGE
            chances /= chances.sum()
        credit = look.spot.heat * (1 - float(chances[_NOT_A_DIE]))
        chances[_BLANK] *= 1 if among_fudge else _LONE_BLANK
        chances[_NOT_A_DIE] = 0
        return cls(look, credit, float(chances.max()), float((chances * _PROOF).max()), look.spot.size)

    def is_credible(self, mounted: bool) -> bool:
        """A watched tray wants more proof: there a phantom is a false throw, and a pool that is short is asked for."""
        proof = self.proof**2 if mounted else self.proof
        return self.credit > _MIN_CREDIT_ILLEGIBLE + proof * (_MIN_CREDIT_LEGIBLE - _MIN_CREDIT_ILLEGIBLE)

    @property
    def plain(self) -> bool:
        return self.credit * self.legible > _PLAIN

    def is_part_of(self, other: "_Scored") -> bool:
        """Cropped too closely, a d10 looks like a d8 and a d12 like a d6. The wider crop has the outline."""
        is_wider = 1.2 < other.size / self.size < 1.7 and other.proof > 0.7 and self.overlaps(other)
        return is_wider and other.look.sides != self.look.sides and other.look.sides != 4

    def overlaps(self, other: "_Scored") -> bool:
        return self.look.spot.overlaps(other.look.spot)


def real_dice(looks: list[Prediction], mounted: bool) -> list[Prediction]:
    """Drop what is not a die, is part of a likelier one, or is out of all proportion to the rest."""
    among_fudge = any(look.spot.heat * (look.chances[_PLUS] + look.chances[_MINUS]) > _FUDGE_CREDIT for look in looks)
    credible = [each for look in looks if (each := _Scored.of(look, among_fudge)).is_credible(mounted)]
    credible = [each for each in credible if not any(map(each.is_part_of, credible))]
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


def is_unconfirmed(look: Prediction, chances: Array, looks: list[Prediction], mounted: bool) -> bool:
    """A faint spot was kept on trust if only a close-up could read it. `chances` are those after the close-up.

    In a photo it is still asked about, unless it is a d4 among other dice: the floor between them looks like one.
    """
    if look.credit > _MIN_CREDIT_ILLEGIBLE or look.sides not in CLOSE_UP_SHAPES:
        return False
    others = (each.spot for each in looks if each is not look)
    beside = sum(math.dist(spot[:2], look.spot[:2]) < _BESIDE * spot.size for spot in others)
    return (mounted or (look.sides == 4 and beside >= 2)) and chances[LEGIBLE].max() < _MIN_CLOSE_UP_CHANCE


def _in_proportion(die: _Scored, usual: float) -> bool:
    leeway = 2 if die.legible > 0.5 or die.credit > _PLAIN else 1.5
    return 1 / leeway < die.size / usual < leeway or die.plain
