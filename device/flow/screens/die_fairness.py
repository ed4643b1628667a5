"""Test a die: throw it again and again, and hear whether it looks fair."""

from dataclasses import dataclass

from device.flow.actions.commit import append_fact
from device.flow.facts import DIE_TEST
from device.flow.screens.screen import ButtonAction, Dial, OverlayScreen, Screen
from device.flow.screens.view import View
from device.flow.screens.widgets import list_screen, opens
from device.flow.state import State
from rules.dice import ALL_SHAPES, face_values
from rules.dice.fairness import fairness
from rules.steps import Outcome
from vision.sighting import Throw, as_expected

# By the verdict's published name.
_HEADLINES = {"too few throws to tell": "Too few yet", "no sign of bias": "Looks fair", "suspect": "Suspect"}


@dataclass(frozen=True)
class PickDieToTest(OverlayScreen):
    survives_edits = True

    def screen(self, state: State) -> Screen:
        choices = [opens(state, f"A d{sides}", DieTest(sides)) for sides in ALL_SHAPES]
        return list_screen(state, View("Test which die?"), choices)


@dataclass(frozen=True)
class DieTest(OverlayScreen):
    """A doubtful face counts as its best guess, since leaving it out would make a fair die look loaded."""

    survives_edits = True

    sides: int
    faces: tuple[int, ...] = ()

    def screen(self, state: State) -> Screen:
        sides, faces, values = self.sides, self.faces, face_values(self.sides)

        def with_faces(*faces: int) -> State:
            return state.replace_overlay(DieTest(sides, faces))

        def on_throw(throw: Throw) -> State:
            die, *others = as_expected(throw.dice, {sides: 1})
            if others or die.sides != sides or die.value is None or die.cocked or die.cut:
                return state.with_notice(f"One d{sides}, flat, please")
            return with_faces(*faces, die.value).with_notice("" if die.sure else f"Was that a {die.value}?")

        result, title = fairness(sides, faces), f"d{sides}: {len(faces)} throw{'s' * (len(faces) != 1)}"
        if not faces:
            return Screen(View(title, "Throw it", (f"Alone, at least {result.lacking} times",)), on_throw=on_throw)
        summary = f"A d{sides} thrown {f'{len(faces)} times' if faces[1:] else 'once'}: {result.verdict}"
        record = {"sides": sides, "counts": result.counts, "p": result.p, "verdict": result.verdict}
        outcome = Outcome(kind=DIE_TEST, title=title, headline="", summary=summary, record=record)
        return Screen(
            View(title, _HEADLINES.get(result.verdict, "Loaded?"), (f"Last: {faces[-1]}", result.reason.capitalize())),
            ButtonAction("finish", lambda: append_fact(outcome, state).close_overlays()),
            Dial("last", lambda way: with_faces(*faces[:-1], values[(values.index(faces[-1]) + way) % len(values)])),
            ButtonAction("drop", lambda: with_faces(*faces[:-1])),
            on_throw=on_throw,
        )
