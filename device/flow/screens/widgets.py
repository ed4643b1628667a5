"""Lists, carousels and other shared parts of screens."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from device.flow.model.action import pools_of
from device.flow.model.pool_entry import PoolEntry
from device.flow.screens.screen import ButtonAction, Dial, OverlayScreen, Screen
from device.flow.screens.view import Mark, Side, View
from device.flow.state import Overlay, State
from rules.dice import Die
from rules.steps import KeepSet, ThrowPool, kept_key


def cursor_dial(state: State, label: str, count: int, *, up: int = -1) -> Dial | None:
    """Cycles through `count` things. UP goes up a list, but raises a number."""
    return Dial(label, lambda way: state.with_cursor((state.screen.cursor + way * up) % count)) if count > 1 else None


def list_screen(state: State, view: View, choices: Sequence[ButtonAction], start: int = 0) -> Screen:
    index = (start + state.screen.cursor) % len(choices)
    shown = replace(view, choices=tuple(choice.label for choice in choices), cursor=index)
    pick = ButtonAction("pick", choices[index].press)
    return Screen(shown, pick, cursor_dial(state, "move", len(choices)), taps=lambda: choices)


def carousel(
    state: State, label: str, stops: Sequence[tuple[View, ButtonAction]], *, start: int = 0, up: int = -1
) -> Screen:
    """One whole screen at a time, each with its own OK. Each is a tap too, named by its `gm_label` or headline."""
    view, ok = stops[(start + state.screen.cursor) % len(stops)]
    return Screen(
        view,
        ok,
        cursor_dial(state, label, len(stops), up=up),
        taps=lambda: [ButtonAction(action.gm_label or each.headline, action.press) for each, action in stops],
    )


def opens(state: State, label: str, overlay: Overlay) -> ButtonAction:
    return ButtonAction(label, partial(state.open_overlay, overlay))


@dataclass(frozen=True)
class Text(OverlayScreen):
    """UP and DOWN scroll it a sentence at a time."""

    title: str
    lines: tuple[str, ...]

    def screen(self, state: State) -> Screen:
        view = View(self.title, lines=self.lines, cursor=state.screen.cursor)
        return Screen(view, ButtonAction("close", state.close_overlay), cursor_dial(state, "read", len(self.lines)))


def value_text(die: Die) -> str:
    return f"{die.value:02}" if die.sides == 100 else die.label[:2] if die.symbol else die.label


def face_name(face: Die | None) -> str:
    return f"d{face.sides}: {face.symbol or value_text(face)}" if face else "other"


def pool_step(key: str, state: State) -> ThrowPool:
    return next(step for step in (*pools_of(state.progress), *pools_of(state.projected_progress)) if step.key == key)


def tray_map(entry: PoolEntry, index: int) -> tuple[Mark, ...]:
    """The die in question, among those thrown with it."""
    asked = entry.dice[index]
    return tuple(Mark(*die.place, die is asked) for die in entry.dice if die.place and die.handful == asked.handful)


def sides_of(state: State) -> tuple[Side, ...]:
    """The last two pools that have dice, which is all that the OLED has room for."""
    return all_sides(state)[-2:]


def all_sides(state: State) -> tuple[Side, ...]:
    kept = {step.key: (step.who, answer) for step, answer in state.progress.answered if isinstance(step, KeepSet)}
    sides = []
    for step in pools_of(state.progress):
        if (faces := state.action.entry(step.key).allowed_faces(step)) and not step.aside:
            who, group = kept.get(kept_key(step.key), (step.who, ""))
            sides.append(Side(who, state.game.group(faces), group))
    return tuple(sides)
