"""Asks the table for the real dice of a roll, and for each further throw that it brings."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from rules.asking import choose
from rules.dice import ALL_SHAPES, FUDGE_FACES, MAX_DICE, Pool
from rules.dice.expression import FUDGE, Dice, Expression, Sides
from rules.dice.made import RECIPES, RolledDie, make, pair_percentiles
from rules.dice.scoring import GroupThrow, Rolled, score
from rules.scene import Note, Scene
from rules.steps import Asking, ColouredDie, ThrowPool

_MAX_LISTED = 6  # faces named in a prompt


@dataclass(frozen=True)
class TensColour(Note):
    """Which of two dice is the tens, as the table last said."""

    KEY = "tens"
    d66: str = ""
    d100: str = ""


class Thrower:
    """`step` is the pattern of each ThrowPool, and its `prompt` is what stands before the pool, such as `Ada:`.

    `thrown` are dice of the roll that are already on the table. Only the rest are asked for.
    """

    def __init__(self, scene: Scene[Any, Any], step: ThrowPool, thrown: Iterable[ColouredDie] = ()) -> None:
        self._scene, self._first, self._step, self._thrown = scene, step, step, list(thrown)

    def roll(self, expression: Expression) -> Asking[Rolled]:
        throws = [GroupThrow(group) for group in expression.groups]
        for number, positions in enumerate(_handfuls(expression), 1):
            handful, self._step = [throws[position] for position in positions], self._first
            first_key = self._first.key if number == 1 else f"{self._first.key}/part{number}"
            for again in count():
                if not (wanted := [throw.group.sides for throw in handful for _ in range(throw.wanted)]):
                    break
                if again:
                    self._step = self._again([die for throw in handful for die in throw.picked_up])
                dice = yield from self.each(f"{first_key}/more{again}" if again else first_key, wanted)
                for throw in handful:
                    throw.add([dice.pop(_index(dice, throw.group.sides)) for _ in range(throw.wanted)])
        return score(expression, throws)

    def _again(self, picked_up: Sequence[RolledDie]) -> ThrowPool:
        values = sorted({die.value for die in picked_up})
        which = "the one that shows" if len(picked_up) == 1 else "those that show"
        return replace(
            self._first,
            prompt="Again:",
            lines=(f"Throw {which} {', '.join(map(str, values))}",) if len(values) <= _MAX_LISTED else (),
            odds=None,
            aside=True,
            rethrown=tuple(face for die in picked_up for face in die.faces),
        )

    def each(self, key: str, wanted: Sequence[Sides]) -> Asking[list[RolledDie]]:
        """Real dice are thrown together. Each kind of made die is thrown by itself, so that none can be mixed up."""
        if list(wanted) == [100]:
            return [(yield from self.d100(key, f"{key}/units"))]
        real, dice = _real(wanted), list[RolledDie]()
        size = MAX_DICE // 2 if 100 in real else MAX_DICE
        for start in range(0, len(real), size):
            batch = real[start : start + size]
            order = () if 100 in batch else tuple(dict.fromkeys(batch))
            name = f"{key}/{start}" if start else key
            thrown = yield from self.ask(name, _pool(batch), order=order, coloured=100 in batch)
            dice += pair_percentiles(thrown)
        others = [sides for sides in wanted if sides not in ALL_SHAPES]
        while others:
            made = yield from self.made(f"{key}/d{others[0]}/{len(dice)}", others[0], others.count(others[0]))
            for die in made:
                others.remove(die.sides)
            dice += made
        return dice

    def made(self, key: str, sides: Sides, number: int, begun: Sequence[ColouredDie] = ()) -> Asking[list[RolledDie]]:
        """All `number` if each is made from one die, and otherwise one. `begun` is the first throw of its recipe."""
        recipe = RECIPES[sides]
        hint = recipe.how if sides == FUDGE else f"d{sides}: {recipe.how}"
        if sides == 66:
            return [(yield from self._d66(key, hint))]
        if len(recipe.shapes) == 1 and not begun:
            pool = Pool.of(recipe.shapes * min(number, MAX_DICE))
            return [
                make(sides, [die]) for die, _ in (yield from self.ask(f"{key}/1", pool, hint, fudge=sides == FUDGE))
            ]
        faces = sorted(die for die, _ in begun)
        for throw, pool in list(enumerate(recipe.throws, 1))[bool(begun) :]:
            faces += sorted(die for die, _ in (yield from self.ask(f"{key}/{throw}", pool, hint)))
        return [make(sides, faces)]

    def _d66(self, key: str, hint: str) -> Asking[RolledDie]:
        thrown = yield from self.ask(f"{key}/1", Pool(d6=2), hint, (Pool(d6=1),), coloured=True)
        if len(thrown) == 2:
            return (yield from self.two_digits(key, 66, thrown))
        units = yield from self.ask(f"{key}/2", Pool(d6=1), "d66: now the units")
        return make(66, [thrown[0].die, units[0].die])

    def d100(self, key: str, second_key: str) -> Asking[RolledDie]:
        """A percentile die and a d10, two d10s, or one d10 twice."""
        d10 = Pool(d10=1)
        thrown = yield from self.ask(key, _pool([100]), "No d100? Throw 1d10", (d10, Pool(d10=2)), coloured=True)
        if [die.sides for die, _ in thrown] == [10, 10]:
            return (yield from self.two_digits(key, 100, thrown))
        if len(thrown) == 1:  # it was the units if the percentile die comes next, and otherwise the tens
            thrown += yield from self.ask(second_key, d10, "d100: now the units", (Pool(d100=1),))
        return paired[0] if len(paired := pair_percentiles(thrown)) == 1 else make(100, [die for die, _ in thrown])

    def two_digits(self, key: str, sides: int, pair: Sequence[ColouredDie]) -> Asking[RolledDie]:
        """A d66 or a d100 from two dice of one shape. The table says once which colour is the tens."""
        ways = {f"{index}": make(sides, [pair[index].die, pair[1 - index].die]) for index in (0, 1)}
        colours = [colour for _, colour in pair]
        if ways["0"] == ways["1"]:
            return ways["0"]
        known, differ = getattr(self._scene.read(TensColour), f"d{sides}"), colours[0] != colours[1] and all(colours)
        # Dice with no colour were typed or rolled, and so have an order.
        assumed = str(colours.index(known)) if differ and known in colours else None if any(colours) else "0"
        labels = {
            way: f"{pair[int(way)].colour} {die.faces[0].value % 10}: {die.value}".strip() for way, die in ways.items()
        }
        way = yield from choose(f"{key}/tens", "Which is the tens?", labels, assumed=assumed)
        if differ:
            self._scene.write(TensColour, **{f"d{sides}": colours[int(way)]})
        return ways[way]

    def ask(
        self,
        key: str,
        pool: Pool,
        hint: str = "",
        alternatives: tuple[Pool, ...] = (),
        *,
        order: tuple[int, ...] = (),
        exact: bool = True,
        coloured: bool = False,
        fudge: bool = False,
    ) -> Asking[list[ColouredDie]]:
        missing, given = Counter(pool.shapes), []
        for die in list(self._thrown):
            if missing[die.die.sides]:
                missing[die.die.sides] -= 1
                self._thrown.remove(die)
                given.append(die)
        if not (pool := Pool.of(missing.elements())):
            return given
        in_order = "+".join(f"{pool.count(sides)}d{sides}" for sides in order if pool.count(sides))
        step = replace(
            self._step,
            key=key,
            order=order,
            pool=pool,
            alternatives=() if given else alternatives,
            prompt=f"{self._step.prompt or 'Throw'} {f'{len(pool)}dF' if fudge else in_order or pool}",
            lines=(*self._step.lines[:1], hint) if hint else self._step.lines,
            exact=exact,
            coloured=coloured,
            default_shape=max(pool.shapes),
            face_names=tuple(FUDGE_FACES) if fudge else (),
        )
        answer = yield step
        return given + [die if coloured else ColouredDie(die) for die in answer]


def first_pool(expression: Expression) -> Pool:
    """The real dice that can be thrown together at the start, which may be given to a Thrower as `thrown`."""
    groups = [expression.groups[position] for handful in _handfuls(expression)[:1] for position in handful]
    return _pool(_real([group.sides for group in groups for _ in range(group.count)])[: MAX_DICE // 2])


def _index(dice: Sequence[RolledDie], sides: Sides) -> int:
    return [die.sides for die in dice].index(sides)


def _real(wanted: Iterable[Sides]) -> list[int]:
    return [sides for sides in wanted if sides != FUDGE and sides in ALL_SHAPES]


def _pool(real: Sequence[int]) -> Pool:
    return Pool.of([*real, *[10] * real.count(100)])


def _handfuls(expression: Expression) -> list[list[int]]:
    """The positions of the groups that are thrown together: those whose dice cannot be mixed up, or need not be."""
    kinds: list[object] = []  # groups of one kind may swap their dice without changing the result
    for term, label in zip(expression.terms, expression.labels, strict=True):
        if isinstance(term.node, Dice) and term.node.is_plain:
            kinds.append((term.sign, term.node.sides, label))
        else:
            kinds += [object() for _ in Expression((term,)).groups]
    shapes = [10 if group.sides == 100 else group.sides for group in expression.groups]
    handfuls: list[list[int]] = []
    for position, (kind, shape) in enumerate(zip(kinds, shapes, strict=True)):
        fits = (each for each in handfuls if all(shapes[other] != shape or kinds[other] == kind for other in each))
        if (handful := next(fits, None)) is None:
            handfuls.append(handful := [])
        handful.append(position)
    return handfuls
