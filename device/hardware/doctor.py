"""Tries each part, and says in plain words what is wrong and what mends it."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import Any

import gpiozero
from luma.core.error import DevicePermissionError
from PIL import Image, ImageDraw

from config.settings import Camera, Settings
from config.settings.camera_source import NO_CAMERA, is_stream
from device.camera.lights import white_level
from device.camera.sources import camera_frames, prepare_camera
from device.errors import TrayError
from device.hardware.gpio import has_board, has_gpio, pin_factory
from device.hardware.oled import Connector
from device.oled.panel import FAULTS
from device.support.findings import Finding, check_storage, describe_picture, run_check
from firmware_bridge.host import Host
from firmware_bridge.link import Link
from firmware_bridge.port import find_port, open_port
from vision.arrays import Picture
from vision.errors import VisionError
from vision.reader import Reader

PATTERN_SECONDS = 2.0
Sample = Callable[[], tuple[Picture, int, set[tuple[int, int]]]]  # a picture, its dice's width, and their faces


def _stop_first() -> str:
    return "; if the tray is running, first " + ("run: sudo systemctl stop dicetray" if has_gpio() else "close it")


def examine(settings: Settings, data: Path, sample: Sample) -> Iterator[Finding]:
    factory, remedy = cache(lambda: pin_factory(settings.buttons.chip)), _stop_first()
    if settings.camera.source.casefold() == NO_CAMERA:
        yield Finding("camera", False, "none is chosen, so photograph each throw from the GM's page", needed=False)
    else:
        yield run_check("camera", lambda: _camera(settings.camera), remedy=remedy)
    if has_board(settings):
        yield run_check("oled", lambda: _oled(settings, factory), remedy=remedy)
        yield run_check("buttons", lambda: _buttons(settings, factory()), remedy=remedy)
    else:
        why = 'the settings have board = "none"' if has_gpio() else "this computer is played from the GM's page"
        yield from (Finding(part, False, f"not needed, since {why}", needed=False) for part in ("oled", "buttons"))
    named_port = settings.bridge.port.casefold() not in ("auto", "off")
    yield run_check("bridge", lambda: _bridge(settings), needed=named_port, remedy=remedy)
    yield run_check("model", lambda: _model(sample))
    yield run_check("storage", lambda: check_storage(data))


def _camera(camera: Camera) -> str:
    prepare_camera(camera)
    try:
        picture = next(camera_frames(camera, None)).picture
    except VisionError as error:
        if is_stream(camera.source):
            raise
        nodes = list(Path("/dev").glob("video*")) if sys.platform == "linux" else []
        if nodes and not any(os.access(node, os.R_OK | os.W_OK) for node in nodes):
            raise TrayError("no permission; run: sudo usermod -aG video $USER, and log in again") from None
        others = (
            "rpicam-vid --list-cameras lists Pi Cameras" if has_gpio() else "a phone can be the camera: docs/laptop.md"
        )
        raise TrayError(f"{error} ({others}){_stop_first()}") from None
    return describe_picture(picture, Reader().read(picture))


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
    if sys.platform == "linux" and Path(port).exists() and not os.access(port, os.R_OK | os.W_OK):
        raise TrayError(f"no permission for {port}; run: sudo usermod -aG dialout $USER, and log in again")
    host, states = Host(bridge.leds, white_level(bridge), settings.buttons.hold_seconds), list[bool]()
    with closing(Link(lambda: open_port(port), host, lambda key: None, states.append)) as link:
        while not states:
            link.step(time.monotonic)
            if host.ready:
                return f"answers on {port}"
    raise TrayError(f"{host.trouble or 'no answer'}; check the cable, then run: dicetray flash{_stop_first()}")


def _model(sample: Sample) -> str:
    picture, die_px, faces = sample()
    if {die.face for die in Reader().read(picture, die_px)} != faces:
        raise TrayError("it misreads rendered dice; install dicetray again")
    return "reads a rendered throw"
