"""The names of the backups that the tray makes by itself."""

import re
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from device.storage.data_folder import DataFolder


class Reason(StrEnum):
    EVENING = "evening"
    UPGRADE = "before-upgrade"
    RESTORE = "before-restore"
    DELETE = "before-delete"


_NAME = re.compile(rf"([0-9]{{4,9}})-({'|'.join(Reason)})-([0-9-]{{10}})\.backup")


class AutomaticBackup(NamedTuple):
    number: int  # they are numbered, since a Pi's clock can be wrong
    reason: Reason
    date: str
    path: Path


def automatic_backups(data: DataFolder) -> list[AutomaticBackup]:
    """The newest first."""
    names = filter(None, (_NAME.fullmatch(path.name) for path in data.backups.glob("*")))
    found = (AutomaticBackup(int(name[1]), Reason(name[2]), name[3], data.backups / name[0]) for name in names)
    return sorted(found, reverse=True)


def newest_backup(data: DataFolder) -> AutomaticBackup | None:
    """The one to offer after a loss. An evening's comes first, since the others hold what the GM chose to replace."""
    return min(automatic_backups(data), key=lambda each: each.reason is not Reason.EVENING, default=None)


def next_backup_path(data: DataFolder, reason: Reason) -> Path:
    number = max((each.number for each in automatic_backups(data)), default=0) + 1
    return data.backups / f"{number:04}-{reason}-{datetime.now().astimezone():%Y-%m-%d}.backup"
