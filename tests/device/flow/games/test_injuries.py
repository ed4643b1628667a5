"""Injuries, Impairments and Bleeding, given on a wound's verdict."""

import pytest

from config.errors import ConfigError
from config.files.paths import example_party
from tests.device.flow.games.test_fights import duel
from tests.table import Table, game

OWN_TABLE = """
[injuries]
"Nicked ear" = { wound = "superficial", category = "Slicing, piercing", impairment = "Half deaf", bleeding = 3 }
"Black eye" = "superficial"
Hamstrung = { wound = "disabling", impairment = "Hobbled -2", where = "leg" }
"""


def wounded(trauma=0, table=None):
    """Ada's rapier, which is slicing, does 9 damage to a thug of Strength 3."""
    table = table or duel()
    return (table.set("thug#1", trauma=trauma) if trauma else table).roll("2 2 2 5 7", "4 4 6")


def hurts(table):
    return tuple(table.level("thug#1", gauge) for gauge in ("injuries", "impairments", "bleeding"))


def test_a_suggested_injury_takes_three_presses_more_and_is_in_the_same_fact_and_undo():
    table = wounded(trauma=6)
    table.presses, facts = 0, len(table.facts)
    assert table.press("down").view.choices == ("Injury",)
    assert table.press("ok ok").view.lines[0] == "Gash, In pain -1, Bleeding +2"
    assert (table.presses, hurts(table)) == (3, ((), (), 0))
    assert table.restart().confirm("wound", "injury", "impairment", "bleeding") == (
        "disabling",
        "Gash",
        "In pain -1",
        2,
    )
    assert (len(table.facts), hurts(table)) == (facts + 1, (("Gash",), ("In pain -1",), 2))
    assert table.view.headline == "Thug: 1d6+1d10"  # a die fewer
    assert hurts(table.hold("back").press("ok")) == ((), (), 0)


def test_nothing_is_given_unasked():
    assert hurts(wounded().press("ok")) == ((), (), 0)


@pytest.mark.parametrize(("trauma", "injury"), [(0, "Cut"), (6, "Gash"), (14, "Cut tendon")])
def test_the_suggestion_fits_the_wound(trauma, injury):
    assert wounded(trauma).pick("Injury").press("ok").confirm("injury") == (injury,)


def test_the_suggestion_fits_the_weapon_and_the_limb():
    table = duel().set("thug#1", trauma=10).option("Ada's weapon", "Unarmed").roll("1 1 1 1")
    assert table.option("No defence").pick("Injury").view.choices[0] == "Concussion, Dazed -1"
    table = duel().set("thug#1", trauma=10).option("Ada's weapon", "Unarmed").roll("1 1 1 1")
    assert table.option("Sacrifice", "left arm", "Injury").press("ok").confirm("injury") == ("Sprain, left arm",)


def test_the_impairment_and_the_bleeding_can_be_changed_or_given_alone():
    table = wounded(6).pick("Injury").press("ok").pick("Impairment", "No Impairment", "Bleeding", "1")
    assert hurts(table.press("ok")) == (("Gash",), (), 1)
    assert hurts(wounded().pick("Bleeding", "2").press("ok")) == ((), (), 2)


def test_a_miss_and_a_death_offer_none_and_a_spared_life_does():
    assert duel().roll("1 2 3 5 7").option("Dodge").roll("1 1 1").view.turn == "more"
    killing = duel().set("thug#1", trauma=26).roll("1 1 1 1 1", "2 3 4")
    assert killing.press("ok").view.turn == "more"
    assert killing.press("back").pick("Disabling", "Injury").press("ok").confirm("injury") == ("Gash",)


def test_an_injury_lapses_if_another_set_changes_the_wound():
    table = wounded(6).pick("Injury").press("ok").pick("Retake: Thug").option("No defence")
    assert (table.confirm("wound"), hurts(table)) == (("maiming",), ((), (), 0))


def test_a_group_writes_its_own_table():
    party = example_party("sets").read_text() + OWN_TABLE
    table = wounded(table=Table(game(party=party)).fight("Thug", without=("Brom", "Cyra")).press("ok")).pick("Injury")
    assert table.view.choices == ("Nicked ear, Half deaf", "Black eye", "Hamstrung, Hobbled -2", "No Injury")
    assert hurts(table.press("ok ok")) == (("Nicked ear",), ("Half deaf",), 3)


def test_a_mistake_in_the_table_names_its_line():
    party = example_party("sets").read_text() + OWN_TABLE.replace('"disabling"', '"grievous"')
    with pytest.raises(ConfigError, match=rf"line {party.count(chr(10))}.*maiming"):
        game(party=party)


def test_the_roster_gives_injuries_and_impairments_as_conditions():
    table = wounded(6).pick("Injury").press("ok ok")
    assert table.game.roster(table.state.notes)[1].conditions == ["Gash", "In pain -1"]
