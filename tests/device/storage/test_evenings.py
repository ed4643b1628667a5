import shutil
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from config.files.paths import example_party
from device.flow.events import StartAction
from device.storage.journal import queries
from device.storage.journal.evenings import Moment, evenings
from device.storage.journal.writer import Journal
from tests.table import Table, game

FRIDAY, HOUR = datetime(2026, 3, 6, 19, tzinfo=UTC), 3600


def at(hours, boot="one", uptime=None, *, clock_is_set=True):
    return Moment(FRIDAY + timedelta(hours=hours), boot, (hours if uptime is None else uptime) * HOUR, clock_is_set)


def save(data, facts, moment):
    with closing(Journal(data, lambda: moment)) as journal:
        journal.commit("main", "sets", facts, "")


def spans(data):
    with queries.open_readonly(data) as database:
        return [(each.first, each.last) for each in evenings(database, "main")]


@pytest.fixture(scope="module")
def checks():
    [check] = Table().throw("d6=3").throw("d8=2").press("ok").facts
    return [replace(check, number=number) for number in range(1, 5)]


@pytest.mark.parametrize(
    ("later", "is_new"),
    [
        pytest.param(at(5.5), False, id="past midnight"),
        pytest.param(at(168), True, id="left on for a week"),
        pytest.param(at(168, uptime=0.5), False, id="the clock jumps when the network comes"),
        pytest.param(at(0.2, "two", 0.1), False, id="a power cut"),
        pytest.param(at(168, "two", 0.1), True, id="switched on next week"),
        pytest.param(at(0.1, "two", 0.1, clock_is_set=False), False, id="a power cut with no network"),
        pytest.param(at(-0.9, "two", 0.1, clock_is_set=False), False, id="the stale clock has gone back"),
        pytest.param(at(168, "two", 0.1, clock_is_set=False), True, id="a clock with a battery"),
    ],
)
def test_what_starts_an_evening(tmp_path, checks, later, is_new):
    save(tmp_path, checks[:2], at(0))
    save(tmp_path, checks[2:], later)
    assert spans(tmp_path) == ([(1, 2), (3, 4)] if is_new else [(1, 4)])


def test_a_power_cut_splits_no_evening_when_the_network_then_corrects_a_stale_clock(tmp_path, checks):
    save(tmp_path, checks[:2], at(-500, uptime=2, clock_is_set=False))
    with closing(Journal(tmp_path, lambda: at(0, "two", 0.1))) as journal:
        assert journal.evening_is_in_doubt("main")
        journal.commit("main", "sets", checks[2:], "")
    assert spans(tmp_path) == [(1, 4)]


def test_with_no_clock_an_evening_starts_if_play_had_stopped_before_the_power_went(tmp_path, checks):
    with closing(Journal(tmp_path, lambda: at(0, clock_is_set=False))) as journal:
        journal.commit("main", "sets", checks[:2], "")
        journal.stop_playing()
    save(tmp_path, checks[2:], at(0.1, "two", 0.1, clock_is_set=False))
    assert spans(tmp_path) == [(1, 2), (3, 4)]


def test_joining_two_evenings_can_be_taken_back(tmp_path, checks):
    save(tmp_path, checks[:2], at(0))
    save(tmp_path, checks[2:], at(168))
    with closing(Journal(tmp_path)) as journal:
        journal.mark_evening("main", 3, starts=False)
        with queries.open_readonly(tmp_path) as database:
            [evening] = evenings(database, "main")
        journal.mark_evening("main", *evening.joined)
    assert spans(tmp_path) == [(1, 2), (3, 4)]


def test_the_recap_tells_one_evening(dicetray, refused, tmp_path):
    shutil.copy(example_party("sets"), tmp_path)
    table = Table(game()).throw("d6=6 d6=6 d6=6 d6=6 d6=6 d6=6").throw("d8=2 d8=3").press("ok").set("ada", trauma=5)
    highlight = table.facts[0].summary
    save(tmp_path, table.facts, at(0))
    table.throw("d6=1").throw("d8=2 d8=2").press("ok").set("ada", trauma=9)
    table.throw("d6=4 d6=4").throw("d8=1").press("ok").hold("back").press("ok")
    save(tmp_path, table.facts, at(168))

    first, last = (dicetray("recap", "--data", tmp_path, *which).out for which in (("--evening", "1"), ()))
    assert f"## Evening 1, 2026-03-06\n\n### Highlights\n\n- {highlight}\n" in first
    assert "- Ada Quill: Trauma 5\n" in first
    assert "- Ada Quill: Trauma 9\n" in last
    assert last.endswith(f"### At the table\n\n- {table.facts[2].summary}\n")
    assert highlight not in last
    assert dicetray("history", "--data", tmp_path, "--format", "markdown").out.count("## Evening") == 2
    assert len(dicetray("history", "--data", tmp_path, "--evening", "1", "--json").records) == 2
    assert "use 1 to 2, or last" in refused("recap", "--data", tmp_path, "--evening", "3")


def test_a_hidden_edit_is_in_the_gms_history_and_not_in_the_recap(dicetray, tmp_path):
    shutil.copy(example_party("sets"), tmp_path)
    table = Table(game()).fight("Thug", roller="The tray").press("ok")
    table.send(StartAction("hide"))
    for _ in range(2):
        table.press("ok" * (table.facts[-1].kind != "hide"))
    assert table.facts[-1].kind == "hide"
    save(tmp_path, table.facts, at(0))
    assert "is hidden" in dicetray("history", "--data", tmp_path).out
    assert not {"hidden", "secret"} & set(dicetray("recap", "--data", tmp_path).out.split())
