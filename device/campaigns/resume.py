"""Turns what the journal stored into the flow's Play, and a ResumePoint back into text."""

import logging

from pydantic import TypeAdapter, ValidationError

from device.flow.model.action import Action
from device.flow.model.pending import HeldDice, PendingActions, ResumePoint
from device.flow.screens.router import screen_of
from device.flow.state import Play, State
from device.storage.journal.queries import Stored
from rules.game import Game

log = logging.getLogger(__name__)
_RESUME_POINT = TypeAdapter(ResumePoint)
_DROPPED = "Last action dropped"


def as_text(point: ResumePoint) -> str:
    """Empty if it cannot be written, which must not keep confirmed facts from being saved."""
    try:
        return _RESUME_POINT.dump_json(point, exclude_defaults=True).decode()
    except ValueError as error:
        log.warning("the action in progress will not outlast a restart (%s)", error)
        return ""


def resume(campaign: str, game: Game, stored: Stored) -> State:
    """A saved action that cannot be read or played is dropped with a notice, so that the tray always starts."""
    fresh = PendingActions(Action(game.default_action(stored.notes)))
    state = State(Play(campaign, game, fresh, notes=stored.notes, fact_count=stored.facts, undoable=stored.undoable))
    if not stored.resume_point:
        return state
    try:
        point = _RESUME_POINT.validate_json(stored.resume_point)
    except ValidationError:
        log.warning("the unconfirmed action could not be read back; everything confirmed is intact")
        return state.with_notice(_DROPPED)

    def playable(action: Action) -> bool:
        """An action that the game does not offer now is never played, so it cannot fail."""
        try:
            return not state.play.allows(action.name) or bool(screen_of(state.at(PendingActions(action))))
        except Exception:
            log.exception("a saved action cannot be played, and is dropped; everything confirmed is intact")
            return False

    def stands(position: PendingActions) -> bool:
        begun = (position.action, *position.interrupted)
        return all(state.play.allows(action.name) and playable(action) for action in begun)

    position, held = point.position, tuple(each for each in point.held if not each.action or playable(each.action))
    waiting = tuple(filter(playable, position.waiting))
    intact = stands(position) and (waiting, held) == (position.waiting, point.held)
    state = state.with_play(held=held, redoable=point.redoable, confirmed=point.confirmed)
    if intact:
        return state.with_play(position=position, trail=tuple(filter(stands, point.trail)), queued=point.queued)
    if stands(position):
        position = PendingActions(position.action, waiting, position.interrupted)
        return state.with_play(position=position, queued=point.queued).with_notice(_DROPPED)
    if point.queued:
        state = state.with_play(held=(*held, HeldDice(None, (), "Later throws", tuple(q.throw for q in point.queued))))
    return state.with_play(position=PendingActions(fresh.action, waiting)).with_notice(_DROPPED)
