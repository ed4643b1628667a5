"""With the example party: Ada (spear, preferred range 2, DR 4), Brom (mace) and a raider (hatchet, DR 2)."""

import pytest

from tests.table import Table, game


def melee(**rulings):
    return Table(game("declaration", **rulings)).fight("Raider").press("ok")


def declare(table, *actions, who=None):
    if table.view.title.startswith("Tie"):
        table.pick(who)
    ticked = [choice for choice in table.view.choices if choice.startswith("[x]")]
    return table.pick(*ticked, *(f"[ ] {action}" for action in actions), "Done").press("ok")


def judge(table, result):
    return table.roll(" ".join("1" * len(table.state.progress.next.pool))).pick(result).press("ok")


def throw_asked(table):
    return table.roll(" ".join("3" * len(table.state.progress.next.pool)))


def tied(table):
    names = [choice for choice in table.view.choices if not choice.endswith("as last round")]
    return tuple(sorted(names)) if table.view.title.startswith("Tie") else ()


def test_the_gm_is_asked_only_about_true_ties():
    table = melee()
    assert tied(table) == ("Ada", "Brom", "Raider")
    assert tied(table.set("ada", sight=3).set("brom", sight=1).set("raider#1", sight=1)) == ("Brom", "Raider")
    assert (tied(table.set("ada", stress=1)), table.acting) == ((), "ada")


def test_the_restrained_go_first_however_hurt_the_others_are():
    assert melee().set("ada", injury=5).set("raider#1", restrained=True).acting == "raider#1"


def test_being_targeted_moves_one_up_among_the_engaged():
    table = declare(melee(), "Attack Raider", who="Ada")
    assert (table.view.title, table.view.lines) == ("Raider declares", ("Tier: Engaged",))


def ganged_up_on():
    return declare(declare(declare(melee(), "Attack Raider", who="Ada"), "Defend"), "Attack Raider")


def test_dice_are_rolled_in_reverse_and_a_blow_waits_for_its_defence():
    table = judge(ganged_up_on(), "Success")
    assert (table.last["who"], table.level("raider#1", "injury")) == ("brom", 0)
    assert judge(table, "Failure").level("raider#1", "injury") == 1
    assert (judge(table, "Success").last["who"], table.level("raider#1", "injury")) == ("ada", 2)


def test_the_outnumbered_go_before_the_gang():
    table = declare(declare(declare(melee(), "Attack Raider", who="Ada")), "Attack Raider")
    table = judge(judge(table, "Success"), "Success").set("raider#1", injury=0)
    assert (tied(table), table.acting) == ((), "raider#1")


def test_whoever_failed_against_an_enemy_goes_before_them():
    table = declare(declare(declare(melee(), "Attack Raider", who="Ada")), "Attack Raider")
    table = judge(judge(table, "Failure"), "Success").set("raider#1", injury=0)
    assert (tied(table), table.acting) == ((), "brom")


def test_an_attack_that_a_defence_stops_has_failed_whichever_was_rolled_first():
    table = judge(judge(judge(ganged_up_on(), "Success"), "Success"), "Success")
    assert (table.last["success"], table.level("raider#1", "injury")) == (False, 0)
    assert tied(table) == ("Ada", "Brom")


def test_a_defender_does_not_roll_against_an_attack_that_has_failed():
    table = declare(declare(declare(melee(), "Defend", who="Raider"), "Attack Raider", who="Ada"))
    assert judge(table, "Failure").view.headline == "NO ROLL"
    assert table.press("ok").state.notes["fight"]["round"] == 2


def test_a_defence_is_rolled_while_one_attack_of_two_is_still_to_come():
    assert judge(ganged_up_on(), "Failure").view.headline == "Raider: 2d6"


@pytest.mark.parametrize("raiders", [1, 2])
@pytest.mark.parametrize(("result", "injury"), [("Success", 0), ("Failure", 1)])
def test_a_waiting_blow_gets_its_defence_roll_though_its_maker_is_out_of_action(raiders, result, injury):
    table = Table(game("declaration")).fight("Raider", raiders).press("ok")
    declare(declare(table, "Defend", who="Ada"), who="Brom")
    if raiders == 2:
        declare(table, who="Raider 2")
    judge(declare(table, "Attack Ada"), "Success").menu("Out of action", "Raider").press("ok")
    assert (table.view.headline, table.level("ada", "injury")) == ("Ada: 3d6", 0)
    assert judge(table, result).level("ada", "injury") == injury
    assert (table.view.headline == "END IT?") == (raiders == 1)


def test_the_gm_sees_the_attacks_dice_while_judging_the_defence():
    table = ganged_up_on().roll("6 5 4").pick("Succeeds").roll("1 2")
    assert "Raider rolled 1 2 Brom rolled 4 5 6" in table.screen
    assert "Raider rolled 1 2" in table.pick("Succeeds").roll("1 1 1 1").screen


def test_an_attack_lapses_if_its_target_has_moved_out_of_range():
    table = ganged_up_on().menu("Set a distance", "Brom", "Raider", "2").press("ok")
    assert table.view.headline == "NO ROLL"


def test_moving_and_talking_each_shrink_the_pools_and_need_no_throw():
    table = declare(declare(declare(melee(), "Attack Raider", "Move", "Talk", who="Ada")))
    assert table.view.headline == "Ada: 2d6"
    judge(table, "Failure").pick("No throw")
    assert (table.last["action"], table.last["pools"]) == ("move", [])
    assert table.pick("Throw for it").view.headline == "Ada: 1d6"
    assert judge(table, "Success").last["action"] == "talk"


def test_a_move_may_change_the_distances():
    table = declare(declare(declare(melee(), "Move", who="Ada"), who="Brom"))
    assert table.pick("New distances", "3").confirm("summary") == ("Ada moves: Ada is 3 from Raider",)


def test_the_outranged_go_first_and_cannot_attack():
    table = melee().menu("Set a distance", "Ada", "Raider", "2").press("ok")
    assert tied(table) == ("Brom", "Raider")
    assert [choice for choice in table.pick("Raider").view.choices if "Attack" in choice] == [
        "Attack Brom, defend",
        "Attack Brom only",
        "[ ] Attack Brom",
    ]


def test_a_circle_of_rules_is_the_gms_to_settle():
    table = declare(declare(declare(melee(), "Attack Raider", who="Ada"), "Attack Brom"), "Attack Ada")
    assert tied(judge(judge(judge(table, "Failure"), "Failure"), "Failure")) == ("Ada", "Brom", "Raider")


def test_inside_the_preferred_range_the_gap_in_dr_is_against_the_longer_weapon():
    table = declare(declare(declare(melee(), "Attack Raider", who="Ada"), "Attack Ada"))
    assert table.view.lines[1] == "weapon +2 v Ada"
    assert judge(table, "Failure").view.lines[1] == "weapon -2 v Raider"


def test_each_action_beyond_the_first_shrinks_the_pools():
    for dice, pool in ((1, "3d6"), (2, "2d6")):
        table = declare(melee(dice_per_extra_action=dice), "Attack Raider", "Something else", who="Ada")
        assert declare(declare(table)).view.headline == f"Ada: {pool}"


def test_the_gap_in_dr_also_applies_when_both_prefer_the_same_range():
    party = """
        [[character]]
        id = "ada"
        name = "Ada"
        weapons = { Pike = { range = 2, preferred = 2, dr = 4 } }
        [[npc]]
        id = "raider"
        name = "Raider"
        weapons = { Staff = { range = 2, preferred = 2, dr = 1 } }
    """
    table = Table(game("declaration", party)).fight("Raider").press("ok")
    table.pick("Ada", "Attack Raider only", "Attack Ada only")
    assert table.view.lines[1] == "weapon +3 v Ada"
    assert judge(table, "Failure").view.lines[1] == "weapon -3 v Raider"
    assert table.menu("Set a distance", "Ada", "2").press("ok").view.lines[1] == ""


def test_the_gm_may_check_a_blow_first_and_change_what_it_deals():
    table = melee().pick("Ada", "Attack Raider only", "Done").press("ok").pick("Done").press("ok")
    throw_asked(table).pick("Success", "Stress dealt", "2").press("ok")
    assert (table.level("raider#1", "injury"), table.level("raider#1", "stress")) == (1, 2)


def test_a_round_cannot_be_repeated_once_a_target_is_gone():
    table = two_against_two()
    play_round(table, BRAWL, "SSSSSSSS").menu("Out of action", "Raider 1").press("ok")
    assert "All as last round" not in table.view.choices


# Presses

BRAWL = {
    "Ada": "Attack Raider 1, defend",
    "Brom": "Attack Raider 2, defend",
    "Raider 1": "Attack Ada, defend",
    "Raider 2": "Attack Brom, defend",
}
GANGS = {
    "Ada": "Attack Raider 2 only",
    "Brom": "Attack Raider 2, defend",
    "Raider 1": "Attack Brom, defend",
    "Raider 2": "Defend only",
}


def two_against_two(roller="The GM"):
    return Table(game("declaration")).fight("Raider", 2, roller=roller).press("ok")


def play_round(table, plans, results):
    """With no `plans`, as last round. `results` has an S or an F for each test in turn."""
    number, results = table.state.notes["fight"]["round"], iter(results)
    if not plans:
        table.pick("All as last round")
    while table.view.title.endswith(("declares", "declares?")):
        if tied(table):
            table.pick(tied(table)[0])
        table.pick(plans[table.view.title.removesuffix(" declares")])
    while table.state.notes["fight"]["round"] == number:
        if not table.view.choices:
            throw_asked(table)
        table.press("ok" if next(results) == "S" else "up")
    return table


@pytest.mark.parametrize("roller", ["The GM", "The tray"])
@pytest.mark.parametrize("results", ["SSSSSSSS", "FSFSFSFS", "FSFSFFFF"])
def test_a_round_of_two_against_two_as_last_round_takes_at_most_10_presses(roller, results):
    table = play_round(two_against_two(roller), BRAWL, "SSSSSSSS")
    table.presses, before = 0, len(table.facts)
    play_round(table, None, results)
    declared, *tests = table.facts[before:]
    assert (declared.kind, [test.record["success"] for test in tests[:2]]) == (
        "declare",
        [r == "S" for r in results[:2]],
    )
    assert table.presses <= 10


def test_a_failure_takes_one_press_too_when_the_next_player_throws():
    table = play_round(two_against_two(), BRAWL, "SSSSSSSS")
    table.presses = 0
    throw_asked(table.pick("All as last round"))
    for result, dice in zip("FSFSFSF", (2, 3, 2, 1, 2, 2, 3), strict=True):
        table.press("ok" if result == "S" else "down").throw("d6=3 " * dice)
    table.pick("Fails")
    assert [fact.record["success"] for fact in table.facts[-8:]] == [result == "S" for result in "FSFSFSFF"]
    assert (table.state.notes["fight"]["round"], table.presses) == (3, 10)


def test_dice_thrown_before_the_gm_has_judged_wait():
    table = ganged_up_on().roll("6 5 4")
    before = len(table.facts)
    assert len(table.throw("d6=1 d6=2").facts) == before
    assert "Raider rolled 1 2" in table.pick("Succeeds").screen


def test_a_fight_of_five_rounds_takes_at_most_114_presses():
    table = two_against_two()
    for plans in (BRAWL, None, GANGS, None, BRAWL):
        play_round(table, plans, "SFSSFSFS")
    for raider in ("Raider 1", "Raider 2"):
        table.menu("Out of action", raider).press("ok")
    assert table.confirm("kind") == ("end",)
    assert table.presses <= 114


def test_setting_four_distances_takes_at_most_33_presses():
    table = two_against_two()
    table.presses = 0
    table.menu("Set all distances", "3", "5", "2", "6")
    summary = "Ada is 3 from Raider 1, Ada is 5 from Raider 2, Brom is 2 from Raider 1, Brom is 6 from Raider 2"
    assert table.confirm("summary") == (summary,)
    assert table.presses <= 33
