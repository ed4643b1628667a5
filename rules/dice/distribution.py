"""The exact odds of a roll, as whole-number weights.

Exploding dice have no highest total. They are followed until what is left has a chance below 10**-13.
"""

import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import accumulate, count
from math import comb, prod
from typing import TypeAlias

from rules.dice import RulesError
from rules.dice.expression import Best, Dice, Explode, Expression, Keep, Node, Product, Term, values_of

MAX_WORK = 1_000_000  # multiplications of weights, for one roll
_BITS_A_STEP = 640  # multiplying longer weights counts as several
_NEGLIGIBLE = 10**13  # one part in this many
_ROUNDED_BITS = 62  # of the total weight, once dice have exploded

Weights: TypeAlias = Mapping[int, int]


class NoOddsError(RulesError):
    """Working the odds out would take too long."""


class _Budget:
    def __init__(self) -> None:
        self._left = MAX_WORK

    def spend(self, work: int) -> None:
        """Called before the work is done."""
        self._left -= work
        if self._left < 0:
            raise NoOddsError("this roll is too big for exact odds; use fewer dice, or keep fewer")


@dataclass(frozen=True)
class Distribution:
    weights: Weights  # by total
    rounded: bool = False  # dice have exploded, so the weights are kept short

    @property
    def denominator(self) -> int:
        return sum(self.weights.values())

    @property
    def mean(self) -> Fraction:
        return Fraction(sum(total * weight for total, weight in self.weights.items()), self.denominator)

    def chances(self) -> dict[int, Fraction]:
        denominator = self.denominator
        return {total: Fraction(self.weights[total], denominator) for total in sorted(self.weights)}

    def at_least(self, number: int) -> Fraction:
        return Fraction(sum(weight for total, weight in self.weights.items() if total >= number), self.denominator)

    def map(self, function: Callable[[int], int]) -> "Distribution":
        weights = Counter[int]()
        for total, weight in self.weights.items():
            weights[function(total)] += weight
        return Distribution(weights, self.rounded)

    def __neg__(self) -> "Distribution":
        return self.map(operator.neg)

    def __add__(self, other: "Distribution") -> "Distribution":
        return _add(self, other, _Budget())


@lru_cache(maxsize=256)
def distribution(expression: Expression) -> Distribution:
    """Raises NoOddsError if the roll is too big."""
    return _of(expression, _Budget())


def average(expression: Expression) -> Fraction:
    """A sum's average needs no distribution, so it is known for more rolls."""
    return _average(expression, _Budget())


def chance_to_beat(first: Expression, second: Expression) -> Fraction:
    """That the first total is higher than the second."""
    return distribution(Expression((*first.terms, Term(-1, second)))).at_least(1)


def _average(node: Node, budget: _Budget) -> Fraction:
    match node:
        case Expression():
            return sum((sign * _average(each, budget) for sign, each, _ in node.terms), Fraction())
        case Product(left, False, right):
            return left.sign * right.sign * _average(left.node, budget) * _average(right.node, budget)
        case Dice(keep=None, explode=Explode(once=False, compound=False)):
            faces = _faces(node)  # every chain of throws has one that does not explode
            ending = sum(weight for face, weight in faces.items() if not node.explodes(face))
            return Fraction(node.count * sum(node.worth(face) * weight for face, weight in faces.items()), ending)
        case Dice(keep=None):
            return node.count * _one_die(node, budget).mean
    return _of(node, budget).mean


def _of(node: Node, budget: _Budget) -> Distribution:
    match node:
        case Dice(keep=Keep() as keep):
            return _kept_dice(node, keep, budget)
        case Product():
            left, right = (_of(Expression((term,)), budget) for term in (node.left, node.right))
            return _combine(left, right, node.apply, budget)
        case Best(rolls, keep):
            each = [_of(roll, budget) for roll in rolls]
            kinds = [roll.weights for roll in each]
            weights = _keep(kinds, {(1,) * len(rolls): 1}, keep or Keep(True, len(rolls)), int, budget)
            return _tidy(weights, any(roll.rounded for roll in each))
        case Dice() | Expression():
            return reduce(lambda so_far, more: _add(so_far, more, budget), _addends(node, budget), Distribution({0: 1}))
    return Distribution({node: 1})


def _addends(node: Node, budget: _Budget) -> Iterator[Distribution]:
    """A sum taken apart into single dice, which are quicker to add than whole groups."""
    match node:
        case Expression():
            for sign, each, _ in node.terms:
                yield from (addend if sign > 0 else -addend for addend in _addends(each, budget))
        case Dice(keep=None):
            yield from [_one_die(node, budget)] * node.count
        case _:
            yield _of(node, budget)


def _tidy(weights: Weights, rounded: bool) -> Distribution:
    shift = max(0, sum(weights.values()).bit_length() - _ROUNDED_BITS) if rounded else 0
    return Distribution({total: short for total, weight in weights.items() if (short := weight >> shift)}, rounded)


def _combine(a: Distribution, b: Distribution, function: Callable[[int, int], int], budget: _Budget) -> Distribution:
    budget.spend(len(a.weights) * len(b.weights))
    weights = defaultdict[int, int](int)
    for second, times in b.weights.items():
        for first, weight in a.weights.items():
            weights[function(first, second)] += weight * times
    return _tidy(weights, a.rounded or b.rounded)


def _add(a: Distribution, b: Distribution, budget: _Budget) -> Distribution:
    """Adding a fair die is a running sum."""
    low, span, sides = min(a.weights), max(a.weights) - min(a.weights) + 1, len(b.weights)
    is_fair = max(b.weights) - min(b.weights) + 1 == sides and len(set(b.weights.values())) == 1
    if not is_fair or span > len(a.weights) * sides:
        return _combine(a, b, operator.add, budget)
    budget.spend(span + sides)
    running = [*[0] * sides, *accumulate(a.weights.get(total, 0) for total in range(low, low + span + sides - 1))]
    totals = enumerate(map(operator.sub, running[sides:], running), low + min(b.weights))
    return _tidy(dict(totals), a.rounded or b.rounded)


def _faces(dice: Dice) -> dict[int, int]:
    """The weight of each face on which a die can stand, after any rerolls."""
    values = values_of(dice.sides)
    if dice.reroll and dice.reroll.once:
        again = sum(map(dice.rerolls, values))
        return {value: again + len(values) * (not dice.rerolls(value)) for value in values}
    return {value: 1 for value in values if not dice.rerolls(value)}


def _one_die(dice: Dice, budget: _Budget) -> Distribution:
    """What one die adds to the total, with all that it earns."""
    if dice.explode and not dice.explode.compound:
        return _with_explosions(dice, dice.worth, budget)
    return _with_explosions(dice, int, budget).map(dice.worth)


def _with_explosions(dice: Dice, worth: Callable[[int], int], budget: _Budget) -> Distribution:
    """The sum of `worth` over one die and those that it earns."""
    faces = _faces(dice)
    if not dice.explode:
        return Distribution(faces).map(worth)
    sides, is_endless = sum(faces.values()), not dice.explode.once
    whole = 1 << _ROUNDED_BITS if is_endless else sides**2
    done, going = Counter[int](), Counter({0: whole})
    for throws in count():
        if going.total() * _NEGLIGIBLE < whole:
            break
        budget.spend(len(going) * len(faces))
        earlier, going = going, Counter()
        for face, times in faces.items():
            target, gain = going if dice.explodes(face) and (is_endless or not throws) else done, worth(face)
            for total, weight in earlier.items():
                target[total + gain] += weight * times // sides
    return _tidy(done, is_endless)


def _kept_dice(dice: Dice, keep: Keep, budget: _Budget) -> Distribution:
    """Exploding dice make a pool of unknown size, so each possible number of explosions is weighed."""
    number, faces = dice.count, _faces(dice)
    if not dice.explode or dice.explode.compound:
        die = _with_explosions(dice, int, budget)
        return _tidy(_keep([die.weights], {(number,): 1}, keep, dice.worth, budget), die.rounded)
    exploding = {face: weight for face, weight in faces.items() if dice.explodes(face)}
    kinds = [{face: weight for face, weight in faces.items() if face not in exploding}, exploding, faces]
    sides, pools = sum(faces.values()), dict[tuple[int, ...], int]()
    if dice.explode.once:
        for extra in range(number + 1):
            pools[number - extra, extra, extra] = comb(number, extra) * sides ** (number - extra)
    else:
        most = _most_explosions(number, Fraction(sum(exploding.values()), sides), budget)
        for extra in range(most + 1):
            pools[number, extra, 0] = comb(number + extra - 1, extra) * sides ** (most - extra)
    return _tidy(_keep(kinds, pools, keep, dice.worth, budget), not dice.explode.once)


def _most_explosions(dice: int, chance: Fraction, budget: _Budget) -> int:
    """More than this many have a negligible chance."""
    extra, term = 0, (1 - chance) ** dice
    rest = 1 - term
    while rest * _NEGLIGIBLE > 1:
        budget.spend(extra * dice)
        extra += 1
        term *= chance * (dice + extra - 1) / extra
        rest -= term
    return extra


def _keep(
    kinds: Sequence[Weights],
    pools: Mapping[tuple[int, ...], int],
    keep: Keep,
    worth: Callable[[int], int],
    budget: _Budget,
) -> Weights:
    """The sum of `worth` over the kept dice. `pools` weighs each possible pool, given as how many it has of each kind.

    The faces are gone through from the kept end, deciding how many dice show each. A state is the dice that are left
    and how many more are to be kept.
    """
    states = {(pool, keep.out_of(sum(pool))): Counter({0: weight}) for pool, weight in pools.items()}
    unseen, done = [sum(kind.values()) for kind in kinds], Counter[int]()
    cost = 1 + max(map(sum, pools)) * max(unseen).bit_length() // _BITS_A_STEP
    faces = [(face, index, weight) for index, kind in enumerate(kinds) for face, weight in kind.items()]
    for face, index, weight in sorted(faces, reverse=keep.highest):
        unseen[index] -= weight
        steps = (
            len(sums) * (min(pool[index], left) + 1) + 4 * pool[index] + 9 for (pool, left), sums in states.items()
        )
        budget.spend(sum(steps) * cost)
        earlier, states = states, defaultdict(Counter)
        for (pool, left), sums in earlier.items():
            moves, finishing = [], 0
            for shown in range(0 if unseen[index] else pool[index], pool[index] + 1):
                rest = (*pool[:index], pool[index] - shown, *pool[index + 1 :])
                ways = comb(pool[index], shown) * weight**shown
                if shown < left:
                    moves.append((states[rest, left - shown], shown, ways))
                else:
                    finishing += ways * prod(map(pow, unseen, rest))
            for target, shown, ways in (*moves, *[(done, left, finishing)] * bool(finishing)):
                gain = shown * worth(face)
                for total, so_far in sums.items():
                    target[total + gain] = target.get(total + gain, 0) + so_far * ways
    return done
