"""What follows from a roll outside a fight: tracks, chains and choices. And dice with symbols."""

import pytest

from tests.rules.house.manual import game_from
from tests.rules.house.table import sheet, table_for

RESULT = "score", "outcome"


@pytest.mark.parametrize(("dice", "stress"), [("d6=2 d6=1", 7), ("d6=6 d6=1", 3), ("d6=6 d6=6", 2)])
def test_resisting_costs_6_less_the_highest_die_and_a_critical_clears_1(dice, stress):
    table = table_for("action", party=True).set("ada", stress=3).option("Ada", "Resistance").throw(dice)
    assert table.tracks("ada") == {"Stress": 3}
    assert table.press("ok").tracks("ada") == {"Stress": stress}
    assert table.hold("back").press("ok").tracks("ada") == {"Stress": 3}


def test_hunger_sets_the_hunger_dice_and_a_failed_rouse_check_adds_to_it():
    table = table_for("hunger", party=True)
    assert table.option("Ada", "Rouse").roll("6").press("ok").tracks("ada") == {"Hunger": 1}
    assert table.option("Ada", "Rouse").roll("5").press("ok").tracks("ada") == {"Hunger": 2}
    assert "Ada: 6d10 2 hunger" in table.option("Ada", "Persuade").screen


def test_a_sheet_without_the_track_plays_as_it_always_did():
    table = table_for("hunger", sheet("character", "Ada", 'rolls = { Hunt = "2d10", Hide = "3d10" }')).option("Ada")
    assert table.view.choices == ("Hunt 2d10", "Hide 3d10")
    assert "push" not in table.pick("Hunt").throw("d10=2:blue d10=7:blue").screen


def test_a_paid_reroll_proposes_the_worst_dice_and_shows_its_odds():
    table = table_for("hunger", party=True).option("Brom", "Brawl").press("up up")
    table.throw("d10=5:blue d10=2:blue d10=1:blue d10=4:blue d10=3:blue d10=7:blue d10=1:red").option(
        "Push for 1 Willpower"
    )
    assert table.view.lines == ("Throw those that show 1, 2, 3", "success 85%, critical 3%")
    assert table.option("Dice to push", "[x] d10: 3", "Done").view.headline == "Again: 2d10"
    assert table.throw("d10=6:blue d10=2:blue").confirm(*RESULT) == (2, "success")
    assert table.tracks("brom")["Willpower"] == 3


def test_hope_is_a_characters_and_fear_the_tables():
    table = table_for("duality", party=True).option("Ada", "Agility").throw("d12=9:white d12=5:black").press("ok")
    table.throw("d12=2:white d12=7:black").press("ok")
    assert [(each["Hope"], each["Fear"]) for each in map(table.tracks, ("ada", "brom"))] == [(3, 1), (2, 1)]


def test_the_player_may_pick_other_dice_than_the_best():
    table = table_for("prime").throw("d6=5 d8=7 d10=5 d4=1")
    assert "total 12 v target 11, effect die: 10" in table.screen
    assert table.press("down ok").confirm("score", "counts") == (12, {"effect die": 6, "hitches": 1})


def test_a_volley_is_one_action_whose_dice_depend_on_the_roll_before():
    table = table_for("volley", party=True).option("Ada", "Rifles")
    assert "average 2.2 at the end" in table.screen
    table.roll("1 2 3 3 4 4 5 5 6 6", "1 2 3 4 4 5 6 6").restart().roll("1 4 4 5 6")
    assert (table.view.headline, table.confirm("score")) == ("UNSAVED: 3", (3,))
    assert table.throw("d6=1 d6=2").confirm("score") == (0,)


@pytest.mark.parametrize(("throws", "left"), [(["d100=60 d10=10"], 59), (["d100=60 d10=1", "d6=4"], 56)])
def test_a_sanity_roll_loses_the_first_on_a_success_and_the_second_on_a_failure(throws, left):
    table = table_for("percentile", party=True).option("Ada", "Sanity")
    for dice in throws:
        table.throw(dice)
    assert table.press("ok").tracks("ada")["Sanity"] == left


def test_bonus_and_penalty_dice_share_the_units():
    table = table_for("percentile")
    assert table.throw("d100=70 d100=20 d10=3").confirm("score") == (23,)
    assert table.throw("d100=70 d100=20 d10=3").option("Penalty").confirm("score") == (73,)
    assert table.throw("d100=0 d100=90 d100=10 d10=10").confirm("score") == (10,)


def test_two_d10s_of_different_colours_stand_in_for_a_d100():
    table = table_for("percentile").throw("d10=3:white d10=7:red")
    assert table.pick("red").confirm("score") == (73,)
    assert table.throw("d10=1:red d10=4:white").confirm("score") == (14,)


def test_three_d6s_are_advantage_in_moves():
    assert table_for("moves").throw("d6=3 d6=4 d6=5").confirm("score", "variant") == (9, "advantage")
    table = table_for("moves", sheet("character", "Ada", 'rolls = { Run = "3d6+1 disadvantage" }'))
    assert table.option("Ada").roll("3 4 5").confirm("score") == (8,)


def test_several_trait_dice_share_one_wild_die():
    table = table_for("wild").throw("d8=8 d8=5 d8=2 d6=3").throw("d8=4")
    assert table.confirm(*RESULT, "counts") == (12, "raise", {"successes": 2, "raises": 2})


def test_a_score_that_is_held_shows_its_true_modifier():
    assert "6+5 = 11, held to 10" in table_for("vow").press("up " * 5).throw("d6=6 d10=2 d10=3").screen


def test_fudge_takes_fudge_dice_or_d6s():
    table = table_for("fudge", party=True).option("Brom", "Fight")
    assert table.view.headline == "Brom: 4dF"
    assert table.throw("dF=+ dF=+ dF=0 dF=-").confirm("score") == (5,)
    assert table.throw("dF=- d6=1 d6=4 d6=2").confirm(*RESULT) == (-3, "fail")


def test_named_faces_are_counted_and_may_earn_dice():
    game = game_from(
        'dice = "any d8"\nscore = "count of hit, crit - count of miss"\nagain = "crit"\n'
        'faces.d8 = "hit, hit, hit, crit, blank, blank, eye, eye"\n'
        'extra.bad = { dice = "any d8", faces.d8 = "miss, miss, miss, miss, void, void, void, void" }'
    )
    table = table_for(game)
    assert table.game.face_names == ("hit", "crit", "blank", "eye", "miss", "void")
    assert table.throw("d8=hit d8=crit d8=eye d8=miss").throw("d8=hit").confirm("score") == (2,)


def test_a_rating_of_0_resists_with_no_critical():
    table = table_for("action", party=True).set("ada", stress=3).option("Ada", "Resistance").option("Rating 0")
    assert table.throw("d6=6 d6=6").press("ok").tracks("ada") == {"Stress": 3}
