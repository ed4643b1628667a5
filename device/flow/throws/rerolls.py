"""Dice that take the place of others: picked out and thrown again, cocked, or not the ones asked for."""

from collections import Counter
from dataclasses import replace

from device.flow.model.action import pools_of
from device.flow.model.colours import may_be_misread
from device.flow.model.pool_entry import Need, PendingReroll, PoolEntry
from device.flow.model.sides import angle_between, same_side
from device.flow.model.tray_die import TrayDie
from device.flow.state import State
from device.flow.throws import queue
from device.flow.throws.pools import is_expected, next_pool, next_throwers_pool
from device.flow.throws.second_handful import may_be_same_hand
from rules.steps import Outcome, ThrowPool
from vision.sighting import SeenDie, Throw


def replace_picked(throw: Throw, state: State) -> State | None:
    """At once if the game allows it or no face has changed. Otherwise the tray asks."""
    taken, end = {die.id for die in throw.taken}, state.projected_progress.next
    if not taken or state.play.queued:
        return None
    if (isinstance(end, ThrowPool) and end.rethrown) or _is_offered(throw, state):
        return None  # the game asks for these dice, as a pool of their own
    for step in reversed(pools_of(state.projected_progress)):
        entry = state.action.entry(step.key)
        picked = sorted((die for die in entry.dice if die.id in taken), key=lambda die: not die.unsettled)
        if not picked or _are_borrowed(throw, picked, step, state):
            continue
        if not (entry.holds(throw.lying) or _is_started_over(throw, entry, step, state)):
            continue
        again = _thrown_again(picked, throw)
        reroll = PendingReroll(tuple(die.id for die in again or picked), throw)
        replaced = replace(entry, reroll=reroll).rerolled(step, state.action.handfuls + 1)
        if _mends_wrong_dice(entry, replaced, step):
            return state.with_entry(step.key, replaced)
        if again and Counter(replaced.faces) == Counter(entry.faces) and not any(die.unsettled for die in again):
            return state.with_entry(step.key, entry.following(again, throw)).without_step(state)
        if again:
            allowed = all(die.unsettled for die in again) or (isinstance(end, Outcome) and end.reroll)
            if allowed or not entry.reroll:
                return state.with_entry(step.key, replaced if allowed else replace(entry, reroll=reroll))
    return None


def replace_cocked(throw: Throw, state: State) -> State | None:
    """A die of another colour does so only if the cocked one has been taken out."""
    if not isinstance(step := state.progress.next, ThrowPool):
        return None
    cocked = [die for die in state.action.entry(step.key).dice if die.unsettled]
    if len(throw.dice) - len(throw.knocked) > len(cocked):
        return None
    alike = all(any(old.id not in throw.lying or old.looks_like(die) for old in cocked) for die in throw.dice)
    if not alike:
        return None
    if cocked_still_lie(throw, step, state) and may_be_same_hand(throw, state.action.entry(step.key), state):
        return queue.enqueue(throw, state, ready=True, question="whose")
    return state.with_action(state.action.with_throw(step, throw))


def cocked_still_lie(throw: Throw, step: ThrowPool, state: State) -> bool:
    """Whether the throw may be more dice for the pool, as well as stand in for cocked ones that nobody took out."""
    entry = state.action.entry(step.key)
    cocked = [die for die in entry.dice if die.unsettled]
    return bool(cocked) and not (step.pool or entry.owed) and all(die.id in throw.lying for die in cocked)


def replace_wrong(throw: Throw, state: State) -> State | None:
    if not (isinstance(step := state.progress.next, ThrowPool) and _is_retake(throw, step, state)):
        return None
    emptied = state.action.with_entry(step.key, state.action.entry(step.key).without_last_handful())
    return state.with_action(emptied.with_throw(step, throw)).with_notice("Dice retaken")


def _is_offered(throw: Throw, state: State) -> bool:
    """Whether the dice that were picked up are those of an optional reroll, such as a push."""
    taken = {die.id for die in throw.taken}
    picked = [die for die in state.action.dice if die.id in taken]
    found = next_pool(throw, state.action, state)
    return found is not None and all(die.face in found.step.rethrown and not die.unsettled for die in picked)


def _are_borrowed(throw: Throw, picked: list[TrayDie], step: ThrowPool, state: State) -> bool:
    """Whether whoever throws next has picked these dice up for their own pool."""
    found = next_pool(throw, state.action, state)
    if found is None or found.step.key == step.key or not is_expected(throw, found.step):
        return False
    if all(die.unsettled for die in picked):
        return False
    side = state.play.learnt.same_side(throw.dice, picked)
    if side is not None or angle_between(throw.dice, picked) is None:
        return side is False
    # The hand was seen a little way off. Whoever rerolls picks by face, and whoever borrows by shape.
    left = {die.sides for die in state.action.entry(step.key).dice if die not in picked}
    return len(picked) > 1 and bool(left) and left.isdisjoint(die.sides for die in picked)


def _is_started_over(throw: Throw, entry: PoolEntry, step: ThrowPool, state: State) -> bool:
    """Whether the hand that threw a pool has taken all of it and thrown again, when it is someone else's turn."""
    rival = next_throwers_pool(entry, state)
    if step.pool or rival is None or not same_side(throw.dice, entry.last_handful):
        return False
    return not (state.is_gms(rival) and state.play.learnt.has_gm_thrown_like(throw.dice))


def _thrown_again(picked: list[TrayDie], throw: Throw) -> list[TrayDie]:
    """One of the picked dice for each die of the throw. Empty if any of those is another die."""
    again: list[TrayDie] = []
    for die in throw.dice[: len(throw.dice) - len(throw.knocked)]:
        left = [old for old in picked if old not in again]
        matches = [old for old in left if old.looks_like(die)] or [old for old in left if _may_be(old, die, throw)]
        if not matches:
            return []
        again.append(matches[0])
    return again


def _may_be(old: TrayDie, die: SeenDie, throw: Throw) -> bool:
    """Whether only a doubtful colour tells the die from one that the same hand threw before."""
    is_doubtful = any(may_be_misread([each], throw.floor) for each in (old, die))
    return is_doubtful and old.sides == die.sides and bool(same_side([old], [die]))


def _mends_wrong_dice(entry: PoolEntry, replaced: PoolEntry, step: ThrowPool) -> bool:
    return bool(step.pool) and entry.shortfall(step) is Need.RIGHT_DICE and replaced.shortfall(step) is None


def _is_retake(throw: Throw, step: ThrowPool, state: State) -> bool:
    """Whether the throw is meant to replace the wrong dice, and is not the next pool's."""
    entry = state.action.entry(step.key)
    if entry.need(step) is not Need.RIGHT_DICE or (entry.allowed_dice(step) and not step.pool):
        return False
    if throw.pause == 0:
        return False  # nobody has seen yet that the dice are wrong
    then, retaken = state.projected_progress.next, entry.without_last_handful().with_throw(throw, 0, step)
    if not isinstance(then, ThrowPool):
        picked_up = any(old.id == die.id for old in entry.dice for die in throw.taken)
        return retaken.shortfall(step) is not Need.RIGHT_DICE or picked_up
    if then.key == step.key:
        return True
    shapes = Counter(die.sides for die in throw.dice)
    suits_next = not shapes - Counter(then.pool.shapes) if then.pool else is_expected(throw, then)
    if suits_next:
        return retaken.shortfall(step) is None and not entry.holds(throw.lying)
    return retaken.shortfall(step) is not Need.RIGHT_DICE or not entry.holds(throw.lying)
