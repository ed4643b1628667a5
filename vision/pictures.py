"""Opens image files as people really save them."""

import math
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
import pi_heif
from PIL import Image, ImageOps, UnidentifiedImageError

from vision.arrays import Picture
from vision.errors import VisionError
from vision.sighting import SeenDie

MAX_PIXELS = 50_500_000  # a "50-megapixel" sensor has a little more
_MAX_READ_PIXELS = 16_000_000
_MIN_DIE_PX = 40


@dataclass(frozen=True)
class Photo:
    picture: Picture
    reduction: int  # the file's pixels to one of the picture's, along each side

    def at_full_size(self, dice: Iterable[SeenDie]) -> list[SeenDie]:
        """Dice seen in `picture`, in the file's pixels."""
        zoom, shift = self.reduction, (self.reduction - 1) / 2
        return [replace(die, x=die.x * zoom + shift, y=die.y * zoom + shift, size=die.size * zoom) for die in dice]


def check_file(path: Path) -> None:
    """Refuse a path that holds nothing to decode."""
    try:
        if path.is_dir():
            raise VisionError(f"{path}: this is a folder; name the files in it")
        with path.open("rb") as file:
            if not file.read(1):
                raise VisionError(f"{path}: the file is empty; copy or export it again")
    except FileNotFoundError:
        raise VisionError(f"{path}: no such file; check the path") from None
    except OSError as error:
        raise VisionError(f"{path}: {error.strerror}; check the path and its permissions") from None
    except ValueError:
        raise VisionError(f"{str(path)!r}: no file can have this name; check the path") from None


def too_large(path: Path) -> VisionError:
    return VisionError(f"{path}: larger than {MAX_PIXELS // 10**6} megapixels; save a smaller copy")


def load_picture(path: Path) -> Picture:
    """The picture as it is meant to be seen: turned by its EXIF tag, 8 bits deep, and opaque."""
    return _load(path, reducible=False).picture


def load_photo(path: Path, die_px: float | None = None) -> Photo:
    """As `load_picture`, but a huge one is decoded at half size, unless its dice are known to be too small for that."""
    return _load(path, reducible=not die_px or die_px >= 2 * _MIN_DIE_PX)


def _load(path: Path, reducible: bool) -> Photo:
    def reduction(size: tuple[int, int]) -> int:
        if math.prod(size) > MAX_PIXELS:
            raise too_large(path)
        return 2 if reducible and math.prod(size) > _MAX_READ_PIXELS and min(size) > 1 else 1

    check_file(path)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Pillow's remarks on size and odd tags; our limit is lower
            try:
                return _decode(path, reduction)
            except UnidentifiedImageError:
                # pi_heif also claims AVIF files, which only Pillow can decode, so it is asked second.
                if pi_heif.is_supported(path):
                    return _decode_heif(path, reduction)
                raise
    except Image.DecompressionBombError:
        raise too_large(path) from None
    except UnidentifiedImageError:
        raise VisionError(f"{path}: not a picture that can be read; save it as JPEG or PNG") from None
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError):
        raise VisionError(f"{path}: the picture is cut short or damaged; copy or export it again") from None


def _decode_heif(path: Path, reduction: Callable[[tuple[int, int]], int]) -> Photo:
    """Not through Pillow, which would hold a second copy at full size. The decoder turns it upright."""
    file = pi_heif.open_heif(path, bgr_mode=True)
    factor = reduction(file.size)
    picture = cv2.resize(np.asarray(file), None, fx=1 / factor, fy=1 / factor, interpolation=cv2.INTER_AREA)
    return Photo(np.ascontiguousarray(picture[:, :, :3]), factor)


def _decode(path: Path, reduction: Callable[[tuple[int, int]], int]) -> Photo:
    with Image.open(path) as image:
        factor, (width, height) = reduction(image.size), image.size
        size = (width // factor, height // factor)
        image.draft(None, size)  # a JPEG is then decoded at that size
        small = _reduced(image, factor) if image.width > size[0] + 1 else image
        ImageOps.exif_transpose(small, in_place=True)
        return Photo(_flatten(small), factor)


def _reduced(image: Image.Image, factor: int) -> Image.Image:
    """Frees the original. Palettes and deep or clear pixels are sampled, as averaging them takes a full copy."""
    size = (image.width // factor, image.height // factor)
    small = image.resize(size, Image.Resampling.NEAREST) if image.mode not in ("RGB", "L") else image.reduce(factor)
    image.close()
    return small


def _flatten(image: Image.Image) -> Picture:
    if image.mode.startswith(("I", "F")):
        # Cameras put 10, 12 or 16 bits in such a file, and Pillow would clip them all to white.
        deep = np.nan_to_num(np.asarray(image, np.float32)).clip(0)
        image = Image.fromarray((deep * (255 / (float(deep.max()) or 1))).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, (128, 128, 128)), image.convert("RGBA"))
    return cv2.cvtColor(np.asarray(image if image.mode == "RGB" else image.convert("RGB")), cv2.COLOR_RGB2BGR)
