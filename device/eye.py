"""Watches a live camera from a thread of its own, and tells the tray of throws and of the camera's loss."""

import logging
import threading
from collections.abc import Callable, Iterable

from device.flow.events import Event, Fault
from vision.errors import VisionError
from vision.reader import Reader
from vision.watcher import Frame, Watcher

log = logging.getLogger(__name__)
_RETRY_SECONDS = 1.0


class Eye:
    def __init__(
        self, connect: Callable[[], Iterable[Frame]], reader: Reader, die_px: int | None, post: Callable[[Event], None]
    ) -> None:
        self._connect, self._reader, self._die_px, self._post = connect, reader, die_px, post
        self._stop = threading.Event()
        self._working = True
        self._thread = threading.Thread(target=self._watch, name="eye", daemon=True)
        self._thread.start()

    def _watch(self) -> None:
        while not self._stop.is_set():
            watcher = Watcher(self._reader, self._die_px)  # anew, so that dice left lying meanwhile are no throw
            try:
                for frame in self._connect():
                    if self._stop.is_set():
                        break
                    self._report(working=True)
                    if throw := watcher.see(frame):
                        self._post(throw)
                return
            except Exception as error:  # whatever went wrong, the table must hear that nobody is watching
                if self._working:
                    log.warning("%s", error, exc_info=not isinstance(error, VisionError))
                self._report(working=False)
                self._stop.wait(_RETRY_SECONDS)

    def _report(self, *, working: bool) -> None:
        if working != self._working:
            self._working = working
            self._post(Fault("camera", working))

    def close(self) -> None:
        self._stop.set()
        self._thread.join()
