"""Lists the cameras that this computer has."""

import re
import sys
from pathlib import Path
from typing import NamedTuple

from vision.cameras.rpicam import has_pi_camera

BY_ID = Path("/dev/v4l/by-id")
_NUMBERS_OFFERED = 3


class FoundCamera(NamedTuple):
    source: str  # as the settings name it
    name: str


def list_cameras() -> list[FoundCamera]:
    """The likeliest first. Only Linux names its cameras without opening them, so elsewhere they are numbers to try."""
    if sys.platform != "linux":
        return [FoundCamera(str(number), f"Camera {number + 1}") for number in range(_NUMBERS_OFFERED)]
    # A replugged camera may come back under another number, but keeps this name.
    usb = [
        FoundCamera(str(path), re.sub(r"^usb-|-video-index0$", "", path.name).replace("_", " "))
        for path in sorted(BY_ID.glob("*-video-index0"))
    ]
    return [FoundCamera("pi", "Pi Camera")] * has_pi_camera() + usb
