"""Turns at the table, with no party and no set-up."""

import pytest

from device.flow.events import Button, PartStatus, Press, Tick
from tests.table import Table

PLAYER, GM = "d6=3 d6=3 d10=3 d10=5", "d8=2 d8=2 d8=7 d8=8"


@pytest.fixture
def table():
    return Table()


@pytest.fixture
def verdict(table):
    return table.throw(PLAYER).throw(GM)


def test_a_quick_check_takes_one_press(table):
    assert "Player 3x3 1x5" in table.throw(PLAYER).screen
    assert "PLAYER WINS margin 1" in table.throw(GM).screen
    assert table.facts == []
    assert "Confirmed" in table.press("ok").screen
    assert table.presses == 1
    assert table.last.items() >= {"kind": "check", "winner": "first", "margin": 1, "difficulty": 4}.items()
    assert (table.last["first"], table.last["second"]) == ({"size": 3, "value": 3}, {"size": 2, "value": 2})


def test_a_second_pool_that_is_not_all_d8s_is_an_opposed_test(table):
    table.throw(PLAYER).throw("d6=1 d8=1 d10=1").press("ok")
    assert (table.last["kind"], table.last["winner"], table.last["margin"], table.presses) == (
        "opposed",
        "second",
        3,
        1,
    )


def test_both_counts_of_dice_are_on_screen(table):
    assert "0 v 0" in table.screen
    assert "4 v 0" in table.throw("d6=3? d6=3 d10=3 d10=5").screen
    assert "4 v 2" in table.throw("d8=1 d8=2").screen
    assert "4 v 2 dice" in table.press("ok").screen


def test_the_tray_rolls_a_difficulty_that_was_set(table):
    table.loaded_dice = [1, 1, 4]
    table.press("up up up").throw(PLAYER).press("ok ok")
    assert table.recorded(1) == ["1 rolled", "1 rolled", "4 rolled"]


def test_either_side_may_keep_another_set(verdict):
    assert "If Player keeps 1x5" in verdict.press("down").screen
    assert "GM WINS margin 2" in verdict.screen
    verdict.press("down ok")
    assert "PLAYER WINS margin 3" in verdict.screen
    assert verdict.press("ok").last["second"] == {"size": 1, "value": 7}


def test_a_tie_is_rerolled_or_stands(table):
    assert "TIE" in table.throw("d6=2 d6=2").throw("d8=2 d8=2").screen
    assert "0 v 0" in table.pick("Reroll").screen
    assert table.throw("d6=4").throw("d8=4").press("ok").last["winner"] is None


def test_sides_are_swapped_when_the_gm_threw_first(table):
    table.throw(GM).throw(PLAYER).pick("Swap sides").press("ok")
    assert (table.last["kind"], table.last["winner"]) == ("check", "first")


def test_one_side_is_retaken_and_the_other_kept(verdict):
    verdict.pick("Retake: Player").throw("d10=9").press("ok")
    assert (verdict.recorded(0), len(verdict.recorded(1))) == (["9 camera"], 4)


def test_the_gm_says_whose_roll_it_was(verdict):
    assert verdict.pick("Whose roll", "Player 2").view.headline == "PLAYER 2 WINS"
    assert verdict.press("ok").last["who"] == "Player 2"


def test_the_tray_says_why(verdict):
    assert "3x3 beats 2x2: more" in verdict.pick("Why").screen


def test_a_die_in_doubt_is_marked_and_its_guess_accepted(table):
    table.throw("d6=3 d10=6? d10=3")
    assert table.view.headline == "d10: 6"
    assert [mark.asked for mark in table.view.marks] == [False, True, False]
    table.press("ok").throw(GM).press("ok")
    assert table.recorded(0) == ["3 camera", "6 camera", "3 camera"]


def test_a_die_in_doubt_is_changed(table):
    table.throw("d10=6? d10=9").press("up up up ok").throw(GM).press("ok")
    assert table.last["pools"][0]["dice"][0] == {
        "sides": 10,
        "value": 9,
        "source": "corrected",
        "read_as": {"sides": 10, "value": 6},
    }


def test_the_gm_need_not_wait_while_a_doubt_is_on_screen(table):
    assert table.throw("d6=3? d6=3").throw("d8=5").view.headline == "d6: 3"
    assert "PLAYER WINS" in table.press("ok").screen


def test_a_misread_die_is_corrected(verdict):
    verdict.pick("Correct a die", "d8: 7", "d8: 2").press("ok")
    assert verdict.recorded(1) == ["2 camera", "2 camera", "2 corrected", "8 camera"]
    assert verdict.last["winner"] == "second"


def test_an_imagined_die_is_removed(verdict):
    verdict.pick("Correct a die", "d10: 5", "No die").press("ok")
    assert verdict.recorded(0) == ["3 camera"] * 3


def test_a_missed_die_is_added(verdict):
    verdict.pick("Correct a die").press("up up ok").pick("d8: 2", "Done").press("ok")
    assert verdict.recorded(1)[-1] == "2 entered"
    assert verdict.last["second"] == {"size": 3, "value": 2}


@pytest.mark.parametrize(("mark", "word"), [("/", "Cocked"), ("|", "Half out")])
def test_a_cocked_die_is_thrown_again_and_the_rest_kept(table, mark, word):
    assert f"{word} Throw that" in table.throw(f"d6=3 d10=8{mark} d10=3").screen
    table.throw("d10=3").throw(GM).press("ok")
    assert table.recorded(0) == ["3 camera"] * 3


def test_the_gm_may_let_a_cocked_die_count(table):
    assert "Player 2x3" in table.throw("d6=3 d10=3/").press("ok ok").screen


def test_a_die_that_left_the_tray_is_asked_for(table):
    assert "3 of 4 dice throw 1 more d8" in table.press("up up up up").throw(PLAYER).throw("d8=1 d8=2 d8=3").screen


def test_a_large_pool_comes_in_handfuls(table):
    table.press("up " * 7).throw(PLAYER)
    assert "4 of 7 dice throw 3 more d8" in table.throw(GM).screen
    assert table.throw("d8=2 d8=2 d8=1").press("ok").last["second"] == {"size": 4, "value": 2}


def test_a_handful_taken_for_the_other_side_is_given_back(table):
    assert "Player 5x3 1x5" in table.throw(PLAYER).throw("d10=3 d10=3").pick("Last throw to Player").screen


def test_the_gms_second_handful_is_given_back_to_the_last_check(verdict):
    verdict.throw("d8=2 d8=2").press("ok").pick("Last throw to GM").press("ok")
    assert (verdict.last["difficulty"], verdict.state.position.waiting) == (6, ())


def test_the_gm_may_say_that_more_dice_are_coming(table):
    assert "6 v 0" in table.throw(PLAYER).press("ok").pick("More dice for Player").throw("d10=1 d10=2").screen


def test_the_wrong_dice_are_named_and_retaken(table):
    assert "needs 3d8, sees 2d8 and 1 other" in table.press("up up up").throw(PLAYER).throw("d8=1 d8=1 other").screen
    assert table.throw("d8=4 d8=5 d8=6").press("ok").recorded(1) == ["4 camera", "5 camera", "6 camera"]


def test_the_right_ones_among_the_wrong_dice_may_be_kept(table):
    table.press("up up up").throw(PLAYER).throw("d8=1 d8=1 d10=5").pick("Keep 2").throw("d8=1").press("ok")
    assert table.last["second"] == {"size": 3, "value": 1}


def test_too_many_dice_may_be_accepted(table):
    assert "needs 3d8, sees 4d8" in table.press("up up up").throw(PLAYER).throw(GM).screen
    assert table.press("ok ok").last["difficulty"] == 4


def test_a_stray_d20_is_left_out(table):
    assert "Player 2x3" in table.throw("d6=3 other d6=3").pick("Leave the other out").screen


def test_the_tray_asks_which_die_was_knocked(table):
    table.throw("d8=3 d8=3").throw("d8=1 d8=6 d8=3", knocked="d8=3")
    assert (table.view.title, table.view.headline) == ("Dice were knocked", "d8: 3")
    table.pick("d8: 6").press("ok")
    assert (table.recorded(0), table.recorded(1)) == (["3 camera"] * 2, ["1 camera", "3 camera"])


def test_without_a_camera_dice_are_entered_by_button(table):
    assert "No camera" in table.send(PartStatus("camera", working=False)).screen
    table.press("up up ok").pick("d10: 4", "Use d6s", "d6: 4", "Done")
    table.hold("ok").pick("Options", "Enter dice", "d8: 7", "d8: 1").press("ok")
    assert (table.recorded(0), table.recorded(1)) == (["4 entered"] * 2, ["7 entered", "1 entered"])


def test_a_forgotten_check_waits_in_the_menu(verdict):
    assert "1 unconfirmed" in verdict.throw("d10=9").screen
    verdict.hold("ok").pick("Unconfirmed", "Player wins").press("ok")
    assert [fact.record["margin"] for fact in verdict.facts] == [1]
    assert "Player 1x9" in verdict.screen


def test_back_drops_an_idle_throw(verdict):
    assert "PLAYER WINS margin 1" in verdict.throw("d10=9").press("back").screen
    assert verdict.state.position.waiting == ()


def test_a_paused_camera_sees_no_throws(table):
    assert "Camera paused" in table.hold("ok").pick("Pause camera").throw(PLAYER).screen
    assert table.view.counts == (0, 0)
    assert "4 v 0" in table.hold("ok").pick("Resume camera").throw(PLAYER).screen


def test_back_takes_back_a_wrong_press(verdict):
    assert "PLAYER WINS" in verdict.pick("Swap sides").press("back").screen


def test_undo_says_what_it_will_undo(verdict):
    assert "Undo this? Player wins, margin 1" in verdict.press("ok").hold("back").screen
    assert len(verdict.press("back").facts) == 1
    assert "Undone" in verdict.hold("back").press("ok").screen
    assert (verdict.last["kind"], verdict.last["undoes"]) == ("undo", 1)
    assert "Nothing to undo" in verdict.hold("back").screen


def test_an_undone_check_can_be_reopened_and_put_right(verdict):
    verdict.press("ok").hold("back").press("ok").hold("ok").pick("Reopen", "Correct a die", "d8: 7", "d8: 2").press(
        "ok"
    )
    assert verdict.last["winner"] == "second"


def test_nobody_confirms_a_verdict_that_they_have_not_seen(table):
    seen_last = table.throw(PLAYER).state.screen.number
    table.throw(GM).send(Press(Button.OK, seen_last))
    assert table.facts == []


def test_with_a_full_disk_play_goes_on_and_saving_is_retried(verdict):
    verdict.disk_works = False
    assert "NOT SAVED" in verdict.press("ok").screen
    assert verdict.throw(PLAYER).throw(GM).press("ok").facts == []
    verdict.disk_works = True
    assert "Confirmed" in verdict.send(Tick()).screen
    assert [fact.number for fact in verdict.facts] == [1, 2]


def test_a_restart_returns_to_the_same_prompt(table):
    before = table.press("up up up").throw(PLAYER).throw("d8=2 d8=6?").view
    assert table.restart().view == before
    assert "4 v 0" in table.press("back").screen
