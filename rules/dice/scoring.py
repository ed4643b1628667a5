"""What a roll comes to, given its dice, whether they were thrown in the tray, typed, or rolled by the tray."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from rules.dice import ALL_SHAPES, Die, RulesError
from rules.dice.expression import FUDGE, Best, Dice, Expression, Keep, Node, Product, Sides, Term, values_of
from rules.dice.faces import TypedFace
from rules.dice.made import RECIPES, RolledDie, make, pair_percentiles, percentile_dice


class Rolled(NamedTuple):
    total: int
    by_label: Mapping[str, int]  # as in Expression.parts
    dice: tuple[RolledDie, ...]  # group by group, with those that were dropped or thrown again

    @property
    def text(self) -> str:
        """Such as `(1) 5 4 3`, with the dice that do not count in brackets."""
        faces = ("-0+"[die.value + 1] if die.sides == FUDGE and abs(die.value) < 2 else die.value for die in self.dice)
        return " ".join(f"{face}" if die.kept else f"({face})" for die, face in zip(self.dice, faces, strict=True))

    def faces(self, *, kept: bool) -> tuple[Die, ...]:
        """Those of the real dice, the highest die first. As the units of a d100, a d10's 0 is no ten."""
        dice = sorted((die for die in self.dice if die.kept == kept), key=lambda die: -die.value)
        return tuple(
            Die(10, 0) if die.sides == 100 and face == Die(10, 10) else face for die in dice for face in die.faces
        )


class _Owed(NamedTuple):
    """A die that is still to be thrown."""

    after: RolledDie | None = None  # the die that is picked up for it
    rerolled: bool = False
    earned_by: int | None = None  # the position of the die that exploded


class GroupThrow:
    """One group of dice as it is thrown: first all of them, then each that is thrown again, until none is."""

    def __init__(self, group: Dice) -> None:
        self.group = group
        self._owed = [_Owed()] * group.count
        self._dice: list[RolledDie] = []

    @property
    def wanted(self) -> int:
        return len(self._owed)

    @property
    def picked_up(self) -> list[RolledDie]:
        return [owed.after for owed in self._owed if owed.after]

    def add(self, thrown: Sequence[RolledDie]) -> None:
        """Take one throw of as many dice as are wanted."""
        group, waiting, self._owed = self.group, self._owed, []
        for owed, die in zip(waiting, thrown, strict=True):
            if group.reroll and group.rerolls(die.value) and not (group.reroll.once and owed.rerolled):
                self._dice.append(die._replace(kept=False))
                self._owed.append(owed._replace(after=die, rerolled=True))
                continue
            position = len(self._dice)
            if group.explode and group.explode.compound and owed.earned_by is not None:
                first = self._dice[position := owed.earned_by]
                self._dice[position] = first._replace(value=first.value + die.value, faces=first.faces + die.faces)
            else:
                self._dice.append(die)
            if group.explode and group.explodes(die.value) and not (group.explode.once and owed.earned_by is not None):
                self._owed.append(_Owed(after=die, earned_by=position))

    def score(self) -> tuple[int, list[RolledDie]]:
        kept = _kept({index: die.value for index, die in enumerate(self._dice) if die.kept}, self.group.keep)
        worths = {index: self.group.worth(self._dice[index].value) for index in kept}
        counted = [index for index in kept if worths[index] or not self.group.counting]
        return sum(worths.values()), [die._replace(kept=index in counted) for index, die in enumerate(self._dice)]


def _kept(values: Mapping[int, int], keep: Keep | None) -> list[int]:
    if not keep:
        return list(values)
    return sorted(values, key=values.__getitem__, reverse=keep.highest)[: keep.out_of(len(values))]


def score(expression: Expression, throws: Sequence[GroupThrow]) -> Rolled:
    """`throws` are finished, one for each of the expression's groups."""
    by_label, dice, following = dict[str, int](), list[RolledDie](), iter(throws)
    for label, term in zip(expression.labels, expression.terms, strict=True):
        value, own = _score(term, following)
        by_label[label] = by_label.get(label, 0) + value
        dice += own
    return Rolled(sum(by_label.values()), by_label, tuple(dice))


def _score(term: Term, throws: Iterator[GroupThrow]) -> tuple[int, list[RolledDie]]:
    node: Node = term.node
    match node:
        case Dice():
            value, dice = next(throws).score()
        case Product():
            (left, dice), (right, more) = _score(node.left, throws), _score(node.right, throws)
            value, dice = node.apply(left, right), dice + more
        case Best() | Expression():
            terms = node.terms if isinstance(node, Expression) else [Term(1, roll) for roll in node.rolls]
            parts = [_score(each, throws) for each in terms]
            kept = _kept({i: part[0] for i, part in enumerate(parts)}, node.keep if isinstance(node, Best) else None)
            value = sum(parts[index][0] for index in kept)
            dice = [die._replace(kept=die.kept and i in kept) for i, part in enumerate(parts) for die in part[1]]
        case _:
            value, dice = node, []
    return term.sign * value, dice


def _score_with(expression: Expression, next_die: Callable[[Sides], RolledDie]) -> Rolled:
    throws = [GroupThrow(group) for group in expression.groups]
    for throw in throws:
        while throw.wanted:
            throw.add([next_die(throw.group.sides) for _ in range(throw.wanted)])
    return score(expression, throws)


def score_any_dice(thrown: Sequence[tuple[Die, str]]) -> Rolled:
    """The sum of whatever was thrown, given as dice with their colours."""
    dice = pair_percentiles(thrown)
    total = sum(die.value for die in dice)
    return Rolled(total, {"": total}, tuple(dice))


def roll_with(expression: Expression, roll_die: Callable[[int], Die]) -> Rolled:
    """`roll_die` gives a face of the real shape that it is asked for."""

    def next_die(sides: Sides) -> RolledDie:
        if sides == 100:
            return pair_percentiles([(roll_die(100), ""), (roll_die(10), "")])[0]
        if sides != FUDGE and sides in ALL_SHAPES:
            return RolledDie.of(roll_die(sides))
        return make(sides, [roll_die(shape) for shape in RECIPES[sides].shapes])

    return _score_with(expression, next_die)


def score_faces(expression: Expression, faces: Sequence[TypedFace]) -> Rolled:
    """The faces go group by group: its first throw, then each die that is thrown again.

    A die that is made from others, such as a d3 or a d100, is given as its own number. Where the faces do not fit so,
    they are those of the dice that make it.
    """
    makeable = {group.sides for group in expression.groups} & (RECIPES.keys() - {4, 12, 20})
    errors = []
    for made in (each for size in range(len(makeable) + 1) for each in combinations(sorted(makeable, key=str), size)):
        reader = _FaceReader(faces, made)
        try:
            rolled = _score_with(expression, reader.next_die)
            if reader.used == len(faces):
                return rolled
            raise RulesError(f"{expression} takes {reader.used} of these {len(faces)} faces; leave out the rest")
        except RulesError as error:
            errors.append((reader.used, error))
    raise max(errors, key=lambda each: each[0])[1]


class _FaceReader:
    def __init__(self, faces: Sequence[TypedFace], made: Sequence[Sides]) -> None:
        self._faces, self._made, self.used = faces, made, 0

    def next_die(self, sides: Sides) -> RolledDie:
        face = self._next(sides)
        if sides == 100 and sides in self._made and (face.sides == 100 or face.value > 10):
            return pair_percentiles([(self._take(100), ""), (self._take(10), "")])[0]
        if sides in self._made:
            return make(sides, [self._take(shape) for shape in RECIPES[sides].shapes])
        if sides == FUDGE:
            die = (fudge := face.as_fudge()) and fudge.on(6)
            rolled = RolledDie.of(die) if die else None
        else:
            value = face.value or {10: 10, 100: 100}.get(sides, 0)
            fits = face.sides in (None, sides) and not face.symbol and value in values_of(sides)
            real = percentile_dice(value) if sides == 100 else (Die(sides, value),)
            rolled = RolledDie(sides, value, real) if fits else None
        if not rolled:
            raise self._misfit(sides)
        self.used += 1
        return rolled

    def _next(self, sides: Sides) -> TypedFace:
        if self.used == len(self._faces):
            raise RulesError(f"the faces end before the roll does; add that of the next d{sides}")
        return self._faces[self.used]

    def _take(self, sides: int) -> Die:
        if not (die := self._next(sides).on(sides)) or die.symbol:
            raise self._misfit(sides)
        self.used += 1
        return die

    def _misfit(self, sides: Sides) -> RulesError:
        face = self._faces[self.used]
        named = f"d{face.sides}=" * bool(face.sides)
        return RulesError(f"face {self.used + 1} is {named}{face}, but it is for a d{sides}; check the faces")
