"""Late dice, revisions, rerolls and the colours that the tray was told, with the camera's part played by hand."""

import pytest

from device.flow.events import GmColourChanged, ShownColoursChanged
from device.flow.model.colours import GM_OWNER
from tests.device.flow.throws.tracked_table import TINTS, TrackedTable
from tests.table import game
from vision.sighting import Delay


@pytest.fixture
def table():
    return TrackedTable()


@pytest.fixture
def red_gm(table):
    return table.send(GmColourChanged("red"))


def test_a_die_does_not_join_a_pool_that_is_known_to_be_full(table):
    table.press("up up").toss("d6=1 d6=1").toss("d8=2 d8=3").toss("d8=4", pause=0.4)
    assert table.view.counts == (1, 0)
    assert table.view.notice == "1 unconfirmed"


def test_a_handful_is_a_new_throw_however_soon_the_gm_throws_it(table):
    assert table.toss("d6=1 d6=1").toss("d8=2 d8=3 d8=4", pause=0.7).confirmed_pools() == [[1, 1], [2, 3, 4]]


def test_a_die_that_fell_off_the_table_joins_its_pool(table):
    table.toss("d6=1 d10=1").toss("d10=1", pause=4).toss("d8=2 d8=3")
    assert table.confirmed_pools() == [[1, 1, 1], [2, 3]]


def test_one_press_of_back_drops_a_throw_with_its_late_dice(table):
    assert table.toss("d6=1 d6=1").toss("d6=2", pause=0.5).tip(3).press("back").view.counts == (0, 0)


@pytest.mark.parametrize("presses", ["ok", "back back"])
def test_a_die_that_comes_into_sight_after_its_throw_is_over_is_asked_about(table, presses):
    table.toss("d6=1 d6=1").toss("d8=2 d8=3").press(presses).toss("d8=4", pause=0)
    assert table.view.title == "Whose dice?"
    assert table.press("back").toss("d6=5 d6=5").toss("d8=1 d8=3").confirmed_pools() == [[5, 5], [1, 3]]


def test_a_late_die_joins_its_throw_after_a_restart(table):
    table.toss("d6=1 d6=1").restart().toss("d6=2", pause=0.5).toss("d8=2 d8=3")
    assert table.confirmed_pools() == [[1, 1, 2], [2, 3]]


def test_a_confirmed_throw_is_not_revised(table):
    assert table.toss("d6=1 d6=1").toss("d8=2 d8=3").confirmed_pools() == [[1, 1], [2, 3]]
    before = table.state
    assert table.tip(2).state is before


def test_the_gms_correction_outlasts_a_revision(table):
    table.toss("d6=1 d6=4?").pick("d6: 1").tip(5).toss("d8=2 d8=3")
    assert table.confirmed_pools() == [[1, 1], [2, 3]]


def test_a_die_that_is_thrown_again_can_be_called_a_new_throw(table):
    table.toss("d6=1 d8=6").take(6).toss("d8=3").pick("It is a new throw")
    assert table.confirmed_pools() == [[1, 6], [3]]


def test_the_question_about_a_reroll_comes_back_after_a_restart(table):
    table.toss("d6=1 d6=6").take(6).toss("d6=1").restart()
    assert "Replace 6 with 1?" in table.screen


def test_the_gms_throw_does_not_replace_the_players_wrong_dice(table):
    table.toss("d6=1 d6=1 other").toss("d8=2 d8=3").pick("Leave the other out")
    assert table.confirmed_pools() == [[1, 1], [2, 3]]


def test_nor_does_it_when_the_players_pool_is_known():
    table = TrackedTable(game()).menu("Check by name", "Ada", "Sword")
    assert "wrong dice" in table.toss("d10=1 " * 9).screen
    assert table.toss("d8=2 d8=3").pick("Accept them").confirmed_pools() == [[1] * 9, [2, 3]]


def test_a_late_die_of_a_joint_throw_goes_by_its_colour(red_gm):
    red_gm.toss("d6=1 d8=2:red d8=3:red").toss("d8=1", pause=0.5).toss("d8=4:red", pause=0.5)
    assert red_gm.confirmed_pools() == [[1, 1], [2, 3, 4]]


def test_the_gms_dice_are_no_part_of_the_players_throw_however_soon_they_come(red_gm):
    assert red_gm.toss("d6=1 d6=1").toss("d8=2:red d8=3:red", pause=0.1).confirmed_pools() == [[1, 1], [2, 3]]


def test_colours_that_are_too_alike_are_said_so_and_taken_in_turns(red_gm):
    red_gm.send(ShownColoursChanged({GM_OWNER: (TINTS["red"],), "ada": (TINTS["crimson"],)}, ""))
    assert red_gm.toss("d6=1:crimson d6=1:crimson").view.notice == "Colours too alike"
    assert red_gm.toss("d8=2:red d8=3:red").confirmed_pools() == [[1, 1], [2, 3]]


def test_a_player_with_dice_of_the_gms_colour_still_throws_first(red_gm):
    assert red_gm.toss("d6=1:red d10=1:red").toss("d8=2:red d8=3:red").confirmed_pools() == [[1, 1], [2, 3]]


def test_a_roll_carries_the_name_of_whoever_owns_the_dice():
    table = TrackedTable(game()).send(ShownColoursChanged({"ada": (TINTS["blue"],)}, ""))
    assert table.toss("d6=1:blue d6=1:blue").toss("d8=2 d8=3").confirm("who") == ("ada",)
    assert table.take().toss("d6=1 d6=1").toss("d8=2 d8=3").confirm("who") == (None,)


def test_an_ok_is_refused_once_while_the_camera_sees_dice_that_it_has_not_read(table):
    table.toss("d6=1 d6=1").toss("d8=2 d8=3").send(Delay("hand"))
    assert (table.press("ok").facts, table.view.notice) == ([], "Unread dice: wait, or OK")
    assert table.confirmed_pools() == [[1, 1], [2, 3]]
