"""Tries each part, and says in plain words what is wrong and what mends it."""

import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import gpiozero
from luma.core.error import DevicePermissionError
from PIL import Image, ImageDraw

from config.settings import Settings
from device.errors import TrayError
from device.hardware.gpio import has_gpio, pin_factory
from device.hardware.oled import Connector
from device.oled.panel import FAULTS
from device.runtime.lights import white_level
from device.storage.journal import queries
from firmware_bridge.host import Host
from firmware_bridge.link import Link
from firmware_bridge.port import find_port, open_port
from vision.arrays import Picture
from vision.cameras import calibration
from vision.cameras.discovery import camera_frames
from vision.errors import VisionError
from vision.reader import Reader

_STOP_FIRST = "if the tray is running, first run: sudo systemctl stop dicetray"
_NO_BOARD = '; or, to play from the page alone, set board = "none"'
_MIN_FREE = 20_000_000
PATTERN_SECONDS = 2.0
Sample = Callable[[], tuple[Picture, int, set[tuple[int, int]]]]  # a picture, its dice's width, and their faces


class Finding(NamedTuple):
    part: str
    ok: bool
    advice: str
    needed: bool


def examine(settings: Settings, data: Path, sample: Sample) -> Iterator[Finding]:
    """Each check returns what it found, or raises what is wrong."""
    factory = cache(lambda: pin_factory(settings.buttons.chip))
    checks: dict[str, Callable[[], str]] = {
        "camera": lambda: _camera(settings),
        "oled": lambda: _oled(settings, factory),
        "buttons": lambda: _buttons(settings, factory()),
        "bridge": lambda: _bridge(settings),
        "model": lambda: _model(sample),
        "storage": lambda: _storage(data),
    }
    for part, check in checks.items():
        if part in ("oled", "buttons") and settings.board == "none":
            yield Finding(part, False, 'not needed, since the settings have board = "none"', False)
            continue
        needed = part != "bridge" or settings.bridge.port.casefold() not in ("auto", "off")
        remark = _NO_BOARD if part in ("oled", "buttons") and not has_gpio() else ""
        try:
            yield Finding(part, True, check(), needed)
        except (TrayError, VisionError) as error:
            yield Finding(part, False, str(error).removeprefix(f"{part}: ") + remark, needed)
        except Exception as error:  # drivers raise all sorts, and the other parts are still worth trying
            yield Finding(part, False, f"{error}; check its wiring and settings; {_STOP_FIRST}", needed)


def _camera(settings: Settings) -> str:
    camera = settings.camera
    try:
        picture = next(camera_frames(camera.source, camera.width, camera.height, lock=False)).picture
    except VisionError as error:
        nodes = list(Path("/dev").glob("video*"))
        if nodes and not any(os.access(node, os.R_OK | os.W_OK) for node in nodes):
            raise TrayError("no permission; run: sudo usermod -aG video $USER, and log in again") from None
        raise TrayError(f"{error} (rpicam-vid --list-cameras lists Pi Cameras); {_STOP_FIRST}") from None
    meter = calibration.measure(picture, Reader().read(picture))
    return "; ".join([f"{picture.shape[1]}x{picture.shape[0]}, {meter.dice} dice in sight", *meter.warnings])


def _oled(settings: Settings, factory: Callable[[], Any]) -> str:
    oled = settings.oled
    node = Path(f"/dev/i2c-{oled.bus}" if oled.link == "i2c" else f"/dev/spidev{oled.bus}.0")
    switched_off = f"{oled.link.upper()} is switched off; run: sudo raspi-config nonint do_{oled.link} 0, and reboot"
    if oled.link == "spi" and not node.exists():
        raise TrayError(switched_off)
    try:
        panel = Connector(oled, factory() if oled.link == "spi" else None)()
    except FAULTS as error:
        if isinstance(error, DevicePermissionError) or (node.exists() and not os.access(node, os.W_OK)):
            raise TrayError(f"no permission; run: sudo usermod -aG {oled.link} $USER, and log in again") from None
        raise TrayError(switched_off if str(node) in str(error) else f"{error}; check the wiring") from None
    pattern = Image.new("1", panel.size)
    ImageDraw.Draw(pattern).rectangle((0, 0, panel.width - 1, panel.height - 1), outline=1)
    ImageDraw.Draw(pattern).text((30, 26), "4 thin edges?", fill=1)
    panel.display(pattern)
    time.sleep(PATTERN_SECONDS)
    other = "sh1106" if oled.driver == "ssd1306" else "ssd1306"
    return f'it should show a thin border all round; for noise or a missing edge, set driver = "{other}" under [oled]'


def _buttons(settings: Settings, factory: Any) -> str:
    for name, pin in settings.buttons.pins.items():
        with closing(gpiozero.Button(pin, pin_factory=factory)) as button:
            if button.is_pressed:
                raise TrayError(
                    f"{name} on pin {pin} reads as held down; check that it joins the pin to ground only when pressed"
                )
    return f"all four are up, on pins {', '.join(map(str, settings.buttons.pins.values()))}"


def _bridge(settings: Settings) -> str:
    bridge = settings.bridge
    if bridge.port.casefold() == "off":
        return "switched off in the settings"
    if (port := find_port(bridge.port)) is None:
        raise TrayError("no Pico found, and none is needed; to use one, plug it in and run: dicetray flash")
    if Path(port).exists() and not os.access(port, os.R_OK | os.W_OK):
        raise TrayError(f"no permission for {port}; run: sudo usermod -aG dialout $USER, and log in again")
    host, states = Host(bridge.leds, white_level(bridge), settings.buttons.hold_seconds), list[bool]()
    with closing(Link(lambda: open_port(port), host, lambda key: None, states.append)) as link:
        while not states:
            link.step(time.monotonic)
            if host.ready:
                return f"answers on {port}"
    raise TrayError(f"{host.trouble or 'no answer'}; check the cable, then run: dicetray flash; {_STOP_FIRST}")


def _model(sample: Sample) -> str:
    picture, die_px, faces = sample()
    if {die.face for die in Reader().read(picture, die_px)} != faces:
        raise TrayError("it misreads rendered dice; install dicetray again")
    return "reads a rendered throw"


def _storage(data: Path) -> str:
    folder = next(path for path in (data.absolute(), *data.absolute().parents) if path.exists())
    try:
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise TrayError(
            f"{folder}: {error.strerror}; run: sudo chown -R $USER {folder}, or name another --data"
        ) from None
    if (free := shutil.disk_usage(folder).free) < _MIN_FREE:
        raise TrayError(f"{folder}: the disk is full; free some space, for example with: sudo apt clean")
    with queries.open_readonly(data) as database:
        if database:
            queries.check_integrity(database)
            queries.check_facts(database)
    return f"{data}: {free // 10**6} MB free"
