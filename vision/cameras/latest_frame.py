"""Drains a camera, so that whoever reads slowly still gets the newest frame and never the previous throw."""

import threading
import time
from collections.abc import Generator, Iterator

import numpy as np

from vision.arrays import Array
from vision.cameras.formats import Format
from vision.cameras.still_gate import StillGate
from vision.errors import VisionError
from vision.watcher import Frame

SILENT_SECONDS = 2.0
STARTING_SECONDS = 6.0


def newest(
    name: str, source: Iterator[Array], form: Format, *, advice: str = "check its cable", may_repeat: bool = False
) -> Generator[Frame, None, None]:
    """A lost camera may claim to be open, repeat its last frame or send junk, so go by the age of new pictures."""
    slot: list[tuple[Array, float]] = []
    arrived, done, ended = threading.Condition(), threading.Event(), threading.Event()

    def drain() -> None:
        try:
            for item in source:
                if done.is_set():
                    break
                with arrived:
                    slot[:] = [(item, time.monotonic())]
                    arrived.notify()
        finally:
            getattr(source, "close", lambda: None)()
            with arrived:
                ended.set()
                arrived.notify()

    thread = threading.Thread(target=drain, name="camera", daemon=True)
    thread.start()
    give_up, last, gate = time.monotonic() + STARTING_SECONDS, None, StillGate(form)
    try:
        while True:
            with arrived:
                arrived.wait_for(lambda: slot or ended.is_set(), max(0, give_up - time.monotonic()))
                if not slot:
                    break
                item, when = slot.pop()
            sample = item.ravel()[::31]
            frozen = not may_repeat and last is not None and np.array_equal(sample, last)
            frames = [] if frozen else gate.frames(item, when)
            last = sample
            if frames:
                yield from frames
                give_up = time.monotonic() + SILENT_SECONDS
            elif when > give_up:
                break
        raise VisionError(f"{name}: sends no new pictures; {advice}")
    finally:
        done.set()
        thread.join(SILENT_SECONDS)  # a read that hangs is given up within that time, and the camera is then free
