"""With the example party. Ada: Sword 17, Strength + skill 16, bonus 2, armour 1. The bandit: Club 11, Health 8."""

import re
from fractions import Fraction

import icepool
import pytest

from config.errors import ConfigError
from config.files.paths import example_party
from rules.roll_under import sums
from tests.table import Table, game

NAME = "roll-under"
PARTY = example_party(NAME).read_text()


def duel(party=None, **options):
    return Table(game(NAME, party, **options)).fight("Bandit", without=["Brom"]).press("ok")


def sheet(keys):
    return f'[[character]]\nid = "a"\nname = "A"\n{keys}'


def test_the_sample_sheet_costs_50_and_one_over_its_budget_is_refused():
    skills = ", ".join(f"s{n} = {2 if n < 6 else 1}" for n in range(18))
    text = sheet(f"attributes = {{ Agility = 12, Intelligence = 13, Perception = 11 }}\nskills = {{ {skills} }}\n")
    assert game(NAME, text + "budget = 50")
    with pytest.raises(ConfigError, match="costs 50 points; take off 1"):
        game(NAME, text + "budget = 49")


def test_prices():
    assert [sums.attribute_price(rank) for rank in (7, 10, 13)] == [-9, 0, 9]
    assert [sums.power_price(scope, 3) for scope in ("specific", "all")] == [8, 64]
    assert [sums.attribute_raise(12), sums.attribute_raise(9), sums.skill_raise(0), sums.skill_raise(2)] == [
        18,
        2,
        2,
        5,
    ]


@pytest.mark.parametrize(
    ("target", "faces", "word"),
    [
        (13, [4, 4, 5], "success"),
        (3, [1, 1, 1], "critical"),
        (2, [1, 1, 1], "failure"),
        (9, [4, 4, 5], "failure"),
        (8, [4, 4, 5], "fumble"),
    ],
)
def test_criticals_and_fumbles(target, faces, word):
    assert sums.judge(target, faces).word == word


@pytest.mark.parametrize("dice", [1, 3, 7])
def test_odds_agree_with_icepool(dice):
    for target in range(45):
        assert sums.chance(target, dice) == Fraction((dice @ icepool.d6).probability("<=", target))


def test_the_damage_chart():
    told = [str(sums.weapon_damage(might)) for might in (5, 6, 13, 14, 21, 22, 24, 30)]
    assert told == ["1", "1d6-4", "1d6-1", "1d6", "1d6+3", "2d6", "2d6+1", "2d6+4"]
    assert str(sums.weapon_damage(30, trades=1)) == "3d6"
    assert [str(sums.power_damage(level)) for level in range(1, 6)] == ["1", "2", "1d6", "2d6", "4d6"]


def test_six_on_three_dice_and_seven_on_two_more_just_makes_13():
    table = Table(game(NAME)).press("up up up").throw("d6=1 d6=2 d6=3").pick("More dice on top", "2").roll("3 4")
    assert table.confirm("success", "by", "dice") == (True, 0, 5)


def test_the_sample_contest():
    party = sheet("attributes = { Strength = 13 }\n") + '[[npc]]\nid = "b"\nname = "B"\nattributes = { Strength = 14 }'
    table = Table(game(NAME, party)).menu("Contest", "A", "Strength", "Strength")
    dice = {"A": [2, 4, 1, 3, 1], "B": [5, 1, 2, 2, 5]}
    while table.view.ok != "confirm":
        table.roll(str(dice[table.state.progress.next.who].pop(0)))
    assert table.confirm("won", "led") == ("a", ["a", "b", "a", "a", "a"])


def test_a_specialty_and_a_boon_each_take_a_die_and_no_skill_adds_one():
    table = Table(game(NAME)).set("ada", boons=1).menu("Test by name", "Ada", "Sword")
    assert table.option("Specialty", "Duels").option("Ada spends a Boon", "Yes").view.headline == "Ada: 1d6"
    assert table.roll("6").press("ok").level("ada", "boons") == 0
    assert table.menu("Test by name", "Ada", "Untrained", "Agility").view.headline == "Ada: 4d6"


def test_a_defence_stops_the_blow():
    assert duel().roll("4 4 4", "1 2 3").view.headline == "BANDIT PARRIED"


@pytest.mark.parametrize(
    ("options", "damage"),
    [
        ({}, 6),
        ({"martial_arts": "add"}, 10),
        ({"martial_arts": "extreme"}, 24),
        ({"awesome_strikes": True}, 11),
        ({"awesome_strikes": True, "martial_arts": "extreme"}, 44),
    ],
)
def test_damage_and_its_options(options, damage):
    martial = PARTY.replace("bonus = 2,", "bonus = 2, martial = true,")
    assert duel(martial, **options).roll("4 4 4", "6 6 6", "3").confirm("damage") == (damage,)


@pytest.mark.parametrize("option", ["add", "extreme"])
def test_martial_arts_leave_an_unmarked_weapon_alone(option):
    assert duel(martial_arts=option).roll("4 4 4", "6 6 6", "3").confirm("damage") == (6,)


def test_martial_arts_count_for_unarmed_blows():
    table = duel(PARTY.replace("Haggle = 1", "Brawling = 2"), martial_arts="extreme").option("Ada's weapon", "Unarmed")
    assert table.roll("4 4 4", "6 6 6", "3").confirm("damage") == (6,)


@pytest.mark.parametrize(("before", "headline"), [(2, "6 DAMAGE"), (3, "KNOCKED OUT")])
def test_damage_adds_up(before, headline):
    assert duel().set("bandit#1", damage=before).roll("4 4 4", "6 6 6", "3").view.headline == headline


def test_damage_above_twice_health_kills():
    assert duel().set("bandit#1", damage=8).roll("4 4 4", "6 6 6", "6").view.headline == "DEAD"


def test_a_combined_roll_has_no_defence():
    assert duel(combined_roll=True).roll("4 4 4", "3").confirm("damage") == (6,)


def test_weapons_in_a_parry_each_take_half():
    table = duel(objects=True).roll("4 4 4", "1 2 3", "5").press("ok")
    assert (table.level("ada", "wear/Sword"), table.level("bandit#1", "wear/Club")) == (2, 4)


@pytest.mark.parametrize(
    ("faces", "line"), [("1 2 3 4", "stays awake"), ("5 5 5 1", "faints"), ("6 6 6 1", "is dying")]
)
def test_the_tougher_test_to_stay_awake(faces, line):
    assert line in duel(tougher=True).set("ada", damage=40).option("Something else").roll(faces).view.lines[0]


def test_a_power_may_spend_a_level_on_more_targets():
    table = Table(game(NAME)).fight("Bandit", 2, without=["Ada"]).press("ok").option("Use a power")
    table.option("Levels on targets", "1", "[ ] Bandit 2", "Done").roll("1 2 3", "1 2 3", "6 6 6 6", "6 6 6 6")
    assert table.confirm("taken") == ({"bandit#1": 2, "bandit#2": 2},)


def test_experience_is_awarded_and_spent():
    table = Table(game(NAME)).menu("Award experience", "Done", "[ ] Role-play", "[ ] Ending", "Done").press("ok")
    table.menu("Spend experience", "Ada", "Haggle 2: 3 XP").press("ok")
    assert (table.level("ada", "experience"), table.level("brom", "experience")) == (0, 3)
    assert table.menu("Test by name", "Ada", "Haggle", "Charisma").view.lines[1].startswith("12 or under")


@pytest.mark.parametrize("dice", ["d10=1 d8=1", "d6=1 d6=1 d8=1"])
def test_a_quick_test_takes_only_d6s(dice):
    table = Table(game(NAME)).throw(dice)
    assert "wrong dice" in table.screen
    assert "Accept them" not in table.view.choices


def guard(skills, weapons="Sword = 1", **options):
    """Ada attacks a guard with Agility 13."""
    npc = '[[npc]]\nid = "guard"\nname = "Guard"\nattributes = { Agility = 13 }\n'
    npc += f"skills = {{ {skills} }}\nweapons = {{ {weapons} }}"
    return Table(game(NAME, PARTY + npc, **options)).fight("Guard", without=["Brom"]).press("ok")


@pytest.mark.parametrize("weapons", ["Sword = 1", "Sword = 1, Shield = 0", 'Sword = 1, Targe = { skill = "Shield" }'])
def test_a_defender_uses_the_shield_if_that_is_their_best(weapons):
    table = guard("Sword = 1, Shield = 4", weapons).roll("4 4 4")
    assert table.view.lines[1].startswith("17 or under")
    assert table.menu("Options", "Parry: Sword").view.lines[1].startswith("14 or under")


def test_a_defender_may_pick_brawling_and_the_pick_is_remembered():
    table = guard("Sword = 3, Unarmed = 2").roll("4 4 4").option("Unarmed").roll("5 5 5")
    assert table.view.headline == "GUARD BLOCKED"
    table.press("ok").option("Something else").press("ok")
    assert table.roll("4 4 4").view.lines[0] == "Unarmed v Ada"


def test_a_shield_wears_in_a_parry():
    table = guard("Shield = 4", objects=True).roll("4 4 4", "1 2 3", "5").press("ok")
    assert table.state.notes["growth/guard#1"]["wear"] == {"Shield": 4}


def test_a_combined_roll_counts_the_one_skill_that_the_defender_picks():
    table = guard("Unarmed = 4, Sword = 1", combined_roll=True)
    assert table.view.headline == "Ada: 6d6"
    assert table.option("Defence", "Parry").view.headline == "Ada: 3d6"


def test_a_combined_roll_with_a_power_counts_only_the_dodge():
    table = Table(game(NAME, combined_roll=True)).fight("Bandit", without=["Ada"]).press("ok").option("Use a power")
    assert table.roll("1 2 3").view.headline == "Brom: 2d6"


def caster(power, damage=0, **options):
    """It is Brom's turn, and he has chosen to use his one power."""
    party = re.sub(r"powers = .*", f"powers = {{ {power} }}", PARTY)
    table = Table(game(NAME, party, **options)).fight("Bandit").press("ok").option("Something else").press("ok")
    return table.set("ada", damage=damage).option("Use a power")


@pytest.mark.parametrize("power", ["Healing = 3", 'Touch = { level = 3, effect = "heal" }'])
def test_healing_takes_damage_off_the_worst_hurt_friend_who_does_not_dodge(power):
    table = caster(power, damage=7).roll("1 2 3", "1 2 3", "5")
    assert table.confirm("healed", "damage") == ({"ada": 5}, 0)
    assert table.level("ada", "damage") == 2


def test_healing_wakes_the_knocked_out_and_stops_at_no_damage():
    assert caster("Healing = 3", damage=11).roll("1 2 3", "1 2 3", "1").press("ok").order[0] == "ada"
    assert caster("Healing = 3", damage=2).roll("1 2 3", "1 2 3", "6").press("ok").level("ada", "damage") == 0


def test_a_healers_next_attack_is_not_aimed_at_the_patient():
    table = caster("Healing = 3", damage=7).roll("1 2 3", "1 2 3", "5").press("ok")
    for _ in range(2):
        table.option("Something else").press("ok")
    assert table.view.lines[0] == "Unarmed at Bandit"


def test_healing_oneself_after_a_fight_needs_no_aim():
    table = Table(game(NAME)).set("brom", damage=5).menu("Use a power").roll("1 2 3").press("ok")
    assert table.level("brom", "damage") == 3


def test_a_power_may_do_no_harm():
    table = (
        caster('Sleep = { level = 3, effect = "none" }').option("Target", "Bandit").roll("1 2 3", "1 2 3", "6 6 6 6")
    )
    assert table.confirm("affected", "damage") == (["bandit#1"], 0)
    assert table.level("bandit#1", "damage") == 0


def test_no_fix_is_listed_twice():
    power = caster("Fire = 3").set("brom", boons=2).roll("1 2 3", "1 2 3")
    more = duel().roll("4 4 4", "1 1 1").pick("More dice on top: Bandit", "1").roll("1")
    for table in (power, caster("Fire = 3").roll("1 2 3", "6 6 6"), more):
        choices = table.menu("Options").view.choices
        assert len(set(choices)) == len(choices) > 5


def with_a_door():
    table = Table(game(NAME)).menu("Start a fight", "Done", "Bandit", "1", "Door", "1", "No more", "The GM")
    return table.press("ok")


def test_a_door_does_not_keep_a_fight_going_after_the_last_foe_falls():
    assert with_a_door().set("bandit#1", damage=9).view.headline == "END IT?"


def test_a_door_is_not_attacked_unasked_while_a_foe_stands():
    assert with_a_door().option("Something else").press("ok").view.lines[0] == "Unarmed at Bandit"


def test_a_door_alone_may_be_broken_down():
    table = Table(game(NAME)).fight("Door").press("ok").set("door#1", damage=14)
    assert table.roll("4 4 4", "3").view.headline == "BROKEN"
    assert table.press("ok").view.headline == "END IT?"


def test_abilities_cost_their_price_and_disabilities_give_theirs_back():
    text = sheet(
        "abilities = { Flight = 12, Luck = { price = 9, owned = false } }\ndisabilities = { Deaf = 4, Poor = -1 }\n"
    )
    with pytest.raises(ConfigError, match="costs 7 points"):
        game(NAME, text + "budget = 6")


def test_experience_buys_an_ability_and_buys_off_a_disability():
    table = Table(game(NAME)).set("brom", experience=9).menu("Spend experience", "Night sight: 3 XP").press("ok")
    table.menu("Spend experience", "Lose Limp: 4 XP", "Price", "5").press("ok").restart()
    levels = [table.level("brom", gauge) for gauge in ("abilities", "disabilities", "experience")]
    assert levels == [("Night sight",), (), 1]


def test_the_gm_may_give_a_disability():
    table = Table(game(NAME)).menu("Change a sheet", "Ada", "Disabilities", "Add Limp").press("ok")
    assert table.level("ada", "disabilities") == ("Fear of fire", "Limp")


# Live action


@pytest.mark.parametrize(
    ("score", "hand", "headline"),
    [
        ("10", "Player wins", "SUCCESS"),
        ("12", "Draw", "SUCCESS"),
        ("13", "GM wins", "FAILURE"),
        ("20", "Player wins", "CRITICAL"),
        ("4", "GM wins", "CRITICAL FAILURE"),
    ],
)
def test_a_live_test_with_a_bid_of_2_against_the_average_12(score, hand, headline):
    table = Table(game(NAME, live_action=True)).pick(score, "2", hand)
    assert (table.view.headline, table.confirm("pools")) == (headline, ([],))


def test_live_each_level_of_difficulty_is_4_and_no_skill_is_one_level():
    table = Table(game(NAME, live_action=True)).menu("Test by name", "Ada", "Untrained", "Agility", "0", "Draw")
    assert table.pick("Ada: difficulty", "2").confirm("total", "target") == (13, 24)


def test_live_10_bidding_3_beats_13_bidding_1_on_a_win():
    party = sheet("") + '[[npc]]\nid = "b"\nname = "B"\nattributes = { Strength = 13 }'
    table = Table(game(NAME, party, live_action=True)).menu("Contest", "A", "Strength", "Strength", "3", "1", "A wins")
    assert table.confirm("summary") == ("A beats B, 13 to 12",)


@pytest.mark.parametrize(("mode", "damage"), [("fixed", 3), ("difference", 8), ("both", 11)])
def test_live_combat_does_a_fixed_amount_the_difference_or_both(mode, damage):
    table = duel(live_action=True, live_damage=mode).pick("1", "1", "Ada wins")
    assert table.confirm("damage", "pools") == (damage, [])


def test_live_a_side_without_the_skill_loses_4_and_a_lost_attack_does_nothing():
    table = duel(live_action=True).pick("5", "5", "Bandit wins")
    assert table.view.headline == "BANDIT PARRIED"
    assert table.pick("Defence", "Dodge").confirm("total", "target") == (12, 11)
