"""House games at the table."""

import pytest

from device.flow.events import PartyReloaded
from tests.rules.house.manual import game_called, game_from
from tests.rules.house.table import house_game, table_for
from tests.rules.house.test_other_games import GAMES

RESULT = "score", "outcome"


def lit(table):
    return [side.kept for side in table.view.sides]


def test_a_roll_takes_one_press_and_lights_the_dice_that_count():
    table = table_for("action").throw("d6=2 d6=5 d6=4")
    assert (table.view.headline, lit(table)) == ("PARTIAL", ["5"])
    assert table.confirm(*RESULT, "success") == (5, "partial", True)
    assert table.presses == 1
    assert lit(table.throw("d6=6 d6=2 d6=6")) == ["6 6"]


def test_a_rating_of_0_may_be_said_before_or_after_the_throw():
    table = table_for("action").option("Rating 0")
    assert table.throw("d6=6 d6=6").confirm(*RESULT) == (6, "success")
    assert table.throw("d6=6 d6=3").option("Rating 0").confirm(*RESULT) == (3, "failure")


def test_a_modifier_is_set_before_or_after_the_throw_and_lasts_for_one_roll():
    table = table_for("moves").press("up")
    assert "partial 44%, success 28%" in table.screen
    assert "7+1 = 8" in table.throw("d6=3 d6=4").screen
    assert table.press("up up").confirm(*RESULT, "modifier") == (10, "success", 3)
    assert table.throw("d6=3 d6=3").confirm(*RESULT, "modifier") == (6, "miss", 0)


def test_the_wrong_dice_for_a_fixed_pool_get_no_outcome():
    table = table_for("moves").throw("d6=3 d6=4 d6=5 d6=1")
    assert "needs 2d6, sees 4d6" in table.screen
    assert "Accept them" not in table.view.choices
    assert "throw 1 more d6" in table.press("back").throw("d6=6").screen
    assert table.throw("d6=4").confirm(*RESULT) == (10, "success")


def test_a_d20_alone_with_advantage_and_as_damage():
    table = table_for("d20").throw("d20=20")
    assert "natural 20, no target" in table.screen
    assert table.set_number("Target", 25).press("up").confirm(*RESULT, "remarks") == (21, "failure", ["natural 20"])
    assert table.press("up").throw("d20=3 d20=12").confirm(*RESULT, "target") == (12, "success", 10)
    assert table.press("up").throw("d20=3 d20=12").option("Disadvantage").confirm(*RESULT) == (3, "failure")
    assert table.throw("d8=4 d6=6").press("up").confirm(*RESULT) == (11, "rolled")
    assert table.throw("d20=15 d8=4").confirm("score", "counts") == (15, {"damage": 4})


def test_a_roll_that_is_a_total_is_recorded_in_notation():
    table = table_for("d20", party=True).option("Ada", "Stealth").throw("d20=3 d20=12")
    assert table.confirm("expression", "total") == ("2d20kh1+4", 16)
    assert "expression" not in table_for("hits").throw("d6=5").press("ok").last


def test_percentile_dice_make_one_number():
    table = table_for("percentile").throw("d100=0 d10=10")
    assert lit(table) == ["00 0"]
    assert table.confirm(*RESULT) == (100, "fumble")
    assert table.throw("d100=20").throw("d10=3").press("up " + "down " * 5).confirm(*RESULT) == (23, "success")


def test_any_dice_are_all_shown():
    table = table_for("any").throw(" ".join(f"d12={face}" for face in range(1, 13)))
    assert "78 12 11 10 9 8 7 6 5 4 3 2 1" in table.screen
    assert table.confirm(*RESULT) == (78, "rolled")


def test_hunger_dice_are_told_by_colour():
    table = table_for("hunger").throw("d10=10:blue d10=7:blue d10=3:blue d10=10:red d10=2:red")
    assert table.press("up up up up").confirm(*RESULT, "target") == (5, "messy critical", 4)
    assert table.press("up").throw("d10=1:blue d10=2:blue").confirm(*RESULT) == (0, "failure")


def test_the_tray_asks_about_other_colours_once():
    table = table_for("hunger").press("up").throw("d10=1:black d10=4:white d10=3:white")
    assert table.view.choices[:2] == ("Done", "[x] d10: 1 black")
    assert table.pick("Done").confirm("outcome") == ("bestial failure",)
    assert table.restart().press("up").throw("d10=2:white d10=1:black").confirm("outcome") == ("bestial failure",)


def test_the_tray_asks_if_it_sees_none_of_the_hunger_dice_that_a_sheet_names():
    table = table_for("hunger", party=True).option("Ada", "Hunt").press("up")
    assert "2 hunger, target 1" in table.screen
    table.throw("d10=1:blue d10=2:blue d10=3:blue d10=4:blue d10=5:blue").pick("[ ] d10: 1", "Done")
    assert table.confirm("outcome") == ("bestial failure",)


def test_two_groups_of_one_shape():
    table = table_for(game_from(GAMES["boons"]))
    assert table.throw("d20=10 d6=2:white d6=5:black").confirm("score") == (7,)
    assert table.throw("d20=10 d6=2:green").view.title == "Boons dice"


def test_a_push_is_made_by_throwing_and_only_once():
    table = table_for("push").throw("d6=1:red d6=3:white d6=4:white")
    assert "FAILURE sixes 0, may push 2 dice" in table.screen
    table.throw("d6=1:white d6=5:white")
    assert "may push" not in table.screen
    assert table.confirm(*RESULT, "pushed", "counts") == (0, "failure", True, {"1s": {"red": 1, "white": 1}})


def test_a_push_from_the_options_says_which_dice():
    table = table_for("push").throw("d6=1 d6=3 d6=4 d6=6").press("up").pick("Push")
    assert "Again: 2d6 Throw those that show 3, 4" in table.screen
    assert table.restart().throw("d6=6 d6=2").confirm(*RESULT) == (2, "success")


def test_hits_against_a_second_pool():
    table = table_for("hits").throw("d6=1 d6=1 d6=1 d6=5").throw("d6=5 d6=6")
    assert "FAILURE with glitch, 1-2 = -1 v target 1" in table.screen
    assert table.confirm(*RESULT, "kind") == (-1, "failure with glitch", "opposed")


def test_another_set_may_be_kept():
    table = table_for("matches").throw("d10=2 d10=2 d10=2 d10=9 d10=9").throw("d10=5 d10=5 d10=1")
    assert "FAILURE 3x2 v 2x5" in table.screen
    assert table.press("down ok").confirm(*RESULT) == ("2x9", "success")


def test_exploding_dice_are_followed_through_a_restart():
    table = table_for("wild").throw("d8=8 d6=6")
    assert "Again: 1d6+1d8" in table.screen
    assert "Again: 1d6" in table.throw("d8=3 d6=6").restart().screen
    assert table.throw("d6=1").confirm(*RESULT) == (13, "raise")
    assert [len(pool["dice"]) for pool in table.last["pools"]] == [2, 2, 1]


def test_a_die_in_doubt_is_settled_before_it_explodes():
    table = table_for("wild").throw("d8=8? d6=4")
    assert table.view.headline == "d8: 8"
    assert table.pick("d8: 3").confirm(*RESULT) == (4, "success")
    assert table.recorded(0) == ["3 corrected", "4 camera"]


@pytest.mark.parametrize(
    ("rules", "throws", "score"),
    [
        ('dice = "2d6"\nreroll = "1"', ["d6=1 d6=4", "d6=1"], 5),
        ('dice = "2d10"\nadd = "10"\nsubtract = "1"', ["d10=10 d10=1", "d10=10", "d10=7"], 14),
        ('dice = "any d10"\nscore = "count of 8+"\nagain = "10"', ["d10=10 d10=8", "d10=10", "d10=2"], 3),
        ('dice = "d100"\nexplode = "96+"', ["d100=90 d10=7", "d100=40 d10=10"], 137),
    ],
)
def test_each_way_of_throwing_again(rules, throws, score):
    table = table_for(game_from(rules))
    for dice in throws:
        table.throw(dice)
    assert table.confirm("score") == (score,)


def test_a_named_roll_shows_its_dice_and_odds_first():
    table = table_for("action", party=True).option("Ada", "Prowl")
    assert "Ada: 3d6 partial 45%, success 35%, critical 7%" in table.screen
    assert "Ada: 4d6" in table.press("up").screen
    assert table.roll("1 2 3 6").confirm("who", "roll", "summary") == ("ada", "Prowl", "Ada, Prowl: success (6)")


def test_losing_every_die_makes_a_rating_of_0():
    table = table_for("action", party=True).option("Brom", "Prowl").press("down")
    assert table.roll("6 2").confirm(*RESULT) == (2, "failure")


def test_the_list_of_rolls_keeps_its_order_and_starts_at_the_last_one_made():
    table = table_for("d20", party=True).option("Brom")
    listed = table.view.choices
    table.pick("Constitution save").roll("10").confirm()
    view = table.restart().option("Brom").view
    assert (view.choices, view.choices[view.cursor]) == (listed, "Constitution save d20+5")
    table.press("back").presses = 0
    assert table.menu("Brom: Constitution save").roll("9").confirm("score") == (14,)
    assert table.presses == 3


def test_up_sets_only_the_target_of_a_named_roll_that_has_none():
    table = table_for("d20", party=True).option("Brom", "Constitution save").roll("6").press("up " * 6)
    assert "Brom: Constitution" in table.view.title
    assert table.confirm(*RESULT, "target", "modifier") == (11, "failure", 15, 5)


def test_the_tray_rolls_for_an_npc():
    table = table_for("d20", party=True).menu("Roll by name", "Goblin", "Dexterity save")
    table.loaded_dice = [12]
    assert table.press("ok").confirm("score") == (14,)
    assert table.recorded(0) == ["12 rolled"]


def test_a_sheet_may_hold_a_plain_roll():
    table = table_for("action", party='[[character]]\nid = "ada"\nname = "Ada"\nrolls = { Loot = "2d8+1" }')
    assert table.option("Ada").roll("3 8").confirm(*RESULT, "who") == (12, "rolled", "ada")


def test_rolls_wait_for_the_gm_and_can_be_undone():
    table = table_for("moves").throw("d6=1 d6=2").throw("d6=6 d6=5")
    assert table.confirm(*RESULT) == (11, "success")
    assert table.hold("back").press("ok").last["undoes"] == 1
    assert "Unconfirmed (1)" in table.hold("ok").view.choices


def test_a_roll_in_progress_survives_a_change_of_rules():
    table = table_for(game_from('dice = "2d6"')).throw("d6=1 d6=2")
    table.game = house_game(game_from('dice = "2d6"\nscore = "highest"'))
    assert table.restart().view.headline == "2"
    assert "needs 1d20" in table.send(PartyReloaded(house_game(game_from('dice = "d20"')))).screen


def test_luck_goes_by_the_throw_before_a_push():
    table = table_for("push").throw("d6=2 d6=3").throw("d6=6 d6=6")
    assert table.confirm("outcome") == ("success",)
    assert game_called("push").luck_by_pool(table.last) == {"first": (11 / 36, False)}
