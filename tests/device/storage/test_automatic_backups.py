"""The backups that the tray makes by itself, and what it does with them after damage."""

from contextlib import closing
from dataclasses import replace

import pytest

from device.campaigns.backups import QUIET_SECONDS
from device.flow.events import Button
from device.storage.backups.catalogue import automatic_backups
from device.storage.backups.contents import Surroundings
from device.storage.backups.making import MAX_EVENING_BACKUPS, back_up_evening, facts_by_campaign
from device.storage.data_folder import DataFolder
from device.storage.journal import queries
from device.storage.journal.writer import Journal
from tests.device.storage.test_journal import check
from tests.table import Table


@pytest.fixture(scope="module")
def fact():
    return Table().throw("d6=3").throw("d8=2").press("ok").facts[0]


def save(data, fact, number, *, new_evening=False):
    with closing(Journal(data.path)) as journal:
        journal.mark_evening("main", number, starts=new_evening)
        journal.commit("main", "sets", [replace(fact, number=number)], "")


def sizes(data):
    return [facts_by_campaign(each.path)["main"] for each in automatic_backups(data)]


def test_one_is_kept_for_each_of_the_last_ten_evenings_however_often_the_tray_restarts(tmp_path, fact):
    data = DataFolder(tmp_path)
    for number in range(1, 25):
        save(data, fact, number, new_evening=number % 2)
        assert back_up_evening(data, Surroundings())
        assert not back_up_evening(data, Surroundings())
    assert sizes(data) == list(range(24, 0, -2))[:MAX_EVENING_BACKUPS]


def test_an_evening_ends_with_a_quiet_spell_or_when_the_tray_stops(rig):
    check(rig)
    rig.wait(QUIET_SECONDS - 60, strides_watched=1)
    assert sizes(rig.app.data) == []
    rig.wait(120, strides_watched=3)
    assert sizes(rig.app.data) == [1]
    check(rig)
    rig.restart()
    assert sizes(rig.app.data) == [2]


def test_a_lost_journal_is_restored_from_the_buttons(rig):
    check(rig)
    check(rig)
    rig.app.close()
    rig.app.data.journal.write_bytes(b"")
    rig.restart()
    assert ("Journal was empty" in rig.words, "Restore 2 results" in rig.words) == (True, True)
    rig.press(Button.DOWN)
    rig.press(Button.OK)
    assert "Backup restored" in rig.words
    check(rig)
    assert [entry.fact.number for entry in queries.read_history(rig.options.data, "main")] == [1, 2, 3]


@pytest.mark.parametrize(
    ("changed", "has_backup", "mended"),
    [(b"margin 7", False, True), (b"nargin 7", False, False), (b"nargin 7", True, True)],
)
def test_a_changed_fact_is_noticed_and_mended_from_its_checksum_or_a_backup(
    tmp_path, fact, changed, has_backup, mended
):
    data = DataFolder(tmp_path)
    for number in (1, 2, 3):
        save(data, replace(fact, summary=f"margin {number}"), number)
    if has_backup:
        back_up_evening(data, Surroundings())
    data.journal.write_bytes(data.journal.read_bytes().replace(b"margin 2", changed))

    def summaries():
        return [entry.fact.summary[-1] for entry in queries.read_history(tmp_path, "main")]

    assert summaries() == ["1", "3"]
    with closing(Journal(tmp_path)) as journal:
        journal.load("main", 1)
        assert (journal.notice, "at least 1 could not" in journal.report) == ("Journal was damaged", not mended)
    assert summaries() == (["1", "2", "3"] if mended else ["1", "3"])
