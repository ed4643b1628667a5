"""With the example party. Initiative: Ada 9, Cyra 8, Brom 6, a thug 5, the captain 10."""

import pytest

from tests.table import Table, game


def duel(**rulings):
    """Ada (2d6+3d8, Rating 3) against a thug (1d6+2d10, Rating 2)."""
    return Table(game(**rulings)).fight("Thug", without=("Brom", "Cyra")).press("ok")


def brawl():
    return Table(game()).fight("Thug").press("ok")


def passing(table, turns=1):
    for _ in range(turns):
        table.option("Pass").press("ok")
    return table


def claim(table):
    """Against the first who is offered."""
    table.option("Claim")
    return table.press("ok ok" if table.view.choices else "ok")


def test_order_goes_by_initiative_then_a_roll_off_that_holds():
    table = Table(game())
    table.loaded_dice = [4, 4, 2, 9, 1]
    assert table.fight("Thug", 3).confirm("order") == (["ada", "cyra", "brom", "thug#3", "thug#2", "thug#1"],)
    assert passing(table, 6).order[3:] == ["thug#3", "thug#2", "thug#1"]
    assert table.view.title == "Round 2"


def test_a_repeated_exchange_costs_one_press():
    table = duel()
    table.presses = 0
    assert table.roll("2 2 2 5 7", "4 4 6").confirm("hit", "damage", "wound", "trauma") == (3, 9, "superficial", 4)
    assert (table.presses, table.acting) == (1, "thug#1")


@pytest.mark.parametrize(("defence", "throws", "hit"), [("Dodge", ["5 5 1"], 2), ("No defence", [], 6)])
def test_the_defender_chooses(defence, throws, hit):
    assert duel().roll("3 3 3 5 7").option(defence).roll(*throws).confirm("hit") == (hit,)


def test_the_tray_says_why():
    table = duel().roll("2 2 2 5 7").option("Dodge").roll("4 4 6").pick("Why?")
    assert "Clean Hit, doubled to 6" in " ".join(table.view.lines)
    assert "6 x Damage Rating 3 is 18." in table.view.lines


def test_a_chain_of_counters():
    table = duel().roll("4 4 1 5 7", "5 5 5")
    assert (table.view.title, *table.view.lines) == (
        "Thug counters Ada",
        "Thug's 3x5 beat 2x4",
        "Take 1 hit or defend",
    )
    table.pick("Parry").roll("2 2 2 2 8").pick("Take 4 on a limb", "left arm")
    assert [link["who"] for link in table.confirm("chain")[0]] == ["thug#1", "ada", "thug#1"]
    assert table.last["summary"].startswith("Ada Quill attacks Thug, 2 counters")


def test_a_counter_that_is_let_land_uses_the_counterers_weapon_and_is_not_their_action():
    table = duel().roll("4 4 1 5 7", "5 5 5").turn_to("Take 1 on").press("down ok")
    assert table.confirm("victim", "hit", "damage") == ("ada", 1, 2)
    assert table.acting == "thug#1"


def test_a_maimed_limb_is_out_of_use_and_no_arm_means_no_parry():
    table = duel().set("thug#1", trauma=28, limbs_out=("right arm",)).roll("1 1 1 1 1").option("Sacrifice", "left arm")
    assert table.confirm("wound", "trauma", "dead") == ("maiming", 32, False)
    assert passing(table).roll("1 2 3 4 5").view.lines[0].startswith("dodges")


def test_on_a_killing_wound_each_choice_shows_where_it_ends():
    table = duel().set("thug#1", trauma=26).roll("1 1 1 1 1", "2 3 4")
    assert table.view.choices[1:] == (
        "Killing wound: fatal",
        "Maiming wound: fatal",
        "Disabling wound, lives",
        "Superficial wound, lives",
    )
    assert table.pick("Disabling").confirm("trauma", "dead") == (32, False)


def test_one_undo_takes_back_wound_positioning_and_turn():
    table = claim(brawl())
    before = table.state.notes
    table.roll("1 1 1 1", "2 3 4").press("ok")
    assert table.state.notes != before
    assert (table.hold("back").press("ok").state.notes, table.acting) == (before, "cyra")


def test_a_claimer_is_called_back_at_half_initiative_with_a_die_more():
    table = claim(brawl())
    assert table.order == ["cyra", "brom", "thug#1", "ada"]
    assert (passing(table, 3).view.title, table.view.headline) == ("Round 1: called back", "Ada: 2d6+4d8")


def test_a_second_point_is_instead_of_acting_and_only_while_the_target_has_not():
    table = passing(claim(duel())).option("Second point").press("ok")
    assert (table.level("ada", "positioning/thug#1"), table.view.title) == (2, "Round 2")
    claim(table).roll("1 2 3", "1 2 3 4 5 6 7 8").press("ok")
    assert "Second point" not in table.press("ok").view.choices


def test_positioning_helps_the_defence_too():
    assert claim(duel()).roll("1 2 3").view.headline == "Ada: 2d6+4d8"


def test_a_claim_beyond_three_strips_one_of_the_targets():
    table = duel().set("ada", **{"positioning/thug#1": 3}).set("thug#1", **{"positioning/ada": 2})
    claim(table)
    assert (table.level("ada", "positioning/thug#1"), table.level("thug#1", "positioning/ada")) == (3, 1)


def holding_two():
    return brawl().set("ada", **{"positioning/thug#1": 1, "positioning/brom": 2})


def held(table):
    return table.level("ada", "positioning/thug#1"), table.level("ada", "positioning/brom")


def test_every_way_to_lose_positioning():
    assert held(holding_two().roll("1 2 3 4 5 6", "6 8 9").press("ok")) == (1, 0)
    assert held(holding_two().option("Other offensive", "Nobody", "No roll").press("ok")) == (0, 0)
    assert held(holding_two().menu("Knocked down", "Ada").press("ok")) == (0, 0)
    assert held(holding_two().menu("Fled", "Brom").press("ok")) == (1, 0)
    assert held(holding_two().set("ada", **{"positioning/brom": 1})) == (1, 1)
    assert held(passing(holding_two())) == (1, 2)


def test_a_shot_is_a_task_whose_margin_hits():
    table = passing(brawl()).option("Cyra's weapon", "Bow").roll("2 2 2 7").throw("d8=1 d8=5")
    assert table.confirm("kind", "hit", "damage") == ("shot", 2, 8)


def test_pursuits_in_fights_are_a_house_rule():
    assert duel(pursuits_in_fights=False).view.headline == "Ada: 2d6+3d10"


def test_a_late_arrival_whose_moment_has_passed_waits_for_the_next_round():
    table = duel().menu("Late arrival", "Done", "Captain", "1", "No more").press("ok")
    assert table.acting == "ada"
    assert passing(table, 2).acting == "captain#1"


def test_the_fight_ends_when_a_side_is_gone_and_only_the_partys_wounds_outlast_it():
    table = duel().set("ada", trauma=4).set("thug#1", trauma=4).menu("Surrendered", "Thug").press("ok")
    assert table.confirm("kind") == ("end",)
    assert [key for key in table.state.notes if key.startswith(("hurts", "fight"))] == ["hurts/ada"]


def test_the_tray_rolls_for_npcs_and_the_record_says_so():
    table = Table(game()).fight("Thug", roller="The tray").press("ok")
    table.loaded_dice = [4, 5, 6]
    assert table.roll("1 1 2 3 4").press("ok").recorded(1) == ["4 rolled", "5 rolled", "6 rolled"]


def test_a_restart_in_the_middle_of_a_chain_comes_back_to_the_same_prompt():
    table = duel().roll("4 4 1 5 7", "5 5 5")
    before = table.view
    assert table.restart().view == before


def test_secret_npc_figures_stay_off_the_screen_and_out_of_the_summary():
    table = duel().menu("Hide NPC figures").press("ok").set("thug#1", trauma=17)
    assert "17" not in table.last["summary"]
    told = table.roll("2 2 2 5 7", "4 4 6").screen + " ".join(table.state.progress.next.why)
    told += table.confirm("summary")[0]
    assert not any(figure in told for figure in ("Trauma", "17", "25"))
    assert table.level("thug#1", "trauma") == 25


def test_positioning_counts_for_both_sides_of_an_opposed_test_but_only_against_its_target():
    def opposed(rival):
        table = brawl().set("ada", **{"positioning/thug#1": 2}).set("thug#1", **{"positioning/ada": 1})
        return table.menu("Opposed test", "Ada", "Climb", rival, "Strength")

    assert opposed("Brom").view.headline == "Ada: 2d6+2d10"
    assert opposed("Thug").view.headline == "Ada: 2d6+4d10"
    assert opposed("Thug").roll("1 2 3 4 5 6").view.headline == "Thug: 4d10"


def brom_attacks(**rulings):
    return Table(game(**rulings)).fight("Thug", without=("Ada", "Cyra")).press("ok")


def test_a_melee_attack_claims_a_pursuit_for_the_rest_of_the_fight():
    table = brom_attacks().option("Brom: Pursuit", "Soldiering")
    assert table.view.headline == "Brom: 3d6+3d8"
    assert table.roll("1 2 3 4 5 6", "2 3 4").confirm("pursuit") == ("Soldiering",)
    assert passing(table).view.headline == "Brom: 3d6+3d8"


def test_pursuit_dice_thrown_in_a_fight_are_offered_only_if_the_house_rule_allows():
    dice = "d6=1 d6=2 d6=3 d8=4 d8=5 d8=6"
    assert brom_attacks().throw(dice).throw("d6=2 d10=3 d10=4").confirm("pursuit") == ("Soldiering",)
    assert "wrong dice" in brom_attacks(pursuits_in_fights=False).throw(dice).view.title


def test_a_fight_shows_the_odds_unless_they_would_give_a_secret_away():
    assert (duel().view.lines[-1], duel().roll("4 4 1 5 7").view.lines[-1]) == (
        "78% to beat a Parry",
        "16% safe, 12% to counter",
    )
    table = duel().menu("Hide NPC figures").press("ok")
    assert "%" not in table.screen + table.roll("4 4 1 5 7").screen


def test_every_pool_in_a_chain_has_luck():
    table = duel().roll("4 4 1 5 7", "5 5 5").pick("Parry").roll("1 2 3 4 5").press("ok")
    luck = table.game.luck_by_pool(table.last)
    assert {key: won for key, (_, won) in luck.items()} == {
        "attack": False,
        "defence/0/thug#1": True,
        "defence/1/ada": False,
    }
    assert luck["defence/0/thug#1"][0] == (4 * (9 + 9 + 5) + 6) / 600, "a pair of 4s or lower, or any three alike"


def test_up_and_down_switch_the_defence_against_a_counter_under_a_whole_footer():
    table = duel().roll("4 4 1 5 7", "5 5 5").pick("Parry")
    assert "\u2195defence OK change" in table.screen
    assert table.press("down").view.lines[0] == "dodges Thug"


def test_the_verdict_names_the_attacker_and_is_good_only_for_the_party():
    def verdict(table):
        return table.view.title, table.state.progress.next.good

    assert verdict(duel().roll("2 2 2 5 7", "4 4 6")) == ("Ada hits Thug", True)
    assert verdict(duel().roll("4 4 1 5 7", "5 5 5").pick("Take 1 on", "left arm")) == ("Thug counters Ada", False)
    assert verdict(passing(duel()).roll("1 1 1", "1 2 3 4 5")) == ("Thug hits Ada", False)
    assert verdict(passing(duel()).roll("4 5 6").option("Dodge").roll("1 1 3 4 5")) == ("Thug attacks Ada", True)


def test_a_recap_can_tell_highlights_from_housekeeping():
    table = passing(passing(duel()).set("thug#1", trauma=6)).roll("1 2 3 4 5", "2 3 4").press("ok")
    passing(table).roll("1 1 1 1 1", "2 3 4").press("ok")
    passing(table).roll("1 1 1 1 1", "2 3 4").press("ok ok")
    told = [(fact.kind, table.game.importance(fact.as_json()).name) for fact in table.facts]
    assert [each for each in told if each[1] != "HOUSEKEEPING"] == [
        ("fight", "ROUTINE"),
        ("attack", "ROUTINE"),
        ("attack", "NOTABLE"),
        ("attack", "MAJOR"),
    ]
