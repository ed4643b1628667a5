"""The whole tray on mock hardware: pixels in through the camera, presses through gpiozero, pixels out through luma."""

import pytest
from PIL import Image

from device.buttons import Edge, Presses
from device.flow.events import Button, Press
from device.mock.dice import parse_die
from device.mock.tray_scene import TrayScene
from rules.registry import GAMES

CHECK = "throw d6=3 d6=3 d10=3 d10=5\nthrow d8=2 d8=2 d8=7 d8=8\n"


def test_a_check_is_confirmed_saved_and_printed(play, dicetray, tmp_path):
    [fact] = play(
        CHECK + "expect margin 1\npress ok\nexpect confirmed",
        "--data",
        tmp_path / "data",
        "--screens",
        tmp_path / "screens",
    )
    assert fact.items() >= dicetray("resolve", "3,3,3,5", "2,2,7,8", "--json").records[0].items()
    assert fact.pop("line") == 4
    assert dicetray("history", "--data", tmp_path / "data", "--json").records[0].items() >= fact.items()
    assert [Image.open(path).size for path in sorted((tmp_path / "screens").iterdir())] == [(128, 64)] * 5


def test_mock_play_leaves_nothing_behind(play, dicetray):
    play(CHECK + "press ok")
    assert dicetray("history", "--json").records == []


def test_photos_are_thrown_by_paths_relative_to_the_script(play, tmp_path):
    picture = list(TrayScene(0).throw([parse_die("d8=4"), parse_die("d8=4")]))[-1]
    Image.fromarray(picture[:, :, ::-1]).resize((1500, 844)).save(tmp_path / "dés #1.jpg")
    tie, loss = play(
        'throw "dés #1.jpg"\nthrow "dés #1.jpg" # again\npress ok\nthrow d6=1\nthrow "dés #1.jpg"\npress ok'
    )
    assert (tie["winner"], loss["winner"]) == (None, "second")


def test_a_cocked_die_is_picked_up_and_thrown_again(play):
    [fact] = play("throw d6=3 d10=3 d8=5:cocked\nexpect cocked\npick\nthrow d8=3\nthrow d8=1\npress ok")
    assert fact["first"] == {"size": 3, "value": 3}


def test_the_tray_asks_about_a_knocked_die(play):
    [fact] = play("throw d8=3 d8=3\nknock d8=1 d8=6\nexpect dice were knocked\npress ok\npress ok")
    assert sorted(die["value"] for die in fact["pools"][1]["dice"]) == [1, 6]


def test_a_pool_outlives_a_sweep_and_a_power_cut(play):
    [fact] = play("throw d6=3 d6=3\nrestart\nbump\nexpect 2 v 0\nclear\nthrow d8=4\nrestart\npress ok")
    assert fact["margin"] == 2


def test_dice_lying_there_after_an_undo_are_no_throw(play):
    facts = play(CHECK + "press ok\nrestart\nhold back\npress ok\nhover 1\nexpect Undone")
    assert [fact["kind"] for fact in facts] == ["check", "undo"]


def test_play_goes_on_while_parts_are_unplugged(play):
    [fact] = play(
        "unplug camera\nexpect no camera\nthrow d6=1\nexpect throws first\nplug camera\nbump\nexpect 0 v 0\n"
        f"unplug oled\n{CHECK}plug oled\nexpect player wins\npress ok"
    )
    assert len(fact["pools"][0]["dice"]) == 4


def test_an_unmet_expectation_fails_the_run(dicetray, script):
    result = dicetray(*script(CHECK + "expect margin 2"))
    assert result.status == 1
    assert "line 3: expected 'margin 2'" in result.err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_scripts_as_windows_saves_them(dicetray, script, encoding):
    assert dicetray(*script("# scène\r\n  PRESS Up \r\n\r\nexpect\tDifficulty  1\r\n", encoding)).status == 0


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("thorw d6=1", "did you mean 'throw'"),
        ("press okay", "did you mean 'ok'"),
        ("throw d6=7", "a d6 has no 7"),
        ("throw d7=1", "no d7"),
        ("throw d6=1 banana", "not a die"),
        ("throw nowhere.jpg", "no such file"),
        ("throw" + " d6=1" * 101, "1 to 100"),
        ("wait -1", "not a number"),
        ("expect", "Finish the line"),
        ("clear it", "takes nothing"),
        ("unplug toaster", "camera, oled, bridge"),
    ],
)
def test_a_bad_step_is_refused_before_any_is_played(refused, script, tmp_path, line, complaint):
    message = refused(*script(f"press ok\n{line}"), "--data", tmp_path / "data")
    assert "a scene.txt, line 2" in message
    assert complaint in message
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize("game", [None, *GAMES])
def test_the_demo_plays_through(dicetray, game):
    result = dicetray("demo", *filter(None, [game]))
    assert (result.status, result.err) == (0, "")
    assert result.out.count("\u256d") > 5


def test_a_hold_is_not_also_a_press():
    presses = Presses(hold_seconds=0.7)
    assert presses.edge(Edge(Button.OK, True, 0, screen=4)) + presses.due(0.6) == []
    assert presses.due(0.7) == [Press(Button.OK, 4, held=True)]
    assert presses.due(2) + presses.edge(Edge(Button.OK, False, 2, screen=5)) == []


def test_up_repeats_while_it_is_held():
    presses = Presses(hold_seconds=0.7)
    fired = presses.edge(Edge(Button.UP, True, 0, 0)) + [
        press for tick in range(100) for press in presses.due(tick / 100)
    ]
    assert 4 <= len(fired) <= 7
    assert presses.edge(Edge(Button.UP, False, 1, 0)) + presses.due(5) == []
