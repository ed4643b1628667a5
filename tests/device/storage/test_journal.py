"""Never lost: the record through restarts, kills, a full disk and damage."""

import csv
import io
import multiprocessing
import random
import shutil
import sqlite3
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import reduce
from pathlib import Path

import pytest

from config.files.paths import example_party
from config.settings import Settings
from device.app import LaunchOptions
from device.errors import TrayError
from device.flow.events import Button, SheetEdit, Tap
from device.flow.facts import fold
from device.flow.screens.web_actions import taps_of
from device.mock.rig import Rig
from device.storage.data_folder import DataFolder
from device.storage.journal import queries
from device.storage.journal.writer import Journal
from rules.steps import ThrowPool
from tests.table import Table, game, seen
from vision.sighting import Throw

HERE, PARTY = Path(__file__).parent, example_party("sets")
CHECK = "throw d6=3 d6=3 d10=3\nthrow d8=2 d8=2 d8=7\npress ok\n"


def check(rig):
    for dice in ("d6=3 d6=3", "d8=2"):
        rig.loop.post(Throw(seen(dice), 960, 540))
    rig.wait(0)
    rig.press(Button.OK)


def stored(folder):
    with queries.open_readonly(folder) as database:
        return [entry.fact for entry in queries.history(database, "main")], queries.stored(database, "main", 1).notes


def test_three_rounds_of_three_against_four_take_at_most_80_presses(dicetray):
    script = HERE / "three_rounds.txt"
    result = dicetray("run", "--mock", "--script", script, "--party", PARTY, "--json")
    assert result.status == 0, result.err
    facts, steps = result.records, [line.split()[0] for line in script.read_text().splitlines() if line]
    links = [link for fact in facts for link in fact.get("chain", ())]
    assert (len(facts[0]["order"]), facts[-1]["round"]) == (7, 3)
    assert sum(fact["kind"] == "claim" for fact in facts) == 3
    assert sum(link["counter"] > 0 for link in links) == 2
    assert "sacrifice" in [link["defence"] for link in links]
    assert "killing" in [fact.get("wound") for fact in facts]
    assert "choose" not in steps
    assert steps.count("press") + steps.count("hold") <= 80


def fight_for_ever(folder, seed, line):
    """Tells `line` of each fact at the moment when the tray would show it as confirmed."""
    rng = random.Random(seed)
    rig = Rig(LaunchOptions(Settings(), folder, PARTY), seed, lambda fact: line.send((fact.number, fact.summary)))
    line.send("playing")
    while True:
        state = rig.loop.state
        step, labels = state.progress.next, [tap.action.label for tap in taps_of(state)]
        if "Start a fight" in labels and state.action.name == "quick":
            for person in ("ada", "brom", "cyra"):
                hurts = state.notes.get(f"hurts/{person}", {})
                rig.loop.post(SheetEdit(person, "trauma", 0, hurts.get("trauma", 0)))
                rig.loop.post(SheetEdit(person, "killed", False, hurts.get("killed", False)))
            rig.wait(0)
            state = rig.loop.state
            rig.loop.post(
                Tap(state.screen.revision, [tap.action.label for tap in taps_of(state)].index("Start a fight"))
            )
        elif isinstance(step, ThrowPool) and not state.overlay:
            rig.loop.post(Throw(seen(" ".join(f"d{n}={rng.randint(1, n)}" for n in step.pool.shapes)), 960, 540))
        else:
            rig.press(Button.OK)
        if rng.random() < 0.02:
            rig.press(Button.BACK, hold=True)
            rig.press(Button.OK)
        rig.wait(0)


def test_nothing_confirmed_is_lost_or_applied_twice_in_200_kills(tmp_path):
    processes, rng, shown = multiprocessing.get_context("forkserver"), random.Random(0), {}
    processes.set_forkserver_preload([__name__, "tests.device.storage.preload"])
    for seed in range(200):
        ours, theirs = processes.Pipe(duplex=False)
        (loop := processes.Process(target=fight_for_ever, args=(tmp_path, seed, theirs))).start()
        theirs.close()
        assert ours.recv() == "playing"
        heard = [ours.recv() for _ in range(rng.randint(0, 1) if seed else 1)]
        loop.join(rng.uniform(0, 0.02))
        loop.kill()
        loop.join()
        assert loop.exitcode == -9
        with pytest.raises(EOFError):
            heard += iter(ours.recv, None)
        shown.update(heard)

        facts, notes = stored(tmp_path)
        assert [fact.number for fact in facts] == list(range(1, len(facts) + 1))
        assert shown.items() <= {fact.number: fact.summary for fact in facts}.items()
        assert reduce(fold, facts, {}) == notes
    assert sum(fact.kind == "attack" for fact in facts) > 30


@contextmanager
def a_full_disk():
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize("before", [0, 1])
def test_on_a_full_disk_play_goes_on_and_saving_is_retried(rig, before):
    for _ in range(before):
        check(rig)
    with a_full_disk():
        check(rig)
        check(rig)
        words, announced = rig.words, len(rig.facts)
    assert ("NOT SAVED" in words, "Confirmed" in words, announced) == (True, False, before)
    rig.wait(2)
    assert "Confirmed" in rig.words
    assert len(stored(rig.options.data)[0]) == len(rig.facts) == before + 2


@pytest.mark.parametrize(("start", "next_number"), [(0, 2), (4096, 1)])  # the second covers the page of facts
def test_a_damaged_journal_is_set_aside_whole(play, refused, tmp_path, start, next_number):
    play(CHECK, "--data", tmp_path)
    good = (tmp_path / DataFolder.journal.name).read_bytes()
    (tmp_path / DataFolder.journal.name).write_bytes(damaged := good[:start] + b"\xff" * 9000 + good[start + 9000 :])
    assert "restore a backup" in refused("history", "--data", tmp_path)
    assert play("expect journal was damaged\n" + CHECK, "--data", tmp_path)[0]["number"] == next_number
    assert (tmp_path / "journal.damaged-1.sqlite").read_bytes() == damaged


def test_a_journal_from_a_later_release_is_refused(play, script, refused, tmp_path):
    play(CHECK, "--data", tmp_path)
    with closing(sqlite3.connect(tmp_path / DataFolder.journal.name)) as database:
        database.execute("PRAGMA user_version = 3")
    assert "newer than this dicetray" in refused(*script(CHECK), "--data", tmp_path)


def test_a_second_tray_is_refused_but_history_and_backup_work(rig, script, refused, dicetray, tmp_path):
    check(rig)
    data = ("--data", rig.options.data)
    assert f"{rig.options.data}: another dicetray" in refused(*script(CHECK), *data)
    assert "Player wins" in dicetray("history", *data).out
    assert dicetray("backup", tmp_path / "copy", *data).status == 0
    assert "another dicetray" in refused("restore", tmp_path / "copy", *data)


def test_a_restore_keeps_the_journal_that_it_replaces(play, dicetray, refused, tmp_path):
    data = ("--data", tmp_path / "data")
    play(CHECK, *data)
    dicetray("backup", tmp_path / "copy", *data)
    play(CHECK, *data)
    assert "not a journal" in refused("restore", PARTY, *data)
    kept = dicetray("restore", tmp_path / "copy", *data).err.partition(" kept as ")[2].strip()
    assert len(dicetray("history", *data, "--json").records) == 1
    dicetray("restore", kept, *data)
    assert len(dicetray("history", *data, "--json").records) == 2


def test_each_campaign_has_its_own_record_and_game(play, dicetray, script, refused, tmp_path):
    data = ("--data", tmp_path)
    play(CHECK, *data)
    play("throw d6=1 d6=2\npress ok", *data, "--campaign", "../Tuesdays", "--system", "roll-under")
    assert play("throw d6=6\npress ok", *data, "--campaign", "../Tuesdays")[0]["kind"] == "test"
    assert dicetray("campaigns", *data, "--json").records == [
        {"name": "../Tuesdays", "game": "roll-under", "facts": 2},
        {"name": "main", "game": "sets", "facts": 1},
    ]
    assert "campaign 'main' plays sets" in refused(*script(CHECK), *data, "--party", example_party("skirmish"))


def test_names_stay_text_in_every_export(play, dicetray, tmp_path):
    (tmp_path / "party.toml").write_text(PARTY.read_text().replace("Ada Quill", "=<b>*Ada*"))
    play(
        "hold ok\nchoose Change\npress ok\nchoose Heal\npress ok\n" + CHECK + "hold back\npress ok", "--data", tmp_path
    )
    rows = list(csv.DictReader(io.StringIO(dicetray("history", "--data", tmp_path, "--format", "csv").out)))
    assert [(row["summary"][:3], row["undone"]) for row in rows] == [("'=<", ""), ("Pla", "yes"), ("Und", "")]
    recap = dicetray("history", "--data", tmp_path, "--format", "markdown").out
    assert recap.endswith("- =\\<b\\>\\*Ada\\* is healed in full\n")


def test_what_format_1_stored_still_opens(play, dicetray, tmp_path):
    """The folder was written by the first release, in the middle of an attack. Never write it again."""
    shutil.copytree(HERE / "first_release", data := tmp_path / "data")
    options = ("--data", data, "--config", data / "settings.toml")
    assert [fact["kind"] for fact in dicetray("history", *options, "--json").records] == ["check", "fight", "attack"]
    assert dicetray("lessons", "--data", data, "--json").records == [{"name": "ours", "in_use": True, "lessons": 1}]
    [fact] = play("expect Thug\nthrow d6=6 d6=4 d8=7 d8=8 d8=3\npress ok", *options)
    assert (fact["number"], fact["victim"], fact["trauma"]) == (4, "ada", 4)
    assert stored(data)[1]["hurts/thug#1"]["trauma"] == 4


def test_every_commit_is_flushed_to_the_disk(tmp_path, monkeypatch):
    """A kill cannot show this: only a power cut loses what the system has not yet written."""
    connections, connect = [], sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda *a, **k: connections.append(connect(*a, **k)) or connections[-1])
    with closing(Journal(tmp_path)) as journal:
        journal.commit("main", "sets", Table().throw("d6=3").throw("d8=2").press("ok").facts, "")
        writer = connections[-1]
        assert (writer.total_changes > 0, writer.execute("PRAGMA synchronous").fetchone()[0] >= 2) == (True, True)


def test_a_commit_that_is_repeated_changes_nothing(tmp_path):
    """The flow sends every fact again until it hears that it is saved."""
    facts = Table(game()).set("ada", trauma=5).set("ada", trauma=9).facts
    with closing(Journal(tmp_path)) as journal:
        for batch in (facts[:1], facts, facts[:1], facts, facts[:1]):
            journal.commit("main", "sets", batch, "")
        with pytest.raises(TrayError, match="not saved"):
            journal.commit("main", "sets", [replace(facts[1], summary="another fact of that number")], "")
    assert stored(tmp_path) == (facts, {"hurts/ada": {"trauma": 9}})


def test_results_that_wait_under_not_saved_are_in_the_page_s_backup(rig, dicetray, tmp_path):
    check(rig)
    with a_full_disk():
        check(rig)
        backup = rig.app.backups.download()
    assert "NOT SAVED are not in this backup" in dicetray("backup", tmp_path / "other", "--data", rig.options.data).err
    (tmp_path / "copy").write_bytes(backup)
    dicetray("restore", tmp_path / "copy", "--data", tmp_path / "new")
    assert len(stored(tmp_path / "new")[0]) == 2
