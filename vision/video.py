"""A video file as a stream of frames."""

from collections.abc import Iterator
from pathlib import Path

import cv2

from vision.errors import VisionError
from vision.pictures import MAX_PIXELS, check_file, too_large
from vision.tracking.clip import Clip, is_clip
from vision.tracking.frame import Frame

_DEFAULT_FPS = 30.0
_MIN_SHARE_OF_FRAMES = 0.9  # containers only estimate their length


def quieten_opencv() -> None:
    """OpenCV writes its own complaints to standard error; ours say more."""
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)


def video_frames(path: Path) -> Iterator[Frame]:
    """Of a video, or of a clip that the tray saved."""
    return Clip(path).frames() if is_clip(path) else _decoded_frames(path)


def _decoded_frames(path: Path) -> Iterator[Frame]:
    """Times come from the file's frame rate, so the machine's speed changes nothing."""
    check_file(path)
    quieten_opencv()
    capture = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG)
    try:
        if capture.get(cv2.CAP_PROP_FRAME_WIDTH) * capture.get(cv2.CAP_PROP_FRAME_HEIGHT) > MAX_PIXELS:
            raise too_large(path)
        fps, promised = capture.get(cv2.CAP_PROP_FPS), capture.get(cv2.CAP_PROP_FRAME_COUNT)
        count = 0
        while (read := capture.read())[0]:
            yield Frame(read[1], count / (fps if 0 < fps <= 1000 else _DEFAULT_FPS))
            count += 1
    finally:
        capture.release()
    if count == 0:
        raise VisionError(f"{path}: not a video that can be read, or cut short; export it again as MP4")
    if count < _MIN_SHARE_OF_FRAMES * promised - 2:
        raise VisionError(f"{path}: the video is cut short, at frame {count} of {promised:.0f}; copy it again")
    if count == 1:
        raise VisionError(f"{path}: this is a single picture, not a video; use 'dicetray read'")
