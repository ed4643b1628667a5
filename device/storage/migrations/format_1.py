"""A data folder of format 1, which releases up to 0.1 wrote: its files, its backup, and its conversion."""

import json
import shutil
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, suppress
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

from config.errors import ConfigError
from config.files.text import read_text
from config.files.toml_file import TomlFile
from config.files.writing import Content, Restricted, write_together
from config.party.copying import chart_copies, chart_paths, party_files
from device.storage.backups.catalogue import Reason, next_backup_path
from device.storage.backups.contents import database_bytes, name_within
from device.storage.backups.making import write_database
from device.storage.campaign_records import DEFAULT_CAMPAIGN, CampaignRecord, read_record
from device.storage.data_folder import CampaignFolder, DataFolder
from device.storage.journal import queries
from device.storage.journal.files import (
    connect_readonly,
    is_damage,
    keep_damaged,
    replacing,
    staged_copy,
    write_ahead_log,
)
from device.storage.journal.schema import empty_journal, scratch_database
from device.storage.json_file import json_bytes
from device.storage.migrations.detection import has_old_journal, has_old_lessons, is_old_record, loose_json
from device.storage.migrations.journal_1 import convert_journal
from rules.registry import GAMES

if TYPE_CHECKING:
    from config.settings import Settings

_NAMED = (
    "party.toml",
    "lessons.sqlite",
    "settings-changes.json",
    "camera.json",
    "camera-focus.json",
    "dice-colours.json",
)
_OUTSIDE_PARTY = "party-from-settings"  # in a backup: the party that the settings named
_FOLDERS = ("campaigns", _OUTSIDE_PARTY)
_GM = ""  # as an owner of dice
_LESSONS = """
ALTER TABLE lessons ADD COLUMN symbol TEXT NOT NULL DEFAULT '';
ALTER TABLE lessons ADD COLUMN taught INTEGER NOT NULL DEFAULT 1;
UPDATE lessons SET taught = 0 WHERE origin GLOB '* fact [0-9]*';
PRAGMA user_version = 2;
"""

Changes = dict[Path, Content]


def _may_be_in_backup(name: str) -> bool:
    path = PurePosixPath(name)
    if str(path) != name or path.is_absolute() or any(part.startswith(".") for part in path.parts):
        return False
    in_folder = len(path.parts) > 1 and path.parts[0] in _FOLDERS
    listed = name in _NAMED or in_folder or path.suffix.lower() in (".csv", ".tsv", ".txt")
    return listed and name.isprintable() and not {"\\", ":"} & set(name)


def _files(data: DataFolder) -> list[Path]:
    paths = [data.path / name for name in _NAMED]
    paths += [path for name in _FOLDERS for path in (data.path / name).rglob("*")]
    with suppress(ConfigError):
        paths += [path for path in chart_paths(TomlFile(data.party)).values() if ".." not in path.parts]
    return [path for path in paths if path.is_file() and path.is_relative_to(data.path)]


def files_of_backup(database: sqlite3.Connection) -> Iterator[tuple[str, bytes]]:
    for name, content in database.execute("SELECT name, CAST(data AS BLOB) FROM files"):
        if not (isinstance(name, str) and _may_be_in_backup(name)):
            raise sqlite3.DatabaseError(f"it holds {name!r}")
        yield name, content


def back_up(data: DataFolder) -> None:
    """In format 1. A journal that cannot be copied is left out, since `convert` keeps a damaged one as it is."""
    files = {path: database_bytes(path) if path == data.lessons else path.read_bytes() for path in _files(data)}
    if data.settings_changes in files:
        changes = {key: each for key, each in loose_json(data.settings_changes).items() if key != "discord.webhook"}
        files[data.settings_changes] = json.dumps(changes).encode()
    # Format 1 cannot restore a name with these signs, which only a house game's file can have.
    rows = [(name_within(data, path).replace(":", "_").replace("\\", "_"), each) for path, each in files.items()]

    def write(copy: sqlite3.Connection) -> None:
        with copy:
            copy.execute("DROP TABLE IF EXISTS files")
            copy.execute("CREATE TABLE files (name TEXT PRIMARY KEY, data BLOB NOT NULL)")
            copy.executemany("INSERT OR REPLACE INTO files VALUES (?, ?)", (r for r in rows if _may_be_in_backup(r[0])))
        data.backups.mkdir(exist_ok=True)
        write_database(copy, next_backup_path(data, Reason.UPGRADE))

    try:
        with connect_readonly(data.journal) as database, closing(scratch_database()) as copy:
            database.backup(copy)
            write(copy)
    except (sqlite3.DatabaseError, ValueError) as error:
        if data.journal.exists() and not is_damage(error):
            raise
        with closing(scratch_database()) as copy:
            write(copy)


def copy_folder(data: DataFolder, copy: DataFolder) -> None:
    """All that reading needs, with each party's charts wherever they are."""
    for path in (*_files(data), *filter(Path.exists, (data.journal, write_ahead_log(data.journal)))):
        (target := copy.path / name_within(data, path)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, target)
    for party in (data.party, *(folder.party for folder in data.campaign_folders())):
        for path, content in _party_copy(party, copy.path / name_within(data, party)).items():
            path.write_bytes(content)


def convert(data: DataFolder, settings: "Settings | None", *, is_backup: bool = False) -> str:
    """Changes whichever files are of format 1. Returns a report if the journal was damaged."""
    changes, report, outside = Changes(), "", data.path / _OUTSIDE_PARTY / "party.toml"
    with ExitStack() as stack:
        if has_old_journal(data):
            games = {record["name"]: record["game"] for record in _old_records(data)}
            database, report = convert_journal(data.journal, games)
            stack.enter_context(closing(database))
            changes |= replacing(data.journal, stack.enter_context(staged_copy(database, data.journal)))
            if report:
                keep_damaged(data)
        else:
            database = stack.enter_context(closing(empty_journal()))
        changes |= _campaigns(data, database, settings, outside if outside.exists() and is_backup else None)
        changes |= _lessons(data) | _settings_changes(data)
        changes |= dict.fromkeys(data.cache.glob("*"))
        changes |= dict.fromkeys(filter(Path.is_file, outside.parent.rglob("*"))) if is_backup else {}
        write_together(data.path, changes)
    return report


def _old_records(data: DataFolder) -> list[dict[str, Any]]:
    records = (loose_json(folder.record) for folder in data.campaign_folders())
    return [
        each
        for each in records
        if is_old_record(each) and isinstance(each["name"], str) and isinstance(each["game"], str)
    ]


def _campaigns(
    data: DataFolder, database: sqlite3.Connection, settings: "Settings | None", outside: Path | None
) -> Changes:
    """Every campaign gets a record, its own house rules and colours, and a party that no other has."""
    played = {each.name: each.game for each in queries.campaigns(database) if not read_record(data, each.name)}
    old: dict[str, dict[str, Any]] = {name: {"game": game, "own_party": False} for name, game in played.items()}
    old |= {record["name"]: record for record in _old_records(data)}
    first = settings.table.campaign if settings else DEFAULT_CAMPAIGN
    configured = settings.table.party if settings else ""
    changes, shared, shared_is_taken = Changes(), outside or Path(configured or data.party), bool(outside)
    for name in sorted(old, key=lambda name: name != first):
        folder, game = data.campaign(name), played.get(name) or old[name]["game"]
        own_party = bool(old[name]["own_party"]) or folder.party.exists()
        changes |= _last_good_charts(folder, folder.party if own_party else shared)
        if not own_party and not configured:
            copy = _party_copy(shared, folder.party) if shared_is_taken else {}
            changes, own_party, shared_is_taken = changes | dict(copy), bool(copy), True
        rules = _house_rules(data, game, settings, _last_rulings(database, name))
        changes |= CampaignRecord(name, game, own_party, rules).as_change(data) | _game_file(folder)
    return changes | _colours(data, list(old)) | _discord_posts(data, list(old))


def _party_copy(source: Path, target: Path) -> Mapping[Path, bytes]:
    try:
        return party_files(TomlFile(source), target)
    except ConfigError:
        return {target: source.read_bytes()} if source.is_file() else {}


def _last_good_charts(folder: CampaignFolder, party: Path) -> Mapping[Path, bytes]:
    with suppress(ConfigError):
        return chart_copies(TomlFile(party, read_text(folder.last_good_party)), folder.last_good_charts)
    return {}


def _game_file(folder: CampaignFolder) -> Changes:
    """It was in `game/`, under the name that the group gave it."""
    old = sorted((folder.path / "game").glob("*.toml"))
    return {folder.game: old[0].read_bytes(), **dict.fromkeys(old)} if old else {}


def _last_rulings(database: sqlite3.Connection, campaign: str) -> Mapping[str, Any]:
    facts = (entry.fact for entry in queries.history(database, campaign, newest_first=True))
    return next((fact.rulings for fact in facts if fact.undoes is None), {})


def _house_rules(data: DataFolder, game: str, settings: "Settings | None", last: Mapping[str, Any]) -> dict[str, Any]:
    """They were the tray's. A backup has no settings file, but its last fact says which were in force."""
    if game not in GAMES:
        return {}
    from_file = dict(vars(settings.rulings(game)) if settings else last)
    rules = dict(from_file)
    for key, change in loose_json(data.settings_changes).items():
        if (rule := key.removeprefix(f"rules.{game}.")) != key and isinstance(change, dict) and "value" in change:
            lapsed = settings and from_file.get(rule) != change.get("file_value")
            rules |= {} if lapsed else {rule: change["value"]}
    return rules


def _settings_changes(data: DataFolder) -> Changes:
    old = loose_json(data.settings_changes)
    kept = {key: each for key, each in old.items() if not key.startswith("rules.")}
    return {data.settings_changes: Restricted(json.dumps(kept, indent=2).encode(), 0o600)} if kept != old else {}


def _colours(data: DataFolder, campaigns: list[str]) -> Changes:
    """They were all the tray's. Each campaign gets the players', and uses those of its own characters."""
    shown = loose_json(data.gm_colours).get("shown")
    if not isinstance(shown, dict) or not (players := {owner: each for owner, each in shown.items() if owner != _GM}):
        return {}
    gms = {owner: each for owner, each in shown.items() if owner == _GM}
    changes: Changes = {data.gm_colours: json_bytes(DataFolder.gm_colours, {"shown": gms})}
    content = json_bytes(CampaignFolder.colours, {"shown": players})
    return changes | {data.campaign(name).colours: content for name in campaigns}


def _discord_posts(data: DataFolder, campaigns: list[str]) -> Changes:
    outbox, changes = loose_json(data.discord_outbox), Changes()
    for name in campaigns:
        with suppress(LookupError, TypeError):
            posts = {"webhook": outbox["webhook"], "messages": outbox["campaigns"][name]["messages"]}
            changes[data.campaign(name).discord_posts] = json_bytes(CampaignFolder.discord_posts, posts)
    return changes


def _lessons(data: DataFolder) -> Changes:
    if not has_old_lessons(data):
        return {}
    with closing(sqlite3.connect(":memory:")) as lessons:
        lessons.deserialize(database_bytes(data.lessons))
        try:
            lessons.executescript(_LESSONS)
        except sqlite3.DatabaseError:  # the backup has the damaged file
            return replacing(data.lessons, None)
        return replacing(data.lessons, None) | {data.lessons: lessons.serialize()}
