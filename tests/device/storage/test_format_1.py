"""What release 0.1 stored opens with the same history, and plays on. `make_format_1.py` made the archive."""

import json
import shutil
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from config.settings import Settings
from config.settings.store import SettingsStore
from device.campaigns.service import CampaignService
from device.flow.events import Button, Press
from device.flow.machine import advance
from device.history.export import FORMATS
from device.storage import migrations
from device.storage.backups.restoring import restore_backup
from device.storage.campaign_records import all_records, party_path
from device.storage.data_folder import DataFolder
from device.storage.journal import queries
from device.storage.journal.evenings import evenings
from device.storage.journal.writer import Journal
from device.storage.migrations.values_1 import convert_notes
from rules.steps import Outcome
from tests.table import seen
from vision.sighting import Throw

ARCHIVE = Path(__file__).with_name("format_1.tar.xz")
with tarfile.open(ARCHIVE) as archive:
    EXPECTED = json.load(archive.extractfile("./expected.json"))


def unpack(folder):
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    return unpack(tmp_path_factory.mktemp("old"))


@pytest.fixture(scope="module", params=["upgraded", "restored"])
def data(request, old, tmp_path_factory):
    folder = tmp_path_factory.mktemp("new") / "data"
    if request.param == "upgraded":
        migrations.writable(shutil.copytree(old / "data", folder), Settings())
    else:
        restore_backup(folder, old / "backup")
    return DataFolder(folder)


def history(folder, campaign):
    return [json.loads(line) for line in FORMATS["json"](queries.read_history(folder, campaign))]


def kept_keys(new, old):
    """`new` without what later releases have added."""
    if isinstance(new, dict) and isinstance(old, dict):
        return {key: kept_keys(value, old[key]) for key, value in new.items() if key in old}
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return [kept_keys(*pair) for pair in zip(new, old, strict=True)]
    return new


def levels(state):
    found = {card.id: {each.key: each.level for each in card.gauges} for card in state.game.roster(state.notes)}
    return json.loads(json.dumps(found))


def test_every_history_is_the_same(data):
    for campaign, expected in EXPECTED.items():
        told = [{key: value for key, value in fact.items() if key != "changes"} for fact in expected["history"]]
        assert kept_keys(history(data.path, campaign), told) == told, campaign


@pytest.mark.parametrize("campaign", EXPECTED)
def test_the_action_in_progress_ends_as_it_would_have(data, campaign):
    expected = EXPECTED[campaign]
    with closing(Journal(data.path)) as journal:
        store = SettingsStore(None, data.settings_changes, Settings())
        state = CampaignService(data, journal, store).start(campaign, None, None)
    assert (state.screen.notice, state.game.name, len(state.play.undoable)) == ("", expected["game"], expected["undos"])
    assert kept_keys(levels(state), expected["levels"]) == expected["levels"]

    for move in expected["then"]["moves"]:
        assert state.progress.next.key == move["key"]
        if "dice" in move:
            state, _ = advance(state, Throw(seen(" ".join(f"d{n}={face}" for n, face in move["dice"])), 960, 540))
        else:
            answer = move["answer"]
            state = state.with_answer(move["key"], tuple(answer) if isinstance(answer, list) else answer)
    assert isinstance(state.progress.next, Outcome)
    state, _ = advance(state, Press(Button.OK, state.screen.number))

    def thrown(fact):
        return fact["kind"], fact["number"], [[die["value"] for die in pool["dice"]] for pool in fact["pools"]]

    assert thrown(state.status.unsaved[0].as_json()) == thrown(expected["then"]["fact"])
    assert kept_keys(levels(state), expected["then"]["levels"]) == expected["then"]["levels"]


def test_a_command_that_only_looks_leaves_the_old_folder_as_it_is(old, dicetray):
    def stored():
        return {path: path.read_bytes() for path in (old / "data").rglob("*") if path.suffix in (".sqlite", ".json")}

    before = stored()
    summaries = [fact["summary"] for fact in dicetray("history", "--data", old / "data", "--json").records]
    assert (summaries, stored()) == ([fact["summary"] for fact in EXPECTED["main"]["history"]], before)


def test_the_upgrade_first_makes_a_backup_in_the_old_format(old, tmp_path):
    data = DataFolder(migrations.writable(shutil.copytree(old / "data", tmp_path / "data")))

    def rows(path):
        with closing(sqlite3.connect(path)) as database:
            tables = (
                database.execute(f"SELECT * FROM {name} ORDER BY 1, 2") for name in ("facts", "files", "campaigns")
            )
            return database.execute("PRAGMA user_version").fetchone(), [table.fetchall() for table in tables]

    [backup] = data.backups.iterdir()
    assert rows(backup) == rows(old / "backup")


def test_a_damaged_old_journal_is_salvaged_and_reported(old, tmp_path, play):
    data = DataFolder(shutil.copytree(old / "data", tmp_path / "data"))
    data.journal.write_bytes(damaged := bytes(4096) + data.journal.read_bytes()[4096:])
    play("expect Journal was damaged", "--data", data.path)
    assert len(history(data.path, "main")) == len(EXPECTED["main"]["history"])
    assert (data.path / "journal.damaged-1.sqlite").read_bytes() == damaged


def test_what_was_shared_becomes_each_campaign_s_own(tmp_path):
    """The first release had no campaign folders and no evenings. The next had one set of rules and colours."""
    data = DataFolder(shutil.copytree(ARCHIVE.with_name("first_release"), tmp_path / "data"))
    with closing(sqlite3.connect(data.journal)) as database, database:
        database.execute("INSERT INTO campaigns SELECT 'two', game, NULL FROM campaigns")
        later = "datetime(time, (number > 1) || ' days')"
        database.execute(f"INSERT INTO facts SELECT 'two', number, {later}, undoes, body FROM facts")
    data.gm_colours.write_text('{"version": 1, "shown": {"": [[1, 2, 3]], "ada": [[9, 9, 9]]}}')
    migrations.writable(data.path, Settings(rules={"sets": {"d10_zero": "zero"}}))

    assert [party_path(data, name, "") for name in ("main", "two")] == [data.party, data.campaign("two").party]
    assert data.campaign("two").party.read_text("utf-8") == data.party.read_text("utf-8")
    assert [record.rules["d10_zero"] for record in all_records(data)] == ["zero", "zero"]
    owners = [list(json.loads(path.read_bytes())["shown"]) for path in (data.gm_colours, data.campaign("two").colours)]
    assert owners == [[""], ["ada"]]
    with queries.open_readonly(data.path) as database:
        assert [(each.first, each.last) for each in evenings(database, "two")] == [(1, 1), (2, 3)]


def test_event_chart_s_spells_and_poisons_become_two_lists():
    old = {
        "damage": 3,
        "spell": 12,
        "later_spells": [5],
        "poison": 40,
        "saves": 1,
        "later_poisons": [[7, 0, "Neurotoxin"]],
    }
    notes = convert_notes("event-chart", {"hurts/ada": old, "hurts/boar#1": None})
    save = "Ingested poison"
    lists = {"spells": [[1, 12, 0, save], [2, 5, 0, save]], "poisons": [[1, 40, 1, save], [2, 7, 0, "Neurotoxin"]]}
    assert notes == {"hurts/ada": {"damage": 3, **lists}, "hurts/boar#1": None}
