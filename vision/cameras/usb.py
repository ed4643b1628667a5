"""A USB camera or a laptop's own, through OpenCV."""

import logging
import sys
import time
from collections.abc import Iterator
from contextlib import closing

import cv2

from vision.arrays import Array
from vision.cameras.capture import MJPG, packets
from vision.cameras.controls import Controls
from vision.cameras.formats import BGR, JPEG, Format
from vision.cameras.latest_frame import newest
from vision.cameras.tuning import CameraTuning
from vision.errors import VisionError
from vision.video import quieten_opencv
from vision.watcher import Frame

log = logging.getLogger(__name__)
SETTLE_SECONDS = 1.5  # meanwhile, dice already in the tray would seem to arrive
# Windows' other back end, Media Foundation, can take a minute to open a webcam.
_BACKENDS = {"linux": cv2.CAP_V4L2, "win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}
_PERMISSIONS = {
    "win32": ", and that Settings, Privacy & security, Camera lets desktop apps use it",
    "darwin": ", and that System Settings, Privacy & Security, Camera allows your terminal; then start dicetray again",
}


def ask_for_permission() -> None:
    """Call it on the main thread: from any other, macOS refuses the camera without asking the user."""
    if sys.platform == "darwin":
        quieten_opencv()
        cv2.VideoCapture(0, cv2.CAP_AVFOUNDATION).release()


def usb_frames(source: str, width: int, height: int, tuning: CameraTuning | None) -> Iterator[Frame]:
    """With `tuning`, the camera's controls are locked where the system allows it."""
    quieten_opencv()
    backend = _BACKENDS.get(sys.platform, cv2.CAP_ANY)
    capture = cv2.VideoCapture(int(source), backend) if source.isdecimal() else cv2.VideoCapture(source, backend)
    if not capture.isOpened():
        advice = "check that it is plugged in and not in use" + _PERMISSIONS.get(sys.platform, "")
        raise VisionError(f"camera {source}: cannot be opened; {advice}")
    capture.set(cv2.CAP_PROP_FOURCC, MJPG)  # the usual YUYV gives a third of the frames
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, width)
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, height)
    if backend == cv2.CAP_DSHOW:  # it forgets the format when the size is set
        capture.set(cv2.CAP_PROP_FOURCC, MJPG)
    given = round(capture.get(cv2.CAP_PROP_FRAME_WIDTH)), round(capture.get(cv2.CAP_PROP_FRAME_HEIGHT))
    if given != (width, height):
        log.warning("camera %s gives %dx%d, not the %dx%d asked for", source, *given, width, height)
    form, is_v4l2 = BGR, backend == cv2.CAP_V4L2
    if is_v4l2 and round(capture.get(cv2.CAP_PROP_FOURCC)) != MJPG:
        log.warning("camera %s does not give MJPG, so it may give too few frames to follow a throw", source)
    elif is_v4l2 and capture.set(cv2.CAP_PROP_CONVERT_RGB, 0):  # frames then come as they were sent
        form = JPEG
    controls = Controls(capture, form, tuning) if tuning and is_v4l2 else None
    return newest(f"camera {source}", _settled_packets(capture, form, controls), form)


def _settled_packets(capture: cv2.VideoCapture, form: Format, controls: Controls | None) -> Iterator[Array]:
    with closing(packets(capture)) as source:
        try:
            if controls:
                controls.unlock()
            settled_at = time.monotonic() + SETTLE_SECONDS
            pictures = (form.decode(data) for data in source if time.monotonic() >= settled_at)
            settled = next((picture for picture in pictures if picture is not None), None)
            if controls and settled is not None:
                controls.lock(settled)
            for data in source:
                if controls:
                    controls.follow_tuning()
                yield data
        finally:
            if controls:
                controls.unlock()  # a camera keeps its modes, and the next program expects the automatic ones
