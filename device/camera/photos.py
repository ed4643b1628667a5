"""Photos that come from a phone's page, in place of the camera's frames."""

import tempfile
from pathlib import Path

from vision.arrays import Picture
from vision.errors import VisionError
from vision.pictures import load_photo

MAX_PHOTO_BYTES = 25_000_000


def decode_photo(data: bytes) -> Picture:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "photo")).write_bytes(data)
        try:
            return load_photo(path).picture
        except VisionError as error:
            raise VisionError(str(error).replace(str(path), "the photo")) from None
