"""Every file that the tray stores. Backup, restore, migration and the manual's list all follow from this."""

import hashlib
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Self, overload

FORMAT = 2  # of the folder as a whole, which is that of its journal


@dataclass(frozen=True)
class StoredFile:
    """On a folder's class it is this description, and on an instance it is the file's path.

    `name` may have a `*` in it. A name that ends in `/` is a folder, and stands for the files in it.
    """

    name: str
    holds: str  # for the manual
    _: KW_ONLY
    backed_up: bool  # a restore replaces the files that are, and leaves the others alone
    version: int | None = None  # None where the user writes it, or it has no format

    @overload
    def __get__(self, folder: None, owner: type) -> Self: ...

    @overload
    def __get__(self, folder: "_Folder", owner: type) -> Path: ...

    def __get__(self, folder: "_Folder | None", owner: type) -> Self | Path:
        return self if folder is None else folder.path / self.name

    @property
    def pattern(self) -> str:
        return f"{self.name}*" if self.name.endswith("/") else self.name


class _Folder:
    path: Path

    @classmethod
    def listing(cls) -> list[StoredFile]:
        return [each for each in vars(cls).values() if isinstance(each, StoredFile)]


class DataFolder(_Folder):
    journal = StoredFile("journal.sqlite", "Every campaign's [record](record.md)", backed_up=True, version=FORMAT)
    party = StoredFile("party.toml", "The first campaign's party", backed_up=True)
    charts = StoredFile("*.csv", "Its charts", backed_up=True)
    unreadable_party = StoredFile("party.damaged", "A party that could not be read", backed_up=False)
    current_campaign = StoredFile("campaigns/current.json", "The campaign last chosen", backed_up=True, version=1)
    settings_changes = StoredFile("settings-changes.json", "Settings saved on the page", backed_up=True)
    gm_colours = StoredFile("dice-colours.json", "The GM's dice colours", backed_up=True, version=1)
    lessons = StoredFile("lessons.sqlite", "Taught dice", backed_up=True, version=2)
    calibration = StoredFile("camera.json", "The tray's outline", backed_up=True, version=1)
    focus = StoredFile("camera-focus.json", "Focus and exposure", backed_up=True)
    rules_seen = StoredFile("rules-seen.json", "The settings file's house rules", backed_up=False, version=1)
    gm_token = StoredFile("page-token", "The GM's token", backed_up=False)
    foundry_token = StoredFile("foundry-token", "Foundry's token", backed_up=False)
    player_tokens = StoredFile("players.json", "The players' tokens", backed_up=False, version=1)
    discord_outbox = StoredFile("discord.json", "What has been posted", backed_up=False, version=1)
    discord_pictures = StoredFile("discord-pictures/", "Pictures to post", backed_up=False)
    clips = StoredFile("clips/", "Saved clips", backed_up=False)
    photos = StoredFile("photos/", "Photos of dice", backed_up=False)
    warnings = StoredFile("warnings.log", "Recent warnings", backed_up=False)
    older_warnings = StoredFile("warnings.log.1", "Older warnings", backed_up=False)
    backups = StoredFile("backups/", "Automatic backups", backed_up=False)
    cache = StoredFile("cache/", "Totals, safe to delete", backed_up=False)
    damaged_journals = StoredFile("journal.damaged-*", "Damaged journals", backed_up=False)
    in_use = StoredFile("journal.in-use", "Marks that facts were saved", backed_up=False)
    not_saved = StoredFile("journal.not-saved", "Marks NOT SAVED", backed_up=False)
    lock = StoredFile("tray.lock", "Keeps a second tray out", backed_up=False)

    def __init__(self, path: Path) -> None:
        self.path = path

    def campaign(self, name: str) -> "CampaignFolder":
        """Its folder is named by a hash, since a campaign's name may be any text."""
        return CampaignFolder(self.path / CAMPAIGNS / hashlib.sha256(name.encode()).hexdigest()[:12])

    def campaign_folders(self) -> list["CampaignFolder"]:
        return [CampaignFolder(path) for path in sorted((self.path / CAMPAIGNS).glob("*")) if path.is_dir()]

    def files(self) -> Iterator[tuple[Path, StoredFile]]:
        """The listed files that exist."""
        for pattern, stored in _PATTERNS.items():
            for path in sorted(self.path.glob(pattern)):
                if path.is_file() and not path.name.startswith("."):
                    yield path, stored


class CampaignFolder(_Folder):
    """These files follow their campaign when it is renamed, and go when it is deleted."""

    record = StoredFile("campaign.json", "Its name, game and house rules", backed_up=True, version=FORMAT)
    party = StoredFile("party.toml", "Its party", backed_up=True)
    charts = StoredFile("*.csv", "Its charts", backed_up=True)
    unreadable_party = StoredFile("party.damaged", "A party that could not be read", backed_up=False)
    last_good_party = StoredFile("last-good-party.toml", "The party as last played", backed_up=True)
    last_good_charts = StoredFile("last-good-charts/", "The charts as last played", backed_up=True)
    game = StoredFile("game.toml", "Its house game", backed_up=True)
    colours = StoredFile("dice-colours.json", "Its players' dice colours", backed_up=True, version=1)
    discord_posts = StoredFile("discord-posts.json", "The ids of its Discord posts", backed_up=True, version=1)

    def __init__(self, path: Path) -> None:
        self.path = path


CAMPAIGNS = "campaigns"
_PATTERNS = {each.pattern: each for each in DataFolder.listing()} | {
    f"{CAMPAIGNS}/*/{each.pattern}": each for each in CampaignFolder.listing()
}


def described(name: str) -> StoredFile | None:
    """The entry for a path within the data folder, written with `/`. None if it is not a stored file."""
    parts = name.split("/")
    for pattern, stored in _PATTERNS.items():
        if len(wanted := pattern.split("/")) == len(parts) and all(map(fnmatchcase, parts, wanted)):
            return stored
    return None
