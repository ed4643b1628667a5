"""Whether whoever threw a pool of unknown size has thrown more of it, however long they took."""

from enum import Enum, auto

from device.flow.model.colours import are_alike, are_unlike, is_like
from device.flow.model.pool_entry import PoolEntry
from device.flow.state import State
from device.flow.throws.pools import has_two_throwers, is_expected
from rules.steps import ThrowPool
from vision.sighting import Throw

HANDFUL_SECONDS = 20.0  # after which a like colour says nothing, unless the hand was seen too


class SecondHandful(Enum):
    NO = auto()
    MAYBE = auto()
    YES = auto()


def second_handful(throw: Throw, entry: PoolEntry, rival: ThrowPool | None, state: State) -> SecondHandful:
    """`rival` is the pool that someone else throws next."""
    side = state.play.learnt.same_side(throw.dice, entry.last_handful)
    if not may_be_same_hand(throw, entry, state) or not _is_still_open(throw, entry, rival, seen=bool(side)):
        return SecondHandful.NO
    if side and not throw.taken and _can_be_nobody_elses(throw, entry, rival, state):
        return SecondHandful.YES
    return SecondHandful.MAYBE if _suit_the_pool(throw, entry, rival, state, seen=bool(side)) else SecondHandful.NO


def may_be_same_hand(throw: Throw, entry: PoolEntry, state: State) -> bool:
    side = state.play.learnt.same_side(throw.dice, entry.last_handful)
    return throw.source == "camera" and (throw.pause < HANDFUL_SECONDS if side is None else side)


def _is_still_open(throw: Throw, entry: PoolEntry, rival: ThrowPool | None, *, seen: bool) -> bool:
    """Taking a pool's dice out ends it, unless the same hand then throws what the next pool has no use for."""
    settled = entry.keeping(die for die in entry.dice if not die.unsettled)
    if not settled.holds({die.id for die in throw.taken}):
        return entry.holds(throw.lying)
    return seen and rival is not None and not is_expected(throw, rival)


def _can_be_nobody_elses(throw: Throw, entry: PoolEntry, rival: ThrowPool | None, state: State) -> bool:
    """Whether the dice are like this pool's, and unlike those of whoever throws next."""
    learnt = state.play.learnt
    if rival:
        return (
            state.is_gms(rival) and learnt.are_players(throw.dice) and bool(learnt.are_one_set(throw.dice, entry.dice))
        )
    return has_two_throwers(state) and are_alike(throw.dice, entry.dice) and _have_its_shapes(throw, entry)


def _suit_the_pool(throw: Throw, entry: PoolEntry, rival: ThrowPool | None, state: State, *, seen: bool) -> bool:
    """`seen` says that the hand was seen at the same side. Without that, a like colour is needed."""
    learnt = state.play.learnt
    one_set = learnt.are_one_set(throw.dice, entry.dice)
    if rival and state.is_gms(rival) and learnt.has_gm_thrown_like(throw.dice):
        return False
    if rival and is_expected(throw, rival):
        if not state.is_gms(rival) or not (learnt.gm_pools or any(state.status.colours.split(throw.dice).gms)):
            return seen and _have_throwers_colour(throw, entry)
        if all(state.status.colours.split(throw.dice).gms):
            return False
        return bool(one_set) or (seen and one_set is None and learnt.are_players(throw.dice))
    of_one_shape = len(entry.dice) > 1 and len({die.sides for die in entry.dice}) == 1
    if not rival and has_two_throwers(state) and of_one_shape:
        return _have_its_shapes(throw, entry)  # a difficulty may grow in any colour; other shapes are the next check
    return one_set is not False if seen else bool(one_set) or not are_unlike(throw.dice, entry.dice)


def _have_throwers_colour(throw: Throw, entry: PoolEntry) -> bool:
    """A colour that only one of the pool's shapes has may be that of dice which the whole table shares."""
    other_shapes = [die for die in entry.dice if all(die.sides != new.sides for new in throw.dice)]
    return 2 * sum(is_like(die, other_shapes or entry.dice) for die in throw.dice) >= len(throw.dice)


def _have_its_shapes(throw: Throw, entry: PoolEntry) -> bool:
    return {die.sides for die in throw.dice} <= {die.sides for die in entry.dice}
