"""A whole tray on mock hardware, with a clock that moves only when told to."""

import math
import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from gpiozero.pins.mock import MockFactory
from PIL import Image

from device.appliance import Appliance, Setup
from device.facts import Fact
from device.flow.events import Button, Fault
from device.mock.dice import MockDie
from device.mock.felt import DIE_PX, FPS, Felt
from device.mock.glass import Glass
from device.mock.pico import Pico
from device.tray import Hardware, Tray
from vision.arrays import Picture
from vision.pictures import load_picture
from vision.reader import Reader
from vision.video import video_frames
from vision.watcher import Frame

PARTS = ("camera", "oled", "bridge")
_TAP_SECONDS = 0.05
_STRIDE_SECONDS, _STRIDES_WATCHED = 0.5, 20  # of a long wait only the last few are worth the tray's attention


class Rig:
    def __init__(
        self,
        setup: Setup,
        seed: int | None = None,
        on_fact: Callable[[Fact], None] = lambda fact: None,
        on_screen: Callable[[Image.Image], None] = lambda image: None,
    ) -> None:
        self.setup, self._on_fact, self._skipped = setup, on_fact, 0.0
        self.reader, self.felt, self.glass, self.pico = Reader(), Felt(seed), Glass(on_screen), Pico(self.now)
        self._hardware = Hardware(MockFactory(), self.glass.connect, self.pico.connect, self.now, random.Random(seed))
        self._camera_plugged, self._on_felt = True, False
        self.appliance = Appliance(setup, self._hardware, self.reader, on_fact)
        self._pass(0)

    def now(self) -> float:
        return self._skipped

    @property
    def tray(self) -> Tray:
        return self.appliance.tray

    @property
    def words(self) -> str:
        """All the text on the panel."""
        drawn = self.tray.panel.drawn
        return " ".join(" ".join(drawn.words).split()) if drawn and self.glass.plugged and self.glass.lit else ""

    def _settle(self) -> None:
        self.tray.settle()

    def _pass(self, seconds: float, *, watched: bool = True) -> None:
        self._skipped += seconds
        for _ in ("there", "and back"):
            self.appliance.link.step(self.now)
        if watched:
            self._settle()

    def wait(self, seconds: float) -> None:
        strides = max(1, math.ceil(seconds / _STRIDE_SECONDS))
        for left in reversed(range(strides)):
            self._pass(seconds / strides, watched=left < _STRIDES_WATCHED)

    def press(self, button: Button, *, hold: bool = False, remote: bool = False) -> None:
        """`remote` is on the GM's buttons, which the Pico carries."""
        buttons = self.setup.settings.buttons
        pin = self._hardware.pin_factory.pin(buttons.pins[button.value])
        for down in (True, False):
            if remote:
                self.pico.held[button.value] = down
                self._pass(0)
            else:
                (pin.drive_low if down else pin.drive_high)()
            self.wait(_TAP_SECONDS)
            if hold and down:
                self.wait(buttons.hold_seconds)

    def film(self, pictures: Iterable[Picture]) -> None:
        """Show the camera something that happens on the felt."""
        self._point_camera(at_felt=True)
        for picture in pictures:
            self._see(Frame(picture, self.now()), 1 / FPS)

    def throw(self, dice: Sequence[MockDie], knock: int = 0) -> None:
        self.film(self.felt.throw(dice, knock))

    def clear(self) -> None:
        self.film(self.felt.clear())

    def throw_photo(self, path: Path) -> None:
        self.throw_picture(load_picture(path))

    def throw_picture(self, picture: Picture) -> None:
        self._point_camera(at_felt=False)
        self._see(Frame(picture, self.now(), cleared=True), 0)

    def throw_video(self, path: Path) -> None:
        self._point_camera(at_felt=False)
        before = 0.0
        for frame in video_frames(path):
            self._see(frame, frame.time - before)
            before = frame.time

    def _point_camera(self, *, at_felt: bool) -> None:
        sight = self.appliance.sight
        self.wait(max(0.0, sight.blind_until - self.now() + 0.01))  # people look at a verdict before they throw again
        was_on_felt, self._on_felt = self._on_felt, at_felt
        if not (at_felt and was_on_felt):
            sight.die_px = DIE_PX if at_felt else self.setup.settings.camera.die_px
            sight.start_afresh()
            self._see(Frame(self.felt.picture(), 0), 0) if at_felt else self.felt.empty()

    def _see(self, frame: Frame, after: float) -> None:
        self._pass(after, watched=False)
        if self._camera_plugged and (throw := self.appliance.sight.see(replace(frame, time=self.now()))):
            self.tray.post(throw)
            self._pass(0)

    def plug(self, part: str, *, plugged: bool) -> None:
        if part == "camera":
            self._camera_plugged, self._on_felt, self.appliance.sight.latest = plugged, False, None
            self.tray.post(Fault(part, plugged))
        elif part == "oled":
            self.glass.plugged = plugged
        else:
            self.pico.plug(plugged=plugged)
        self.wait(2)

    def restart(self) -> None:
        """Nothing is carried over but the data folder, and the dice on the felt."""
        self.appliance.close()
        self.appliance = Appliance(self.setup, self._hardware, self.reader, self._on_fact)
        self.plug("camera", plugged=self._camera_plugged)

    def close(self) -> None:
        self.appliance.close()
