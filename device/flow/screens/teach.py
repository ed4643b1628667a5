"""Screens for teaching the tray a group's own dice."""

from dataclasses import dataclass, replace
from functools import partial

from device.flow.effects import Teach
from device.flow.screens.screen import ButtonAction, Screen
from device.flow.screens.view import View
from device.flow.screens.widgets import carousel, face_name, list_screen, opens
from device.flow.state import Overlay, State
from rules.dice import ALL_SHAPES, faces_of, symbol_die


@dataclass(frozen=True)
class PickShapeToTeach(Overlay):
    survives_edits = True

    def screen(self, state: State) -> Screen:
        choices = [opens(state, f"d{sides}s", TeachFaces(sides)) for sides in ALL_SHAPES]
        return replace(list_screen(state, View("Teach which dice?"), choices), on_throw=lambda throw: state)


@dataclass(frozen=True)
class TeachFaces(Overlay):
    survives_edits = True

    sides: int

    def screen(self, state: State) -> Screen:
        lines = (f"Lay only d{self.sides}s, this face up. OK, shuffle, and again.",)
        named = [symbol_die(self.sides, name) for name in state.play.game.face_names]
        stops = [
            (View("Teach", face_name(face), lines), ButtonAction("learn", partial(state.with_effect, Teach(face))))
            for face in (*faces_of(self.sides), *named)
        ]
        return replace(carousel(state, "face", stops, start=-1, up=1), on_throw=lambda throw: state)
