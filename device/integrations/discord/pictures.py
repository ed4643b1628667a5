"""Pictures of the dice for posts: in memory from the throw, and on disk from its confirmation until it is posted."""

import hashlib
import logging
from collections import OrderedDict
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path

import cv2
import numpy as np

from config.errors import ConfigError
from config.files.writing import write_atomically
from device.flow.model.action import Action
from vision.arrays import Picture
from vision.cameras.calibration import Floor, floor_box
from vision.reading.crops import shrink

log = logging.getLogger(__name__)
_LONG_SIDE, _QUALITY = 800, 80
_MAX_A_POST = 10  # Discord's limit
_MAX_DICE, _MAX_FILES = 400, 1000  # remembered in memory; waiting on disk


def floor_jpeg(picture: Picture, floor: Floor) -> bytes:
    """All that is outside the tray's outline is cut off or blacked out."""
    mask = np.zeros(picture.shape[:2], np.uint8)
    cv2.fillPoly(mask, [(np.array(floor) * picture.shape[1::-1]).astype(np.int32)], (255,))
    inside = np.where(mask[..., None], picture, 0)[floor_box(floor, picture, 0)]
    small = shrink(inside, min(1, _LONG_SIDE / max(inside.shape[:2])))
    return cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, _QUALITY])[1].tobytes()


class PictureStore:
    def __init__(self, folder: Path) -> None:
        self._folder, self._order = folder, count()
        self._by_crop: OrderedDict[str, tuple[int, bytes]] = OrderedDict()

    def remember(self, crops: Iterable[str], picture: Picture, floor: Floor) -> None:
        """`crops` are the names that the camera gave to the dice of a throw."""
        self._by_crop.update(dict.fromkeys(filter(None, crops), (next(self._order), floor_jpeg(picture, floor))))
        while len(self._by_crop) > _MAX_DICE:
            self._by_crop.popitem(last=False)

    def keep(self, campaign: str, number: int, action: Action) -> None:
        """Store the last picture of each of the action's throws."""
        throws: dict[int, tuple[int, bytes]] = {}
        for die in (die for entry in action.entries.values() for die in entry.dice if die.crop in self._by_crop):
            throws[die.handful] = max(self._by_crop[die.crop], throws.get(die.handful, (-1, b"")))
        self.discard(campaign, number)
        if len(list(self._folder.glob("*.jpg"))) >= _MAX_FILES:
            return
        try:
            for index, (_, jpeg) in enumerate(sorted(set(throws.values()))[:_MAX_A_POST]):
                write_atomically(self._folder / f"{_stem(campaign, number)}-{index}.jpg", jpeg, make_folder=True)
        except ConfigError as error:
            log.warning("%s; the roll is posted without its picture", error)

    def read(self, campaign: str, number: int) -> list[bytes]:
        with suppress(OSError):
            return [path.read_bytes() for path in sorted(self._folder.glob(f"{_stem(campaign, number)}-*.jpg"))]
        return []

    def discard(self, campaign: str, number: int) -> None:
        self._delete(f"{_stem(campaign, number)}-*.jpg")

    def discard_all(self) -> None:
        self._delete("*.jpg")

    def _delete(self, pattern: str) -> None:
        with suppress(OSError):
            for path in self._folder.glob(pattern):
                path.unlink()


def _stem(campaign: str, number: int) -> str:
    return f"{hashlib.sha256(campaign.encode()).hexdigest()[:12]}-{number}"
