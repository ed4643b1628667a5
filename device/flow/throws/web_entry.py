"""A whole roll entered on the web page in one step, as for a player who is not in the room."""

import re
from dataclasses import replace
from typing import NamedTuple

from device.flow.actions.unconfirmed import with_waiting_action
from device.flow.events import RefusedError
from device.flow.model.pool_entry import Need, TrayDie, allowed_shapes
from device.flow.state import State
from device.flow.throws.route_throw import option_at_cursor
from device.flow.throws.typed_dice import as_any_dice, as_pool, parse_faces
from rules.dice import MAX_DICE, Pool, RulesError
from rules.steps import Choose, ThrowPool

_BETWEEN_POOLS = re.compile(r"\b(?:v|vs|versus|against)\b\.?|[/;]", re.IGNORECASE)


class AwaitedPool(NamedTuple):
    step: ThrowPool
    state: State  # in which that step is the one being asked

    @property
    def pools(self) -> list[Pool]:
        """Any of these would complete it. Empty if any dice will do."""
        entry = self.state.action.entry(self.step.key)
        return [pool for pool in (entry.missing(self.step), *(() if entry.dice else self.step.alternatives)) if pool]

    @property
    def shapes(self) -> list[int]:
        """Those allowed, the most likely first."""
        return sorted(allowed_shapes(self.step), key=lambda sides: sides != self.step.usual)


def awaited_pool(state: State) -> AwaitedPool | None:
    """Where entered dice would go. As a throw does, they accept a choice on screen or begin the next check."""
    now = state.progress.next
    if state.overlay:
        return None
    if isinstance(now, Choose) and not any(option.confirms for option in now.options):
        state = state.with_answer(now.key, option_at_cursor(now, state).id)
    elif not (isinstance(now, ThrowPool) or state.play.queued):
        state = with_waiting_action(state)
    step = state.progress.next
    if not isinstance(step, ThrowPool) or state.tray_must_roll:
        return None
    needs_dice = state.action.entry(step.key).need(step) in (Need.DICE, Need.MORE, Need.AGAIN)
    return AwaitedPool(step, state) if needs_dice else None


def enter_dice(text: str, state: State) -> State:
    """The text may hold several pools of one action, as in `3 3 5 v 2 7`. BACK takes them all out again."""
    after = state
    for index, part in enumerate(_BETWEEN_POOLS.split(text)):
        awaited = awaited_pool(after)
        if index and (not awaited or awaited.state.position.waiting != after.position.waiting):
            raise RefusedError(f"the tray has no pool for {part.strip()[:20]!r}; enter one pool at a time")
        if not awaited:
            raise RefusedError("the tray is not asking for dice; answer its question first")
        try:
            after = _with_dice(part, awaited, must_complete=bool(_BETWEEN_POOLS.search(text)))
        except RulesError as error:
            raise RefusedError(str(error)) from None
    return state.move_to(after.position)


def _with_dice(text: str, awaited: AwaitedPool, *, must_complete: bool) -> State:
    step, state = awaited
    faces, entry, pools = parse_faces(text), state.action.entry(step.key), awaited.pools
    dice = as_pool(faces, pools, awaited.shapes) if pools else as_any_dice(faces, awaited.shapes)
    cocked = [index for index, die in enumerate(entry.dice) if die.unsettled]
    cocked.sort(key=lambda index: all(die.sides != entry.dice[index].sides for die in dice))
    kept = tuple(die for index, die in enumerate(entry.dice) if index not in cocked[: len(dice)])
    entry = replace(entry, dice=kept).adding(TrayDie(die, "entered", state.action.handfuls + 1) for die in dice)
    if len(entry.dice) > MAX_DICE:
        raise RulesError(f"that makes {len(entry.dice)} dice; a pool has at most {MAX_DICE}")
    if must_complete and entry.missing(step):  # or else the next pool's dice would make up the number
        raise RulesError(f"{step.who}'s pool lacks {entry.missing(step)}; check the faces")
    return state.with_entry(step.key, entry)
