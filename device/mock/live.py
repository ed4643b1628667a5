"""The mock tray in real time, with the event loop on its own thread, as on a Pi."""

import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial

from device.camera.worker import CameraWorker
from device.mock.rig import Rig


class LiveRig(Rig):
    """Its clock runs by itself, and skips over the time that a throw or a hold would take."""

    _running = False
    camera = False  # a real one, in place of the felt
    input_lock = threading.Lock()  # whoever throws or presses holds it

    def now(self) -> float:
        return time.monotonic() + self._skipped

    def _settle(self) -> None:
        if not self._running:
            self.loop.settle()

    @contextmanager
    def running(self, *, with_camera: bool = False) -> Iterator[None]:
        """`with_camera` watches the camera that the settings name, and not the felt."""
        stop, self.camera, app = threading.Event(), with_camera, self.app

        def poll_bridge() -> None:
            while not stop.wait(0.1):
                with self.input_lock:
                    self.wait(0)

        with ExitStack() as parts:
            if with_camera:
                parts.enter_context(
                    closing(CameraWorker(app.settings_store, app.camera_setup, self.loop.post, self.now))
                )
            else:
                self.film([])
            self._running = True
            for job in (partial(self.loop.run, stop.is_set), poll_bridge):
                (thread := threading.Thread(target=job, daemon=True)).start()
                parts.callback(thread.join)
            parts.callback(stop.set)
            yield
        self._running = False
        self.loop.settle()
