"""The flow's one entry point."""

from dataclasses import replace

from device.flow import events, taps
from device.flow.effects import Announce, Effect, Roll, Save
from device.flow.events import Button, Event, Press, Rolled, Tick
from device.flow.landing import land, land_rolled
from device.flow.menu import menu_page, undo_page
from device.flow.pages import page_of
from device.flow.record import amend, recast, roll_in_secret
from device.flow.state import State
from rules.steps import ThrowPool
from vision.sighting import Meter, Throw


def advance(state: State, event: Event) -> tuple[State, list[Effect]]:
    """Raises RefusedError for a tap, correction or amendment that cannot stand."""
    after = _react(state, event)
    if after.early and after.facts >= after.early.facts and not after.tray_must_roll:
        after = land(after.early.throw, replace(after, early=None))
    step, rolling = after.progress.next, after.rolling or after.tray_must_roll

    effects: list[Effect] = [Announce(fact) for fact in state.unsaved if fact not in after.unsaved]
    odds = after.odds
    if isinstance(step, ThrowPool):
        if step.pool and rolling and (not state.rolling or isinstance(event, Rolled)):
            effects.append(Roll(step.pool))
        if step.odds and (odds is None or odds[0] != step.odds):
            effects.append(step.odds)
            odds = step.odds, ""
    retrying = isinstance(event, Tick) and after.saving_fails
    if after.bookmark != state.bookmark or after.facts != state.facts or retrying:
        effects.append(Save(after.unsaved, after.bookmark))

    moved = after.position != state.position or after.facts != state.facts or after.game is not state.game
    revised = moved or (isinstance(event, events.Deed | events.Fault) and after is not state)
    effects += after.errands
    if after is state and (rolling, odds) == (state.rolling, state.odds):
        return state, effects
    counts = {"screen": state.screen + moved, "revision": state.revision + revised}
    return after.bookkept(rolling=rolling, odds=odds, errands=(), **counts), effects


def _react(state: State, event: Event) -> State:
    match event:
        case Press():
            return _press(event, state)
        case events.FarPress(revision, button, held):
            return _press(Press(button, state.screen, held), taps.unless_stale(revision, state))
        case Throw():
            return _throw(event, state)
        case events.Tap():
            return taps.tap(event, state)
        case events.Correction():
            return taps.correct(event, state)
        case events.Amendment():
            return amend(event, state)
        case events.SecretRoll(dice):
            return roll_in_secret(dice, state)
        case Rolled(dice):
            return land_rolled(dice, state)
        case events.Reckoned(question, line):
            return state.bookkept(odds=(question, line)) if state.odds and state.odds[0] == question else state
        case events.Recast(game):
            return recast(game, state)
        case events.Remark(text):
            return state.bookkept(remark=text)
        case events.Invitation(address):
            return state.bookkept(fittings=replace(state.fittings, address=address))
        case Meter():
            return state.bookkept(meter=event)
        case events.Saved(up_to):
            return state.bookkept(saving_fails=False, unsaved=tuple(f for f in state.unsaved if f.number > up_to))
        case events.NotSaved():
            return state.bookkept(saving_fails=True)
        case events.Fault(part, working):
            return state.bookkept(broken=state.broken - {part} if working else state.broken | {part}, latest=None)
        case Tick():
            page = state.detours[-1][0](state) if state.detours else None
            return page.tick() if page and page.tick else state


def _throw(throw: Throw, state: State) -> State:
    if state.detours and (catch := page_of(state).catch):
        return catch(throw)
    return state if state.paused else land(throw, state.bookkept(remark=""))


def _press(press: Press, state: State) -> State:
    turning = press.button in (Button.UP, Button.DOWN)
    if press.screen != state.screen and not turning:
        return state  # it was meant for a screen that has since been replaced
    if state.remark:
        state = state.bookkept(remark="")
    if press.held and not turning:
        return state.at(state.position).opening(menu_page if press.button is Button.OK else undo_page)
    page = page_of(state)
    if turning:
        return page.dial.turn(1 if press.button is Button.UP else -1) if page.dial else state
    key = page.ok if press.button is Button.OK else page.back
    return key.press() if key else state
