"""Commands that run the tray."""

import shutil
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from config.files.paths import default_data_dir, example_party, settings_file
from device.cli.common import Commands, complain, emit, number
from device.errors import TrayError

if TYPE_CHECKING:
    from config.settings import Settings

DEMO_SCRIPTS = Path(__file__).parents[1] / "mock" / "demo_scripts"
_DEMO_PAUSE_SECONDS = 2.5


def run(
    mock: bool,
    script: Path | None,
    camera: str | None,
    screens: Path | None,
    seed: int | None,
    port: int | None,
    page: str | None,
    no_browser: bool,
    config: Path | None,
    party: Path | None,
    system: str | None,
    campaign: str | None,
    data: Path | None,
    as_json: bool,
) -> int:
    """Run the tray. Each fact is printed once it is saved."""
    if not mock and (script or screens or seed is not None):
        raise TrayError("--script, --screens and --seed are for the mock tray; add --mock")
    if script and camera:
        raise TrayError("a script brings its own pictures; leave out --camera, and write 'throw VIDEO' in it")
    if script and (port is not None or page):
        raise TrayError("a script ends at once, and serves no page; leave out --port and --page, or --script")
    from config.settings import load_settings
    from config.settings.camera_source import is_stream
    from device.app import LaunchOptions
    from device.flow.facts import SECRET, Fact
    from rules.viewer import TABLE

    def announce(fact: Fact, line: int = 0) -> None:
        if fact.kind != SECRET:
            record = fact.as_json() | ({"line": line} if line else {})
            emit(as_json, record, f"{fact.number}. {fact.summary_for(TABLE)}")

    def launch_options() -> LaunchOptions:
        settings = _with_options(load_settings(settings_path), camera, port, page)
        return LaunchOptions(settings, (data or default_data_dir()).resolve(), party, campaign, system, settings_path)

    settings_path = settings_file(config)
    if not mock:
        from device.hardware import pi
        from device.hardware.start_failure import showing_failure

        with showing_failure(settings_path):
            return pi.run(launch_options(), announce, complain, browser=not no_browser)
    options = replace(launch_options(), offer_example=True, trial=not (data or config))
    from device.mock.sessions import run_interactive, run_script

    with ExitStack() as stack:
        if not data:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            options = replace(options, data=folder)
        if not script:
            with_camera = bool(camera) or is_stream(options.settings.camera.source)
            run_interactive(options, with_camera, seed, screens, announce, complain)
        elif unmet := run_script(options, script, seed or 0, screens, announce):
            complain(unmet)
            return 1
    return 0


def _with_options(settings: "Settings", camera: str | None, port: int | None, page: str | None) -> "Settings":
    from config.settings.camera_source import KEYWORDS, checked_source, is_stream

    if port is not None:
        settings = settings.serving_on(port)
    if page:
        settings = settings.model_copy(update={"page": settings.page.model_copy(update={"listen": page})})
    if camera:
        try:
            source = checked_source(camera)
        except ValueError as error:
            raise TrayError(f"--camera: {error}") from None
        if not (source.isdecimal() or source.casefold() in KEYWORDS or is_stream(source) or Path(source).exists()):
            raise TrayError(f"{source}: no such file; give a video, a camera's number or a stream's address")
        settings = settings.model_copy(update={"camera": settings.camera.model_copy(update={"source": source})})
    return settings


def demo(game: str | None, system: str | None, screens: Path | None, fast: bool) -> int:
    """Play a short scene: rendered dice go through the real reader, rules, buttons and screen."""
    from config.settings import Settings
    from device.app import LaunchOptions
    from device.mock.rig import Rig
    from device.mock.script import UnmetError, load_script
    from device.mock.sessions import saving_screens
    from device.mock.terminal_render import as_text
    from rules.party import suggestion

    game, scenes = game or system, sorted(path.stem for path in DEMO_SCRIPTS.glob("*.txt") if path.stem != "checks")
    if game and game not in scenes:
        raise TrayError(f"there is no demo of {game!r}; {suggestion(game, scenes)}")
    with ExitStack() as stack:
        data = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        options = LaunchOptions(Settings(), data, example_party(game) if game else None, trial=True)
        rig = stack.enter_context(closing(Rig(options, 0, on_screen=saving_screens(screens))))
        for line in load_script(DEMO_SCRIPTS / f"{game or 'checks'}.txt"):
            try:
                line.play(rig)
            except UnmetError as unmet:
                complain(unmet)
                return 1
            if line.comment:
                screen = as_text(rig.display.pixels, *shutil.get_terminal_size())
                print(f"\n{line.comment}\n> {line.text}", *screen, sep="\n", flush=True)
                time.sleep(0 if fast or not sys.stdout.isatty() else _DEMO_PAUSE_SECONDS)
    print("\nPlay it yourself with: dicetray run --mock" + f" --system {game}" * bool(game))
    return 0


def add_to(commands: Commands) -> None:
    option = commands.add(demo, "--system", "--screens")
    option("game", nargs="?", metavar="GAME", help="a scene in this game, in place of two checks")
    option("--fast", action="store_true", help="do not pause between screens")

    option = commands.add(run, "--config", "--data", "--campaign", "--system", "--screens", "--json")
    option("--party", type=Path, metavar="FILE", help="the party file")
    option("--port", type=number(0, 65535), metavar="N", help="serve the page on this port; 0 takes any that is free")
    option("--page", choices=("local", "network"), help="who can open the page: this computer alone, or phones too")
    option("--no-browser", action="store_true", help="on a laptop, do not open the GM's page")
    option("--mock", action="store_true", help="no hardware: play in this terminal and a browser, or from a script")
    option("--script", type=Path, metavar="FILE", help="with --mock: play these steps")
    option(
        "--camera", metavar="SOURCE", help="a webcam's number, a phone's http:// or rtsp:// stream, a video, or none"
    )
    option("--seed", type=number(0, 2**63), metavar="N", help="with --mock: the same dice every time")
