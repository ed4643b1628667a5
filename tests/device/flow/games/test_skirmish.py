"""With the example party. Ada shoots at 12 + d8; Brom's axe is 12 + d12; a ghoul has 10 HP."""

import pytest

from config.files.paths import example_party
from rules.skirmish.sheets import level_at, skill_points
from tests.table import Table, game

NAME, PARTY = "skirmish", example_party("skirmish").read_text()


def duel(away="Brom", party=None, **rulings):
    table = Table(game(NAME, party, **rulings))
    table.loaded_dice = [1]
    return table.fight("Ghoul", without=[away]).roll("6").press("ok")


def test_order_is_a_die_plus_speed_and_a_tie_goes_to_speed():
    table = Table(game(NAME))
    table.loaded_dice = [6]
    assert table.fight("Ghoul").roll("1", "2").confirm("order") == (["ghoul#1", "ada", "brom"],)


def test_a_gun_is_met_with_the_hand_defence():
    assert duel().roll("2", "6").confirm("attack", "defence", "hp") == (14, 10, 6)


@pytest.mark.parametrize(("skill", "attack"), [("blade", 21), ("hand", 19)])
def test_a_blade_against_a_blunt_weapon(skill, attack):
    table = duel("Ada", blade_attack_skill=skill).roll("9", "4")
    assert table.confirm("attack", "defence") == (attack, 10)


def test_a_good_defence_heals_nobody():
    assert duel().roll("1", "6").press("ok").roll("1", "6").confirm("lost", "hp") == (0, 12)


@pytest.mark.parametrize(("face", "headline"), [("4", "RELOADED"), ("5", "JAM")])
def test_an_empty_gun_starts_the_turn_with_a_reload(face, headline):
    table = duel()
    for _ in range(2):
        table.roll("1", "6").press("ok").option("Second move").press("ok")
    assert table.roll(face).view.headline == headline
    assert table.press("ok").option("Second move").press("ok").view.lines[0].endswith("(2 shots)")


def test_a_target_beyond_move_and_range_cannot_be_attacked():
    assert duel().option("Spaces to target", "13").view.headline == "TOO FAR"


@pytest.mark.parametrize(("face", "hp"), [("2", 1), ("3", 0)])
def test_the_unconscious_wake_on_a_1(face, hp):
    assert duel().roll("8", "1").press("ok").roll(face).press("ok").level("ghoul#1", "hp") == hp


def test_a_finishing_blow_brings_experience_a_level_and_a_skill_point():
    table = duel().set("ghoul#1", hp=0).press("ok")
    assert table.confirm("summary")[0].endswith("10 experience each, Ada is level 2")
    assert table.level("ada", "hp") == 13
    assert table.menu("Spend a skill point", "gun 3").press("ok").hold("ok").view.choices[0] != "Spend a skill point"


def test_levels():
    assert [level_at(experience) for experience in (49, 50, 99, 100, 200, 12_800)] == [1, 2, 2, 3, 4, 10]
    assert [skill_points(level) for level in range(1, 8)] == [0, 1, 2, 2, 3, 3, 4]


@pytest.mark.parametrize(("experience", "dice"), [(12_800, "1d10"), (50 * 2**18, "1d20")])
def test_veterans_use_larger_dice(experience, dice):
    assert duel(party=PARTY.replace("experience = 45", f"experience = {experience}")).view.headline == f"Ada: {dice}"


def test_whoever_wakes_takes_the_turn_and_whoever_does_not_loses_it():
    table = duel().roll("8", "1").press("ok")
    assert "Wakes on a 1 or 2" in table.screen
    assert table.roll("2").press("ok").acting == "ghoul#1"
    assert table.view.lines[0] == "Bone at Ada"
    assert duel().roll("8", "1").press("ok").roll("3").press("ok").acting == "ada"


def test_the_reload_prompt_speaks_of_the_d6_in_the_hand():
    assert "Ada: 1d6 Reload Pistol Jams on a 5 or 6" in duel().set("ada", **{"shots/Pistol": 0}).screen


def test_a_part_empty_gun_is_reloaded_as_an_ordinary_action_with_no_die():
    table = duel()
    assert "Reload Pistol" not in table.press("ok").view.choices
    table.press("back").roll("1", "6").press("ok").option("Second move").press("ok")
    assert table.level("ada", "shots/Pistol") == 1
    assert table.option("Reload Pistol").confirm("jam", "pools") == (False, [])
    assert (table.level("ada", "shots/Pistol"), table.acting) == (2, "ghoul#1")


def test_the_gm_sets_ammunition_from_the_buttons():
    table = duel().menu("Change a sheet", "Ada", "Pistol shots", "1").press("ok")
    assert table.view.lines[0] == "Pistol at Ghoul (1 shot)"


def test_a_finishing_blow_asks_for_no_dice_and_dice_thrown_from_habit_go_to_nobody():
    table = duel().set("ghoul#1", hp=0)
    assert table.view.headline == "DEAD"
    assert table.throw("d8=3").confirm("dead", "pools") == (True, [])
    assert not table.press("ok").state.action.has_dice


def test_the_attack_and_the_defence_show_their_odds():
    table = duel().option("Second move").press("ok")
    assert " 0% to hit" in table.screen  # 6 + d4 against 11 + d6
    table = duel(party=PARTY.replace("aim = 4", "aim = 0"))
    assert "94% to hit" in table.screen  # 8 + d8 against 4 + d6: all but 3 ways in 48
    assert "33% to block" in table.roll("1").screen
