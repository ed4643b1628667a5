"""The flow's one entry point."""

from dataclasses import replace

from device.flow.events import Announce, Button, Effect, Event, Fault, NotSaved, Press, Roll, Rolled, Save, Saved, Tick
from device.flow.landing import land, land_rolled
from device.flow.menu import menu_page, undo_page
from device.flow.pages import page_of
from device.flow.state import State
from rules.steps import Roller, ThrowPool
from vision.sighting import Throw


def advance(state: State, event: Event) -> tuple[State, list[Effect]]:
    after = _react(state, event)
    if after.early and after.facts > state.facts:
        after = land(after.early, replace(after, early=None))
    step = after.progress.next
    pool = step.pool if isinstance(step, ThrowPool) and not after.action.tally(step.key).dice else None
    if pool and isinstance(step, ThrowPool) and step.roller is Roller.TRAY and not after.rolling:
        after = replace(after, rolling=True)
    if after.position != state.position:
        after = replace(after, screen=state.screen + 1)

    effects: list[Effect] = [Announce(fact) for fact in state.unsaved if fact not in after.unsaved]
    if pool and after.rolling and (not state.rolling or isinstance(event, Rolled)):
        effects.append(Roll(pool))
    retrying = isinstance(event, Tick) and after.saving_fails
    if after.bookmark != state.bookmark or after.facts != state.facts or retrying:
        effects.append(Save(after.unsaved, after.bookmark))
    return after, effects


def _react(state: State, event: Event) -> State:
    match event:
        case Press():
            return _press(event, state)
        case Throw():
            return state if state.paused else land(event, replace(state, remark=""))
        case Rolled(dice):
            return land_rolled(dice, state)
        case Saved(up_to):
            return replace(
                state, saving_fails=False, unsaved=tuple(fact for fact in state.unsaved if fact.number > up_to)
            )
        case NotSaved():
            return replace(state, saving_fails=True)
        case Fault(part, working):
            return replace(state, broken=state.broken - {part} if working else state.broken | {part}, latest=None)
        case Tick():
            return state


def _press(press: Press, state: State) -> State:
    turning = press.button in (Button.UP, Button.DOWN)
    if press.screen != state.screen and not turning:
        return state  # it was meant for a screen that has since been replaced
    if state.remark:
        state = replace(state, remark="")
    page = page_of(state)
    if turning:
        return page.dial.turn(1 if press.button is Button.UP else -1) if page.dial else state
    if press.held:
        detour = menu_page if press.button is Button.OK else undo_page
        return state.at(state.position).opening(detour)
    key = page.ok if press.button is Button.OK else page.back
    return key.press() if key else state
