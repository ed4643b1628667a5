"""The only two moves that change the record: confirming an outcome, and undoing one."""

from dataclasses import replace

from device.facts import Fact, fold
from device.flow.action import Action, pools_of
from device.flow.state import MOST_UNDOS, Position, State
from rules.steps import Outcome


def confirm(outcome: Outcome, state: State) -> State:
    pools = [
        {"key": step.key, "who": step.who, "dice": [die.as_json() for die in state.action.tally(step.key).dice]}
        for step in pools_of(state.progress)
    ]
    before = {key: state.notes.get(key) for key in outcome.changes}
    fact = Fact(
        state.facts + 1,
        outcome.kind,
        outcome.summary,
        outcome.record,
        pools,
        state.game.rulings,
        outcome.changes,
        before,
    )
    after = replace(_recording(fact, state), undoable=(*state.undoable, fact)[-MOST_UNDOS:], confirmed=state.action)
    interrupted = [action for action in state.position.interrupted if still_offered(action, after)]
    action = interrupted.pop() if interrupted else after.fresh_action()
    return after.at(Position(action, state.position.waiting, tuple(interrupted)))


def undo(state: State) -> State:
    """Dice thrown since are not lost with it, if they can wait."""
    after = replace(
        _recording(state.undoable[-1].undone(state.facts + 1), state), undoable=state.undoable[:-1], early=None
    )
    if state.latest != state.undoable[-1]:
        after = replace(after, confirmed=None)
    return after.at(Position(after.fresh_action(), set_aside(state)))


def set_aside(state: State) -> tuple[Action, ...]:
    """The waiting actions, with the present one if it needs only its OK."""
    end = state.outlook.next
    return (*state.position.waiting, *([state.action] if isinstance(end, Outcome) and end.can_wait else []))


def still_offered(action: Action, state: State) -> bool:
    offered = [option.id for option in state.game.other_actions(state.notes)]
    return action.name == state.game.usual_action(state.notes) or action.name in offered


def _recording(fact: Fact, state: State) -> State:
    return replace(
        state, notes=fold(state.notes, fact), facts=fact.number, unsaved=(*state.unsaved, fact), latest=fact, trail=()
    )
