"""Takes back a request for a roll, when whoever asked no longer needs it."""

from dataclasses import replace

from device.flow.actions.unconfirmed import drop_action
from device.flow.model.pending import PendingActions
from device.flow.state import State


def withdraw_action(name: str, state: State) -> State:
    """Once dice have been thrown for it, it stays for the GM to confirm or drop."""
    position = state.position
    if position.action.name == name and not position.action.has_dice:
        after = drop_action(state).with_notice("Roll called off")
    elif any(action.name == name and not action.has_dice for action in position.interrupted):
        others = tuple(action for action in position.interrupted if action.name != name)
        depth = next(index for index, action in enumerate(position.interrupted) if action.name == name)
        queued = tuple(replace(each, depth=each.depth - (each.depth > depth)) for each in state.play.queued)
        after = state.with_play(position=replace(position, interrupted=others), queued=queued)
    else:
        return state
    trail = tuple(each for each in after.play.trail if not _holds(name, each))
    return after.with_play(trail=trail[:-1] if trail[-1:] == (after.position,) else trail)


def _holds(name: str, position: PendingActions) -> bool:
    return any(action.name == name for action in (position.action, *position.interrupted))
