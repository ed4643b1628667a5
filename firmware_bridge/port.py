"""Finds and opens the Pico's serial port."""

import sys
from pathlib import Path
from typing import Protocol

import serial

if sys.platform == "win32":
    PORT_FAULTS = (OSError,)
else:
    import termios

    PORT_FAULTS = (OSError, termios.error)  # pyserial's own are OSErrors; a hung-up port can raise either

BY_ID = Path("/dev/serial/by-id")
_PICO_USB_ID = (0x2E8A, 0x0005)  # with MicroPython on it


class Port(Protocol):
    @property
    def in_waiting(self) -> int: ...

    def read(self, size: int, /) -> bytes: ...

    def write(self, data: bytes, /) -> int | None: ...

    def close(self) -> None: ...


def find_port(setting: str) -> str | None:
    """On Linux by its id, since ttyACM0 can come back as ttyACM1."""
    if setting.casefold() != "auto":
        return setting
    if sys.platform == "linux":
        return min(map(str, BY_ID.glob("usb-MicroPython*")), default=None)
    from serial.tools import list_ports  # noqa: PLC0415  (it loads system libraries that mock play does not need)

    return min((port.device for port in list_ports.comports() if (port.vid, port.pid) == _PICO_USB_ID), default=None)


def open_port(setting: str) -> Port | None:
    """None if there is no Pico to be found. DTR is left alone: the Pico takes it to mean that a host is there."""
    path = find_port(setting)
    return serial.Serial(path, 115_200, timeout=0.02, write_timeout=0.5, exclusive=True) if path else None
