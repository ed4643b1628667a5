"""What the cameras that OpenCV opens have in common."""

from collections.abc import Generator

import cv2

from vision.arrays import Array

MJPG = cv2.VideoWriter.fourcc(*"MJPG")


def packets(capture: cv2.VideoCapture) -> Generator[Array, None, None]:
    """Until the camera stops. It is then released."""
    try:
        while (read := capture.read())[0]:
            yield read[1]
    finally:
        capture.release()
