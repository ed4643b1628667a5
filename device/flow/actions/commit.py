"""The only moves that change the record: confirming, editing a sheet, undo and redo."""

from dataclasses import replace

from device.flow.actions.unconfirmed import begun_actions, carry_over, interrupt, with_waiting_action
from device.flow.events import RefusedError, SheetEdit, StaleError
from device.flow.facts import Fact, RecordedPool, fold
from device.flow.model.action import Action, Answer, pools_of
from device.flow.model.pending import ConfirmedAction
from device.flow.state import MAX_UNDOS, State
from rules.dice import RulesError
from rules.fight import hidden_npcs
from rules.game import Game
from rules.steps import Option, Outcome
from rules.viewer import TABLE

_MAX_REMEMBERED = 5  # facts that can be redone or reopened; they are saved with every press


def confirm(outcome: Outcome, state: State) -> State:
    action = state.action
    throwers = {**{step.key: (step.whose, step.who) for step in pools_of(state.progress)}, **outcome.throwers}
    pools = tuple(
        RecordedPool(
            who=throwers[step.key][1],
            dice=tuple(die.recorded() for die in action.entry(step.key).dice),
            key=step.key,
            id=throwers[step.key][0] or None,
            aside=step.aside,
        )
        for step in pools_of(state.progress)
    )
    audience = action.audience if outcome.audience == TABLE else outcome.audience
    fact = replace(_fact_of(outcome, state), pools=pools, replaces=action.replaces or None, audience=audience)
    after, depth = record(fact, state), len(state.position.interrupted)
    reopenable = [ConfirmedAction(fact.number, action, state.gm_pools)] if action.has_dice else []
    after = after.with_play(
        confirmed=(*state.play.confirmed, *reopenable)[-_MAX_REMEMBERED:],
        queued=tuple(replace(each, ready=each.ready or each.depth >= depth) for each in state.play.queued),
    )
    return carry_over(state.position.interrupted, state, after)


def pick_option(key: str, option: Option, answer: Answer, state: State) -> State:
    """Answer with an option, and confirm in the same press if it says so and nothing more is asked."""
    answered = state.with_answer(key, answer)
    outcome = answered.progress.next
    return confirm(outcome, answered) if option.confirms and isinstance(outcome, Outcome) else answered


def amend(event: SheetEdit, state: State) -> State:
    """From the page, where the tap is the confirmation. The action in progress goes on."""
    gauges = (gauge for card in state.game.roster(state.notes) if card.id == event.person for gauge in card.gauges)
    if any(gauge.key == event.gauge and gauge.level != event.was for gauge in gauges):
        raise StaleError("that figure has changed since it was shown; look again")
    try:
        outcome = state.game.amend(state.notes, event.person, event.gauge, event.level)
    except RulesError as error:
        raise RefusedError(str(error)) from None
    return _after_edit(state, append_fact(outcome, state))


def reload_party(game: Game, state: State) -> State:
    """An NPC that the edit marks as hidden is hidden at once, even if the GM had revealed it."""
    after = state.with_play(game=game, trail=())
    for template in hidden_npcs.hidden_again(state.game.party, game.party, state.notes):
        after = append_fact(game.amend(after.notes, template, hidden_npcs.HIDDEN, True), after)
    return _after_edit(state, after.with_notice("Party updated"))


def _after_edit(before: State, after: State) -> State:
    after = carry_over(begun_actions(before), before, after)
    if before.overlay and before.overlay.survives_edits:
        return after.with_screen(overlays=before.screen.overlays, cursor=before.screen.cursor)
    return after


def undo(state: State) -> State:
    """Dice thrown since are kept: in play if it is still their turn, and otherwise held until it is."""
    play, undone = state.play, state.play.undoable[-1]
    before = with_waiting_action(state) if undone.pools else state
    after = _with_fact(undone.undone(play.fact_count + 1), before).with_play(
        undoable=play.undoable[:-1], redoable=(*play.redoable, undone)[-_MAX_REMEMBERED:]
    )
    return carry_over([action for action in begun_actions(before) if action.has_dice], before, after)


def redo(state: State) -> State:
    """Record the last undone fact again. Any other new fact ends redo, so the table is as that fact found it."""
    play, old = state.play, state.play.redoable[-1]
    fact = replace(old, number=play.fact_count + 1, replaces=old.number)
    confirmed = tuple(
        replace(each, number=fact.number) if each.number == old.number else each for each in play.confirmed
    )
    after = _with_undoable_fact(fact, state).with_play(redoable=play.redoable[:-1], confirmed=confirmed)
    kept = [action for action in begun_actions(state) if action.has_dice and action.replaces != old.number]
    return carry_over(kept, state, after)


def action_of(fact: Fact, state: State) -> Action | None:
    """The action that a recent fact was made from, if it had dice."""
    found = (each.action for each in state.play.confirmed if each.number == fact.number and each.action.has_dice)
    return next(found, None)


def reopen_undone(state: State) -> State:
    """Put the action of the last undone fact back in progress, with its dice."""
    fact = state.play.redoable[-1]
    action = action_of(fact, state)
    if action is None or not state.play.allows(action.name):
        return state.with_notice("It cannot be reopened")
    return interrupt(replace(action, replaces=fact.number), state, keep_current=True)


def append_fact(outcome: Outcome, state: State) -> State:
    """Record an outcome that has no dice, outside any action."""
    return record(_fact_of(outcome, state), state)


def _fact_of(outcome: Outcome, state: State) -> Fact:
    return Fact(
        state.play.fact_count + 1,
        outcome.kind,
        outcome.summary,
        outcome.record,
        rulings=state.game.house_rules,
        changes=outcome.changes,
        before={key: state.notes.get(key) for key in outcome.changes},
        audience=outcome.audience,
        gm_summary=outcome.gm_summary,
    )


def record(fact: Fact, state: State) -> State:
    """A new fact that can be undone."""
    return _with_undoable_fact(fact, state).with_play(redoable=())


def _with_undoable_fact(fact: Fact, state: State) -> State:
    return _with_fact(fact, state).with_play(undoable=(*state.play.undoable, fact)[-MAX_UNDOS:])


def _with_fact(fact: Fact, state: State) -> State:
    latest = fact if fact.audience == TABLE else state.play.latest
    after = state.with_play(notes=fold(state.notes, fact), fact_count=fact.number, latest=latest, trail=())
    return after.with_status(unsaved=(*state.status.unsaved, fact))
