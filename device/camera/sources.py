"""Opens the camera that the settings name."""

import time
from collections.abc import Iterator
from pathlib import Path

from config.settings import Camera
from config.settings.camera_source import AUTO, NO_CAMERA, PI_CAMERA, is_stream, without_password
from vision.cameras.discovery import list_cameras
from vision.cameras.rpicam import pi_frames
from vision.cameras.stream import stream_frames
from vision.cameras.tuning import CameraTuning
from vision.cameras.usb import ask_for_permission, usb_frames
from vision.video import video_frames
from vision.watcher import Frame


def is_video_file(source: str) -> bool:
    return not is_stream(source) and Path(source).is_file()


def prepare_camera(camera: Camera) -> None:
    """On the main thread, before the camera's own starts."""
    if is_video_file(camera.source):
        next(video_frames(Path(camera.source)))  # a file that is no video is refused at once
    elif not is_stream(camera.source) and camera.source.casefold() != NO_CAMERA:
        ask_for_permission()


def camera_frames(camera: Camera, tuning: CameraTuning | None) -> Iterator[Frame]:
    """Timed by `time.monotonic`. Only a video file ends; a camera raises VisionError when it is lost."""
    source = camera.source
    if tuning:
        tuning.exposure_locked = False
    tuning = tuning if camera.lock else None
    if source.casefold() == AUTO:
        source = next((found.source for found in list_cameras()), "0")  # not every camera has a name
    if source.casefold() == PI_CAMERA:
        return pi_frames(camera.width, camera.height, tuning)
    if is_stream(source):
        return stream_frames(source, without_password(source))
    if is_video_file(source):
        return _in_real_time(Path(source))
    return usb_frames(source, camera.width, camera.height, tuning)


def _in_real_time(path: Path) -> Iterator[Frame]:
    began = time.monotonic()
    for frame in video_frames(path):
        time.sleep(max(0, began + frame.time - time.monotonic()))
        yield Frame(frame.picture, time.monotonic())
