"""A whole tray on mock hardware, with a clock that moves only when told to."""

import math
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

import cv2
import numpy as np
from gpiozero.pins.mock import MockFactory
from PIL import Image

from device.app import App, LaunchOptions
from device.camera.calibration import Calibration
from device.camera.clips import colour_events
from device.flow.events import Button, PartStatus
from device.flow.facts import Fact
from device.flow.throws.second_handful import HANDFUL_SECONDS
from device.mock.dice import MockDie
from device.mock.display import MockDisplay
from device.mock.pico import Pico
from device.mock.tray_scene import DIE_PX, FPS, TrayScene
from device.runtime.loop import EventLoop, Hardware
from vision.arrays import Picture
from vision.pictures import load_picture
from vision.reader import Reader
from vision.tracking.clip import Clip, is_clip
from vision.video import video_frames
from vision.watcher import Frame

PARTS = ("camera", "oled", "bridge")
_TAP_SECONDS = 0.05
_GAMMA = 2.2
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
        self._camera_plugged = True
        self._camera_on: Literal["felt", "video"] | None = None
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
        self._point_camera("felt")
        for picture in pictures:
            self._see(Frame(picture, 0), 1 / FPS)

    def throw(self, dice: Sequence[MockDie], knock: int = 0, side: str | None = None) -> None:
        """A throw of its own: it comes too long after any dice that lie there to be part of theirs."""
        if self.app.pipeline.on_floor:
            self.wait(HANDFUL_SECONDS, strides_watched=0)
        self.film(self.felt.throw(dice, knock, side=side))

    def clear(self) -> None:
        self.film(self.felt.clear())

    def throw_photo(self, path: Path) -> None:
        self.throw_picture(load_picture(path))

    def throw_picture(self, picture: Picture) -> None:
        self._point_camera(None)
        self._see(Frame(picture, 0, is_photo=True), 0)

    def throw_video(self, path: Path) -> None:
        """A video of its own: dice that lie in its first frame are no throw."""
        self._point_camera(None)
        self._replay(Clip(path)) if is_clip(path) else self.film_video(path)

    def film_video(self, path: Path) -> None:
        """The camera's next frames. They go on from the last video, if that was the last thing that it saw."""
        self._point_camera("video")
        for frame, after in _with_gaps(video_frames(path)):
            self._see(frame, after)

    def _replay(self, clip: Clip) -> None:
        """With the clip's lessons, outline and colours in place of the tray's own."""
        pipeline, own = self.app.pipeline, (self.app.pipeline.calibration, self.reader.lessons)
        for event in colour_events(clip):
            self.loop.post(event)
        self._pass(0)
        pipeline.calibration = Calibration.model_construct(floor=tuple(clip.floor))
        pipeline.restart(clip.die_px or 0, clip.sizes)
        self.reader.lessons = clip.lessons(self.reader)
        try:
            for number, (frame, after) in enumerate(_with_gaps(clip.frames())):
                self._see(frame, after, lit=False, heeded=number >= clip.action_from)
        finally:
            pipeline.calibration, self.reader.lessons = own

    def _point_camera(self, at: Literal["felt", "video"] | None) -> None:
        before, self._camera_on = self._camera_on, at
        if at == before:
            return
        pipeline = self.app.pipeline
        pipeline.restart(DIE_PX if at == "felt" else self.options.settings.camera.die_px)
        if at != "felt":
            self.felt.empty()
        elif self._camera_plugged:
            for sighting in pipeline.observe(Frame(self.felt.picture(), self.now() - 1)):  # as it has been for a while
                self.loop.post(sighting)

    def _see(self, frame: Frame, after: float, *, lit: bool = True, heeded: bool = True) -> None:
        self._pass(after, watched=False)
        picture = self._in_ring_light(frame.picture) if lit and not frame.is_photo else frame.picture
        sightings = (
            self.app.pipeline.observe(replace(frame, picture=picture, time=self.now())) if self._camera_plugged else []
        )
        for sighting in sightings if heeded else ():
            self.loop.post(sighting)
            self._pass(0)

    def _in_ring_light(self, picture: Picture) -> Picture:
        """The worst case, in which the ring is the only lamp."""
        red, green, blue = colour = self.pico.controller.colour
        if red == green == blue or not self.pico.plugged:
            return picture
        return cv2.transform(picture, np.diag((np.array([blue, green, red]) / max(colour)) ** (1 / _GAMMA)))

    def plug(self, part: str, *, plugged: bool) -> None:
        if part == "camera":
            self._camera_plugged, self._camera_on = plugged, None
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


def _with_gaps(frames: Iterable[Frame]) -> Iterator[tuple[Frame, float]]:
    """Each frame, and the seconds since the one before."""
    before = -1 / FPS
    for frame in frames:
        yield frame, max(0, frame.time - before)
        before = frame.time
