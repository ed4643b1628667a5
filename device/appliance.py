"""Puts a tray together from its parts, whatever its hardware, and runs the errands that its pages send."""

import secrets
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from config.settings import Settings
from device import resume
from device.calibration import Calibration
from device.casting import Casting
from device.errors import TrayError
from device.facts import Fact
from device.flow.appliance import aim_page
from device.flow.effects import Announce, Effect
from device.flow.errands import Measure, ShutDown, Teach
from device.flow.events import Button, Event, Fault, Remark, Tick
from device.flow.state import MOST_UNDOS, Fittings, State
from device.journal.writing import Journal
from device.lessons.school import School
from device.lights import Lights, white_level
from device.sight import Sight
from device.tray import Hardware, Tray
from firmware_bridge.host import Host, Key
from firmware_bridge.link import Link
from rules.dice import Die
from vision import aiming
from vision.reader import Reader
from vision.sighting import Meter

_NEW_SITTING_SECONDS = 30


@dataclass(frozen=True)
class Setup:
    """What a tray is started from. The last three override the settings."""

    settings: Settings
    data: Path
    party: Path | None = None
    campaign: str | None = None
    game: str | None = None


class Appliance:
    def __init__(
        self, setup: Setup, hardware: Hardware, reader: Reader, on_fact: Callable[[Fact], None], *, real: bool = False
    ) -> None:
        settings, self.setup, self._on_fact, self._clock = setup.settings, setup, on_fact, hardware.clock
        self.campaign = setup.campaign or settings.table.campaign
        self.shutting_down, self._measuring, self._measured_at = threading.Event(), False, float("-inf")
        with ExitStack() as parts:
            journal = Journal(setup.data, self.campaign)
            parts.callback(journal.close)
            calibration = Calibration.load(setup.data)
            # No revision of an earlier run is met again, so a tap from before a restart is stale.
            fittings, revision = Fittings(camera=True, power=real), secrets.randbits(48)
            state = replace(self._resume(journal), fittings=fittings, revision=revision)
            if real and calibration is None and not state.facts:
                state = state.opening(aim_page)
            self.sight = Sight(reader, calibration or Calibration(), settings.camera.die_px)
            self.school = School(setup.data, reader)
            self.tray = tray = Tray(state, journal, hardware, settings)
            parts.callback(tray.close)
            host = Host(settings.bridge.leds, white_level(settings.bridge), settings.buttons.hold_seconds)
            self.link = Link(
                hardware.connect_bridge, host, self._on_key, lambda working: tray.post(Fault("bridge", working))
            )
            parts.callback(self.link.close)
            tray.listeners += [self._attend, Lights(self.link, self.sight, settings.bridge, hardware.clock)]
            self._parts = parts.pop_all()

    def _resume(self, journal: Journal) -> State:
        setup, stored = self.setup, journal.load(MOST_UNDOS)
        why = (
            f"campaign {self.campaign!r} plays {stored.game}; start another with --campaign NAME" if stored.game else ""
        )
        if stored.game and setup.game not in (None, stored.game):
            raise TrayError(f"{setup.data}: {why}")
        named = setup.party or (Path(setup.settings.table.party) if setup.settings.table.party else None)
        self.casting = Casting(
            setup.settings, named or setup.data / "party.toml", stored.game or setup.game, why, needed=bool(named)
        )
        return replace(resume.resume(self.casting.game, stored), remark="Journal was damaged" * journal.was_damaged)

    def _on_key(self, key: Key) -> None:
        self.tray.press(Button(key.button), key.held, key.time)

    def _attend(self, state: State, event: Event, effects: Sequence[Effect]) -> None:
        camera = self.setup.settings.camera
        if isinstance(event, Tick):
            self.tray.aside(self.casting.look)
            self.tray.aside(self.school.look)
        for effect in effects:
            match effect:
                case Announce(fact):
                    self._on_fact(fact)
                    crops = self.sight.crops if camera.learn_from_corrections else {}
                    self.tray.aside(partial(self.school.heed, fact, self.campaign, camera.dice_set, crops))
                case Teach(face):
                    self.tray.aside(partial(self.teach, face))
                case Measure(keep=True):
                    self.tray.aside(self._keep_measure)
                case Measure() if not self._measuring:  # a Pi may take longer than a tick
                    self._measuring = True
                    self.tray.aside(self._measure)
                case ShutDown():
                    self.shutting_down.set()

    def teach(self, face: Die) -> Remark:
        """Every die on the floor shows this face."""
        if self.sight.latest is None:
            return Remark("No camera")
        picture, dice = self.sight.survey()
        on_floor = [die for die in dice if aiming.on_floor(self.sight.calibration.floor, die, picture)]
        return Remark(self.school.show(picture, on_floor, face, self.setup.settings.camera.dice_set))

    def _measure(self) -> Event | None:
        try:
            return self.meter() if self.sight.latest is not None else None
        finally:
            self._measuring = False

    def meter(self) -> Meter:
        """Whoever starts looking at the meter is about to move the camera, so it settles afresh."""
        self.sight.unsettled |= self._clock() - self._measured_at > _NEW_SITTING_SECONDS
        self._measured_at = self._clock()
        return self.sight.meter()

    def _keep_measure(self) -> Event:
        self.calibrate(self.sight.calibrate())
        return Remark("Camera set up")

    def calibrate(self, calibration: Calibration) -> None:
        calibration.save(self.setup.data)
        self.sight.calibration, self.sight.unsettled = calibration, True

    def close(self) -> None:
        self._parts.close()
