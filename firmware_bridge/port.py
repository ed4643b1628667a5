"""Finds and opens the Pico's serial port."""

from pathlib import Path
from typing import Protocol

import serial

BY_ID = Path("/dev/serial/by-id")


class Port(Protocol):
    @property
    def in_waiting(self) -> int: ...

    def read(self, size: int, /) -> bytes: ...

    def write(self, data: bytes, /) -> int | None: ...

    def close(self) -> None: ...


def find_port(setting: str) -> str | None:
    """By its id, since ttyACM0 can come back as ttyACM1."""
    return setting if setting.casefold() != "auto" else min(map(str, BY_ID.glob("usb-MicroPython*")), default=None)


def open_port(setting: str) -> Port | None:
    """None if there is no Pico to be found. DTR is left alone: the Pico takes it to mean that a host is there."""
    path = find_port(setting)
    return serial.Serial(path, 115_200, timeout=0.02, write_timeout=0.5, exclusive=True) if path else None
