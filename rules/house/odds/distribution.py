"""The joint distribution of a pool's measures, counted without listing its throws.

Totals, counts and a single highest or lowest die are folded die by die. Sets, and the highest or lowest several, need
the dice in order, so the faces are dealt out from the best to the worst. Weights are whole numbers, and so exact,
unless dice explode.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import product
from operator import add, call
from typing import Any, NamedTuple, TypeAlias

from rules.dice.distribution import NoOddsError
from rules.house.definition import Variant
from rules.house.formulas import Measure
from rules.house.pools import PoolDie
from rules.house.scoring import NO_SET, Numbers, Set, as_values, set_rank, worth_of

MAX_STEPS = 5_000_000  # about a second's work
_STATE_STEPS = 8  # combining two states costs about as much as this many additions
_FEW_FACES = 5
_TOLERANCE = 1e-10  # the chance, in a whole pool, of the explosions that are not followed
_NEGLIGIBLE = 1e-14  # a chance that is dropped along the way

State: TypeAlias = tuple[Any, ...]  # of every measure but the main one
Sums: TypeAlias = dict[int, float]  # a weight for each value of the main measure
Weights: TypeAlias = dict[State, Sums]  # one measure is kept out of the state, which makes the inner loop cheap


class _Face(NamedTuple):
    """All that the measures can tell about a die that has been thrown. The best sorts last."""

    worth: int
    value: int
    counted: tuple[bool, ...]  # by each measure


def distribution(
    variant: Variant,
    numbers: Numbers,
    dice: Sequence[PoolDie],
    measures: Sequence[Measure],
    caps: Mapping[Measure, int],
    *,
    pushed: bool = False,
) -> Iterator[tuple[dict[Measure, int], float]]:
    """Each combination of the measures' values, with its weight. A count stops at its cap, if it has one."""
    if pushed and variant.price and variant.price.dice:
        raise NoOddsError("there are no odds for a push in which the player picks the dice")
    for units in range(10) if variant.shares_units else [None]:  # once the units are known, the dice are independent
        yield from _Counter(variant, numbers, dice, measures, caps, pushed, units).count()


def _capped_add(cap: int, first: int, second: int) -> int:
    return min(cap, first + second)


def _is_set(measure: Measure) -> bool:
    return measure.kind in ("width", "height")


def _followed_as(measure: Measure) -> Measure:
    """A set's width and height both come from its rank, so only one of them is followed."""
    return Measure("height", measure.group) if _is_set(measure) else measure


def _add_sums(into: Sums, first: Sums, second: Sums) -> int:
    """Adds the weights of each `a + b`, and returns the steps taken.

    Most of a die's faces are as likely as the one before, so only the changes in weight are multiplied out.
    """
    ends = second.keys() | {shift + 1 for shift in second} if len(second) > _FEW_FACES else ()
    changes = {shift: change for shift in ends if (change := second.get(shift, 0) - second.get(shift - 1, 0))}
    sparse = 0 < 2 * len(changes) < len(second)
    products, factors = ({}, changes) if sparse else (into, second)
    for shift, factor in factors.items():
        for total, weight in first.items():
            products[total + shift] = products.get(total + shift, 0) + weight * factor
    running: float = 0
    for total in range(min(products), max(products)) if sparse else ():
        if running := running + products.get(total, 0):
            into[total] = into.get(total, 0) + running
    return len(first) * len(factors)


def _add_maxima(into: Sums, first: Sums, second: Sums) -> int:
    """Adds the weights of each `max(a, b)`, and returns the steps taken."""
    for other, factor in second.items():
        for rank, weight in first.items():
            best = rank if rank > other else other
            into[best] = into.get(best, 0) + weight * factor
    return len(first) * len(second)


class _Counter:
    def __init__(
        self,
        variant: Variant,
        numbers: Numbers,
        dice: Sequence[PoolDie],
        measures: Sequence[Measure],
        caps: Mapping[Measure, int],
        pushed: bool,
        units: int | None,
    ) -> None:
        self._units = units
        self._variant, self._numbers, self._dice, self._pushed, self._steps = variant, numbers, dice, pushed, 0
        self._in_order = any(measure.compares_faces or measure.size != 1 for measure in measures)
        self._endless = bool(variant.rerolls.explode or variant.rerolls.again)
        self._asked = measures
        operators = {measure: self._operator(measure, caps) for measure in map(_followed_as, measures)}
        sums = sorted((each for each in operators if operators[each][0] is add), key=lambda each: each.kind == "count")
        mains = (sums or list(filter(_is_set, operators)))[:1]
        self._only_extremes = all(operator in (max, min) for operator, _ in operators.values())
        self._main, self._add_main = next(iter(mains), None), _add_sums if sums else _add_maxima
        self._others = [measure for measure in operators if measure != self._main]
        self._measures = [*self._others, *mains]
        self._operators = [operators[measure][0] for measure in self._others]
        self._sets = {0: NO_SET}  # by rank
        self._start = tuple(operators[measure][1] for measure in self._others)

    def _operator(self, measure: Measure, caps: Mapping[Measure, int]) -> tuple[Callable[[Any, Any], Any], Any]:
        """How two parts of a pool combine, and the value of no dice."""
        if _is_set(measure):
            return max, 0
        if measure.kind in ("highest", "lowest") and not self._in_order:
            return (max, -math.inf) if measure.kind == "highest" else (min, math.inf)
        return partial(_capped_add, caps[measure]) if measure in caps else add, 0

    def count(self) -> Iterator[tuple[dict[Measure, int], float]]:
        places = {measure: self._measures.index(_followed_as(measure)) for measure in self._asked}
        for state, sums in (self._face_by_face() if self._in_order else self._die_by_die()).items():
            for total, weight in sums.items():
                parts = (*state, total)
                yield {measure: self._value(measure, parts[place]) for measure, place in places.items()}, weight

    def _value(self, measure: Measure, part: float) -> int:
        """A set is held as its rank, and the highest or lowest of no dice as an infinity."""
        if _is_set(measure):
            return int(getattr(self._sets[int(part)], measure.kind))
        return 0 if math.isinf(part) else int(part)

    def _combine(self, into: Weights, first: Weights, second: Weights) -> Weights:
        operators, add_main = self._operators, self._add_main
        for other, other_sums in second.items():
            for state, sums in first.items():
                combined = into.setdefault(tuple(map(call, operators, state, other)), {})
                self._steps += _STATE_STEPS + add_main(combined, sums, other_sums)
            if self._steps > MAX_STEPS:
                raise NoOddsError(f"the odds of these {len(self._dice)} dice would take too long to count; use fewer")
        return into

    def _as_weights(self, parts: Sequence[Any], weight: float) -> Weights:
        """`parts` has one for each of `_measures`."""
        return {tuple(parts[: len(self._others)]): {parts[-1] if self._main else 0: weight}}

    def _first_throw(self, die: PoolDie) -> dict[int, float]:
        """The weight of each face, after any reroll or push."""
        faces = (face for face in range(1, die.sides + 1) if self._units in (None, face % 10))
        weights: dict[int, float] = dict.fromkeys(faces, 1)
        for rule in (self._variant.rerolls.reroll, self._variant.rerolls.push if self._pushed else None):
            if again := self._faces_in(rule, die):
                moved = sum(weights[face] for face in again)
                weights = {face: moved + weight * die.sides * (face not in again) for face, weight in weights.items()}
        whole = sum(weights.values())
        return {face: weight / whole for face, weight in weights.items()} if self._endless else weights

    @staticmethod
    def _faces_in(rule: Measure | None, die: PoolDie) -> list[int]:
        return [face for face in range(1, die.sides + 1) if rule and rule.matches(die.sides, face, die.group, {})]

    def _faces(self, die: PoolDie) -> dict[_Face, float]:
        """The weight of each value that one die can end on."""
        if die.value is not None:
            return {self._face(die, die.value): 1}
        exploding, ends = self._faces_in(self._variant.rerolls.explode, die), defaultdict[int, float](int)
        throw, going = self._first_throw(die), {0: 1.0 if self._endless else 1}
        if self._variant.rerolls.add or self._variant.rerolls.subtract:
            throw = self._follow_once(die, throw, ends)
        while sum(going.values()) > _TOLERANCE / len(self._dice):
            before, going = going, defaultdict[int, float](int)
            for (total, weight), (face, chance) in product(before.items(), throw.items()):
                (going if face in exploding else ends)[total + face] += weight * chance
            throw = dict.fromkeys(range(1, die.sides + 1), 1 / die.sides)
        return {self._face(die, value): weight for value, weight in ends.items()}

    def _follow_once(self, die: PoolDie, throw: dict[int, float], ends: dict[int, float]) -> dict[int, float]:
        """Puts into `ends` the values of a die to which one more throw is added, or from which it is subtracted.
        Returns the other faces, with weights on the same scale."""
        rerolls, share = self._variant.rerolls, 1 / die.sides if self._endless else 1
        signs = dict.fromkeys(self._faces_in(rerolls.add, die), 1)
        signs |= dict.fromkeys(self._faces_in(rerolls.subtract, die), -1)
        for (face, sign), second in product(signs.items(), range(1, die.sides + 1)):
            ends[face + sign * second] += throw[face] * share
        return {face: weight * share * die.sides for face, weight in throw.items() if face not in signs}

    def _face(self, die: PoolDie, value: int) -> _Face:
        numbers = as_values(self._numbers)
        counted = tuple(measure.matches(die.sides, value, die.group, numbers) for measure in self._measures)
        return _Face(worth_of(self._variant, die.sides, value, die.group), value, counted)

    def _die_by_die(self) -> Weights:
        weights = self._as_weights([*self._start, 0], 1)
        for die, count in Counter(self._dice).items():
            one = self._one_die(die)
            left = count
            while self._only_extremes and left > 1:  # two dice then have no more states than one, so double up
                weights = self._combine({}, weights, one) if left % 2 else weights
                one, left = self._combine({}, one, one), left // 2
            for _ in range(left):
                weights = self._pruned(self._combine({}, weights, one))
        return weights

    def _one_die(self, die: PoolDie) -> Weights:
        """With any dice that it earns."""
        earning = self._faces_in(self._variant.rerolls.again, die)
        faces, ends = self._faces(die), dict[State, dict[int, float]]()
        going = self._as_weights([*self._start, 0], 1)
        while sum(sum(sums.values()) for sums in going.values()) > _TOLERANCE / len(self._dice):
            before, going = going, {}
            for face, weight in faces.items():
                parts = [
                    (1 if measure.kind == "count" else face.worth) if counted else start
                    for measure, counted, start in zip(self._measures, face.counted, [*self._start, 0], strict=False)
                ]
                self._combine(going if face.value in earning else ends, before, self._as_weights(parts, weight))
            faces = dict.fromkeys(faces, 1 / die.sides)
        return ends

    def _pruned(self, weights: Weights) -> Weights:
        if not self._endless:
            return weights
        kept = ((state, {n: w for n, w in sums.items() if w > _NEGLIGIBLE}) for state, sums in weights.items())
        return {state: sums for state, sums in kept if sums}

    def _face_by_face(self) -> Weights:
        """Dice of one kind have the same group and the same faces still to come: past its 7, a d8 is as a d6."""
        if self._variant.rerolls.again:
            raise NoOddsError("there are no odds for `again` together with sets, or with several highest or lowest")
        counts = Counter[tuple[str, tuple[tuple[_Face, float], ...]]]()
        for die, count in Counter(self._dice).items():
            counts[die.group, tuple(sorted(self._faces(die).items(), reverse=True))] += count
        worths = {face[:2] for _, faces in counts for face, _ in faces}
        if any(each.compares_faces for each in self._measures) and len({value for _, value in worths}) < len(worths):
            raise NoOddsError("there are no odds for sets if a face is worth more on some dice than on others")
        kinds, deals = list(counts), {tuple(counts.values()): self._as_weights([*self._start, 0], 1)}
        only_highest = all(each.kind == "highest" and not each.group for each in self._measures)
        kept = max(each.size_for(self._numbers) for each in self._measures) if only_highest else math.inf
        finished: Weights = {}
        while kinds:
            best = max(faces[0][0][:2] for _, faces in kinds)
            after = [(group, faces[faces[0][0][:2] == best :]) for group, faces in kinds]
            merged = list(dict.fromkeys(kind for kind in after if kind[1]))
            homes = [merged.index(kind) if kind[1] else len(merged) for kind in after]
            before, deals = deals, defaultdict(dict)
            for waiting, weights in before.items():
                choices = [
                    (0,) if len(rest) == len(faces) else range(count + 1) if rest else (count,)
                    for count, (_, faces), (_, rest) in zip(waiting, kinds, after, strict=True)
                ]
                for dealt in product(*choices):
                    left = [0] * (len(merged) + 1)
                    for home, count, taken in zip(homes, waiting, dealt, strict=True):
                        left[home] += count - taken
                    self._combine(deals[tuple(left[:-1])], weights, self._deal(kinds, waiting, dealt, *best))
            kinds, deals = merged, {key: rest for key, weights in deals.items() if (rest := self._pruned(weights))}
            for waiting in [key for key in deals if not any(key) or len(self._dice) - sum(key) >= kept]:
                # The dice that are left can change nothing, whatever they show.
                ways = math.prod(sum(dict(faces).values()) ** n for n, (_, faces) in zip(waiting, kinds, strict=True))
                self._combine(finished, deals.pop(waiting), self._as_weights([*self._start, 0], ways))
        return finished

    def _deal(
        self,
        kinds: Sequence[tuple[str, Sequence[tuple[_Face, float]]]],
        waiting: Sequence[int],
        dealt: Sequence[int],
        worth: int,
        value: int,
    ) -> Weights:
        """What it adds to give one face to `dealt` of the `waiting` dice of each kind."""
        tops = [faces[0] for _, faces in kinds]
        ways = math.prod(math.comb(n, k) * weight**k for n, k, (_, weight) in zip(waiting, dealt, tops, strict=True))
        if ways < _NEGLIGIBLE:
            return {}
        self._steps += 10 * _STATE_STEPS
        parts: list[Any] = []
        for index, measure in enumerate(self._measures):
            taken = sum(count for count, (face, _) in zip(dealt, tops, strict=True) if face.counted[index])
            unplaced = sum(count for count, (group, _) in zip(waiting, kinds, strict=True) if measure.covers(group))
            if measure.kind == "highest":
                placed = sum(measure.covers(die.group) for die in self._dice) - unplaced
                taken = min(taken, max(0, measure.size_for(self._numbers) - placed))
            elif measure.kind == "lowest":
                taken = min(taken, max(0, measure.size_for(self._numbers) - (unplaced - taken)))
            if _is_set(measure):
                found = Set(taken, value) if taken > 1 else NO_SET
                parts.append(set_rank(self._variant, self._numbers, found) if found.width else 0)
                self._sets[parts[-1]] = found
            elif measure.compares_faces:
                parts.append(int(taken > (measure.kind == "sets")))
            else:
                parts.append(taken if measure.kind == "count" else taken * worth)
        return self._as_weights(parts, ways)
