import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from config.files.paths import example_party
from config.settings.store import open_store
from device.storage.data_folder import DataFolder
from device.storage.journal.writer import Journal
from tests.table import Table

FIRST_RELEASE = Path(__file__).with_name("first_release")
CHECK = "throw d6=3 d6=3\nthrow d8=2\npress ok\n"
WEBHOOK = "https://discord.invalid/api/webhooks/1/SECRET"


@pytest.fixture
def data(tmp_path):
    return shutil.copytree(FIRST_RELEASE, tmp_path / "data")


def count(dicetray, data):
    return len(dicetray("history", "--data", data, "--json").records)


def test_one_file_moves_a_whole_tray(dicetray, play, data, tmp_path):
    play("hold ok", "--data", data, "--campaign", "Tuesdays", "--system", "event-chart")
    [folder] = [path.parent for path in data.glob("campaigns/*/campaign.json") if "Tuesdays" in path.read_text()]
    shutil.copytree(example_party("event-chart").parent, folder, dirs_exist_ok=True)
    assert dicetray("backup", tmp_path / "copy", "--data", data).status == 0
    assert dicetray("restore", tmp_path / "copy", "--data", new := tmp_path / "new").status == 0
    for command in ("history", "lessons", "campaigns"):
        assert dicetray(command, "--data", new).out == dicetray(command, "--data", data).out != ""
    for path in (data / "party.toml", data / "camera.json", *folder.rglob("*.*")):
        assert (new / path.relative_to(data)).read_bytes() == path.read_bytes()


def test_a_backup_holds_no_secrets_and_a_restore_keeps_the_trays_own(dicetray, data, tmp_path):
    changes = {"discord.webhook": {"value": WEBHOOK, "file_value": ""}, "bridge.sound": {"value": 0, "file_value": 1}}
    (data / "settings-changes.json").write_text(json.dumps(changes))
    (data / "page-token").write_text("SECRET" * 4)
    (data / "settings.toml").write_text(f'[discord]\nwebhook = "{WEBHOOK}"')
    dicetray("backup", tmp_path / "copy", "--data", data)
    assert b"SECRET" not in (tmp_path / "copy").read_bytes()
    dicetray("restore", tmp_path / "copy", "--data", data)
    store = open_store(None, data / "settings-changes.json")
    assert (store.value("discord.webhook"), store.value("bridge.sound")) == (WEBHOOK, False)
    assert (data / "page-token").exists()


def test_a_backup_of_the_journal_alone_restores_and_leaves_the_rest(dicetray, play, data):
    play("hold ok", "--data", data)
    party = (data / "party.toml").read_bytes()
    assert dicetray("restore", FIRST_RELEASE / DataFolder.journal.name, "--data", data).status == 0
    assert (count(dicetray, data), (data / "party.toml").read_bytes()) == (3, party)


def test_what_a_kill_left_behind_does_not_spoil_a_restore(dicetray, play, tmp_path):
    data, killed = tmp_path / "data", tmp_path / "killed"
    play(CHECK, "--data", data)
    dicetray("backup", tmp_path / "copy", "--data", data)
    table = Table()
    for _ in range(20):
        table.throw("d6=3").throw("d8=2").press("ok")
    with closing(Journal(data)) as journal:
        journal.commit("main", "sets", table.facts[1:], "")
        shutil.copytree(data, killed)
    (killed / DataFolder.journal.name).unlink()
    assert (killed / f"{DataFolder.journal.name}-wal").stat().st_size
    for leftover in ("restoring.part", f".{DataFolder.journal.name}.part"):
        (killed / leftover).write_bytes(b"half a file")
    assert dicetray("restore", tmp_path / "copy", "--data", killed).status == 0
    assert play(CHECK, "--data", killed)[0]["number"] == count(dicetray, killed) == 2


@pytest.mark.parametrize("name", ["../outside.csv", "/outside.csv", "page-token", "campaigns/../../outside.csv"])
def test_a_backup_cannot_write_where_it_likes(dicetray, refused, data, tmp_path, name):
    dicetray("backup", copy := tmp_path / "copy", "--data", data)
    with closing(sqlite3.connect(copy)) as database, database:
        database.execute(
            "INSERT INTO files VALUES (?, 'x', 0)",
            (name.replace("/outside", f"{tmp_path}/outside") if name[0] == "/" else name,),
        )
    before = (data / DataFolder.journal.name).read_bytes()
    assert "use an earlier backup" in refused("restore", copy, "--data", data)
    assert ((data / DataFolder.journal.name).read_bytes(), (tmp_path / "outside.csv").exists()) == (before, False)


def test_a_cut_off_backup_is_refused(dicetray, refused, data, tmp_path):
    dicetray("backup", copy := tmp_path / "copy", "--data", data)
    copy.write_bytes(copy.read_bytes()[:-5000])
    assert "damaged" in refused("restore", copy, "--data", data)
    assert count(dicetray, data) == 3
