"""Fights in degrees, percentile and wild."""

import pytest

from tests.rules.house.table import fight_in

ATTACK = "outcome", "damage"


def degrees():
    """Ada has +7, against AC 16."""
    return fight_in("degrees", "ada", "raider", initiative=(15, 5))


@pytest.mark.parametrize(("face", "result"), [(8, ("miss", 0)), (9, ("hit", 7)), (19, ("critical", 14))])
def test_ten_above_is_a_critical_hit_that_doubles_the_damage(face, result):
    assert degrees().throw(f"d20={face} d8=3").confirm(*ATTACK) == result


@pytest.mark.parametrize(("weapon", "modifiers"), [("Sword", [7, 2, -3]), ("Dagger", [7, 3, -1])])
def test_a_turns_later_attacks_are_harder(weapon, modifiers):
    table = degrees().option(weapon) if weapon != "Sword" else degrees()
    assert [table.roll("2").confirm("modifier")[0] for _ in range(3)] == modifiers
    assert table.acting == "raider#1"


def test_a_turn_can_be_cut_short():
    table = degrees().roll("2").press("ok").option("End the turn").press("ok")
    assert (table.acting, table.presses) == ("raider#1", 4)


def test_frightened_lowers_rolls_and_ac_and_falls_at_the_end_of_its_bearers_turn():
    table = degrees().menu("Condition", "Raider", "Frightened 2", "The GM says")
    assert table.roll("2").confirm("target") == (14,)
    table.option("End the turn").press("ok")
    assert table.roll("2").confirm("modifier") == (5,)
    assert table.conditions("raider#1") == ["Frightened 2"]
    assert table.option("End the turn").press("ok").conditions("raider#1") == ["Frightened 1"]


@pytest.mark.parametrize(("face", "damage"), [(20, 0), (11, 3), (10, 7), (1, 14)])
def test_a_save_has_four_degrees(face, damage):
    table = fight_in("degrees", "brom", "raider", initiative=(15, 5)).option("Frost", "Done")
    assert table.roll("3 4", str(face)).confirm("damage") == (damage,)


def percentile():
    """The lurker has 40 and the higher DEX. Brom has Dodge 25 and a club at 60."""
    return fight_in("percentile", "brom", "lurker")


def d100(number):
    return f"d100={number // 10 * 10} d10={number % 10 or 10}"


@pytest.mark.parametrize(
    ("attack", "defence", "answer", "wounded"),
    [
        (35, "Dodge", 20, None),
        (35, "Dodge", 26, "brom"),
        (20, "Dodge", 20, "brom"),
        (41, "Dodge", 90, None),
        (35, "Fight back", 60, "brom"),
        (35, "Fight back", 30, "lurker#1"),
        (41, "Fight back", 60, "lurker#1"),
        (41, "Fight back", 61, None),
    ],
)
def test_the_better_level_wins_and_a_tie_depends_on_the_defence(attack, defence, answer, wounded):
    table = percentile().throw(d100(attack)).turn_to(defence).throw(d100(answer))
    table.roll(*{"brom": ["3"], "lurker#1": ["1 2"], None: []}[wounded])
    assert table.confirm("outcome") == ("hit" if wounded == "brom" else "miss",)
    lost = {"brom": 14 - table.tracks("brom")["HP"], "lurker#1": 13 - table.tracks("lurker#1")["HP"]}
    assert lost == {who: 3 * (who == wounded) for who in lost}


@pytest.mark.parametrize(("face", "conditions"), [(6, []), (7, ["Major wound"])])
def test_a_shot_is_not_dodged_and_half_the_full_hp_is_a_major_wound(face, conditions):
    table = fight_in("percentile", "lurker", "ada").throw(d100(50)).roll(str(face))
    assert table.confirm("who", "damage") == ("ada", face)
    assert table.conditions("lurker#1") == conditions


@pytest.mark.parametrize(("throws", "left"), [([d100(45)], 44), ([d100(46), "d6=5"], 40)])
def test_a_monster_costs_sanity(throws, left):
    table = percentile().option("Dread", "Done")
    for dice in throws:
        table.throw(dice)
    assert table.press("ok").tracks("brom")["Sanity"] == left


def wild(foe="captain"):
    """Brom has a d10 and d8+d6 of damage. The captain has Parry 6 and Toughness 7."""
    return fight_in("wild", "brom", foe)


@pytest.mark.parametrize(
    ("shaken", "damage", "wounds", "conditions"),
    [
        (False, "d8=3 d6=3", 0, []),
        (False, "d8=5 d6=5", 0, ["Shaken"]),
        (False, "d8=7 d6=4", 1, ["Shaken"]),
        (True, "d8=4 d6=3", 1, ["Shaken"]),
        (True, "d8=7 d6=4", 1, ["Shaken"]),
    ],
)
def test_damage_against_toughness(shaken, damage, wounds, conditions):
    table = wild().set("captain#1", conditions=("Shaken",) * shaken).throw("d10=6 d6=1").throw(damage).press("ok")
    assert (table.tracks("captain#1"), table.conditions("captain#1")) == ({"Wounds": wounds}, conditions)


def test_a_raise_adds_a_d6_that_explodes_and_each_wound_takes_1_from_rolls():
    table = wild().throw("d10=10 d6=1").throw("d10=1").throw("d8=2 d6=3 d6=6").throw("d6=4")
    assert table.confirm("damage", "counts") == (15, {"raises": 1})
    assert table.throw("d8=5 d6=2").confirm("modifier", "outcome") == (-2, "miss")


def test_an_npc_throws_no_wild_die_unless_its_sheet_says_so():
    assert wild("thug").throw("d10=2 d6=1").press("ok").view.headline == "Thug: 1d6"


def test_the_gm_sets_the_order():
    table = fight_in("wild", "ada", "brom", "thug*2").menu("End the fight").press("ok")
    table.menu("Start a fight", "Done", "Thug", "2", "No more", "The GM").option("Set the order", "Thug", "Brom")
    assert table.confirm("order") == (["thug#1", "thug#2", "brom", "ada"],)
