"""A whole tray on mock hardware, with a clock that moves only when told to."""

import math
import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from gpiozero.pins.mock import MockFactory
from PIL import Image

from device.app import App, LaunchOptions
from device.flow.events import Button, PartStatus
from device.flow.facts import Fact
from device.flow.throws.revise import STRAY_SECONDS
from device.mock.dice import MockDie
from device.mock.display import MockDisplay
from device.mock.pico import Pico
from device.mock.tray_scene import DIE_PX, FPS, TrayScene
from device.runtime.loop import EventLoop, Hardware
from vision.arrays import Picture
from vision.pictures import load_picture
from vision.reader import Reader
from vision.tracking.clip import clip_die_px, is_clip
from vision.video import video_frames
from vision.watcher import Frame

PARTS = ("camera", "oled", "bridge")
_TAP_SECONDS = 0.05
_READ_SECONDS = 0.4  # for the camera to read dice that it finds at rest
_STRIDE_SECONDS, _STRIDES_WATCHED = 0.5, 20  # of a long wait only the last few are worth the tray's attention


class Rig:
    def __init__(
        self,
        options: LaunchOptions,
        seed: int | None = None,
        on_fact: Callable[[Fact], None] = lambda fact: None,
        on_screen: Callable[[Image.Image], None] = lambda image: None,
    ) -> None:
        self.options, self._on_fact, self._skipped = options, on_fact, 0.0
        self.reader, self.felt, self.display, self.pico = (
            Reader(),
            TrayScene(seed),
            MockDisplay(on_screen),
            Pico(self.now),
        )
        self._hardware = Hardware(MockFactory(), self.display.connect, self.pico.connect, self.now, random.Random(seed))
        self._camera_plugged, self._on_felt, self._filming = True, False, False
        self.app = App(options, self._hardware, self.reader, on_fact)
        self._pass(0)

    def now(self) -> float:
        return self._skipped

    @property
    def loop(self) -> EventLoop:
        return self.app.loop

    @property
    def words(self) -> str:
        """All the text on the panel."""
        drawn = self.loop.panel.drawn
        return " ".join(" ".join(drawn.words).split()) if drawn and self.display.plugged and self.display.lit else ""

    def _settle(self) -> None:
        self.loop.settle()

    def _pass(self, seconds: float, *, watched: bool = True) -> None:
        self._skipped += seconds
        for _ in ("there", "and back"):
            self.app.link.step(self.now)
        if watched:
            self._settle()

    def wait(self, seconds: float, *, strides_watched: int = _STRIDES_WATCHED) -> None:
        strides = max(1, math.ceil(seconds / _STRIDE_SECONDS))
        for left in reversed(range(strides)):
            self._pass(seconds / strides, watched=left < strides_watched)

    def press(self, button: Button, *, hold: bool = False, remote: bool = False) -> None:
        """`remote` is on the GM's buttons, which the Pico carries."""
        buttons = self.options.settings.buttons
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
        self._show(pictures)

    def film_at_once(self, pictures: Iterable[Picture]) -> None:
        """As `film`, but straight after the last thing filmed, even if the ring is showing a verdict."""
        if not self._on_felt:
            self._point_camera(at_felt=True)
        unseen_until = self.app.pipeline.paused_until
        self._show(pictures)
        if (left := unseen_until + _READ_SECONDS - self.now()) > 0:
            self._show([self.felt.picture()] * math.ceil(left * FPS))

    def _show(self, pictures: Iterable[Picture]) -> None:
        for picture in pictures:
            self._see(Frame(picture, self.now()), 1 / FPS)

    def throw(self, dice: Sequence[MockDie], knock: int = 0) -> None:
        """A throw of its own: it comes too long after any dice that lie there to be part of theirs."""
        if self.app.pipeline.on_floor:
            self.wait(STRAY_SECONDS, strides_watched=0)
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
        if is_clip(path) and (die_px := clip_die_px(path)):
            self.app.pipeline.restart(round(die_px))
        before = 0.0
        for frame in video_frames(path):
            self._see(frame, frame.time - before)
            before = frame.time

    def film_video(self, path: Path) -> None:
        """The camera's next frames. They go on from the last video, if that was the last thing that it saw."""
        if not self._filming:
            self._point_camera(at_felt=False)
        self._filming, before = True, -1 / FPS
        for frame in video_frames(path):
            self._see(frame, frame.time - before)
            before = frame.time

    def _point_camera(self, *, at_felt: bool) -> None:
        pipeline, self._filming = self.app.pipeline, False
        # People look at a verdict before they throw again.
        self.wait(max(0.0, pipeline.paused_until - self.now() + 0.01))
        was_on_felt, self._on_felt = self._on_felt, at_felt
        if not (at_felt and was_on_felt):
            pipeline.restart(DIE_PX if at_felt else self.options.settings.camera.die_px)
            self._see(Frame(self.felt.picture(), 0), 0) if at_felt else self.felt.empty()

    def _see(self, frame: Frame, after: float) -> None:
        self._pass(after, watched=False)
        for sighting in self.app.pipeline.observe(replace(frame, time=self.now())) if self._camera_plugged else ():
            self.loop.post(sighting)
            self._pass(0)

    def plug(self, part: str, *, plugged: bool) -> None:
        if part == "camera":
            self._camera_plugged, self._on_felt = plugged, False
            self.app.pipeline.camera_lost()
            self.loop.post(PartStatus(part, plugged))
        elif part == "oled":
            self.display.plugged = plugged
        else:
            self.pico.plug(plugged=plugged)
        self.wait(2)

    def restart(self) -> None:
        """Nothing is carried over but the data folder, and the dice on the felt."""
        self.app.close()
        self.app = App(self.options, self._hardware, self.reader, self._on_fact)
        self.plug("camera", plugged=self._camera_plugged)

    def close(self) -> None:
        self.app.close()
