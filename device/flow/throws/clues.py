"""Weighs whether new dice are part of an earlier throw: by their time, side, colour and shapes.

Each clue counts for or against. Above zero the dice join that throw, below zero they are a throw of their own, and at
zero the tray asks. No one clue decides, since each is sometimes unknown or wrong. Dice that may be a second handful, or
that only a doubtful colour sets apart, are at least asked about.
"""

from device.flow.model.colours import are_alike, are_unlike, may_be_misread
from device.flow.model.pool_entry import Need, PoolEntry
from device.flow.state import State
from device.flow.throws.pools import has_two_throwers, is_expected, next_throwers_pool
from device.flow.throws.second_handful import SecondHandful, second_handful
from rules.steps import ThrowPool
from vision.sighting import Throw

# The longest pause after which dice are still late ones, by their number.
_MANY_SECONDS = 0.5  # too soon for anyone to have seen the first dice stop
_PAIR_SECONDS = 1.1
_LONE_SECONDS = 2.5
_STRAY_SECONDS = 6.0  # long enough to fetch a die that jumped out
_RULED_OUT = -20


def weight(throw: Throw, entry: PoolEntry, state: State) -> int:
    """For the throw being part of the entry's last handful."""
    rival, side = next_throwers_pool(entry, state), state.play.learnt.same_side(throw.dice, entry.last_handful)
    second = second_handful(throw, entry, rival, state) if _may_grow(throw, entry, state) else SecondHandful.NO
    others = (
        _time_weight(throw, entry, state, another_throws_next=rival is not None or has_two_throwers(state))
        + {True: 1, None: 0, False: -2}[side]
        + (1 if second is SecondHandful.YES else _shape_weight(throw, entry, rival))
    )
    colour = _colour_weight(throw, entry, state)
    is_doubtful = any(may_be_misread(dice, throw.floor) for dice in (throw.dice, entry.last_handful))
    total = others + colour
    if (second is not SecondHandful.NO and (colour > _RULED_OUT or is_doubtful)) or (is_doubtful and others >= 0):
        total = max(0, total)
    return min(0, total) if side is False and not entry.owed else total  # dice from elsewhere never join unasked


def _may_grow(throw: Throw, entry: PoolEntry, state: State) -> bool:
    """False if the tray has asked for these dice in place of others, or the next pool has already been thrown."""
    count, step, then = _new_count(throw), state.progress.next, state.projected_progress.next
    if count <= sum(die.unsettled for die in entry.dice) or (isinstance(then, ThrowPool) and then.rethrown):
        return False
    if isinstance(step, ThrowPool) and state.action.entry(step.key).need(step) is Need.RIGHT_DICE:
        return False
    return count == 1 or entry.dice[-1].handful == state.action.handfuls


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
    if throw.pause >= _STRAY_SECONDS:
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
    learnt = state.play.learnt
    if are_alike(new, entry.dice):
        return 1
    if learnt.are_gms(new, beside=earlier) != learnt.are_gms(earlier, beside=new):
        return -3
    if learnt.are_players([*new, *earlier]) and (len(new) == 1 or learnt.are_one_set(new, entry.dice)):
        return 1  # a player's dice may be of many colours
    return -1 if are_unlike(new, entry.dice) else 0


def _shape_weight(throw: Throw, entry: PoolEntry, rival: ThrowPool | None) -> int:
    if rival is None:
        return 0
    if is_expected(throw, rival):
        picked = [old for old in entry.dice if any(old.id == die.id for die in throw.taken)]
        borrowed = all(any(old.looks_like(die) for old in picked) for die in throw.dice)
        return _RULED_OUT if borrowed else -1 if _new_count(throw) == 1 and not rival.pool else -3
    return 1 if _new_count(throw) == 1 else 0
