"""Each campaign's own files in the data folder. Its facts are in the journal, which all campaigns share."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from config.errors import ConfigError
from config.files.text import TextFile, write_atomically

VERSION = 1
_FOLDER, _RECORD, _CURRENT = "campaigns", "campaign.json", "current.json"


@dataclass(frozen=True)
class CampaignFolder:
    data: Path
    name: str

    @property
    def path(self) -> Path:
        """Named by a hash, since a campaign's name may be any text."""
        return self.data / _FOLDER / hashlib.sha256(self.name.encode()).hexdigest()[:12]

    @property
    def party_path(self) -> Path:
        return self.path / "party.toml"

    @property
    def last_good_party_path(self) -> Path:
        """A copy of its party as last played, for when the party's file is broken at start-up."""
        return self.path / "last-good-party.toml"

    @property
    def game(self) -> str | None:
        """None if the campaign has never been opened by a release that keeps these folders."""
        return _read_record(self.path / _RECORD).get("game")

    @property
    def has_own_party(self) -> bool:
        return self.party_path.exists() or bool(_read_record(self.path / _RECORD).get("own_party"))

    def party_in_use(self, configured: str) -> Path:
        """Its own party, or else the shared one: that of the settings, or the data folder's."""
        return self.party_path if self.has_own_party else Path(configured or self.data / "party.toml")

    def record(self, game: str, *, own_party: bool) -> None:
        record = {"version": VERSION, "name": self.name, "game": game, "own_party": own_party}
        if record != _read_record(self.path / _RECORD):
            _write_record(self.path / _RECORD, record)

    @property
    def game_file(self) -> Path | None:
        """The campaign's copy of a house game's file."""
        return min((self.path / "game").glob("*.toml"), default=None)

    def keep_game_file(self, source: TextFile) -> None:
        """The copy keeps the file's name, which is the game's name."""
        old, copy = self.game_file, self.path / "game" / f"{source.path.stem}.toml"
        write_atomically(copy, source.text.encode(), make_folder=True)
        if old and old != copy:
            old.unlink()


def recorded_campaigns(data: Path) -> dict[str, str]:
    """The game of each campaign that has a folder, by the campaign's name."""
    records = map(_read_record, sorted((data / _FOLDER).glob(f"*/{_RECORD}")))
    return {record["name"]: record["game"] for record in records if {"name", "game"} <= record.keys()}


def current_campaign(data: Path, configured: str) -> str:
    """The one last switched to, unless the `configured` one in the settings has been changed since."""
    record = _read_record(data / _FOLDER / _CURRENT)
    return str(record.get("name", configured)) if record.get("configured") == configured else configured


def set_current_campaign(data: Path, name: str, configured: str) -> None:
    _write_record(data / _FOLDER / _CURRENT, {"version": VERSION, "name": name, "configured": configured})


def _read_record(path: Path) -> dict[str, Any]:
    """Empty if it is missing or damaged: opening the campaign writes it again."""
    try:
        record = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    if not isinstance(record, dict) or not all(isinstance(record.get(key, ""), str) for key in ("name", "game")):
        return {}
    if isinstance(version := record.get("version"), int) and version > VERSION:
        raise ConfigError(f"{path}: format {version} is newer than this dicetray, which reads {VERSION}; upgrade it")
    return record


def _write_record(path: Path, record: dict[str, Any]) -> None:
    write_atomically(path, json.dumps(record, indent=2).encode(), make_folder=True)
