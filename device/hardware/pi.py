"""Runs the tray on real hardware: a Pi with its parts, or any computer with a webcam."""

import random
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from typing import Any

from gpiozero.exc import GPIOZeroError

from config.settings import Settings
from device.app import App, LaunchOptions
from device.buttons import Pins
from device.camera.sources import prepare_camera
from device.camera.worker import CameraWorker
from device.errors import TrayError
from device.flow.events import PartStatus
from device.flow.facts import Fact
from device.hardware.browser import BrowserOpener, has_desktop
from device.hardware.gpio import has_board, lgpio, pin_factory
from device.hardware.notify import Notifier
from device.hardware.oled import Connector
from device.oled.panel import NoPanel
from device.runtime.loop import Hardware
from device.runtime.signals import on_termination
from device.storage.data_folder import DataFolder
from device.support.warning_log import keeping_warnings
from device.web.server import serving
from firmware_bridge.link import Link
from firmware_bridge.port import open_port
from vision.reader import Reader

POWER_OFF = 75  # the unit switches the Pi off on this status, so the tray itself needs no privilege


def _buttons(settings: Settings, tell: Callable[[str], None]) -> Any:
    """gpiozero's pin factory, or None if there are no buttons to be had."""
    if not has_board(settings):
        return None
    try:
        factory = pin_factory(settings.buttons.chip)
    except TrayError as error:
        tell(f"{error} (meanwhile, play from the page)")
        return None
    try:
        Pins(settings.buttons.pins, factory, lambda button, down: None).close()
    except (GPIOZeroError, lgpio().error) as error:
        tell(f"buttons: {error}; check the pins under [buttons], and that no other tray is running")
        return None
    return factory


def _hardware(settings: Settings, tell: Callable[[str], None], *, is_service: bool) -> Hardware:
    factory, port = _buttons(settings, tell), settings.bridge.port
    oled = Connector(settings.oled, factory) if has_board(settings) else NoPanel
    bridge = (lambda: None) if port.casefold() == "off" else partial(open_port, port)
    return Hardware(factory, oled, bridge, time.monotonic, random.SystemRandom(), can_power_off=is_service)


def _poll_bridge(link: Link, stop: threading.Event) -> None:
    while not stop.is_set():
        if not link.step(time.monotonic):
            stop.wait(0.2)


def run(options: LaunchOptions, on_fact: Callable[[Fact], None], tell: Callable[[str], None], *, browser: bool) -> int:
    """Until interrupted, terminated or shut down from the menu. Any part may be missing."""
    with keeping_warnings(DataFolder(options.data)):
        return _run(options, on_fact, tell, browser=browser)


def _run(options: LaunchOptions, on_fact: Callable[[Fact], None], tell: Callable[[str], None], *, browser: bool) -> int:
    settings, stop, notifier = options.settings, threading.Event(), Notifier()
    hardware = _hardware(settings, tell, is_service=notifier.is_service)
    if hardware.pin_factory is None and settings.page.listen == "off" and settings.bridge.port.casefold() == "off":
        raise TrayError('with no buttons, no Pico and no page, nobody could play; set listen = "local" under [page]')
    on_termination(stop.set)
    # Without buttons the page leads through the set-up, and the OLED's steps would only be in its way.
    app = App(options, hardware, Reader(threads=2), on_fact, real=hardware.pin_factory is not None)
    if hardware.pin_factory is None and has_board(settings):
        app.loop.post(PartStatus("buttons", working=False))

    def stopped() -> bool:
        notifier.alive()
        return stop.is_set() or app.effects.shutting_down.is_set()

    with closing(app), ExitStack() as parts:
        parts.callback(app.loop.settle)  # so that a result which was confirmed at the last moment is printed
        prepare_camera(app.settings_store.settings.camera)
        parts.enter_context(closing(CameraWorker(app.settings_store, app.camera_setup, app.loop.post)))
        if not has_board(settings):
            tell("No buttons or OLED here: play from the page")
            if browser and has_desktop() and not notifier.is_service:
                app.loop.listeners.append(BrowserOpener())
        bridge = threading.Thread(target=_poll_bridge, args=(app.link, stop), name="bridge", daemon=True)
        bridge.start()
        parts.callback(bridge.join)
        parts.callback(stop.set)
        try:
            parts.enter_context(serving(app, tell))
        except TrayError as error:  # with buttons, the tray plays without its page
            if hardware.pin_factory is None:
                raise
            tell(str(error))
        notifier.say("READY=1")
        app.loop.run(stopped)
        notifier.say("STOPPING=1")
    return POWER_OFF if app.effects.shutting_down.is_set() else 0
