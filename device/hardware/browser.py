"""Opens the GM's page on a computer that has a screen of its own."""

import os
import sys
import threading
import webbrowser

from device.flow.events import Event
from device.flow.state import State


def has_desktop() -> bool:
    """Without one, Python would start a text browser in the tray's own terminal."""
    return sys.platform != "linux" or any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))


class BrowserOpener:
    """A listener for the event loop. It opens the page once, as soon as its address is known."""

    def __init__(self) -> None:
        self._opened = False

    def __call__(self, state: State, event: Event) -> None:
        if not self._opened and (address := state.status.capabilities.address):
            self._opened = True
            threading.Thread(target=webbrowser.open, args=(address,), name="browser", daemon=True).start()
