"""Which Discord message shows which fact. It is backed up with its campaign, so an undo after a restore finds it."""

import hashlib
import logging

from config.errors import ConfigError
from config.files.writing import write_atomically
from device.storage.data_folder import CampaignFolder, DataFolder
from device.storage.json_file import json_bytes, read_json

log = logging.getLogger(__name__)
_MAX_MESSAGES = 500  # as far back as undo reaches


def address_hash(address: str) -> str:
    """Stored in place of the address, which is a secret, to notice a change."""
    return hashlib.sha256(address.encode()).hexdigest()[:16]


class PostIds:
    """The file is read at each use, since a restore may have replaced it."""

    def __init__(self, data: DataFolder, address: str) -> None:
        self._data, self._webhook = data, address_hash(address)

    def of(self, campaign: str) -> dict[int, str]:
        """Message ids, by the fact's number."""
        found = read_json(
            self._data.campaign(campaign).discord_posts,
            lambda stored: {
                int(n): str(id_) for n, id_ in stored["messages"].items() if stored["webhook"] == self._webhook
            },
        )
        return found or {}

    def add(self, campaign: str, number: int, message: str) -> None:
        messages = dict([*self.of(campaign).items(), (number, message)][-_MAX_MESSAGES:])
        stored = json_bytes(CampaignFolder.discord_posts, {"webhook": self._webhook, "messages": messages})
        try:
            write_atomically(self._data.campaign(campaign).discord_posts, stored, make_folder=True)
        except ConfigError as error:
            log.warning("%s; if roll %d is undone, its post will not be struck out", error, number)
