"""A pool of unknown size is thrown in several goes. The later ones join it, or the tray asks."""

import pytest

from tests.device.flow.throws.tracked_table import FAR, NEAR, TrackedTable
from tests.rules.house.table import house_game

PLAYER, GM = "d6=1 d8=2:blue d10=3", "d8=4:red d8=5:red"
RIGHT = [[1, 2, 3], [4, 5]]


@pytest.fixture
def table():
    return TrackedTable()


@pytest.fixture
def learnt(table):
    """One check has been confirmed."""
    assert table.toss(PLAYER, side=NEAR).toss(GM, 2, FAR).confirmed_pools() == RIGHT
    return table.take()


def added_to(who, table):
    assert "Whose dice?" in table.screen
    return table.pick(f"Add to {who}")


@pytest.mark.parametrize(("pause", "side"), [(1.4, None), (3, None), (15, None), (3, NEAR), (8, NEAR), (300, NEAR)])
@pytest.mark.parametrize("second", ["d6=6 d10=7:blue", "d10=6:yellow d10=7"])
def test_a_second_handful_is_asked_about_however_slow(table, second, pause, side):
    table.toss(PLAYER, side=NEAR).toss(second, pause, side)
    assert added_to("Player", table).toss(GM, 2, FAR).confirmed_pools() == [[1, 2, 3, 6, 7], [4, 5]]


def test_so_is_one_of_nothing_but_d8s_in_the_players_colour(table):
    table.toss(PLAYER, side=NEAR).toss("d8=6:blue d8=7", 8, NEAR)
    assert added_to("Player", table).toss(GM, 2, FAR).confirmed_pools() == [[1, 2, 3, 6, 7], [4, 5]]


def test_with_no_hand_seen_once_the_gms_colour_is_known(learnt):
    learnt.toss(PLAYER).toss("d8=6:blue d8=7:blue", 8)
    assert added_to("Player", learnt).toss(GM).confirmed_pools() == [[1, 2, 3, 6, 7], [4, 5]]


@pytest.mark.parametrize("sides", [(NEAR, FAR), (None, None)])
def test_d8s_that_passed_for_the_gms_are_asked_about_when_the_gm_throws(table, sides):
    table.toss(PLAYER, side=sides[0]).toss("d8=6:blue d8=7:blue", 8, sides[0]).toss(GM, 2, sides[1])
    assert table.pick("Only these are GM's").confirmed_pools() == [[1, 2, 3, 6, 7], [4, 5]]


@pytest.mark.parametrize("side", [NEAR, None])
def test_d8s_that_the_table_shares_are_the_difficulty(table, side):
    assert table.toss(PLAYER, side=side).toss("d8=4:blue d8=5:blue", 3, side).confirmed_pools() == RIGHT


def test_one_more_die_does_not_push_out_a_cocked_one_unasked(table):
    added_to("Player", table.toss("d6=1 d6=2/", side=NEAR).toss("d6=3", 3, NEAR))
    table.toss("d6=5", 3, NEAR).pick("Replace cocked die")
    assert table.toss(GM, 2, FAR).confirmed_pools() == [[1, 3, 5], [4, 5]]


def test_the_gms_second_handful_is_asked_about(table):
    table.toss(PLAYER, side=NEAR).toss(GM, 2, FAR).toss("d8=6:red d8=7:red", 9)
    assert added_to("GM", table).confirmed_pools() == [[1, 2, 3], [4, 5, 6, 7]]


@pytest.mark.parametrize("name", ["hits", "push"])
def test_and_one_in_a_house_game(name):
    table = TrackedTable(house_game(name)).toss("d6=1 d6=6", side=NEAR).toss("d6=2 d6=3 d6=4", 8, NEAR)
    assert added_to("", table).confirmed_pools() == [[1, 6, 2, 3, 4]]


def test_and_one_that_comes_while_a_die_is_cocked(table):
    added_to("Player", table.toss("d6=1 d6=2/", side=NEAR).toss("d6=3 d6=4", 3, NEAR))
    assert table.take(2).toss("d6=5", 3, NEAR).toss(GM, 2, FAR).confirmed_pools() == [[1, 3, 4, 5], [4, 5]]


def test_and_one_that_comes_when_the_first_has_been_cleared_away(table):
    table.toss(PLAYER, side=NEAR).take().toss("d6=5 d6=6", 4, NEAR)
    assert added_to("Player", table).toss(GM, 2, FAR).confirmed_pools() == [[1, 2, 3, 5, 6], [4, 5]]


def test_a_player_who_starts_over_has_not_thrown_the_second_pool(table):
    assert "reroll?" in table.toss(PLAYER, side=NEAR).take().toss("d6=6 d8=7:blue d10=8", 4, NEAR).screen
    assert table.pick("Yes").toss(GM, 2, FAR).confirmed_pools() == [[6, 7, 8], [4, 5]]


def test_a_die_that_took_long_to_fetch_is_asked_about_after_the_gms_throw(table):
    table.toss(PLAYER, side=NEAR).toss(GM, 2, FAR).toss("d6=6", 40, NEAR)
    assert table.view.choices[0] == "Add to Player's"
    assert added_to("Player", table).confirmed_pools() == [[1, 2, 3, 6], [4, 5]]


def test_once_the_gms_colour_is_known_each_side_throws_in_two_handfuls(learnt):
    learnt.toss(PLAYER, side=NEAR).toss("d8=6:blue d8=7", 3, NEAR).toss(GM, 2, FAR).toss("d8=8:red d8=8:red", 3, FAR)
    assert learnt.confirmed_pools() == [[1, 2, 3, 6, 7], [4, 5, 8, 8]]


def test_colours_that_were_thrown_together_are_one_players(learnt):
    learnt.toss("d6=1 d6=2", side=NEAR).toss("d8=6:blue d8=7:blue", 3, NEAR).toss(GM, 2, FAR)
    assert learnt.confirmed_pools() == [[1, 2, 6, 7], [4, 5]]


@pytest.mark.parametrize("pause", [1.5, 4, 30])
def test_a_gm_beside_the_player_is_told_by_colour_and_shape(table, pause):
    assert table.toss(PLAYER, side=NEAR).toss(GM, pause, NEAR).confirmed_pools() == RIGHT


def test_a_gm_with_the_players_side_and_colour_is_asked_about_only_once(table):
    assert table.toss(PLAYER, side=NEAR).toss("d8=4 d8=5", 3, NEAR).pick("GM's throw").confirmed_pools() == RIGHT
    assert table.take().toss(PLAYER, side=NEAR).toss("d8=4 d8=5", 3, NEAR).confirmed_pools() == RIGHT


def test_with_one_colour_for_all_the_gms_seat_is_learnt(table):
    assert table.toss(PLAYER, side=NEAR).toss("d8=4 d8=5", 3, FAR).confirmed_pools() == RIGHT
    assert "Whose dice?" in table.take().toss(PLAYER, side=NEAR).toss("d8=6 d8=7", 3, NEAR).screen


def test_a_neighbour_whose_dice_have_been_seen_is_a_rival(learnt):
    theirs = "d6=4:yellow d10=5:yellow"
    assert learnt.toss(theirs, side=NEAR).toss(GM, 2, FAR).confirmed_pools() == [[4, 5], [4, 5]]
    assert learnt.take().toss(PLAYER, side=NEAR).toss(theirs, 3, NEAR).confirmed_pools() == RIGHT


@pytest.mark.parametrize("hands", [(NEAR, FAR), (None, FAR), (None, None)])
@pytest.mark.parametrize("pause", [2, 25])
@pytest.mark.parametrize("colour", ["blue", "red"])
def test_a_second_handful_that_looks_like_the_gms_is_put_right_when_the_gm_throws(learnt, colour, pause, hands):
    learnt.toss(PLAYER, side=hands[0]).toss(f"d8=6:{colour} d8=7:{colour}", 25).toss(GM, pause, hands[1])
    assert learnt.pick("Only these are GM's").confirmed_pools() == [[1, 2, 3, 6, 7], [4, 5]]


def test_so_is_one_at_a_table_where_all_dice_are_alike(table):
    table.toss("d6=1 d8=2").toss("d8=6 d8=7", 3).toss("d8=4 d8=5", 3)
    assert table.pick("Only these are GM's").confirmed_pools() == [[1, 2, 6, 7], [4, 5]]


def test_the_gms_second_handful_may_be_of_another_colour(table):
    table.toss(PLAYER).toss(GM, 2).toss("d8=6:yellow d8=7:yellow", 4)
    assert added_to("GM", table).confirmed_pools() == [[1, 2, 3], [4, 5, 6, 7]]
