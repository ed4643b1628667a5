"""Glare makes a die white, and a clear die shows the green floor. That alone costs a question at worst."""

import pytest

from device.flow.events import GmColourChanged
from tests.device.flow.throws.tracked_table import FAR, NEAR, TrackedTable

PLAYER = "d6=1:blue d10=2:blue"


def gm_with(colour):
    return TrackedTable().send(GmColourChanged(colour)), f"d8=4:{colour} d8=5:{colour}"


def answered(table, choice):
    assert "Whose dice?" in table.screen
    return table.pick(choice)


@pytest.mark.parametrize("side", [NEAR, None])
@pytest.mark.parametrize("colour", ["white", "green"])
def test_one_of_the_players_dice_seems_the_gms(colour, side):
    table, gms = gm_with(colour)
    answered(table.toss(f"{PLAYER} d8=3:{colour}", side=side), "Add to Player")
    assert table.toss(gms, 2, FAR).confirmed_pools() == [[1, 2, 3], [4, 5]]


@pytest.mark.parametrize("told", [True, False])
@pytest.mark.parametrize("colour", ["white", "green"])
def test_two_do_and_one_hand_threw_them_all(colour, told):
    table, gms = gm_with(colour)
    if not told:
        (table := TrackedTable()).toss(f"{PLAYER} d8=1:blue", side=NEAR).toss(gms, 2, FAR).confirm()
    answered(table.take().toss(f"{PLAYER} d8=3:{colour} d8=6:{colour}", side=NEAR), "Add to Player")
    assert table.toss(gms, 2, FAR).confirmed_pools() == [[1, 2, 3, 6], [4, 5]]


@pytest.mark.parametrize(("pause", "side"), [(2, FAR), (2, None), (25, None)])
@pytest.mark.parametrize("colour", ["white", "green"])
def test_two_do_and_no_hand_is_seen(colour, pause, side):
    table, gms = gm_with(colour)
    table.toss(f"{PLAYER} d8=3:{colour} d8=6:{colour}").toss(gms, pause, side)
    assert answered(table, "Only these are GM's").confirmed_pools() == [[1, 2, 3, 6], [4, 5]]


@pytest.mark.parametrize("colour", ["white", "green"])
def test_a_late_die_does(colour):
    table, gms = gm_with(colour)
    answered(table.toss(PLAYER, side=NEAR).toss(f"d8=3:{colour}", 1, NEAR), "Add to Player")
    assert table.toss(gms, 2, FAR).confirmed_pools() == [[1, 2, 3], [4, 5]]


def test_the_players_only_die_does():
    table, gms = gm_with("white")
    answered(table.toss("d8=3", side=NEAR).restart(), "Player's throw")
    assert table.toss(gms, 2, FAR).confirmed_pools() == [[3], [4, 5]]


def test_or_it_is_the_gms_and_comes_first():
    table, _ = gm_with("white")
    answered(table.toss("d8=3", side=FAR), "GM's throw")
    assert table.toss(PLAYER, 2, NEAR).confirmed_pools() == [[1, 2], [3]]


def test_one_of_the_gms_dice_in_a_joint_throw_seems_the_players():
    table, gms = gm_with("red")
    assert answered(table.toss(f"{PLAYER} {gms} d8=6"), "Add to GM").confirmed_pools() == [[1, 2], [4, 5, 6]]


def test_a_die_that_is_thrown_again_lands_in_the_glare():
    table = TrackedTable().toss(f"{PLAYER} d8=3:blue", side=NEAR).take(3).toss("d8=6", 3, NEAR)
    assert "Replace 3 with 6?" in table.screen


def test_the_gms_own_white_dice_need_no_question():
    table, gms = gm_with("white")
    assert table.toss(PLAYER, side=NEAR).toss("d8=3", 1, FAR).confirmed_pools() == [[1, 2], [3]]
    assert table.take().toss(f"{PLAYER} {gms}").confirmed_pools() == [[1, 2], [4, 5]]
