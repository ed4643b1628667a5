"""Which page the tray is on, and what every page has in common."""

from dataclasses import replace

from device.facts import UNDO
from device.flow.action import pools_of
from device.flow.gathering import gathering_page
from device.flow.questions import question_page
from device.flow.state import State
from device.flow.verdict import verdict_page
from device.flow.view import Key
from device.flow.widgets import Choice, Screen
from rules.steps import Outcome, ThrowPool


def page_of(state: State) -> Screen:
    page = state.detours[-1][0](state) if state.detours else _game_page(state)
    back = page.back or _usual_back(state)
    counts = [len(state.action.tally(step.key).dice) for step in pools_of(state.outlook) if not step.aside][-2:]
    view = replace(
        page.view,
        counts=tuple([*counts, 0][:2]) if any(counts) or (counts and not state.detours) else (),
        notice=_notice(state),
        turn=page.dial.label if page.dial else "",
        ok=page.ok.label if page.ok else "",
        back=back.label if back else "",
    )
    return replace(page, view=view, back=back)


def _usual_back(state: State) -> Choice | None:
    if state.detours:
        return Key("back", state.closing)
    if state.trail:
        return Key("back", state.back)
    return None if state.action.name == state.fresh_action().name else Key("drop", state.dropping)


def _game_page(state: State) -> Screen:
    now = state.progress.next
    if isinstance(now, Outcome):
        return verdict_page(now, state)
    if not isinstance(now, ThrowPool):
        return question_page(now, state)
    page = gathering_page(now, state)
    if state.latest and not now.pool and not state.action.has_dice:
        # There is nothing to say about the next pool, so there is room for the last result.
        return replace(page, view=replace(page.view, lines=(state.latest.summary,)))
    return page


def _notice(state: State) -> str:
    """The most pressing one."""
    if state.saving_fails:
        return "NOT SAVED"
    if state.remark:
        return state.remark
    if state.latest and not state.detours:
        return "Saving" if state.latest in state.unsaved else "Undone" if state.latest.kind == UNDO else "Confirmed"
    if state.broken:
        return f"No {min(state.broken)}"
    if state.paused:
        return "Camera paused"
    return f"{len(state.position.waiting)} unconfirmed" if state.position.waiting and not state.detours else ""
