"""Commands that run the tray."""

import shutil
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

from config.places import settings_file, usual_data
from device.cli.common import Commands, complain, emit, number
from device.errors import TrayError
from device.facts import Fact

_DEMO_PAUSE_SECONDS = 2.5


def run(
    mock: bool,
    script: Path | None,
    camera: str | None,
    screens: Path | None,
    seed: int | None,
    config: Path | None,
    data: Path | None,
    as_json: bool,
) -> int:
    """Run the tray. Each fact is printed once it is saved."""
    from config.settings import load_settings
    from device.setup import Setup

    def announce(fact: Fact) -> None:
        emit(as_json, fact.as_json(), f"{fact.number}. {fact.summary}")

    settings = load_settings(settings_file(config))
    if not mock:
        if script or camera or screens or seed is not None:
            raise TrayError("--script, --camera, --screens and --seed are for the mock tray; add --mock")
        from device import pi

        pi.run(Setup(settings, (data or usual_data()).resolve()), announce)
        return 0
    if script and camera:
        raise TrayError("a script brings its own pictures; leave out --camera, and write 'throw VIDEO' in it")
    from device.mock.sittings import by_hand, from_script

    with ExitStack() as stack:
        setup = Setup(settings, data or Path(stack.enter_context(tempfile.TemporaryDirectory())))
        if not script:
            by_hand(setup, camera, seed, screens, announce)
        elif unmet := from_script(setup, script, seed or 0, screens, announce):
            complain(unmet)
            return 1
    return 0


def demo(screens: Path | None, fast: bool) -> int:
    """Play a short scene: rendered dice go through the real reader, rules, buttons and screen."""
    from config.settings import Settings
    from device.mock.pixels import as_text
    from device.mock.script import DEMO, UnmetError, load_script
    from device.mock.sittings import mock_tray
    from device.setup import Setup

    with tempfile.TemporaryDirectory() as data, closing(mock_tray(Setup(Settings(), Path(data)), 0, screens)) as rig:
        for line in load_script(DEMO):
            try:
                line.play(rig)
            except UnmetError as unmet:
                complain(unmet)
                return 1
            if line.comment:
                print(
                    f"\n{line.comment}\n> {line.text}",
                    *as_text(rig.screen, *shutil.get_terminal_size()),
                    sep="\n",
                    flush=True,
                )
                time.sleep(0 if fast or not sys.stdout.isatty() else _DEMO_PAUSE_SECONDS)
    print("\nPlay it yourself with: dicetray run --mock")
    return 0


def add_to(commands: Commands) -> None:
    commands.add(demo, "--screens")("--fast", action="store_true", help="do not pause between screens")

    option = commands.add(run, "--config", "--data", "--screens", "--json")
    option("--mock", action="store_true", help="no hardware: play in this terminal, or from a script")
    option("--script", type=Path, metavar="FILE", help="with --mock: play these steps")
    option("--camera", metavar="N|VIDEO", help="with --mock: a webcam's number, or a video")
    option("--seed", type=number(0, 2**63), metavar="N", help="with --mock: the same dice every time")
