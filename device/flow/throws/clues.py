"""Weighs whether new dice are part of an earlier throw: by their time, side, colour and shapes.

Each clue counts for or against. Above zero the dice join that throw, below zero they are a throw of their own, and at
zero the tray asks. No one clue decides, since each is sometimes unknown or wrong.
"""

import cmath
import math
from collections.abc import Sequence

from device.flow.model.action import pools_of
from device.flow.model.colours import are_alike, are_unlike
from device.flow.model.pool_entry import PoolEntry
from device.flow.model.tray_die import TrayDie
from device.flow.state import State
from device.flow.throws.pools import is_expected, optional_pools
from rules.steps import ThrowPool
from vision.sighting import SeenDie, Throw

# The longest pause after which dice are still late ones, by their number.
_MANY_SECONDS = 0.5  # too soon for anyone to have seen the first dice stop
_PAIR_SECONDS = 1.1
_LONE_SECONDS = 2.5
STRAY_SECONDS = 6.0  # long enough to fetch a die that jumped out
_SAME_SIDE, _OTHER_SIDE = math.radians(45), math.radians(60)
_RULED_OUT = -9


def weight(throw: Throw, entry: PoolEntry, state: State) -> int:
    """For the throw being part of the entry's last handful."""
    earlier, rival = entry.last_handful, _next_throwers_pool(entry, state)
    side = same_side(throw.dice, earlier)
    total = (
        _time_weight(throw, entry, state, another_throws_next=rival is not None or _has_two_throwers(state))
        + {True: 1, None: 0, False: -2}[side]
        + _colour_weight(throw, entry, state)
        + (1 if side and _is_second_handful(throw, entry, rival, state) else _shape_weight(throw, entry, rival))
    )
    if side is not False and total >= -2 and _may_be_second_handful(throw, entry, rival):
        return max(0, total)
    return min(0, total) if side is False and not entry.owed else total  # dice from elsewhere never join unasked


def same_side(ours: Sequence[SeenDie | TrayDie], theirs: Sequence[SeenDie | TrayDie]) -> bool | None:
    """Whether two handfuls came from one side of the tray. None if that is not clear."""
    a, b = (sum(cmath.rect(1, die.came_from) for die in dice if die.came_from is not None) for dice in (ours, theirs))
    if not (a and b):
        return None
    angle = abs(cmath.phase(a / b))
    return True if angle < _SAME_SIDE else False if angle > _OTHER_SIDE else None


def is_soon(throw: Throw, *, lone_may_lag: bool = True) -> bool:
    count = _new_count(throw)
    if count > 2:
        return throw.pause < _MANY_SECONDS
    return throw.pause < (_LONE_SECONDS if count < 2 and lone_may_lag else _PAIR_SECONDS)


def _new_count(throw: Throw) -> int:
    return len(throw.dice) - len(throw.knocked)


def _time_weight(throw: Throw, entry: PoolEntry, state: State, *, another_throws_next: bool) -> int:
    if _new_count(throw) <= entry.owed:
        return 3
    if not PoolEntry(entry.last_handful).holds(throw.lying):
        return _RULED_OUT
    then, lone = state.projected_progress.next, _new_count(throw) == 1
    # A player who is asked for one more die throws it at once.
    asked_again = any(die.unsettled for die in entry.dice) or (isinstance(then, ThrowPool) and bool(then.rethrown))
    is_latest = entry.dice[-1].handful == state.action.handfuls
    if is_latest and is_soon(throw, lone_may_lag=not asked_again):
        return 4 if throw.pause == 0 else 2
    if asked_again or not (is_latest or lone):
        return _RULED_OUT
    if throw.pause >= STRAY_SECONDS:
        return -3 if is_latest else _RULED_OUT
    if not is_latest:
        return -2
    if another_throws_next:
        return 0 if lone else -2
    # The same person may throw next, so their side and colour say little.
    one_of_them = lone and len(entry.dice) > 1 and any(die.sides == throw.dice[0].sides for die in entry.dice)
    return 0 if one_of_them else -3


def _colour_weight(throw: Throw, entry: PoolEntry, state: State) -> int:
    new, earlier = throw.dice, entry.last_handful
    declared = state.status.colours
    if throw.source != "camera":
        return 0
    if not set(declared.split(new).gms) & set(declared.split(earlier).gms):
        return _RULED_OUT
    if are_alike(new, entry.dice):
        return 1
    learnt = state.play.learnt_colours
    if learnt.are_gms(new, beside=earlier) != learnt.are_gms(earlier, beside=new):
        return -3
    if len(new) == 1 and learnt.are_players(new) and learnt.are_players(earlier):
        return 1  # a player's dice may be of many colours
    return -1 if are_unlike(new, entry.dice) else 0


def _is_second_handful(throw: Throw, entry: PoolEntry, rival: ThrowPool | None, state: State) -> bool:
    """Whether the dice are like this pool's, and unlike those of whoever throws next."""
    if not are_alike(throw.dice, entry.dice) or throw.taken:
        return False
    if rival:
        return state.is_gms(rival) and state.play.learnt_colours.are_players(throw.dice)
    return _has_two_throwers(state) and {die.sides for die in throw.dice} <= {die.sides for die in entry.dice}


def _may_be_second_handful(throw: Throw, entry: PoolEntry, rival: ThrowPool | None) -> bool:
    """Whether the dice come soon, share a colour with this pool, and are not those that the next pool expects."""
    if rival is None or throw.source != "camera" or throw.taken or is_expected(throw, rival):
        return False
    return throw.pause < _LONE_SECONDS and not are_unlike(throw.dice, entry.dice)


def _shape_weight(throw: Throw, entry: PoolEntry, rival: ThrowPool | None) -> int:
    if rival is None:
        return 0
    if is_expected(throw, rival):
        picked = [old for old in entry.dice if any(old.id == die.id for die in throw.taken)]
        borrowed = all(any(old.looks_like(die) for old in picked) for die in throw.dice)
        return _RULED_OUT if borrowed else -1 if _new_count(throw) == 1 and not rival.pool else -3
    return 1 if _new_count(throw) == 1 else 0


def _next_throwers_pool(entry: PoolEntry, state: State) -> ThrowPool | None:
    """The pool that comes next, unless it is the entry's own."""
    then = state.projected_progress.next
    if isinstance(then, ThrowPool):
        return None if state.action.entry(then.key) is entry or then.rethrown else then
    return next((each.step for each in optional_pools(state.action, state) if not each.step.rethrown), None)


def _has_two_throwers(state: State) -> bool:
    return len({(step.whose, step.who) for step in pools_of(state.projected_progress)}) > 1
