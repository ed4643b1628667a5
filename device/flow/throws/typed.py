"""Turns typed faces into a throw. Their shapes come from the pools that a throw could go to now."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from device.flow.actions.unconfirmed import with_waiting_action
from device.flow.events import RefusedError
from device.flow.model.action import Action
from device.flow.model.pool_entry import Need, allowed_shapes
from device.flow.state import State
from device.flow.throws.pools import accepting_choice, optional_pools
from device.flow.throws.routing import route_throw
from device.flow.throws.typed_dice import typed_dice
from rules.dice import MAX_DICE, Die, Pool, RulesError
from rules.steps import ThrowPool
from vision.sighting import SeenDie, Throw

_BETWEEN_POOLS = re.compile(r"\b(?:v|vs|versus|against)\b\.?|[/;]", re.IGNORECASE)


class AwaitedPool(NamedTuple):
    action: Action
    step: ThrowPool
    is_new_action: bool = False

    @property
    def pools(self) -> list[Pool]:
        """Any of these would complete it. Empty if any dice will do."""
        entry = self.action.entry(self.step.key)
        return [pool for pool in (entry.missing(self.step), *(() if entry.dice else self.step.alternatives)) if pool]

    @property
    def shapes(self) -> list[int]:
        """Those allowed, the most likely first."""
        return sorted(allowed_shapes(self.step), key=lambda sides: sides != self.step.default_shape)


def awaited_pools(state: State) -> Iterator[AwaitedPool]:
    """Those that a throw could go to now, in the order in which the routing table tries them."""
    if state.overlay or state.tray_must_roll or state.asked_about:
        return
    action = accepting_choice(state)
    step = action.progress(state.game, state.notes).next
    if isinstance(step, ThrowPool):
        if action.entry(step.key).need(step) in (Need.DICE, Need.MORE, Need.AGAIN, Need.OWED):
            yield AwaitedPool(action, step)
    elif not state.play.queued:
        yield from (AwaitedPool(*each) for each in optional_pools(action, state))
        if (moved := with_waiting_action(state)) is not state:
            yield from (each._replace(is_new_action=True) for each in awaited_pools(moved))


def enter_dice(text: str, state: State, source: Literal["entered", "phone"] = "entered") -> State:
    """The text may hold several pools of one action, as in `3 3 5 v 2 7`. BACK takes them all out again."""
    after, parts = state, _BETWEEN_POOLS.split(text)
    for index, part in enumerate(parts):
        awaited = [each for each in awaited_pools(after) if not (index and each.is_new_action)]
        if index and not awaited:
            raise RefusedError(f"the tray has no pool for {part.strip()[:20]!r}; enter one pool at a time")
        if not awaited:
            raise RefusedError("the tray is not asking for dice; answer its question first")
        after = _enter_in_one_of(awaited, part, after, source, must_complete=len(parts) > 1)
    return state.move_to(after.position)


def _enter_in_one_of(
    awaited: Sequence[AwaitedPool], text: str, state: State, source: Literal["entered", "phone"], *, must_complete: bool
) -> State:
    errors = []
    for each in awaited:
        try:
            return _enter(each, text, state, source, must_complete=must_complete)
        except RulesError as error:
            errors.append(error)
    raise RefusedError(str(errors[-1]))


def _enter(
    awaited: AwaitedPool, text: str, state: State, source: Literal["entered", "phone"], *, must_complete: bool
) -> State:
    step, pools, words = awaited.step, awaited.pools, text.replace(",", " ").split()
    if len(pools) == 1 and len(pools[0]) < len(words) <= MAX_DICE and all(map(str.isdigit, words)):
        # The faces beyond the pool may be those of its dice that explode, or are thrown again.
        count = len(pools[0])
        begun = _enter(awaited, " ".join(words[:count]), state, source, must_complete=False)
        if again := next((each for each in awaited_pools(begun) if each.step.rethrown), None):
            return _enter(again, " ".join(words[count:]), begun, source, must_complete=must_complete)
    dice = typed_dice(text, pools, awaited.shapes, step.face_names, step.order)
    after = route_throw(_as_throw(dice, source), state)
    entry, began_new = after.action.entry(step.key), after.position.waiting != state.position.waiting
    if began_new != awaited.is_new_action or entry == awaited.action.entry(step.key):
        raise RulesError(f"those dice do not fit {step.who}'s pool; check how many there are")
    if len(entry.dice) > MAX_DICE:
        raise RulesError(f"that makes {len(entry.dice)} dice; a pool has at most {MAX_DICE}")
    if must_complete and entry.missing(step):  # or else the next pool's dice would make up the number
        raise RulesError(f"{step.who}'s pool lacks {entry.missing(step)}; check the faces")
    return after


def _as_throw(dice: Sequence[Die], source: Literal["entered", "phone"]) -> Throw:
    seen = (SeenDie(die.sides, die.value, 0, 0, 0, confidence=1, symbol=die.symbol or None) for die in dice)
    return Throw(tuple(seen), 0, 0, source=source)
