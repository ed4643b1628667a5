"""Tells systemd that the tray is ready, and still alive."""

import os
import socket
import sys
import time
from contextlib import suppress


class Notifier:
    """Does nothing unless systemd started us."""

    def __init__(self) -> None:
        self._address = os.environ.get("NOTIFY_SOCKET", "")
        self._every, self._next = int(os.environ.get("WATCHDOG_USEC", "0")) / 2e6, 0.0

    @property
    def is_service(self) -> bool:
        return bool(self._address)

    def say(self, message: str) -> None:
        if sys.platform != "win32" and self._address:
            with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as client:
                client.setblocking(False)
                client.sendto(message.encode(), "\0" + self._address[1:] if self._address[0] == "@" else self._address)

    def alive(self) -> None:
        """Call it from the event loop, so that the watchdog notices a hang there."""
        if self._every and time.monotonic() >= self._next:
            self._next = time.monotonic() + self._every
            self.say("WATCHDOG=1")
