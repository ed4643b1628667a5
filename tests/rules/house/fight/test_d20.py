"""Attacks, damage and dying in d20."""

import pytest

from tests.rules.house.manual import game_called
from tests.rules.house.table import fight_in, sheet, table_for

ATTACK = "outcome", "damage"


def duel(attack="d20+5 damage d8+3", *, foe=(), ac=15):
    """Ada is up."""
    ada = sheet(
        "character", "Ada", "tracks = { HP = 20 }", "numbers = { AC = 10 }", f'attacks = {{ Hit = "{attack}" }}'
    )
    ogre = sheet(
        "npc",
        "Ogre",
        "tracks = { HP = 50 }",
        f"numbers = {{ AC = {ac} }}",
        'attacks = { Club = "d20 damage d4" }',
        *foe,
    )
    return fight_in("d20", "ada", "ogre", party=ada + ogre, initiative=(15, 5))


def struck(table, who, damage):
    return table.menu("Damage", who, str(damage)).press("ok")


def test_an_attack_with_its_damage_is_one_press_and_shows_its_odds_first():
    table = duel()
    assert "Hit at Ogre +5 v AC 15 hits 55%, avg damage 4.3" in table.screen
    assert "Ada attacks Ogre" in table.throw("d20=10 d8=4").screen
    assert "HIT: 7 DAMAGE Hit 10+5 = 15 v AC 15 Ogre: HP 43/50" in table.screen
    assert table.confirm("kind", "who", "victim", *ATTACK) == ("attack", "ada", "ogre#1", "hit", 7)
    assert (table.presses, table.acting) == (1, "ogre#1")


@pytest.mark.parametrize(
    ("attack", "ac", "throws", "result"),
    [
        ("d20+5 damage d8+3", 15, ["d20=9 d8=8"], ("miss", 0)),
        ("d20+5 damage d8+3", 15, ["d20=10", "d8=1"], ("hit", 4)),
        ("d20+5 damage d8+3", 2, ["d20=1"], ("miss", 0)),
        ("d20+5 damage d8+3", 30, ["d20=20", "d8=2 d8=7"], ("critical", 12)),
        ("d20+5 damage d8+3", 30, ["d20=20 d8=2", "d8=7"], ("critical", 12)),
        ("d20+5 damage d8+3", 30, ["d20=20", "d8=2", "d8=7"], ("critical", 12)),
        ("d20+5 damage d8+3", 15, ["d20=3 d20=10 d8=1"], ("hit", 4)),
        ("d20+5 disadvantage damage d8+3", 15, ["d20=3 d20=20"], ("miss", 0)),
        ("d20+d4+5 damage d8+3", 16, ["d20=8 d4=3 d8=2"], ("hit", 5)),
        ("d20+d4+5 damage d4", 16, ["d20=8 d4=3", "d4=1"], ("hit", 1)),
        ("d20-d4+5 damage d8+3", 15, ["d20=10 d4=1"], ("miss", 0)),
        ("d20+5 damage 2d6ro<=2", 15, ["d20=10 d6=1 d6=4", "d6=2"], ("hit", 6)),
        ("d20 damage 1", 10, ["d20=20"], ("critical", 1)),
        ("d20 damage d4-3", 10, ["d20=12 d4=1"], ("hit", 0)),
        ("damage 3d4+3", 30, ["d4=1 d4=2 d4=3"], ("hit", 9)),
    ],
)
def test_what_decides_an_attack(attack, ac, throws, result):
    table = duel(attack, ac=ac)
    for dice in throws:
        table.throw(dice)
    assert table.confirm(*ATTACK) == result
    assert table.tracks("ogre#1") == {"HP": 50 - result[1]}


def test_damage_thrown_after_a_miss_goes_to_nobody():
    table = duel().throw("d20=2").throw("d8=5")
    table.confirm()
    assert not table.state.action.has_dice


@pytest.mark.parametrize(
    ("defence", "damage"),
    [('resists = ["Fire"]', 7 + 2), ('vulnerable = ["fire"]', 7 + 10), ('immune = ["slashing"]', 5)],
)
def test_each_type_of_damage_meets_its_own_defence(defence, damage):
    table = duel("d20+5 damage d8+3 slashing + d6 fire", foe=[defence])
    assert table.throw("d20=15 d8=4 d6=5").confirm("damage") == (damage,)


@pytest.mark.parametrize(("words", "save", "damage"), [("half", 12, 9), ("half", 13, 4), ("", 13, 0)])
def test_a_save_may_halve_the_damage(words, save, damage):
    table = duel(f"Dexterity save 15 {words} damage 2d6 then Prone", foe=['rolls = { "Dexterity save" = "d20+2" }'])
    assert table.pick("Done").roll("4 5", str(save)).confirm("damage") == (damage,)
    assert table.conditions("ogre#1") == ["Prone"] * (save < 13)


def test_the_gm_can_overrule_a_miss_and_change_the_damage():
    table = duel().throw("d20=2 d8=4").option("Overrule", "Hit").option("Ogre: damage", "-2")
    assert table.confirm(*ATTACK) == ("hit", 5)
    assert "GM's ruling" in table.last["summary"]


def test_temporary_hp_go_first_and_do_not_stack():
    table = duel("heal d8[Temp HP]").roll("6").press("ok").roll("15", "4").press("ok")
    assert table.tracks("ada") == {"HP": 20, "Temp HP": 2}
    assert table.roll("1").press("ok").tracks("ada")["Temp HP"] == 2
    assert table.roll("15", "4").press("ok").tracks("ada") == {"HP": 18}


@pytest.mark.parametrize(
    ("saves", "tracks", "state"),
    [
        ([10, 9], {"Saves made": 1, "Saves failed": 1}, "dying"),
        ([1], {"Saves failed": 2}, "dying"),
        ([1, 9], {"Saves failed": 3}, "dead"),
        ([9, 10, 10, 10], {}, "down"),
        ([9, 20], {"HP": 1}, ""),
    ],
)
def test_death_saves(saves, tracks, state):
    table = struck(duel(), "Ada", 20)
    for index, face in enumerate(saves):
        if index:
            table.roll("1").confirm()  # the ogre misses
        table.roll(str(face)).confirm()
    assert (table.tracks("ada"), table.entry("ada").state) == ({"HP": 0, **tracks}, state)


def test_damage_while_down_is_a_failure_or_two_and_healing_ends_it_all():
    table = struck(duel(), "Ada", 20).roll("10").press("ok").roll("20", "1 1").press("ok")
    assert table.tracks("ada") == {"HP": 0, "Saves made": 1, "Saves failed": 2}
    assert table.menu("Healing", "Ada", "3").press("ok").tracks("ada") == {"HP": 3}
    assert struck(struck(table, "Ada", 3), "Ada", 1).tracks("ada") == {"HP": 0, "Saves failed": 1}


@pytest.mark.parametrize(("damage", "state"), [(39, "dying"), (40, "dead")])
def test_damage_left_over_that_reaches_the_full_hp_kills(damage, state):
    assert struck(duel(), "Ada", damage).entry("ada").state == state


def test_a_death_save_is_offered_by_name_outside_a_fight_only_to_the_dying():
    table = table_for("d20", party=True)
    assert "Death save" not in table.option("Cyra").view.choices
    struck(table.menu("Drop"), "Cyra", 14)
    assert table.option("Cyra", "Death save").roll("20").press("ok").tracks("cyra") == {"HP": 1}


@pytest.mark.parametrize(("damage", "face", "holds"), [(4, 9, True), (4, 8, False), (23, 10, True), (25, 10, False)])
def test_concentration_is_against_10_or_half_the_damage(damage, face, holds):
    table = duel(f"damage {damage}", foe=['rolls = { "Constitution save" = "d20+1" }'])
    table.set("ogre#1", conditions=("Concentrating",)).roll(str(face)).confirm()
    assert table.conditions("ogre#1") == ["Concentrating"] * holds
    assert set(game_called("d20").luck_by_pool(table.last)) == {pool["key"] for pool in table.last["pools"]}


def test_advantage_and_disadvantage_from_conditions_cancel_out():
    table = duel().set("ogre#1", conditions=("Restrained",))
    assert "2d20" in table.view.headline
    assert "1d20" in table.set("ada", conditions=("Poisoned",)).view.headline


def test_a_sheet_with_no_ac_is_asked_about_and_one_with_no_attacks_just_has_turns():
    party = sheet("character", "Ada", 'attacks = { Hit = "d20 damage d6" }') + sheet("npc", "Rat")
    table = fight_in("d20", "ada", "rat", party=party, initiative=(15, 5))
    assert table.view.title == "AC"
    assert table.pick("12").throw("d20=12 d6=4").confirm(*ATTACK) == ("hit", 4)
    assert table.confirm("kind", "who") == ("pass", "rat#1")


def test_dice_beside_the_d20_add_to_a_named_roll_and_those_after_the_word_are_damage():
    party = sheet("character", "Ada", 'rolls = { Blessed = "d20+d4+5", Sword = "d20+5 damage d8+3" }')
    table = table_for("d20", party).option("Ada", "Blessed").throw("d20=8 d4=3")
    assert "8+3+5 = 16" in table.screen
    assert table.confirm("score", "counts") == (16, {})
    assert table.option("Ada", "Sword").throw("d20=14 d8=6").confirm("score", "damage") == (19, 9)
    assert table.option("Ada", "Sword").throw("d20=20").throw("d8=6 d8=1").confirm(*ATTACK) == ("critical", 10)
