"""A camera on the network, such as a phone's camera app: MJPEG over HTTP, or RTSP."""

from collections.abc import Iterator
from contextlib import closing

import cv2

from vision.cameras.capture import MJPG, packets
from vision.cameras.formats import BGR, JPEG
from vision.cameras.latest_frame import SILENT_SECONDS, newest
from vision.errors import VisionError
from vision.reading.crops import shrink
from vision.video import quieten_opencv
from vision.watcher import Frame

OPEN_SECONDS = 5.0
_MAX_WIDTH = 1920  # more costs time and reads no better
_ADVICE = "check that the camera app is running and in front, and that both are on one network"


def stream_frames(address: str, name: str) -> Iterator[Frame]:
    """`name` is for messages, since the address may hold a password."""
    quieten_opencv()
    options = {
        cv2.CAP_PROP_OPEN_TIMEOUT_MSEC: round(OPEN_SECONDS * 1000),
        cv2.CAP_PROP_READ_TIMEOUT_MSEC: round(SILENT_SECONDS * 1000),
        cv2.CAP_PROP_N_THREADS: 1,  # each further thread holds a frame back
    }
    capture = cv2.VideoCapture(address, cv2.CAP_FFMPEG, [each for pair in options.items() for each in pair])
    if not capture.isOpened():
        raise VisionError(f"camera {name}: gives no video; check the address and any password; {_ADVICE}")
    # Undecoded, because OpenCV keeps the first frame's size when a phone is turned.
    undecoded = round(capture.get(cv2.CAP_PROP_FOURCC)) == MJPG and capture.set(cv2.CAP_PROP_FORMAT, -1)
    form = JPEG if undecoded else BGR
    # A video encoder sends a still scene as the very same picture, so repeats are no sign of a freeze.
    with closing(newest(f"camera {name}", packets(capture), form, advice=_ADVICE, may_repeat=True)) as frames:
        for frame in frames:
            picture = frame.picture
            if picture.shape[0] > picture.shape[1]:  # a phone that looks straight down cannot tell which way is up
                picture = cv2.rotate(picture, cv2.ROTATE_90_COUNTERCLOCKWISE)
            yield Frame(shrink(picture, min(1, _MAX_WIDTH / picture.shape[1])), frame.time)
