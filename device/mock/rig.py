"""A whole tray on mock hardware, with a clock that moves only when told to."""

import random
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from gpiozero.pins.mock import MockFactory
from luma.core.device import dummy
from PIL import Image

from device.facts import Fact
from device.flow.events import Button, Fault
from device.mock.dice import MockDie
from device.mock.felt import DIE_PX, FPS, Felt
from device.oled.drawing import HEIGHT, WIDTH
from device.setup import Setup
from device.tray import Hardware
from vision.arrays import Picture
from vision.pictures import load_picture
from vision.reader import Reader
from vision.video import video_frames
from vision.watcher import Frame, Watcher

PARTS = ("camera", "oled", "bridge")
_TAP_SECONDS = 0.05


class _Glass(dummy):  # type: ignore[misc]
    """luma's dummy panel, with a cable that can be pulled."""

    def __init__(self, on_screen: Callable[[Image.Image], None]) -> None:
        super().__init__(width=WIDTH, height=HEIGHT, mode="1")
        self.on_screen, self.plugged = on_screen, True

    def display(self, image: Image.Image) -> None:
        if not self.plugged:
            raise OSError(121, "Remote I/O error")
        super().display(image)
        self.on_screen(self.image)

    def cleanup(self) -> None:
        """luma would blank the panel at exit, and that is no screen of ours."""


class Rig:
    def __init__(
        self,
        setup: Setup,
        seed: int | None = None,
        on_fact: Callable[[Fact], None] = lambda fact: None,
        on_screen: Callable[[Image.Image], None] = lambda image: None,
    ) -> None:
        self.setup, self._on_fact, self._now = setup, on_fact, 0.0
        self.reader, self.felt = Reader(), Felt(seed)
        self._glass, self._camera_plugged = _Glass(on_screen), True
        self._hardware = Hardware(MockFactory(), lambda: self._glass, lambda: self._now, random.Random(seed))
        self._watcher: Watcher | None = None  # of the felt, for as long as the camera is on it
        self.tray = setup.start(self._hardware, on_fact)
        self.tray.settle()

    @property
    def screen(self) -> Image.Image:
        """The panel's own pixels."""
        image: Image.Image = self._glass.image
        return image

    @property
    def words(self) -> str:
        """All the text on the panel."""
        drawn = self.tray.panel.drawn
        return " ".join(" ".join(drawn.words).split()) if drawn and self._glass.plugged else ""

    def wait(self, seconds: float) -> None:
        self._now += seconds
        self.tray.settle()

    def press(self, button: Button, *, hold: bool = False) -> None:
        buttons = self.setup.settings.buttons
        pin = self._hardware.pin_factory.pin(buttons.pins[button.value])
        pin.drive_low()
        self.wait(buttons.hold_seconds + _TAP_SECONDS if hold else _TAP_SECONDS)
        pin.drive_high()
        self.wait(_TAP_SECONDS)

    def film(self, pictures: Iterable[Picture]) -> None:
        """Show the camera something that happens on the felt."""
        if self._watcher is None:
            self._watcher = Watcher(self.reader, DIE_PX)
            self._see(self._watcher, Frame(self.felt.picture(), self._now))
        for picture in pictures:
            self._now += 1 / FPS
            self._see(self._watcher, Frame(picture, self._now))

    def throw(self, dice: Sequence[MockDie], knock: int = 0) -> None:
        self.film(self.felt.throw(dice, knock))

    def clear(self) -> None:
        self.film(self.felt.clear())

    def throw_photo(self, path: Path) -> None:
        self._cut_to([Frame(load_picture(path), 0, cleared=True)])

    def throw_video(self, path: Path) -> None:
        self._cut_to(video_frames(path))

    def _cut_to(self, frames: Iterable[Frame]) -> None:
        self.felt.empty()
        self._watcher, watcher, began = None, Watcher(self.reader, self.setup.settings.camera.die_px or None), self._now
        for frame in frames:
            self._now = began + frame.time
            self._see(watcher, frame)

    def _see(self, watcher: Watcher, frame: Frame) -> None:
        if self._camera_plugged and (throw := watcher.see(frame)):
            self.tray.post(throw)
            self.tray.settle()

    def plug(self, part: str, *, plugged: bool) -> None:
        if part == "camera":
            self._camera_plugged, self._watcher = plugged, None
            self.tray.post(Fault(part, plugged))
        elif part == "oled":
            self._glass.plugged = plugged
        self.wait(1)

    def restart(self) -> None:
        """Nothing is carried over but the journal, and the dice on the felt."""
        self.tray.close()
        self._watcher, self.tray = None, self.setup.start(self._hardware, self._on_fact)
        self.plug("camera", plugged=self._camera_plugged)

    def close(self) -> None:
        self.tray.close()
