"""Whose dice they are, when nobody has told the tray a colour: by side, colour, shape and what was confirmed before."""

import pytest

from tests.device.flow.screens import d20_fight
from tests.device.flow.throws.tracked_table import FAR, NEAR, TrackedTable
from tests.rules.house.table import house_game
from tests.table import game
from vision.sighting import Revision

PLAYER, GM = "d6=1 d8=2:blue d10=3", "d8=4:red d8=5:red"
RIGHT = [[1, 2, 3], [4, 5]]
ATTACK, PARRY = "d6=2 d6=2 d8=2 d8=5 d8=7", "d6=4:red d10=4:red d10=6:red"
EXCHANGE = [[2, 2, 2, 5, 7], [4, 4, 6]]


@pytest.fixture
def table():
    return TrackedTable()


@pytest.fixture
def learnt(table):
    """One check has been confirmed."""
    assert table.toss(PLAYER).toss(GM).confirmed_pools() == RIGHT
    return table.take()


@pytest.fixture
def duel():
    """Ada is to throw 2d6+3d8, and the thug to parry with 1d6+2d10."""
    return TrackedTable(game()).fight("Thug", without=("Brom", "Cyra")).press("ok")


@pytest.mark.parametrize("pause", [0.1, 0.4, 1.0])
@pytest.mark.parametrize(("sides", "gm"), [((NEAR, FAR), GM), ((None, None), GM), ((NEAR, FAR), "d8=4 d8=5")])
def test_a_gm_who_throws_at_once_is_told_by_side_or_colour(table, pause, sides, gm):
    assert table.toss(PLAYER, side=sides[0]).toss(gm, pause, sides[1]).confirmed_pools() == RIGHT


def test_with_neither_the_tray_asks(table):
    assert "Whose dice?" in table.toss(PLAYER).toss("d8=4 d8=5", 0.4).restart().screen
    assert table.pick("GM's throw").confirmed_pools() == RIGHT


def test_later_throws_wait_for_the_answer(table):
    table.toss(PLAYER).toss("d8=6 d8=7", 0.4).toss(GM)
    assert table.pick("Add to").confirmed_pools() == [[1, 2, 3, 6, 7], [4, 5]]


def test_dice_that_were_in_the_air_with_the_others_join_them(table):
    table.toss(PLAYER, side=NEAR).toss("d8=6 d8=7 d8=8:yellow", 0, NEAR).toss(GM, 2, FAR)
    assert table.confirmed_pools() == [[1, 2, 3, 6, 7, 8], [4, 5]]


def test_a_players_late_die_and_the_gms_throw_land_together(table):
    table.toss(PLAYER, side=NEAR).toss(table.dice("d6=6", NEAR) + table.dice(GM, FAR), 0.3)
    assert table.confirmed_pools() == [[1, 2, 3, 6], [4, 5]]


def test_the_gms_colour_is_learnt_from_a_confirmed_check(learnt):
    assert learnt.restart().toss(f"{GM} {PLAYER}").confirmed_pools() == RIGHT
    assert learnt.take().toss(GM).toss(PLAYER, 0.3).confirmed_pools() == RIGHT


@pytest.mark.parametrize(("gms", "first"), [(GM, "d8=6:red"), ("d8=4 d8=5", "d8=6 d8=7")])
def test_dice_from_the_gms_seat_are_not_the_players_unasked(table, gms, first):
    table.toss(PLAYER, side=NEAR).toss(gms, 2, FAR).confirm()
    assert "Whose dice?" in table.take().toss(first, side=FAR).screen
    assert table.pick("Not thrown").take().toss(PLAYER, side=NEAR).toss(gms, 2, FAR).confirmed_pools() == RIGHT


def test_an_undone_check_teaches_nothing(learnt):
    assert learnt.hold("back").press("ok").toss(f"{PLAYER} {GM}").view.counts == (5, 0)


def test_a_colour_that_a_player_has_thrown_is_not_the_gms(learnt):
    learnt.toss("d6=1:red d6=2").toss(GM).confirm()
    assert learnt.take().toss(f"{PLAYER} {GM}").view.counts == (5, 0)


def test_dice_with_a_colour_for_each_shape_teach_nothing(table):
    table.toss("d6=1 d10=3:blue").toss(GM).confirm()
    assert table.take().toss(f"d6=1 {GM}").view.counts == (3, 0)


def test_a_joint_throw_that_could_not_be_split_is_put_right_in_two_presses_and_then_learnt(table):
    assert table.toss(f"{PLAYER} {GM}").press("ok").view.choices[0] == "2 red d8s to GM"
    assert table.press("ok").confirmed_pools() == RIGHT
    assert table.take().toss(f"{PLAYER} {GM}").confirmed_pools() == RIGHT


def test_the_gm_borrows_the_players_d8s(table):
    table.toss("d6=1 d8=2 d8=3", side=NEAR).take(2, 3).toss("d8=4 d8=5", 3, FAR)
    assert table.confirmed_pools() == RIGHT


def test_even_from_a_seat_close_by(table):
    table.toss("d6=1 d8=2 d8=3", side=NEAR).take(2, 3).toss("d8=4 d8=5", 3, NEAR + 0.85)
    assert table.confirmed_pools() == RIGHT


@pytest.mark.parametrize(("taken", "side"), [((2, 3, 4), NEAR), ((2, 3, 4), None), ((2, 3), NEAR + 0.85)])
def test_but_what_may_be_the_players_reroll_is_asked_about(table, taken, side):
    table.toss("d6=1 d8=2 d8=3 d8=4", side=NEAR).take(*taken).toss("d8=5 " * len(taken), 3, side)
    assert "reroll?" in table.screen


def test_a_seat_close_by_is_learnt(table):
    assert table.toss(PLAYER, side=NEAR).toss(GM, 2, NEAR + 1.1).confirmed_pools() == RIGHT
    table.take().toss("d6=1 d8=2 d8=3", side=NEAR).take(3).toss("d8=4", 3, NEAR + 0.85)
    assert table.confirmed_pools() == [[1, 2, 3], [4]]


@pytest.mark.parametrize("side", [FAR, None])
def test_or_one_of_them_to_throw_with_their_own(learnt, side):
    learnt.toss(PLAYER, side=NEAR).take(2).toss(f"d8=6:blue {GM}", 2, side)
    assert learnt.confirmed_pools() == [[1, 2, 3], [6, 4, 5]]


def test_the_player_takes_out_the_dice_that_are_not_in_the_set(table):
    assert table.toss(PLAYER, side=NEAR).take(2, 3).toss(GM, 3).confirmed_pools() == RIGHT


def test_a_die_that_is_lifted_and_comes_back_with_its_face_raises_no_question(table):
    table.toss(PLAYER).take(1).toss("d6=1", 3).take(1).toss("d6=1", 3)
    assert table.toss(GM).confirmed_pools() == RIGHT


def test_nor_does_a_knocked_die_among_others_with_its_face(table):
    table.throw("d8=1 d8=2 d8=3").throw("d8=4 d8=4 d8=4", knocked="d8=3")
    assert table.confirmed_pools() == [[1, 2, 3], [4, 4]]


@pytest.mark.parametrize("die", ["d6=6", "d8=6:blue", "d10=6:yellow"])
def test_a_die_that_jumped_out_unseen_joins_its_pool(table, die):
    table.toss(PLAYER, side=NEAR).toss(die, 4, NEAR).toss(GM, 2, FAR)
    assert table.confirmed_pools() == [[1, 2, 3, 6], [4, 5]]


def test_so_does_a_d8_of_a_new_colour_once_the_gms_is_known(learnt):
    learnt.toss(PLAYER, side=NEAR).toss("d8=6:yellow", 4, NEAR).toss(GM, 2, FAR)
    assert learnt.confirmed_pools() == [[1, 2, 3, 6], [4, 5]]


def test_and_one_of_the_gms(table):
    table.toss(PLAYER, side=NEAR).toss(GM, 2, FAR).toss("d8=6:red", 4, FAR)
    assert table.confirmed_pools() == [[1, 2, 3], [4, 5, 6]]


def test_and_one_in_a_house_game():
    table = TrackedTable(house_game("push")).toss("d6=1 d6=6", side=NEAR).toss("d6=6", 4, NEAR)
    assert table.confirmed_pools() == [[1, 6, 6]]


def test_a_difficulty_of_one_is_no_straggler(table):
    assert table.toss(PLAYER, side=NEAR).toss("d8=6:red", 1, FAR).confirmed_pools() == [[1, 2, 3], [6]]


def test_a_die_that_was_seen_to_jump_out_is_owed_however_long_it_takes(table):
    assert "1 jumped out Throw it again" in table.toss(PLAYER, escaped=1).screen
    assert "1 jumped out" in table.toss(GM, 2).restart().screen
    assert table.take().toss("d8=6:blue", 60).confirmed_pools() == [[1, 2, 3, 6], [4, 5]]


def test_a_die_that_is_owed_need_not_look_like_the_rest_of_its_pool(table):
    table.toss("d6=1 d6=3", escaped=1).toss("d8=6:blue", 4)
    assert table.toss(GM).confirmed_pools() == [[1, 3, 6], [4, 5]]


def test_the_gm_may_go_on_without_it(table):
    table.toss(PLAYER).send(Revision((), 960, 540, escaped=1))
    assert table.press("ok").toss(GM).confirmed_pools() == RIGHT


@pytest.mark.parametrize(
    ("answer", "pools"),
    [("Add to GM", [[1, 2, 3], [4, 5, 6]]), ("Add to Player", [[1, 2, 3, 6], [4, 5]]), ("Not", RIGHT)],
)
def test_a_die_that_nobody_was_seen_to_throw_is_asked_about_before_the_ok(table, answer, pools):
    assert "Was this thrown?" in table.toss(PLAYER).toss(GM).appear("d8=6").screen
    assert table.pick(answer).confirmed_pools() == pools


def test_a_whole_throw_that_was_missed_keeps_its_place_in_the_order(table):
    assert table.appear(PLAYER).toss(GM).pick("Player's throw").confirmed_pools() == RIGHT


def test_the_question_goes_when_the_die_does(table):
    table.toss(PLAYER).appear("d8=6").toss(GM).send(Revision((), 960, 540, retracted=(table.lying[3],)))
    assert table.confirmed_pools() == RIGHT


def test_dice_that_the_gm_says_were_thrown_stay_when_they_are_swept_up(table):
    table.appear(PLAYER).pick("Player's throw").toss("d8=4:red").appear("d8=5:red").pick("Add to GM")
    assert table.send(Revision((), 960, 540, retracted=(*table.lying[:3], table.lying[4]))).confirmed_pools() == RIGHT


def test_a_die_of_the_players_colour_that_comes_with_the_gms_throw_is_asked_about(learnt):
    assert "Whose dice?" in learnt.toss(PLAYER, side=NEAR).toss(f"d10=8 {GM}", 2, FAR).screen
    assert learnt.pick("Not thrown").confirmed_pools() == RIGHT


def test_in_a_fight_both_throw_at_once(duel):
    assert duel.toss(f"{PARRY} {ATTACK}").confirmed_pools() == EXCHANGE


def test_in_a_fight_the_defenders_dice_do_not_make_up_for_one_that_jumped_out(duel):
    duel.toss("d6=2 d8=2 d8=5 d8=7", side=NEAR).toss(PARRY, 0.4, FAR).toss("d6=2", 5, NEAR)
    assert [sorted(pool) for pool in duel.confirmed_pools()] == EXCHANGE


def test_in_a_house_game_the_gms_second_pool_comes_at_once():
    table = TrackedTable(house_game("hits")).toss("d6=5 d6=6 d6=1", side=NEAR).toss("d6=5:red d6=2:red", 0.3, FAR)
    assert table.confirmed_pools() == [[5, 6, 1], [5, 2]]


@pytest.mark.parametrize("throws", [["d20=11 d8=2"], ["d20=11", "d8=2"], ["d8=2", "d20=11"]])
def test_an_attack_and_its_damage_land_in_any_order(throws):
    table = d20_fight()
    for index, dice in enumerate(throws):
        table.toss(dice, 0.3 if index else 10, NEAR)
    assert table.confirm("outcome", "damage") == ("hit", 5)


def test_damage_that_is_thrown_from_habit_after_a_miss_is_not_the_next_attack():
    table = d20_fight().toss("d20=2").toss("d8=5", 1)
    assert table.view.notice == "No dice needed"
    assert table.take().toss("d20=19").confirm("outcome") == ("miss",)
    assert [die.face.value for die in table.state.action.dice] == [19]
