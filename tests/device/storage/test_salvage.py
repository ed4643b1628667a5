"""The tray starts whatever has happened to its journal, and keeps every fact that can be read."""

import random
import shutil
from contextlib import closing
from dataclasses import replace

import pytest

from device.campaigns.resume import resume
from device.errors import TrayError
from device.storage.data_folder import DataFolder
from device.storage.journal import queries
from device.storage.journal.writer import Journal
from tests.table import Table, game

FACTS = 30


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    """A data folder in which Ada has Trauma 5."""
    table, folder = Table(game()).set("ada", trauma=5), tmp_path_factory.mktemp("sound")
    for _ in range(FACTS - 1):
        table.throw("d6=3 d6=3").throw("d8=2").press("ok")
    with closing(Journal(folder)) as journal:
        journal.commit("main", "sets", table.facts, "")
    return folder


@pytest.fixture
def data(sound, tmp_path):
    return shutil.copytree(sound, tmp_path / "data")


def damage(data, old, new):
    content = (data / DataFolder.journal.name).read_bytes()
    assert old in content
    (data / DataFolder.journal.name).write_bytes(content.replace(old, new, 1))


def start(data):
    with closing(Journal(data)) as journal:
        stored = journal.load("main", 500)
        return journal, resume("main", game(), stored)


def numbers(data):
    return [entry.fact.number for entry in queries.read_history(data, "main")]


@pytest.mark.parametrize("new", [b'{"number":8;', b'{"numbe\xff\xff:7,', b'{"numbra":7,'])
def test_a_few_damaged_bytes_cost_one_fact(data, dicetray, play, new):
    damage(data, b'{"number":7,', new)
    damaged, others = (data / DataFolder.journal.name).read_bytes(), [n for n in range(1, FACTS + 1) if n != 7]
    assert [fact["number"] for fact in dicetray("history", "--data", data, "--json").records] == others
    assert dicetray("stats", "--data", data).status == 0
    [fact] = play("expect journal was damaged\nthrow d6=1\nthrow d8=2\npress ok", "--data", data)
    assert numbers(data) == [*others, fact["number"]]
    assert (data / "journal.damaged-1.sqlite").read_bytes() == damaged
    assert not start(data)[0].notice


@pytest.mark.parametrize("new", [b'{"number":7;', b'{"number\xff:7,', b'{"number":9,'])
def test_one_damaged_byte_costs_nothing(data, sound, new):
    damage(data, b'{"number":7,', new)
    assert start(data)[0].notice == "Journal was damaged"
    assert list(queries.read_history(data, "main")) == list(queries.read_history(sound, "main"))


def test_the_write_ahead_log_is_read_even_if_the_first_page_is_lost(data, tmp_path):
    with closing(Journal(data)) as journal:
        journal.commit("main", "sets", [replace(journal.load("main", 1).undoable[-1], number=FACTS + 1)], "")
        killed = shutil.copytree(data, tmp_path / "killed", ignore=shutil.ignore_patterns("*.lock", "*-shm"))
    damage(killed, b"SQLite format 3", bytes(15))
    start(killed)
    assert len(numbers(killed)) == FACTS + 1


def test_a_wound_outlasts_the_fact_that_gave_it(data):
    damage(data, b'{"number":1,', b'{"number";1;')
    journal, state = start(data)
    assert "29 could be read, and at least 1 could not" in journal.report
    assert state.notes == {"hurts/ada": {"trauma": 5}}


def test_damage_to_the_state_of_play_is_mended_from_the_facts(data):
    damage(data, b'{"trauma": 5}', b'{"traume": 5}')
    journal, state = start(data)
    assert (journal.notice, state.notes) == ("Journal was damaged", {"hurts/ada": {"trauma": 5}})
    assert len(numbers(data)) == FACTS


def test_facts_are_carried_over_when_sqlite_cannot_open_the_file(data):
    (data / DataFolder.journal.name).write_bytes(bytes(4096) + (data / DataFolder.journal.name).read_bytes()[4096:])
    assert start(data)[1].notes == {"hurts/ada": {"trauma": 5}}
    assert len(numbers(data)) == FACTS


def test_the_tray_starts_whichever_byte_is_damaged(sound, tmp_path):
    content, rng = (sound / DataFolder.journal.name).read_bytes(), random.Random(0)
    used = [at for at, byte in enumerate(content) if byte and at not in range(60, 64)]  # those hold the version
    structure = [at for at in used if at < 4096 or at % 4096 < 24]
    for case, at in enumerate(rng.sample(used, 60) + rng.sample(structure, 60)):
        (data := tmp_path / str(case)).mkdir()
        (data / DataFolder.journal.name).write_bytes(
            content[:at] + bytes([content[at] ^ rng.randint(1, 255)]) + content[at + 1 :]
        )
        with closing(Journal(data)) as journal:
            stored = journal.load("main", 500)
            resume("main", game(), stored)
            journal.commit("main", "sets", [replace(stored.undoable[-1], number=stored.facts + 1)], "")
        assert len(numbers(data)) >= FACTS - 8, at  # a page's header may take that page's facts with it


@pytest.mark.parametrize(("harm", "notice"), [("unlink", "Journal is missing"), ("empty", "Journal was empty")])
def test_a_journal_that_should_not_be_empty_is_reported_once(data, harm, notice):
    (data / DataFolder.journal.name).unlink() if harm == "unlink" else (data / DataFolder.journal.name).write_bytes(b"")
    assert [start(data)[0].notice for _ in range(2)] == [notice, ""]


def test_damage_during_play_is_mended_by_the_retry(data):
    with closing(Journal(data)) as journal:
        fact = replace(journal.load("main", 500).undoable[-1], number=FACTS + 1)
        (data / DataFolder.journal.name).write_bytes(b"x" * 100 + (data / DataFolder.journal.name).read_bytes()[100:])
        with pytest.raises(TrayError, match="not saved"):
            journal.commit("main", "sets", [fact], "")
        journal.commit("main", "sets", [fact], "")
    assert len(numbers(data)) == FACTS + 1


def test_a_new_data_folder_is_not_reported(tmp_path):
    assert [start(tmp_path)[0].notice for _ in range(2)] == ["", ""]


def test_a_fact_that_json_cannot_hold_blocks_no_other(tmp_path):
    [check] = Table().throw("d6=3").throw("d8=2").press("ok").facts
    facts = [replace(check, record={"odd": {1}, "who": "ada"}), replace(check, number=2)]
    with closing(Journal(tmp_path)) as journal:
        assert journal.commit("main", "sets", facts, "") == [1]
        assert journal.commit("main", "sets", facts, "") == []
    assert [entry.fact.record for entry in queries.read_history(tmp_path, "main")] == [{"who": "ada"}, check.record]
