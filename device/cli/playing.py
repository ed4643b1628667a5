"""Commands that run the tray."""

import shutil
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated

import typer

from config.places import settings_file, usual_data
from device.cli.common import Config, Data, Json, complain, emit
from device.errors import TrayError
from device.facts import Fact

commands = typer.Typer()
Screens = Annotated[Path | None, typer.Option(metavar="DIR", help="Save each screen here as a PNG.")]
_DEMO_PAUSE_SECONDS = 2.5


@commands.command()
def run(
    mock: Annotated[bool, typer.Option("--mock", help="No hardware: play in this terminal, or from a script.")] = False,
    script: Annotated[Path | None, typer.Option(metavar="FILE", help="With --mock: play these steps.")] = None,
    camera: Annotated[str | None, typer.Option(metavar="N|VIDEO", help="With --mock: a webcam's number, or a video.")] = None,
    screens: Screens = None,
    seed: Annotated[int | None, typer.Option(min=0, help="With --mock: the same dice every time.")] = None,
    config: Config = None,
    data: Data = None,
    as_json: Json = False,
) -> None:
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
        return
    if script and camera:
        raise TrayError("a script brings its own pictures; leave out --camera, and write 'throw VIDEO' in it")
    from device.mock.sittings import by_hand, from_script

    with ExitStack() as stack:
        setup = Setup(settings, data or Path(stack.enter_context(tempfile.TemporaryDirectory())))
        if not script:
            by_hand(setup, camera, seed, screens, announce)
        elif unmet := from_script(setup, script, seed or 0, screens, announce):
            complain(unmet)
            raise typer.Exit(1)


@commands.command()
def demo(
    screens: Screens = None,
    fast: Annotated[bool, typer.Option("--fast", help="Do not pause between screens.")] = False,
) -> None:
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
                raise typer.Exit(1) from None
            if line.comment:
                print(f"\n{line.comment}\n> {line.text}", *as_text(rig.screen, *shutil.get_terminal_size()), sep="\n", flush=True)
                time.sleep(0 if fast or not sys.stdout.isatty() else _DEMO_PAUSE_SECONDS)
    print("\nPlay it yourself with: dicetray run --mock")
