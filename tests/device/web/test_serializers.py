"""What the page is told of a turn."""

from dataclasses import replace

from device.web.serializers import table_view
from tests.rules.house.table import table_for
from tests.table import Table, game, seen
from vision.sighting import Throw


def dice_of(view):
    return {side["who"]: [die for group in side["groups"] for die in group["dice"]] for side in view["sides"]}


def throw_coloured(table, words, colour):
    return table.send(Throw(tuple(replace(die, colour=colour) for die in seen(words)), 960, 540))


def test_like_faces_keep_their_own_sides_colour():
    table = throw_coloured(throw_coloured(Table(), "d8=3 d6=3", "green"), "d8=3 d8=4", "black")
    colours = {who: {die["colour"] for die in dice} for who, dice in dice_of(table_view(table.state)).items()}
    assert colours == {"Player": {"green"}, "GM": {"black"}}


def test_a_house_games_rows_have_the_colours_that_the_camera_saw():
    dice = zip(seen("d10=6 d10=3 d10=10 d10=6 d10=1"), ["black"] * 3 + ["red"] * 2, strict=True)
    table = table_for("hunger").send(Throw(tuple(replace(die, colour=colour) for die, colour in dice), 960, 540))
    rows = dice_of(table_view(table.state)).values()
    assert [[die["colour"] for die in row] for row in rows] == [["black"] * 3, ["red"] * 2]


def test_a_group_check_shows_everyones_dice():
    table = Table(game()).menu("Group check", "Edge").roll("1 1 2 3 4", "1 2 3", "2 2 3 4").throw("d8=1 d8=2")
    assert list(dice_of(table_view(table.state))) == ["Ada", "Brom", "Cyra", "GM"]


def test_a_pool_to_throw_keeps_the_released_keys():
    table = Table(game()).menu("Group check", "Edge")
    assert table_view(table.state)["throw"]["pool"] == {"d6": 0, "d8": 0, "d10": 5}
