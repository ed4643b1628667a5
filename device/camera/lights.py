"""Shows a verdict on the ring and the buzzer, in a light that the camera can still read dice by."""

from config.settings import Bridge
from device.camera.pipeline import CameraPipeline
from device.flow.events import DiceRolled, Event
from device.flow.model.action import Action
from device.flow.state import State
from firmware_bridge.link import Link
from rules.privacy import audience_of
from rules.steps import Outcome
from rules.viewer import TABLE
from vision.sighting import Throw

FLASH_SECONDS = 0.8
# Colour and pitch. No channel goes below half, so the watcher can correct the picture.
_SIGNS = {True: ((0.5, 1, 0.5), 1320), False: ((1, 0.5, 0.5), 330), None: ((0.5, 0.6, 1), 660)}


def white_level(bridge: Bridge) -> int:
    return round(255 * bridge.brightness / 100)


class Lights:
    def __init__(self, link: Link, pipeline: CameraPipeline, bridge: Bridge) -> None:
        self._link, self._pipeline, self._bridge = link, pipeline, bridge
        self._shown: tuple[Action, Outcome] | None = None

    def apply(self, bridge: Bridge) -> None:
        """Take up changed settings. Another brightness needs another exposure."""
        if bridge.brightness != self._bridge.brightness:
            if self._link.host.ready:
                self._pipeline.request_refocus()
            self._link.host.set_white(white_level(bridge))
        self._bridge = bridge

    def __call__(self, state: State, event: Event) -> None:
        outcome, before = state.progress.next, self._shown
        self._shown = None
        if isinstance(outcome, Outcome) and state.action.has_dice and state.audience == audience_of(outcome) == TABLE:
            self._shown = state.action, outcome
        if not self._shown or self._shown == before or not self._link.host.ready:
            return
        _, verdict = self._shown
        colour, pitch = _SIGNS[verdict.success if verdict.good is None else verdict.good]
        self._link.flash(tuple(round(part * white_level(self._bridge)) for part in colour), FLASH_SECONDS)
        if self._bridge.sound and isinstance(event, Throw | DiceRolled):
            self._link.beep(pitch, 0.12)
