"""Each row of the table of where a throw goes, and that typed and photographed dice take it too."""

import pytest

from device.flow.events import DiceEntered, GmColourChanged
from device.flow.throws.routing import Route, find_route
from tests.device.flow.throws.tracked_table import FAR, NEAR, TrackedTable
from tests.rules.house.table import house_game
from tests.table import game, seen
from vision.sighting import Throw


def quick():
    return TrackedTable()


def red_gm():
    return quick().send(GmColourChanged("red"))


def duel():
    return TrackedTable(game()).fight("Thug", without=("Brom", "Cyra")).press("ok")


def wound():
    return duel().roll("2 2 2 5 7", "4 4 6")


def declaring():
    return TrackedTable(game("declaration")).fight("Raider").press("ok ok")


def how_many():
    return TrackedTable(game()).menu("Start a fight", "Done", "Thug")


def pools(table):
    return [[die.value for die in entry.faces] for _, entry in sorted(table.state.action.entries.items()) if entry.dice]


def queued(table):
    return [[die.value for die in each.throw.dice] for each in table.state.play.queued]


def notice(table):
    return table.view.notice


# For each row: the table, the throw and its pause, and what to look at afterwards with what it should show.
ROWS = {
    Route.QUEUED_THROW: (lambda: wound().toss("d6=1 d6=2"), "d6=3", 0.4, queued, [[1, 2, 3]]),
    Route.BEHIND_QUEUE: (lambda: quick().appear("d6=1"), "d8=2 d8=3", 3, queued, [[1], [2, 3]]),
    Route.THROWN_AGAIN: (lambda: quick().toss("d6=1 d6=2/").take(2), "d6=5", 3, pools, [[1, 5]]),
    Route.TWO_THROWERS: (red_gm, "d8=2:red d6=1 d8=3:red", 9, pools, [[1], [2, 3]]),
    Route.LATE: (lambda: quick().toss("d6=1 d6=2"), "d6=3", 1, pools, [[1, 2, 3]]),
    Route.UNCLEAR: (lambda: quick().toss("d6=1 d6=2"), "d8=3 d8=4", 0.4, lambda t: t.view.title, "Whose dice?"),
    Route.RULING: (declaring, "d6=3", 9, queued, [[3]]),
    Route.FOR_COCKED: (lambda: quick().toss("d6=1 d6=2/"), "d6=5", 30, pools, [[1, 5]]),
    Route.OUT_OF_TURN: (red_gm, "d8=2:red d8=3:red", 9, lambda t: t.view.lines[0], "2 dice wait their turn"),
    Route.RETAKE: (lambda: quick().toss("d20=1").take(), "d6=1 d6=2", 9, pools, [[1, 2]]),
    Route.NEXT_POOL: (lambda: quick().toss("d6=1 d6=2"), "d8=3:red d8=4:red", 3, pools, [[1, 2], [3, 4]]),
    Route.TAKEN_POOL: (lambda: quick().toss("d6=1").toss("d8=2 d8=3"), "d8=4:red", 25, queued, [[4]]),
    Route.NOT_NEEDED: (how_many, "d6=1", 9, notice, "No dice needed"),
    Route.NEXT_ACTION: (lambda: quick().toss("d6=1").toss("d8=2").take(), "d6=3", 9, notice, "1 unconfirmed"),
    Route.WAITS_FOR_OK: (wound, "d6=3", 9, queued, [[3]]),
}


@pytest.mark.parametrize("route", Route)
def test_the_row(route):
    make_table, words, pause, look, expected = ROWS[route]
    table = make_table()
    throw = table.in_flight(words, pause)
    assert find_route(throw, table.state)[0] is route
    assert look(table.send(throw)) == expected


def d6s(faces):
    return " ".join(f"d6={face}" for face in faces.split())


def by_camera(table, faces):
    return table.toss(d6s(faces))


def typed(table, faces):
    return table.send(DiceEntered(table.state.screen.revision, faces))


def on_a_phone(table, faces):
    return table.send(DiceEntered(table.state.screen.revision, faces, "phone"))


def photographed(table, faces):
    return table.send(Throw(seen(d6s(faces)), 960, 540, source="photo"))


WAYS = {"camera": by_camera, "entered": typed, "phone": on_a_phone, "photo": photographed}


@pytest.mark.parametrize("source", WAYS)
def test_a_second_pool_in_a_house_game_opposes_the_first(source):
    table = WAYS[source](WAYS[source](TrackedTable(house_game("hits")), "5 6 1"), "5 2")
    assert table.confirmed_pools() == [[5, 6, 1], [5, 2]]
    assert table.recorded(1) == [f"5 {source}", f"2 {source}"]
    assert not table.state.position.waiting


@pytest.mark.parametrize("source", WAYS)
def test_the_dice_of_a_push_are_the_push_and_any_others_the_next_roll(source):
    table = WAYS[source](TrackedTable(house_game("push")), "1 3 4")
    assert WAYS[source](table, "6 2").confirmed_pools() == [[1, 3, 4], [6, 2]]
    assert WAYS[source](WAYS[source](table.take(), "1 3 4"), "6 2 2").confirmed_pools() == [[6, 2, 2]]
    assert len(table.state.position.waiting) == 1


def test_both_pools_of_a_house_game_are_typed_in_one_step():
    assert typed(TrackedTable(house_game("hits")), "5 6 1 v 5 2").confirmed_pools() == [[5, 6, 1], [5, 2]]


def test_after_the_dice_were_swept_up_as_many_as_a_push_takes_are_the_next_roll():
    table = TrackedTable(house_game("push")).toss("d6=1 d6=3 d6=4").take().toss("d6=6 d6=2")
    assert table.confirmed_pools() == [[6, 2]]


def test_a_paused_camera_does_not_stop_typed_or_photographed_dice():
    table = by_camera(TrackedTable().menu("Pause camera"), "1")
    assert typed(photographed(table, "2 3"), "4").confirmed_pools() == [[2, 3], [4]]


def test_one_back_takes_back_both_parts_of_a_joint_throw():
    table = quick()
    table.toss(table.dice("d6=1 d10=2", NEAR) + table.dice("d8=3:red d8=4:red", FAR))
    assert pools(table) == [[1, 2], [3, 4]]
    assert not table.press("back").state.action.has_dice
