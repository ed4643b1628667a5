"""Run the mock tray from a script or interactively."""

import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from itertools import count
from pathlib import Path

from PIL import Image

from device.app import LaunchOptions
from device.camera.sources import prepare_camera
from device.errors import TrayError
from device.flow.facts import Fact
from device.mock.live import LiveRig
from device.mock.rig import Rig
from device.mock.script import UnmetError, load_script
from device.mock.thrower import MockThrower
from device.runtime.signals import on_termination


def saving_screens(folder: Path | None) -> Callable[[Image.Image], None]:
    if folder is None:
        return lambda screen: None
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "0001.png").touch()  # so that an unwritable folder is reported now, and not later as a fault of the panel
    numbers = count(1)
    return lambda screen: screen.save(folder / f"{next(numbers):04}.png")


def run_script(
    options: LaunchOptions, script: Path, seed: int, screens: Path | None, on_fact: Callable[[Fact, int], None]
) -> str | None:
    """`on_fact` also gets the number of the line being played. Returns the expectation that was not met, if any."""
    lines, number = load_script(script), 0
    with closing(Rig(options, seed, lambda fact: on_fact(fact, number), saving_screens(screens))) as rig:
        try:
            for line in lines:
                number = line.number
                line.play(rig)
        except UnmetError as unmet:
            return str(unmet)
        finally:
            rig.app.discord.finish()
    return None


def run_interactive(
    options: LaunchOptions,
    with_camera: bool,
    seed: int | None,
    screens: Path | None,
    on_fact: Callable[[Fact], None],
    report_notice: Callable[[str], None],
) -> None:
    """Serves the page, and also plays in the terminal if there is one. A terminal prints the facts on exit."""
    from device.mock.terminal import run_in_terminal  # noqa: PLC0415 - scripts need not wait for these to load
    from device.mock.web_routes import add_routes  # noqa: PLC0415
    from device.web.server import serving  # noqa: PLC0415

    if with_camera:
        prepare_camera(options.settings.camera)
    in_terminal, facts, notices = sys.stdin.isatty() and sys.stdout.isatty(), list[Fact](), list[str]()
    if not in_terminal and options.settings.page.listen == "off":
        raise TrayError("with the page off, playing by hand needs a terminal; run it in one, or give --script FILE")

    def report_facts() -> None:
        for fact in facts:
            on_fact(fact)

    with ExitStack() as parts:
        parts.callback(report_facts)
        rig = LiveRig(options, seed, facts.append if in_terminal else on_fact, saving_screens(screens))
        parts.enter_context(closing(rig))
        parts.enter_context(rig.running(with_camera=with_camera))
        thrower = MockThrower(rig, seed)
        try:
            parts.enter_context(
                serving(rig.app, notices.append if in_terminal else report_notice, partial(add_routes, rig, thrower))
            )
        except TrayError as error:
            if not in_terminal:
                raise
            notices.append(str(error))
        if in_terminal:
            run_in_terminal(rig, thrower, notices)
        else:
            stop = threading.Event()
            on_termination(stop.set)
            while not stop.wait(0.2):
                pass
