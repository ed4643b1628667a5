"""The ways to sit down at the mock tray."""

import sys
from collections.abc import Callable
from contextlib import closing
from itertools import count
from pathlib import Path

from PIL import Image

from device.errors import TrayError
from device.facts import Fact
from device.mock.rig import Rig
from device.mock.script import UnmetError, load_script
from device.setup import Setup
from vision.video import video_frames


def mock_tray(
    setup: Setup, seed: int | None, screens: Path | None, on_fact: Callable[[Fact], None] = lambda fact: None
) -> Rig:
    if screens is None:
        return Rig(setup, seed, on_fact)
    screens.mkdir(parents=True, exist_ok=True)
    (screens / "0001.png").touch()  # fail here, where it can be said, and not later as a fault of the panel
    numbers = count(1)

    def save(screen: Image.Image) -> None:
        screen.save(screens / f"{next(numbers):04}.png")

    return Rig(setup, seed, on_fact, save)


def from_script(
    setup: Setup, script: Path, seed: int, screens: Path | None, on_fact: Callable[[Fact], None]
) -> str | None:
    """Returns the expectation that was not met, if there is one."""
    lines = load_script(script)
    with closing(mock_tray(setup, seed, screens, on_fact)) as rig:
        try:
            for line in lines:
                line.play(rig)
        except UnmetError as unmet:
            return str(unmet)
    return None


def by_hand(
    setup: Setup, camera: str | None, seed: int | None, screens: Path | None, on_fact: Callable[[Fact], None]
) -> None:
    """Facts are reported afterwards, once the terminal is free."""
    if camera and not camera.isdecimal() and not Path(camera).is_char_device():
        next(video_frames(Path(camera)))
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise TrayError("playing by hand needs a terminal; run it in one, or give --script FILE")
    from device.mock.terminal import play_by_hand  # noqa: PLC0415 - blessed is slow to import

    facts: list[Fact] = []
    try:
        with closing(mock_tray(setup, seed, screens, facts.append)) as rig:
            play_by_hand(rig, camera, seed)
    finally:
        for fact in facts:
            on_fact(fact)
