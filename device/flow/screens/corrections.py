"""Screens on which the GM tells the tray about single dice: doubts, corrections and entry by button."""

from dataclasses import dataclass, replace
from functools import partial

from device.flow.model.action import pools_of
from device.flow.model.pool_entry import allowed_shapes, faces_for
from device.flow.model.tray_die import TrayDie
from device.flow.screens.screen import ButtonAction, OverlayScreen, Screen
from device.flow.screens.view import View
from device.flow.screens.widgets import carousel, face_name, opens, pool_step, tray_map, value_text
from device.flow.state import State
from rules.dice import MAX_DICE, Die
from rules.steps import ThrowPool


@dataclass(frozen=True)
class CorrectDie(OverlayScreen):
    """One die on the map, with the best guess. Past its last face come "no die", then one stop for each other shape."""

    key: str
    index: int
    sides: int | None = None  # the shape that the GM has switched to

    def screen(self, state: State) -> Screen:
        step, entry = pool_step(self.key, state), state.action.entry(self.key)
        die = entry.dice[self.index]
        sides, marks = self.sides or die.sides or step.default_shape, tray_map(entry, self.index)

        def stop(headline: str, question: str, ok: ButtonAction) -> tuple[View, ButtonAction]:
            return View(f"{step.who}'s dice", headline, (question,), marks=marks), ok

        def accept(face: Die | None) -> ButtonAction:
            return ButtonAction("accept", lambda: state.with_entry(self.key, entry.changing(self.index, face)))

        faces = faces_for(step, sides)
        stops = [
            stop(face_name(face), "Is this right?" if die.query else "What is it?", accept(face)) for face in faces
        ]
        foreign = f"It shows {die.face.symbol}. " if die.face and die.is_foreign(step) else ""
        stops.append(stop("No die", f"{foreign}Leave it out?", accept(None)))
        stops += [
            stop(f"d{other}", "Is it this shape?", opens(state, "yes", replace(self, sides=other)))
            for other in allowed_shapes(step)
            if other != sides
        ]
        start = faces.index(die.face) if die.face in faces else 0 if self.sides else len(faces)
        return carousel(state, "alter", stops, start=start, up=1)


def dice_pools(state: State) -> list[ThrowPool]:
    """Those that have dice."""
    return [step for step in pools_of(state.progress) if state.action.entry(step.key).dice]


@dataclass(frozen=True)
class PickDie(OverlayScreen):
    """Steps through every die of the action, the latest pool first, and then offers to add one."""

    def screen(self, state: State) -> Screen:
        pools = dice_pools(state)[::-1]
        stops: list[tuple[View, ButtonAction]] = []
        for step in pools:
            entry = state.action.entry(step.key)
            for index, die in enumerate(entry.dice):
                lines = (f"{step.who}'s die", f"{index + 1} of {len(entry.dice)}")
                view = View("Which die?", face_name(die.face), lines, marks=tray_map(entry, index))
                change = opens(state, "change", CorrectDie(step.key, index))
                stops.append((view, replace(change, gm_label=f"{step.who}'s {view.headline}")))
        for step in pools:
            add = opens(state, "add", EnterDice(step.key, step.default_shape))
            stops.append((View("Which die?", f"Add a die: {step.who}", ("For one that the camera missed",)), add))
        return carousel(state, "next", stops)


@dataclass(frozen=True)
class EnterDice(OverlayScreen):
    """Dice by button, one at a time. A known pool gives each die's shape, and ends by itself."""

    key: str
    sides: int
    switched: bool = False  # the GM picked this shape, so it comes before the pool's own next one

    def screen(self, state: State) -> Screen:
        step, entry = pool_step(self.key, state), state.action.entry(self.key)
        missing = entry.missing(step).shapes
        shapes = sorted(entry.expected(step)) if missing else allowed_shapes(step)
        sides = missing[0] if missing and not (self.switched and self.sides in shapes) else self.sides

        def enter(face: Die) -> State:
            entered = entry.adding([TrayDie(face, "entered", state.action.handfuls)])
            more = bool(entered.missing(step)) if missing else len(entered.dice) < MAX_DICE
            moved = state.with_entry(self.key, replace(entered, unfinished=more and not missing))
            return moved.open_overlay(self) if more else moved

        def switch(other: int) -> State:
            return state.replace_overlay(EnterDice(self.key, other, switched=True)).with_cursor(0)

        stops = [(face_name(face), ButtonAction("enter", partial(enter, face))) for face in faces_for(step, sides)]
        others = [other for other in shapes if other != sides and other not in missing]
        stops += [(f"Use d{other}s", ButtonAction("switch", partial(switch, other))) for other in others]
        if entry.unfinished and not missing:
            finish = ButtonAction("finish", lambda: state.with_entry(self.key, replace(entry, unfinished=False)))
            stops.insert(0, ("Done", finish))
        count = f"Die {len(entry.dice) + 1}" + (f" of {len(entry.dice) + len(missing)}" if missing else "")
        so_far = (f"So far: {' '.join(map(value_text, entry.faces[-6:]))}",) if entry.faces else ()
        title = f"Enter {step.who}'s dice"
        views = [(View(title, name, so_far if name == "Done" else (count, *so_far)), action) for name, action in stops]
        return carousel(state, "alter", views, up=1)
