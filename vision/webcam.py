"""A live camera, through OpenCV."""

import sys
import threading
import time
from collections.abc import Iterator

import cv2

from vision.errors import VisionError
from vision.video import quieten_opencv
from vision.watcher import Frame

_WARM_UP_SECONDS = 1.0  # while exposure settles, dice already in the tray would seem to arrive
_SILENT_SECONDS = 3.0


def webcam_frames(source: str, width: int, height: int) -> Iterator[Frame]:
    """Always the newest frame. Raises VisionError if the camera is missing, or when it is lost."""
    quieten_opencv()
    backend = cv2.CAP_V4L2 if sys.platform == "linux" else cv2.CAP_ANY
    capture = cv2.VideoCapture(int(source), backend) if source.isdecimal() else cv2.VideoCapture(source, backend)
    if not capture.isOpened():
        raise VisionError(f"camera {source}: cannot be opened; check that it is plugged in and not in use")
    capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))  # the usual YUYV gives a third of the frames
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, width)
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, height)
    newest: list[Frame] = []
    arrived, done = threading.Condition(), threading.Event()

    def drain() -> None:
        """The driver queues frames, so a reader that pauses would next see the previous throw."""
        warm = time.monotonic() + _WARM_UP_SECONDS
        while not done.is_set() and (read := capture.read())[0]:
            with arrived:
                newest[:] = [Frame(read[1], now)] if (now := time.monotonic()) > warm else []
                arrived.notify()
        capture.release()

    threading.Thread(target=drain, name="camera", daemon=True).start()
    try:
        while True:
            with arrived:
                # An unplugged camera may still claim to be open, so go by the age of its frames.
                if not arrived.wait_for(lambda: newest, _SILENT_SECONDS):
                    raise VisionError(f"camera {source}: sends no pictures; check its cable")
                frame = newest.pop()
            yield frame
    finally:
        done.set()
