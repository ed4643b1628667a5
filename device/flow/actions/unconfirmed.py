"""Starts, postpones and drops unconfirmed actions, and keeps their dice when the record or the party changes."""

from collections.abc import Sequence
from dataclasses import replace

from device.flow.model.action import Action, pools_of
from device.flow.model.pending import HeldDice, PendingActions, QueuedThrow
from device.flow.state import State
from rules.steps import Choose, Outcome, ThrowPool


def begun_actions(state: State) -> tuple[Action, ...]:
    """The interrupted actions, and last the current one if anything has been done in it."""
    return (*state.position.interrupted, *([] if state.action == state.fresh_action() else [state.action]))


def waiting_actions(state: State) -> list[Action]:
    """Those that can be confirmed now. The others stay, and are listed again once the game allows them."""
    return [action for action in state.position.waiting if state.play.allows(action.name)]


def with_waiting_action(state: State) -> State:
    """Leave the current action for later, if it needs only its OK and play may go on without that."""
    end = state.projected_progress.next
    if not (isinstance(end, Outcome) and end.can_wait):
        return state
    return state.move_to(replace(_without_action(state), waiting=(*state.position.waiting, state.action)))


def interrupt(action: Action, state: State, *, keep_current: bool = False) -> State:
    """Start `action`. The current one resumes afterwards, unless this is a new start of it and it has no dice."""
    restarting = state.action.name == action.name and not (keep_current or state.action.has_dice)
    interrupted = state.position.interrupted if restarting else begun_actions(state)
    return state.move_to(PendingActions(action, state.position.waiting, interrupted))


def drop_action(state: State) -> State:
    """Give up the action in progress. Throws that were queued behind it are held for the GM to use or drop."""
    return _hold(None, len(state.position.interrupted), state, state.move_to(_without_action(state)))


def _without_action(state: State) -> PendingActions:
    *interrupted, action = state.position.interrupted or (state.fresh_action(),)
    return PendingActions(action, state.position.waiting, tuple(interrupted))


def carry_over(actions: Sequence[Action], before: State, after: State) -> State:
    """After a change to the record or the party, resume the last of `actions` whose dice still have their throwers."""
    kept: list[Action] = []
    for depth, action in reversed(list(enumerate(_with_sticky_answers(each, before) for each in actions))):
        owners = _owners(action, before)
        if after.play.allows(action.name) and (
            _still_matches(owners, _owners(action, after)) or _asks_anew(action, after)
        ):
            kept.insert(0, action)
        else:
            after = _hold(action if owners else None, depth, before, after)
    *interrupted, action = kept or [after.fresh_action()]
    after = after.at(PendingActions(action, after.position.waiting, tuple(interrupted)))
    if kept:
        return after
    due = (
        held
        for held in reversed(after.play.held)
        if held.action and _still_matches(held.owners, _owners(held.action, after))
    )
    return use_held(held, after).with_play(trail=(), latest=after.play.latest) if (held := next(due, None)) else after


def _with_sticky_answers(action: Action, state: State) -> Action:
    """Dice that were thrown at one target are not turned on another unasked."""
    if not (action.has_dice and state.play.allows(action.name)):
        return action
    sticky = action.progress(state.game, state.notes, on_guesses=True).sticky_answers
    return replace(action, answers={**action.answers, **sticky})


def _asks_anew(action: Action, state: State) -> bool:
    """Whether it stops, before its dice, at a sticky answer that is no longer valid."""
    step = action.progress(state.game, state.notes, on_guesses=True).next
    return isinstance(step, Choose) and step.sticky and step.key in action.answers


def use_held(held: HeldDice, state: State) -> State:
    """Put held dice back into play, for whoever's turn it is now."""
    state = state.with_play(held=tuple(other for other in state.play.held if other is not held))
    state = interrupt(held.action, state) if held.action else state.close_overlays()
    depth = len(state.position.interrupted)
    queued = (QueuedThrow(throw, depth, ready=held.action is None) for throw in held.throws)
    return state.with_play(queued=(*state.play.queued, *queued))


def _thrown_pools(action: Action, state: State) -> list[ThrowPool]:
    if not action.has_dice or not state.play.allows(action.name):
        return []
    pools = pools_of(action.progress(state.game, state.notes, on_guesses=True))
    return [step for step in pools if any(die.source != "rolled" for die in action.entry(step.key).dice)]


def _owners(action: Action, state: State) -> tuple[tuple[str, str], ...]:
    return tuple((step.key, step.whose or step.who) for step in _thrown_pools(action, state))


def _still_matches(before: Sequence[tuple[str, str]], now: Sequence[tuple[str, str]]) -> bool:
    """The action may now stop at an earlier pool, if an edit has changed that pool's size."""
    return not before or (bool(now) and all(old == new for old, new in zip(before, now, strict=False)))


def _hold(action: Action | None, depth: int, before: State, after: State) -> State:
    """Hold an action and the throws queued behind it."""
    behind = [each for each in after.play.queued if each.depth >= depth and not each.ready]
    if not (action or behind):
        return after
    throws = tuple(each.throw for each in behind)
    if action:
        label = " v ".join(dict.fromkeys(step.who for step in _thrown_pools(action, before)))
        held = HeldDice(action, _owners(action, before), f"Dice of {label}", throws)
    else:
        held = HeldDice(None, (), f"{len(throws)} later throws" if throws[1:] else "A later throw", throws)
    queued = tuple(each for each in after.play.queued if each not in behind)
    return after.with_play(held=(*after.play.held, held), queued=queued).with_notice("Dice kept: see menu")
