"""A bug in a game, or in a background job, must not end the evening."""

import sqlite3
from contextlib import closing

from device.flow.events import Button, Press
from device.mock.dice import parse_die
from device.storage.data_folder import DataFolder
from device.storage.journal.schema import checksum
from rules.sets.game import SetsGame
from tests.table import seen
from vision.sighting import Throw


def throw(rig, dice):
    rig.loop.post(Throw(seen(dice), 960, 540))


def run_a_while(rig):
    """Through `run`, which is what a real tray uses."""
    steps = iter(range(8))
    rig.loop.run(lambda: next(steps, None) is None)
    rig.wait(1)


def fail(*arguments):
    raise ZeroDivisionError("a bug")


def test_an_event_that_raises_changes_nothing_and_play_goes_on(rig, monkeypatch, caplog):
    throw(rig, "d6=3 d6=3")
    rig.wait(0)
    with monkeypatch.context() as patch:
        patch.setattr("device.flow.machine.route_throw", fail)
        throw(rig, "d8=1 d8=1 d8=1")
        run_a_while(rig)
    assert "Error: see the log" in rig.words
    assert "a bug" in caplog.text
    throw(rig, "d8=1 d8=2")
    rig.wait(0)
    rig.press(Button.OK)
    assert [[len(pool.dice) for pool in fact.pools] for fact in rig.facts] == [[2, 2]]


def test_a_request_from_the_page_hears_of_the_error(rig, monkeypatch):
    monkeypatch.setattr("device.flow.machine._press", fail)
    answer = rig.loop.ask(Press(Button.OK, 0))
    run_a_while(rig)
    assert isinstance(answer.exception(0), ZeroDivisionError)


def test_a_background_job_that_raises_is_reported(rig):
    rig.loop.background.submit(fail)
    rig.wait(0)
    assert "Error: see the log" in rig.words


def test_a_saved_action_that_makes_the_game_raise_is_dropped(rig, monkeypatch):
    rig.throw([parse_die("d6=3"), parse_die("d6=3")])
    group = SetsGame.group
    monkeypatch.setattr(SetsGame, "group", lambda game, dice: fail() if dice else group(game, dice))
    rig.restart()
    assert "Last action dropped" in rig.words
    assert not rig.loop.state.action.has_dice


def test_a_saved_action_that_cannot_be_read_is_dropped(rig):
    rig.throw([parse_die("d6=3"), parse_die("d6=3")])
    with closing(sqlite3.connect(rig.options.data / DataFolder.journal.name)) as database, database:
        database.execute("UPDATE campaigns SET resume_point = '{]', checksum = ?", [checksum("main", "sets", "{]")])
    rig.restart()
    assert "Last action dropped" in rig.words
