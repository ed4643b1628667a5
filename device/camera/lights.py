"""Shows a verdict on the ring and the buzzer, without the camera taking the change for a throw."""

from collections.abc import Callable

from config.settings import Bridge
from device.camera.pipeline import CameraPipeline
from device.flow.events import Event, Rolled
from device.flow.model.action import Action
from device.flow.state import State
from firmware_bridge.link import Link
from rules.privacy import audience_of
from rules.steps import Outcome
from rules.viewer import TABLE
from vision.sighting import Throw

FLASH_SECONDS = 0.8
_LAG_SECONDS = 0.4  # for the line to reach the Pico, and the last coloured frame to leave the camera
_RECONNECT_SECONDS = 1.0
_SIGNS = {True: ((0, 1, 0), 1320), False: ((1, 0, 0), 330), None: ((0, 0.3, 1), 660)}  # colour and pitch


def white_level(bridge: Bridge) -> int:
    return round(255 * bridge.brightness / 100)


class Lights:
    def __init__(self, link: Link, pipeline: CameraPipeline, bridge: Bridge, clock: Callable[[], float]) -> None:
        self._link, self._pipeline, self._bridge, self._clock = link, pipeline, bridge, clock
        self._shown: tuple[Action, Outcome] | None = None

    def apply(self, bridge: Bridge) -> None:
        """Take up changed settings. The camera must not take a change of brightness for a throw."""
        if bridge.brightness != self._bridge.brightness:
            if self._link.host.ready:
                self._pipeline.pause_until(self._clock() + _RECONNECT_SECONDS)
                self._pipeline.request_refocus()
            self._link.host.set_white(white_level(bridge))
        self._bridge = bridge

    def __call__(self, state: State, event: Event) -> None:
        outcome, before = state.progress.next, self._shown
        is_public = state.action.has_dice and state.audience == TABLE
        is_shown = isinstance(outcome, Outcome) and is_public and audience_of(outcome) == TABLE
        self._shown = (state.action, outcome) if isinstance(outcome, Outcome) and is_shown else None
        if not self._shown or self._shown == before or not self._link.host.ready:
            return
        _, verdict = self._shown
        colour, pitch = _SIGNS[verdict.success if verdict.good is None else verdict.good]
        self._pipeline.pause_until(self._clock() + FLASH_SECONDS + _LAG_SECONDS)
        self._link.flash(tuple(round(part * white_level(self._bridge)) for part in colour), FLASH_SECONDS)
        if self._bridge.sound and isinstance(event, Throw | Rolled):
            self._link.beep(pitch, 0.12)
