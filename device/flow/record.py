"""The only moves that change the record, and what becomes of the actions in progress when it changes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from device.facts import SECRET, Fact, fold
from device.flow.action import Action, pools_of
from device.flow.events import Amendment, RefusedError, StaleError
from device.flow.state import MOST_UNDOS, Position, State
from rules.dice import Die, Pool, RulesError
from rules.game import Game
from rules.steps import Outcome


def confirm(outcome: Outcome, state: State) -> State:
    pools = [
        {
            "key": step.key,
            "who": step.who,
            "id": step.whose or None,
            **({"aside": True} if step.aside else {}),
            "dice": [die.as_json() for die in state.action.tally(step.key).dice],
        }
        for step in pools_of(state.progress)
    ]
    after = replace(entering(outcome, state, pools), confirmed=state.action)
    return _taking_up(state.position.interrupted, after)


def amend(event: Amendment, state: State) -> State:
    """From the page, where the tap is the confirmation. The action in progress goes on."""
    gauges = (gauge for card in state.game.roster(state.notes) if card.id == event.person for gauge in card.gauges)
    if any(gauge.key == event.gauge and gauge.level != event.was for gauge in gauges):
        raise StaleError("that figure has changed since it was shown; look again")
    try:
        outcome = state.game.amend(state.notes, event.person, event.gauge, event.level)
    except RulesError as error:
        raise RefusedError(str(error)) from None
    return _carrying_on(state, entering(outcome, state))


def roll_in_secret(dice: tuple[Die, ...], state: State) -> State:
    """Its summary tells nothing, and the screen does not stir."""
    groups = [group.label for group in state.game.group(dice)]
    record = {
        "pool": str(Pool.of(die.sides for die in dice)),
        "groups": groups,
        "total": sum(die.value for die in dice),
    }
    pools = [{"key": SECRET, "who": "GM", "id": None, "dice": [{**die._asdict(), "source": "rolled"} for die in dice]}]
    fact = Fact(state.facts + 1, SECRET, "A secret roll", record, pools, state.game.house_rules)
    return state.bookkept(facts=fact.number, unsaved=(*state.unsaved, fact))


def recast(game: Game, state: State) -> State:
    return _carrying_on(state, replace(state, game=game, trail=(), confirmed=None, remark="Party updated"))


def undo(state: State) -> State:
    """Dice thrown since are not lost with it, if they can wait."""
    undone = state.undoable[-1]
    after = replace(_recording(undone.undone(state.facts + 1), state), undoable=state.undoable[:-1], early=None)
    return _taking_up(
        (),
        replace(
            after,
            position=replace(state.position, waiting=set_aside(state)),
            confirmed=state.confirmed if state.latest == undone else None,
        ),
    )


def set_aside(state: State) -> tuple[Action, ...]:
    """The waiting actions, with the present one if it needs only its OK."""
    end = state.outlook.next
    return (*state.position.waiting, *([state.action] if isinstance(end, Outcome) and end.can_wait else []))


def offered(state: State) -> set[str]:
    return {state.game.usual_action(state.notes), *(option.id for option in state.game.other_actions(state.notes))}


def entering(outcome: Outcome, state: State, pools: Sequence[Mapping[str, object]] = ()) -> State:
    before = {key: state.notes.get(key) for key in outcome.changes}
    fact = Fact(
        state.facts + 1,
        outcome.kind,
        outcome.summary,
        outcome.record,
        list(pools),
        state.game.house_rules,
        outcome.changes,
        before,
    )
    return replace(_recording(fact, state), undoable=(*state.undoable, fact)[-MOST_UNDOS:], confirmed=None)


def _recording(fact: Fact, state: State) -> State:
    return replace(
        state, notes=fold(state.notes, fact), facts=fact.number, unsaved=(*state.unsaved, fact), latest=fact, trail=()
    )


def _carrying_on(before: State, after: State) -> State:
    begun = () if before.action == before.fresh_action() else (before.action,)
    return _taking_up((*before.position.interrupted, *begun), after)


def _taking_up(actions: tuple[Action, ...], state: State) -> State:
    """The last of `actions` that the game still allows, or else its usual one."""
    names = offered(state) if actions or state.position.waiting else set()
    *interrupted, action = [action for action in actions if action.name in names] or [state.fresh_action()]
    waiting = tuple(action for action in state.position.waiting if action.name in names)
    return state.at(Position(action, waiting, tuple(interrupted)))
