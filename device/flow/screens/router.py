"""Which screen the tray is on, and what every screen has in common."""

from dataclasses import replace
from functools import partial

from device.flow.actions.commit import confirm
from device.flow.actions.unconfirmed import drop_action, waiting_actions
from device.flow.facts import UNDO
from device.flow.model.action import pools_of
from device.flow.model.pool_entry import Need
from device.flow.screens.await_dice import await_dice_screen
from device.flow.screens.place_dice import place_dice_screen
from device.flow.screens.players import requests_notice
from device.flow.screens.questions import question_screen
from device.flow.screens.screen import ButtonAction, Screen, overlay_screen
from device.flow.screens.verdict import verdict_screen
from device.flow.screens.view import View
from device.flow.state import State
from rules.steps import Outcome, ThrowPool
from rules.viewer import GM, TABLE, Viewer

_DELAYS = {"moving": "Dice still moving", "hand": "Hand over the dice", "dark": "Too dark to see"}


def screen_of(state: State, viewer: Viewer = TABLE) -> Screen:
    """The OLED and the buttons are the table's."""
    overlay, sees_action = state.overlay, viewer.sees(state.audience)
    if sees_action or (overlay and (overlay.survives_edits or not overlay.shows_action)):
        screen = overlay_screen(state) or _game_screen(state)
    else:
        screen = _private_screen(state)
    back = screen.back or _default_back(state)
    view = replace(
        screen.view,
        lines=(viewer == GM and screen.view.gm_lines) or screen.view.lines,
        gm_lines=(),
        counts=_counts(state) if sees_action else (),
        notice=_notice(state),
        turn=screen.up.label if screen.up else screen.dial.label if screen.dial else "",
        up_only=screen.up is not None,
        ok=screen.ok.label if screen.ok else "",
        back=back.label if back else "",
    )
    return replace(screen, view=view, back=back)


def _counts(state: State) -> tuple[int, ...]:
    pools = [step for step in pools_of(state.projected_progress) if not step.aside]
    counts = [len(state.action.entry(step.key).dice) for step in pools[-2:]]
    counts = counts[-1:] if pools and pools[-1].alone else [*counts, 0][:2]
    return tuple(counts) if any(counts) or (pools and not state.overlay) else ()


def _private_screen(state: State) -> Screen:
    """The same whatever is hidden."""
    now = None if state.overlay or state.asked_about else state.progress.next
    if isinstance(now, Outcome):
        view = View("Private", "For the GM", ("It is on the GM's page",))
        return Screen(view, ButtonAction("confirm", partial(confirm, now, state)))
    if isinstance(now, ThrowPool) and state.action.entry(now.key).need(now) in (Need.DICE, Need.MORE):
        return Screen(View("A private roll", "Throw"))
    return Screen(View("Private", lines=("See the GM's page",)))


def _default_back(state: State) -> ButtonAction | None:
    if state.overlay:
        return ButtonAction("back", state.close_overlay)
    if state.play.queued and not isinstance(state.progress.next, ThrowPool):
        return ButtonAction("drop", lambda: state.with_play(queued=state.play.queued[:-1]).with_notice("Throw dropped"))
    if state.play.trail:
        return ButtonAction("back", state.back)
    if state.action.name == state.fresh_action().name:
        return None
    return ButtonAction("drop", partial(drop_action, state))


def _game_screen(state: State) -> Screen:
    if state.asked_about:
        return place_dice_screen(state.asked_about, state)
    now = state.progress.next
    if isinstance(now, Outcome):
        return verdict_screen(now, state)
    if not isinstance(now, ThrowPool):
        return question_screen(now, state)
    screen = await_dice_screen(now, state)
    if now.pool or state.action.has_dice:
        return screen
    # There is nothing to say about the next pool, so there is room for the last result, or for a hint.
    if state.play.latest:
        return replace(screen, view=replace(screen.view, lines=(state.play.latest.summary_for(TABLE),)))
    return replace(screen, view=replace(screen.view, hint="Hold OK for the menu"))


def _notice(state: State) -> str:
    """The most pressing one."""
    play, status = state.play, state.status
    if status.saving_fails:
        return "NOT SAVED"
    if state.screen.notice:
        return state.screen.notice
    if status.delay.reason and not (state.overlay or status.paused or "camera" in status.broken):
        return _DELAYS[status.delay.reason]
    if play.queued and not (state.overlay or state.asked_about):
        return f"{len(play.queued)} throws wait for OK" if play.queued[1:] else "Dice wait for OK"
    if play.latest and not state.overlay and (notice := _latest_fact_notice(state)):
        return notice
    if status.broken:
        return f"No {min(status.broken)}"
    if status.paused:
        return "Camera paused"
    if not state.overlay and (notice := requests_notice(state)):
        return notice
    unconfirmed = len(waiting_actions(state)) + len(play.held)
    return f"{unconfirmed} unconfirmed" if unconfirmed and not state.overlay else ""


def _latest_fact_notice(state: State) -> str:
    """Above another action's dice or verdict, "Confirmed" would seem to be about those."""
    assert state.play.latest
    pending = state.action.has_dice or state.asked_about or isinstance(state.progress.next, Outcome)
    if state.play.latest in state.status.unsaved:
        return "" if pending else "Saving"
    if state.play.latest.kind == UNDO:
        return "Earlier one undone" if pending else "Undone"
    return "" if pending else "Confirmed"
