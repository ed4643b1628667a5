"""The flow's one entry point."""

from dataclasses import replace

from device.flow import events
from device.flow.actions.commit import amend, reload_party
from device.flow.actions.secret_roll import roll_in_secret
from device.flow.actions.unconfirmed import interrupt
from device.flow.actions.withdraw import withdraw_action
from device.flow.effects import Effect, FactCommitted, Roll, Save
from device.flow.events import Button, DiceRolled, Event, Press, Tick
from device.flow.model.action import Action
from device.flow.model.campaigns import CampaignList
from device.flow.model.player_events import PlayerEvent
from device.flow.players.reactions import settle
from device.flow.screens import players, web_actions
from device.flow.screens.camera_setup import with_setup_mode
from device.flow.screens.menu import Menu
from device.flow.screens.router import screen_of
from device.flow.screens.screen import overlay_screen
from device.flow.screens.undo import UndoQuestion
from device.flow.state import State
from device.flow.throws.late_dice import ask_if_too_late
from device.flow.throws.queue import ask_about_unaccounted
from device.flow.throws.revise import apply_revision
from device.flow.throws.rolled import take_rolled
from device.flow.throws.routing import route_queued, route_throw
from device.flow.throws.typed import enter_dice
from rules.steps import ThrowPool
from rules.viewer import GM, TABLE, Viewer
from vision.sighting import Delay, Meter, Revision, Throw, Unaccounted


def advance(state: State, event: Event) -> tuple[State, list[Effect]]:
    """Raises RefusedError for a tap, correction or sheet edit that cannot stand."""
    after = settle(route_queued(_unless_dice_unread(state, _react(state, event))))
    play, status, step = after.play, after.status, after.progress.next
    rolling, odds = status.rolling or after.tray_must_roll, status.odds

    effects: list[Effect] = [FactCommitted(fact) for fact in state.status.unsaved if fact not in status.unsaved]
    if isinstance(step, ThrowPool):
        if step.pool and rolling and (not state.status.rolling or isinstance(event, DiceRolled)):
            effects.append(Roll(step.pool))
        if step.odds and (odds is None or odds[0] != step.odds):
            effects.append(step.odds)
            odds = step.odds, ""
    changed = play is not state.play and (
        play.resume_point != state.play.resume_point or play.fact_count != state.play.fact_count
    )
    if changed or (isinstance(event, Tick) and status.saving_fails):
        effects.append(Save(play.campaign, play.game.name, status.unsaved, play.resume_point))
    effects += after.effects

    if after is state and (rolling, odds) == (status.rolling, status.odds):
        return state, effects
    replaced = _screen_replaced(state, after, event) or players.changes_screen(state, after)
    revised = (
        replaced
        or play is not state.play
        or (isinstance(event, events.UserEvent | events.PartStatus | CampaignList) and after is not state)
    )
    after = after.with_screen(number=state.screen.number + replaced, revision=state.screen.revision + revised)
    return replace(after.with_status(rolling=rolling, odds=odds), effects=()), effects


def _unless_dice_unread(before: State, after: State) -> State:
    """Refuses, once, to confirm thrown dice while the camera sees others that it has not yet read."""
    status = before.status
    if status.delay.reason not in ("hand", "moving") or status.delay_warned or status.paused:
        return after
    newest = after.play.confirmed[-1:]
    confirms = after.play.fact_count > before.play.fact_count and after.play.confirmed != before.play.confirmed
    if not (confirms and before.action.has_dice and any(die.id for each in newest for die in each.action.dice)):
        return after
    return before.with_status(delay_warned=True).with_notice("Unread dice: wait, or OK")


def _screen_replaced(before: State, after: State, event: Event) -> bool:
    """Whether OK or BACK, pressed on the screen before, would now do something that the presser has not seen."""
    if after.play is not before.play and (
        after.position != before.position
        or after.progress.next != before.progress.next
        or after.asked_about != before.asked_about
        or after.play.campaign != before.play.campaign
        or (after.play.undoable != before.play.undoable and not isinstance(event, events.SheetEdit))
    ):
        return True
    # Someone at the buttons knows where their own presses lead, and may run ahead of the OLED.
    moved = (after.screen.overlays, after.screen.cursor) != (before.screen.overlays, before.screen.cursor)
    return moved and not isinstance(event, Press)


def _react(state: State, event: Event) -> State:
    if isinstance(event, PlayerEvent):
        return players.react(event, state)
    match event:
        case Press():
            return _press(event, state, TABLE)
        case events.WebPress(revision, button, held):
            return _press(Press(button, state.screen.number, held), web_actions.unless_stale(revision, state), GM)
        case Throw() | Unaccounted():
            return _take_dice(event, state)
        case Revision():
            return apply_revision(event, state)
        case Delay():
            return state.with_status(delay=event, delay_warned=False)
        case events.Tap():
            return web_actions.tap(event, state)
        case events.Correction():
            return web_actions.correct(event, state)
        case events.SheetEdit():
            return amend(event, state)
        case events.SecretRoll():
            return roll_in_secret(event, state)
        case events.StartAction(name, answers, audience):
            if not state.play.allows(name):
                raise events.RefusedError("the game does not offer that action now")
            return interrupt(Action(name, answers, audience=audience), state)
        case events.WithdrawAction(name):
            return withdraw_action(name, state)
        case events.DiceEntered(revision, text, source):
            return enter_dice(text, web_actions.unless_stale(revision, state), source)
        case events.SetupMode(on):
            return with_setup_mode(state, on=on)
        case DiceRolled(dice):
            return take_rolled(dice, state)
        case events.OddsComputed(question, line):
            asked = state.status.odds and state.status.odds[0] == question
            return state.with_status(odds=(question, line)) if asked else state
        case events.PartyReloaded(game, campaign):
            return reload_party(game, state) if campaign in (None, state.play.campaign) else state
        case CampaignList():
            return state.with_status(campaigns=event)
        case events.GmColourChanged(colour):
            return state.with_status(colours=replace(state.status.colours, gm_colour=colour))
        case events.ShownColoursChanged(shown, notice):
            colours = replace(state.status.colours, shown=shown)
            return state.with_status(colours=colours).with_notice(notice or state.screen.notice)
        case events.LearntThrowersChanged(learnt):
            return state.with_play(given_throwers=learnt)
        case events.CampaignOpened(play):
            if state.status.unsaved:
                return state.with_notice("Not saved yet")
            return replace(state, play=play).at(play.position)
        case events.Notice(text):
            return state.with_notice(text)
        case events.GmUrlChanged(address, hotspot):
            return state.with_status(capabilities=replace(state.status.capabilities, address=address, hotspot=hotspot))
        case Meter():
            return state.with_status(meter=event)
        case events.Saved(up_to):
            unsaved = tuple(fact for fact in state.status.unsaved if fact.number > up_to)
            return state.with_status(saving_fails=False, unsaved=unsaved)
        case events.NotSaved():
            return state.with_status(saving_fails=True)
        case events.PartStatus(part, working):
            broken = state.status.broken - {part} if working else state.status.broken | {part}
            return state.with_status(broken=broken).with_play(latest=None)
        case Tick():
            screen = overlay_screen(state)
            return screen.on_tick() if screen and screen.on_tick else state


def _take_dice(dice: Throw | Unaccounted, state: State) -> State:
    """Dice reach the game unless an open screen wants them, or they are from a camera that is paused."""
    if (screen := overlay_screen(state)) and screen.on_throw:
        return screen.on_throw(dice) if isinstance(dice, Throw) else state
    if isinstance(dice, Unaccounted):
        return state if state.status.paused else ask_about_unaccounted(dice, state)
    if state.status.paused and dice.source == "camera":
        return state
    return ask_if_too_late(dice, state) or route_throw(dice, state.with_notice(""))


def _press(press: Press, state: State, viewer: Viewer) -> State:
    turning = press.button in (Button.UP, Button.DOWN)
    if press.screen != state.screen.number and not turning:
        return state  # it was meant for a screen that has since been replaced
    state = state.with_notice("")
    if press.held and not turning:
        return state.close_overlays().open_overlay(Menu() if press.button is Button.OK else UndoQuestion())
    screen = screen_of(state, viewer)
    if press.button is Button.UP and screen.up:
        return state if press.held or press.screen != state.screen.number else screen.up.press()
    if turning:
        return screen.dial.turn(1 if press.button is Button.UP else -1) if screen.dial else state
    action = screen.ok if press.button is Button.OK else screen.back
    return action.press() if action else state
