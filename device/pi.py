"""The real hardware."""

import random
import signal
import threading
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import Any

from gpiozero.exc import GPIOZeroError
from luma.core.error import Error as LumaError
from luma.core.interface.serial import i2c
from luma.oled import device as panels

from config.settings import Oled
from device.errors import TrayError
from device.eye import Eye
from device.facts import Fact
from device.setup import Setup
from device.tray import Hardware
from vision.reader import Reader
from vision.webcam import webcam_frames


def connect_oled(oled: Oled) -> Any:
    return getattr(panels, oled.driver)(i2c(port=oled.bus, address=oled.address), rotate=2 * oled.upside_down)


def _pin_factory() -> Any:
    """Named outright, since gpiozero's own search hides the real error behind its fallbacks."""
    try:
        from gpiozero.pins.lgpio import LGPIOFactory  # noqa: PLC0415 - importing lgpio makes a file

        return LGPIOFactory()
    except ImportError:
        raise TrayError("buttons: lgpio is missing; on a Pi install the 'pi' extra, and elsewhere use --mock") from None
    except Exception as error:  # lgpio's own error class cannot be named until it is imported
        raise TrayError(f"buttons: no GPIO ({error}); join the 'gpio' group, or use --mock off a Pi") from None


def run(setup: Setup, on_fact: Callable[[Fact], None]) -> None:
    """Until interrupted or terminated."""
    settings, stop = setup.settings, threading.Event()
    hardware = Hardware(_pin_factory(), partial(connect_oled, settings.oled), time.monotonic, random.SystemRandom())
    camera = partial(webcam_frames, settings.camera.source, settings.camera.width, settings.camera.height)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    try:
        hardware.connect_oled()
        tray = setup.start(hardware, on_fact)
    except (OSError, LumaError) as error:
        raise TrayError(
            f"oled: {error}; turn I2C on with raspi-config, and check the wiring and [oled] settings"
        ) from None
    except GPIOZeroError as error:
        raise TrayError(f"buttons: {error}; check the pins under [buttons]") from None
    with closing(tray), closing(Eye(camera, Reader(threads=2), settings.camera.die_px or None, tray.post)):
        tray.run(stop.is_set)
