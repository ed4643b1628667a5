"""One pool's dice so far, and what the tray still needs before the game can use them."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from device.flow.model.tray_die import TrayDie, as_tray_die, face_of, place_of
from rules.dice import MAX_DICE, Die, Pool, faces_of, symbol_die
from rules.steps import ThrowPool
from vision.sighting import Revision, SeenDie, Throw, as_expected


class Need(Enum):
    """In the order in which the tray deals with them."""

    DICE = auto()
    REROLL = auto()  # some were picked up and thrown again
    WHOSE = auto()  # earlier dice were knocked in among these
    AGAIN = auto()  # one is cocked, or half out of sight
    READING = auto()  # one is in doubt
    RIGHT_DICE = auto()
    MORE = auto()
    OWED = auto()  # some jumped out of the tray


@dataclass(frozen=True)
class PendingReroll:
    replaces: tuple[int, ...]  # the ids of the dice that were picked up
    throw: Throw


@dataclass(frozen=True)
class PoolEntry:
    dice: tuple[TrayDie, ...] = ()
    knocked: tuple[Die | None, ...] = ()  # the faces that the knocked dice had
    accepted: bool = False  # the GM takes these dice, though they are not the pool asked for
    unfinished: bool = False  # the GM says that more are coming
    early: bool = False  # thrown before the pool that comes first
    owed: int = 0  # how many of its dice landed outside the tray, and have not been thrown again
    reroll: PendingReroll | None = None  # waits for the GM to say whether it counts

    @property
    def faces(self) -> tuple[Die, ...]:
        return tuple(die.face for die in self.dice if die.face)

    @property
    def last_handful(self) -> tuple[TrayDie, ...]:
        return tuple(die for die in self.dice if die.handful == self.dice[-1].handful)

    def holds(self, ids: Collection[int]) -> bool:
        return any(die.id in ids for die in self.dice if die.id)

    def is_full(self, step: ThrowPool) -> bool:
        """Whether it is known to need no more dice."""
        return (pool := self.target(step)) is not None and len(self.dice) >= len(pool)

    def allowed_dice(self, step: ThrowPool) -> tuple[TrayDie, ...]:
        """Without those of a shape, or with a symbol, that the step has no use for."""
        return tuple(die for die in self.dice if die.sides in allowed_shapes(step) and not die.is_foreign(step))

    def in_doubt(self, step: ThrowPool) -> int | None:
        """The index of the first die whose face the GM must give."""
        return next((index for index, die in enumerate(self.dice) if die.query or die.is_foreign(step)), None)

    def allowed_faces(self, step: ThrowPool) -> tuple[Die, ...]:
        return tuple(die.face for die in self.allowed_dice(step) if die.face)

    def target(self, step: ThrowPool) -> Pool | None:
        """The pool that these dice are, or are part of, among those that the step accepts."""
        if not step.pool:
            return None
        shapes = Counter(die.sides for die in self.dice)
        fitting = [pool for pool in (step.pool, *step.alternatives) if not shapes - Counter(pool.shapes)]
        return next((pool for pool in fitting if len(pool) == len(self.dice)), fitting[0] if fitting else step.pool)

    def missing(self, step: ThrowPool) -> Pool:
        """What is still to be thrown, counting cocked dice as not yet thrown. Empty if the pool is not known."""
        flat = Counter(die.sides for die in self.dice if die.sides and not die.unsettled)
        return Pool.of((Counter((self.target(step) or Pool()).shapes) - flat).elements())

    def to_pick_up(self, step: ThrowPool) -> list[tuple[int, str]]:
        """The shape and colour of each die that is still to be thrown. The colour is empty where any will do."""
        if step.free_choice and not self.dice:
            return []
        coloured = Counter(step.colours) - Counter((die.sides or 0, die.colour) for die in self.dice)
        missing = Counter(self.missing(step).shapes)
        dice = []
        for sides, count in missing.items():
            colours = [colour for shape, colour in coloured.elements() if shape == sides][:count]
            dice += [(sides, colour) for colour in [""] * (count - len(colours)) + colours]
        return dice

    def need(self, step: ThrowPool) -> Need | None:
        if not self.dice:
            return Need.DICE
        if self.reroll:
            return Need.REROLL
        if self.suspects:
            return Need.WHOSE
        if any(die.unsettled for die in self.dice):
            return Need.AGAIN
        if self.in_doubt(step) is not None:
            return Need.READING
        return self.shortfall(step) or (Need.OWED if self.owed and not step.pool else None)

    def shortfall(self, step: ThrowPool) -> Need | None:
        """What would be needed if every guess were right."""
        shapes, pool = Counter(die.sides for die in self.dice), self.target(step)
        asked = Counter[int | None](pool.shapes) if pool and (step.exact or not self.accepted) else shapes
        if self.allowed_dice(step) != self.dice or shapes - asked or len(self.dice) > MAX_DICE:
            return Need.RIGHT_DICE
        return Need.MORE if self.unfinished or asked - shapes else None

    @property
    def suspects(self) -> list[int]:
        """The dice that may be the first knocked one, those with its old face first."""
        if not self.knocked:
            return []
        old = self.knocked[0]
        alike = [i for i, die in enumerate(self.dice) if die in self.last_handful and die.sides == (old and old.sides)]
        return sorted(alike, key=lambda i: self.dice[i].face != old)

    def keeping(self, dice: Iterable[TrayDie]) -> "PoolEntry":
        return replace(self, dice=tuple(dice))

    def without_last_handful(self) -> "PoolEntry":
        return self.keeping(die for die in self.dice if die.handful != self.dice[-1].handful)

    def adding(self, dice: Iterable[TrayDie], *, not_owed: int = 0) -> "PoolEntry":
        """Each die makes up for one that jumped out, except for `not_owed` of them."""
        dice = tuple(dice)
        owed = max(0, self.owed - max(0, len(dice) - not_owed))
        return replace(self, dice=(*self.dice, *dice), unfinished=False, owed=owed)

    def changing(self, index: int, face: Die | None) -> "PoolEntry":
        """Correct one die, or with no face take it out."""
        return self.keeping(
            (*self.dice[:index], *([self.dice[index].corrected_to(face)] if face else []), *self.dice[index + 1 :])
        )

    def with_throw(self, throw: Throw, handful: int, step: ThrowPool) -> "PoolEntry":
        """With a throw added. Until a pool is whole, dice that it knocks count as they lie."""
        is_short = self.owed or self.shortfall(step) is Need.MORE
        entry, throw = self._knocked_by(throw, self.dice if is_short else ())
        return entry._replacing_cocked(throw, handful, step)

    def _knocked_by(self, throw: Throw, dice: Iterable[TrayDie]) -> tuple["PoolEntry", Throw]:
        """With these of its `dice` as the throw left them, and the throw without them."""
        ours = {die.id for die in dice if die.id}
        moved = tuple(die for die in (*throw.turned, *throw.dice) if die.id in ours)
        others = [die for die in throw.dice if die.id not in ours]
        return self.revised(Revision(moved, throw.width, throw.height)), throw.only(others)

    def _replacing_cocked(self, throw: Throw, handful: int, step: ThrowPool) -> "PoolEntry":
        """With a throw in place of as many cocked dice. Those that still lie there come after dice owed."""
        rethrown = [i for i, die in enumerate(self.dice) if die.unsettled]
        rethrown.sort(key=lambda i: all(die.sides != self.dice[i].sides for die in throw.dice))
        count = len(throw.dice) - len(throw.knocked)
        lying = [i for i in rethrown if self.owed and self.dice[i].id in throw.lying]
        picked = [i for i in rethrown if i not in lying]
        replaced = picked[:count] + lying[: max(0, count - len(picked) - self.owed)]
        kept = self.keeping(die for i, die in enumerate(self.dice) if i not in replaced)
        return kept.with_dice(throw, handful, step, replacing=len(replaced))

    def with_late_dice(self, throw: Throw, step: ThrowPool | None) -> "PoolEntry":
        """With dice added to the last handful. That throw was not over, so any that they knocked count as they lie."""
        (revised, late), last = self._knocked_by(throw, self.last_handful), self.dice[-1].handful
        seen = self._as_expected(late, step) if step else late.dice
        dice = (*revised.dice, *(as_tray_die(die, throw, last) for die in seen))
        knocked = (*self.knocked, *map(face_of, late.knocked))
        return replace(self, dice=dice, knocked=knocked, owed=self.owed + throw.escaped)._without_sure_knocked()

    def following(self, old: Sequence[TrayDie], throw: Throw) -> "PoolEntry":
        """With the ids and places of the throw's dice, which are the `old` ones with the same faces."""
        seen = sorted(throw.dice[: len(old)], key=lambda die: str(face_of(die)))
        now = {die.id: new for die, new in zip(sorted(old, key=lambda die: str(die.face)), seen, strict=True)}
        return self.keeping(
            replace(die, id=new.id, place=place_of(new, throw.width, throw.height)) if (new := now.get(die.id)) else die
            for die in self.dice
        )

    def revised(self, revision: Revision) -> "PoolEntry":
        """What the GM has said about a die stands."""
        now, gone = {die.id: die for die in revision.dice}, {die.id for die in revision.retracted}
        return self.keeping(
            as_tray_die(now[die.id], revision, die.handful) if die.id in now and not die.verified else die
            for die in self.dice
            if die.verified or die.id not in gone
        )

    def rerolled(self, step: ThrowPool, handful: int) -> "PoolEntry":
        """With the reroll in place of the dice that were picked up."""
        assert self.reroll
        kept = replace(self.keeping(die for die in self.dice if die.id not in self.reroll.replaces), reroll=None)
        return kept.with_dice(self.reroll.throw, handful, step, replacing=len(self.reroll.replaces))

    def with_dice(self, throw: Throw, handful: int, step: ThrowPool, *, replacing: int = 0) -> "PoolEntry":
        seen = self._as_expected(throw, step)
        added = self.adding((as_tray_die(die, throw, handful) for die in seen), not_owed=len(throw.knocked) + replacing)
        knocked = tuple(map(face_of, throw.knocked))
        return replace(added, knocked=knocked, owed=added.owed + throw.escaped)._without_sure_knocked()

    def _without_sure_knocked(self) -> "PoolEntry":
        """If all the dice that may be the knocked one show the same face, it makes no difference which it is."""
        suspects = self.suspects
        if len(suspects) < 2 or len({self.dice[index].face for index in suspects}) > 1:
            return self
        return replace(self, knocked=self.knocked[1:]).changing(suspects[0], None)._without_sure_knocked()

    def _as_expected(self, throw: Throw, step: ThrowPool) -> tuple[SeenDie, ...]:
        return as_expected(throw.dice, self.expected(step), named=bool(step.face_names)) if step.pool else throw.dice

    def expected(self, step: ThrowPool) -> Counter[int]:
        """The most dice of each shape that the next throw could rightly have."""
        expected = Counter(self.missing(step).shapes)
        for pool in step.alternatives if not self.dice else ():
            expected |= Counter(pool.shapes)
        return expected


def allowed_shapes(step: ThrowPool) -> list[int]:
    named = (sides for pool in (step.pool, *step.alternatives) if pool for sides in pool.shapes)
    return sorted({*step.shapes, *named})


def faces_for(step: ThrowPool, sides: int) -> list[Die]:
    """Those that the GM may give for a die of this shape: the step's named ones, then the numbers."""
    return [*(symbol_die(sides, name) for name in step.face_names), *faces_of(sides)]
