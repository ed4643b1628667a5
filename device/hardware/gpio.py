"""The Pi's GPIO header, through lgpio."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from config.settings import Settings
from device.errors import TrayError

DEV = Path("/dev")
_DEVICE_TREE = Path("/proc/device-tree")
_HEADER_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")  # Pi 5, Pi 4, and those before


@cache
def _scratch() -> "tempfile.TemporaryDirectory[str]":
    return tempfile.TemporaryDirectory(prefix="dicetray-")


@contextmanager
def _working_in(folder: str) -> Iterator[None]:
    """The way back may be closed: the `dicetray` command changes user, and a home folder is private."""
    before = "/"
    with suppress(OSError):
        before = str(Path.cwd())
    os.chdir(folder)
    try:
        yield
    finally:
        with suppress(OSError):
            os.chdir(before)


@cache
def lgpio() -> Any:
    """Importing it makes a FIFO in the working directory, which may not be writable and is not ours to litter."""
    try:
        with _working_in(os.environ.get("RUNTIME_DIRECTORY") or _scratch().name):
            import lgpio as library  # noqa: PLC0415
    except ImportError:
        library = None
    if not hasattr(library, "gpiochip_open"):  # one release on PyPI is an empty file
        raise TrayError("buttons: lgpio is missing; on a Pi, install the 'pi' extra")
    return library


def has_gpio() -> bool:
    """Whether this looks like a Pi. A laptop has GPIO chips too, but neither a device tree nor lgpio."""
    return any(DEV.glob("gpiochip*")) and ("lgpio" in sys.modules or _DEVICE_TREE.exists() or bool(find_spec("lgpio")))


def has_board(settings: Settings) -> bool:
    """Whether there should be buttons and an OLED."""
    return settings.board != "none" and has_gpio()


def header_chip() -> int:
    """By its label: the number moves from one kernel to the next."""
    library, chips = lgpio(), sorted(DEV.glob("gpiochip*"))
    for number in (int(path.name.removeprefix("gpiochip")) for path in chips):
        with suppress(library.error):
            handle = library.gpiochip_open(number)
            label = library.gpio_get_chip_info(handle)[3]
            library.gpiochip_close(handle)
            if label in _HEADER_LABELS:
                return number
    if chips and not any(os.access(path, os.R_OK | os.W_OK) for path in chips):
        raise TrayError("buttons: no permission for GPIO; run: sudo usermod -aG gpio $USER, and log in again")
    raise TrayError("buttons: no Pi header among the GPIO chips; on a Pi, set chip under [buttons]")


def pin_factory(chip: int) -> Any:
    """Named outright, since gpiozero's own search hides the real error behind its fallbacks."""
    chip = header_chip() if chip < 0 else chip
    library = lgpio()
    from gpiozero.pins.lgpio import LGPIOFactory  # noqa: PLC0415 - it imports lgpio

    try:
        return LGPIOFactory(chip)
    except library.error as error:
        raise TrayError(f"buttons: gpiochip{chip}: {error}; check chip under [buttons], or leave it out") from None
