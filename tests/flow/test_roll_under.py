"""With the example party. Ada: Sword 17, Strength + skill 16, bonus 2, armour 1. The bandit: Club 11, Health 8."""

from fractions import Fraction

import icepool
import pytest

from config.errors import ConfigError
from rules.roll_under import sums
from tests.table import Table, game

NAME = "roll-under"


def duel(**options):
    return Table(game(NAME, **options)).fight("Bandit", without=["Brom"]).press("ok")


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
    assert duel().roll("4 4 4", "1 2 3").view.headline == "PARRIED"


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
    assert duel(**options).roll("4 4 4", "6 6 6", "3").confirm("damage") == (damage,)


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
