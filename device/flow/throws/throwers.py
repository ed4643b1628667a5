"""Tells two throwers apart when they throw at once, or out of turn."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from device.flow.model.action import pools_of
from device.flow.model.colours import GM_OWNER, are_unlike, by_colour, may_be_misread
from device.flow.model.pool_entry import PoolEntry
from device.flow.model.sides import same_side
from device.flow.model.tray_die import TrayDie
from device.flow.state import State
from device.flow.throws import queue
from device.flow.throws.late_dice import may_be_late
from device.flow.throws.pools import OpenPool, accepting_choice, fits, is_expected, is_pool, next_pool
from device.flow.throws.second_handful import HANDFUL_SECONDS
from rules.dice import faces_of
from rules.steps import ThrowPool
from vision.sighting import SeenDie, Throw

_TOO_ALIKE = "Colours too alike"


class _Division(NamedTuple):
    first: Throw
    second: Throw

    def swapped(self) -> "_Division":
        return _Division(self.second, self.first)


def split(throw: Throw, state: State) -> tuple[Throw, Throw] | None:
    """Two people's parts of the throw, in the order of their pools. The parts always differ in colour."""
    if throw.source != "camera":
        return None
    gms = [die for die, is_gms in zip(throw.dice, state.status.colours.split(throw.dice).gms, strict=True) if is_gms]
    declared = 0 < len(gms) < len(throw.dice)
    groups = [gms] if declared else [group for group in by_colour(throw.dice) if len(group) < len(throw.dice)]
    now = next_pool(throw, accepting_choice(state), state) if groups else None
    divisions = [_Division(*_parts(throw, group)) for group in groups]
    by_owner = [each for each in divisions if declared or _are_learnt_gms(each.first, state, each.second.dice)]
    by_side = [each for each in divisions if same_side(each.first.dice, each.second.dice) is False]
    if late := next((each for each in _both_ways([*by_owner, *by_side]) if may_be_late(each.first, state)), None):
        return late
    if not now or (now.step.pool and fits(throw, now.step)):
        return None  # if all of it is the pool that was asked for, some dice are borrowed
    if by_owner:
        return _in_order_of_owners(by_owner[0], now, state, declared=declared)
    return _only_division_that_suits(_both_ways(divisions), _both_ways(by_side), now, state)


def _in_order_of_owners(gms_first: _Division, now: OpenPool, state: State, *, declared: bool) -> _Division | None:
    """A colour that was only learnt counts only if the dice are also what their pool most likely gets."""
    division = gms_first if state.is_gms(now.step) else gms_first.swapped()
    later = later_pool(division.second, now, state)
    if later is None or state.is_gms(later.step) == state.is_gms(now.step):
        return None
    return division if declared or is_expected(division.second, later.step) else None


def _only_division_that_suits(
    divisions: Sequence[_Division], from_two_sides: Sequence[_Division], now: OpenPool, state: State
) -> _Division | None:
    """Without knowing whose colour is whose, the parts must come from two sides, or be exactly two known pools."""

    def suits(division: _Division) -> bool:
        apart = division in from_two_sides
        if not (apart or (now.step.pool and fits(division.first, now.step))):
            return False
        later = later_pool(division.second, now, state)
        return later is not None and is_expected(division.second, later.step) and (apart or bool(later.step.pool))

    suitable = set(filter(suits, divisions))
    return suitable.pop() if len(suitable) == 1 else None


def in_doubt(parts: tuple[Throw, Throw], state: State) -> list[SeenDie]:
    """The dice that are in their part for no reason but a colour that may have been misread."""
    now = next_pool(parts[0], accepting_choice(state), state)
    if same_side(parts[0].dice, parts[1].dice) is False or (now and now.step.pool):
        return []
    gms, players = parts if _have_gms_colour(parts[0], state) else parts[::-1]
    later = now and (now if state.is_gms(now.step) else later_pool(gms, now, state))
    by_one_hand = same_side(gms.dice, players.dice)
    are_a_pool = len(gms.dice) > 1 and later and is_expected(gms, later.step) and not by_one_hand
    if not are_a_pool and all(may_be_misread([die], gms.floor) for die in gms.dice):
        return list(gms.dice)
    lone = [group[0] for group in by_colour(players.dice) if len(group) == 1 and len(players.dice) > 1]
    shapes = {die.sides for die in gms.dice}
    return [
        die for die in lone if die.sides in shapes and may_be_misread([die], gms.floor) and not _is_players(die, state)
    ]


def _have_gms_colour(throw: Throw, state: State) -> bool:
    return all(state.status.colours.split(throw.dice).gms) or state.play.learnt.has_gm_thrown_like(throw.dice)


def _is_players(die: SeenDie, state: State) -> bool:
    return state.play.learnt.has_player_thrown(die) or bool(set(state.status.colours.owners(die.tint)) - {GM_OWNER})


def unclear_parts(entry: PoolEntry, step: ThrowPool) -> list[list[TrayDie]]:
    """Each colour in the entry's last handful that could be the step's pool, for the GM to hand over."""
    groups = (group for group in by_colour(entry.last_handful) if 1 < len(group) < len(entry.dice))
    return [group for group in groups if all(die.sides == step.default_shape for die in group)]


def set_aside(throw: Throw, state: State) -> State | None:
    """Dice of whoever throws second wait in their pool."""
    now = next_pool(throw, accepting_choice(state), state) if throw.source == "camera" else None
    if now is None:
        return None
    is_sure = _are_gms_at_players_turn(throw, now, state) or _are_someone_elses(throw, now)
    if not (is_sure or _may_be_gms(throw, now, state)) or not (later := later_pool(throw, now, state)):
        return None
    action, step = later
    declared = all(state.status.colours.split(throw.dice).gms)
    required = action.answers == now.action.answers
    if not (state.is_gms(step) if declared else required and is_expected(throw, step)):
        return None
    has_second_clue = now.step.pool or (len(throw.dice) > 1 and is_expected(throw, step))
    if not is_sure or (not has_second_clue and all(may_be_misread([die], throw.floor) for die in throw.dice)):
        return queue.enqueue(throw, state, ready=True, question="turn")
    if waiting := action.entry(step.key).dice:
        if now.action.entry(now.step.key).dice:
            return None
        # Two throws in the GM's colour: it is the player's too, so they go by turns.
        action = action.with_entry(now.step.key, PoolEntry(waiting)).with_entry(step.key, PoolEntry())
        return state.with_action(action.with_throw(step, throw)).with_notice(_TOO_ALIKE)
    return with_early_throw(throw, later, state)


def with_early_throw(throw: Throw, later: OpenPool, state: State) -> State:
    action, key = later.action.with_throw(later.step, throw), later.step.key
    return state.with_action(action.with_entry(key, replace(action.entry(key), early=True)))


def ask_to_move_up(throw: Throw, state: State) -> State | None:
    return queue.enqueue(throw, state, ready=True, question="whose") if taken_pool(throw, state) else None


def taken_pool(throw: Throw, state: State) -> tuple[ThrowPool, ThrowPool] | None:
    """The last two pools, if the second may hold a second handful of the first, and these may be its own dice."""
    steps = pools_of(state.projected_progress)[-2:]
    if len(steps) < 2 or steps[0].pool or _thrower(steps[0]) == _thrower(steps[1]) or not is_expected(throw, steps[1]):
        return None
    first, second = (state.action.entry(step.key) for step in steps)
    if same_side(second.dice, first.last_handful) is False or not second.holds(throw.lying):
        return None
    # With no hand and no colour to go by, a long pause ends the check.
    saw_hand = any(die.came_from is not None for die in throw.dice)
    has_clue = saw_hand or any(are_unlike(throw.dice, entry.dice) for entry in (first, second))
    return (steps[0], steps[1]) if has_clue or throw.pause < HANDFUL_SECONDS else None


def colour_warning(throw: Throw, state: State) -> str:
    """Said when the throw could not have been split, had it been two people's."""
    now = next_pool(throw, state.action, state) if state.status.colours.split(throw.dice).too_alike else None
    return _TOO_ALIKE if now and later_pool(throw, now, state) else ""


def _both_ways(divisions: Sequence[_Division]) -> list[_Division]:
    return [*divisions, *(each.swapped() for each in divisions)]


def _parts(throw: Throw, group: Sequence[SeenDie]) -> tuple[Throw, Throw]:
    return throw.only(group), throw.only([die for die in throw.dice if all(die is not each for each in group)])


def _are_learnt_gms(throw: Throw, state: State, beside: Sequence[SeenDie] = ()) -> bool:
    """One die of the GM's colour is more likely borrowed, or misjudged, than a pool."""
    return len(throw.dice) > 1 and state.play.learnt.are_gms(throw.dice, beside=(*beside, *state.action.dice))


def _are_gms_at_players_turn(throw: Throw, now: OpenPool, state: State) -> bool:
    borrowed = now.step.pool and is_pool(throw, now.action.entry(now.step.key).missing(now.step))
    declared = all(state.status.colours.split(throw.dice).gms)
    return (declared or (not borrowed and _are_learnt_gms(throw, state))) and not state.is_gms(now.step)


def _may_be_gms(throw: Throw, now: OpenPool, state: State) -> bool:
    """They are like the GM's and come from the GM's seat, though any dice would do for the player's pool."""
    learnt, is_open = state.play.learnt, not (now.step.pool or state.is_gms(now.step) or state.action.has_dice)
    return is_open and learnt.came_from_gms_seat(throw.dice) and learnt.has_gm_thrown_like(throw.dice)


def _are_someone_elses(throw: Throw, now: OpenPool) -> bool:
    """They differ in both side and colour from the dice that the pool has so far."""
    begun = now.action.entry(now.step.key).dice
    return same_side(throw.dice, begun) is False and are_unlike(throw.dice, begun)


def later_pool(throw: Throw, now: OpenPool, state: State) -> OpenPool | None:
    """The pool after this one, if someone else throws it. Made-up dice stand in for this one, to look past it."""
    action, step = now
    shapes = step.pool.shapes if step.pool else (step.default_shape,)
    stand_in = PoolEntry(tuple(TrayDie(faces_of(sides)[1], "entered") for sides in shapes))
    entries = {key: entry for key, entry in action.entries.items() if not entry.early}
    found = next_pool(throw, replace(action, entries={**entries, step.key: stand_in}), state)
    if found is None or found.step.aside or _thrower(found.step) == _thrower(step):
        return None
    return OpenPool(replace(action, answers=found.action.answers), found.step)


def _thrower(step: ThrowPool) -> str:
    return step.whose or step.who
