"""With the example party and its charts."""

from dataclasses import replace

import pytest

from config.document import Document
from config.files.paths import example_party
from config.party import read_party
from rules.charts import Chart, Row
from rules.event_chart.game import EventChart
from rules.event_chart.sheets import SAVES, Rulings
from tests.table import Table, game

NAME = "event-chart"
PARTY = read_party(Document(example_party(NAME))).party
ADA, BOAR = PARTY.characters[0], PARTY.npcs[0]


def duel(playing=None):
    return Table(playing or game(NAME)).fight("Boar").press("ok")


def with_chart(results, **boar):
    """An Event Chart that gives these results for these numbers."""
    chart = Chart(tuple(Row(number, number, result) for number, result in sorted(results.items())))
    return EventChart(replace(PARTY, npcs=(replace(BOAR, **boar),), charts={**PARTY.charts, "event": chart}), Rulings())


def test_ratings():
    assert ADA.attack(ADA.weapons["Spear"]) == 10 + 14 + 12 + 6 + 5 + 3 + 2
    assert ADA.defences(PARTY.charts["modifiers"]) == {"Dodge": 41, "Evade": 57, "Unaware": 23}
    assert BOAR.defences(PARTY.charts["modifiers"])["Unaware"] == (4 - 1) + (2 - 3) + 2
    assert [ADA.sum_of(*names) for names in SAVES.values()] == [42, 26, 27]


def test_attack_98_and_defence_54_is_event_44_and_112_damage_to_the_elbow_leaves_78():
    table = duel(with_chart({17: "1d6+50", 44: "1d8+100", 52: "1d6+97"}, damage_resistance=34))
    table.roll("1", "4", "2 2 2 6", "1 7")
    assert table.confirm("attack", "defence", "event", "damage") == (98, 54, 44, 112)
    assert (table.last["place"], table.last["taken"], table.last["injuries"]) == ("right elbow", 78, 7)
    assert table.level("boar#1", "log") == ("78 piercing, right elbow",)


@pytest.mark.parametrize(("face", "dice"), [("1", "1d6+1d8"), ("2", "2d6+1d8")])
def test_reaching_the_increment_is_not_passing_it(face, dice):
    assert ADA.increment(ADA.weapons["Spear"]) == 15
    assert duel(with_chart({16: "1d8", 17: "10", 52: "1d6+24"})).roll(face).view.headline == f"Ada: {dice}"


def test_strength_and_agility_shrink_the_increment_by_at_most_90_per_cent_and_not_at_range():
    giant, spear = replace(ADA, attributes={**ADA.attributes, "Strength": 100}), ADA.weapons["Spear"]
    assert (giant.increment(spear), giant.increment(replace(spear, kind="ranged"))) == (2, 20)


def test_an_aimed_blow_uses_a_d16_and_a_location_is_held_within_its_chart():
    table = duel(with_chart({1: "20", 17: "10", 52: "1d6+10"})).option("Aimed blow", "Yes").roll("1", "1", "4 5")
    assert table.state.progress.next.record["place"] == "neck"
    assert table.pick("Location modifier", "9").confirm("location", "place") == (16, "head")


def test_evading_costs_a_second():
    table = duel().roll("1 1 1 1 1").option("Evade").roll("9 9 9").press("ok")
    assert (table.last["summary"].endswith("Boar evades 5, 1 s later"), table.last["taken"]) == (True, 0)


def cast(table, faces):
    """Ada's Spellpower of 40 is 4d10+13, and her Resistance roll here is 27."""
    return table.menu("Save against a spell", "Ada").roll(faces, "1 1 1 1")


def test_the_caster_rolls_spellpower_a_save_comes_off_it_and_a_reaction_wears_down_the_rest():
    table = cast(Table(game(NAME)), "9 9 9 9")
    assert table.confirm("power", "left") == (49, 22)
    assert table.menu("Reaction roll").roll("2 2 2 2").confirm("left") == (14,)


def test_each_spell_runs_its_own_course():
    table = cast(cast(Table(game(NAME)), "9 9 9 9").press("ok"), "1 1 1 1").press("ok")
    assert (table.last["left"], table.level("ada", "spell")) == (0, 22)
    cast(table, "5 5 5 5").press("ok").restart().menu("Reaction roll", "Spell 2: 6 left").roll("1 1 1 1").press("ok")
    assert (table.level("ada", "spell"), table.level("ada", "spell/2")) == (22, 2)
    assert table.set("ada", spell=0).level("ada", "spell/2") == 2


def test_a_weak_second_poison_leaves_a_strong_first_one_and_its_saves():
    table = Table(game(NAME)).menu("Save against poison", "Neurotoxin", "70", "2").roll("1 1 1").press("ok")
    table.menu("Save against poison", "Ingested", "20", "1").roll("1 1 1").press("ok").restart()
    assert (table.level("ada", "poison"), table.level("ada", "poison/2")) == (59, 9)
    assert table.menu("Further poison save", "Poison 2").roll("1 1 1").confirm("left") == (0,)
    for left in (48, 37):
        assert table.menu("Further poison save").roll("1 1 1").confirm("left") == (left,)
    assert "Further poison save" not in table.hold("ok").view.choices


def test_a_reaction_stays_with_its_spell_when_an_earlier_spell_ends():
    table = cast(cast(Table(game(NAME)), "9 9 9 9").press("ok"), "5 5 5 5").press("ok")
    table.menu("Reaction roll", "Spell 2").roll("1 1 1 1").set("ada", spell=0).press("ok")
    assert table.level("ada", "spell/2") == 2


def test_a_poison_grants_further_saves_by_its_level():
    table = Table(game(NAME)).menu("Save against poison", "Neurotoxin", "50", "1").roll("1 1 1").press("ok")
    assert table.menu("Further poison save").roll("1 1 1").confirm("left") == (28,)
    assert "Further poison save" not in table.hold("ok").view.choices


def test_the_weapon_and_advantages_modify_the_d60_from_the_sheet_and_the_verdict_shows_the_roll():
    text = (
        example_party(NAME).read_text().replace("location = 0", "location = 30").replace("# advantages", "advantages")
    )
    table = duel(game(NAME, text)).roll("1 2 2 3 4", "1 1 3 4", "4 2 5 3 1 7 2", "1 7")
    assert "BELLY" in table.screen
    assert "d60: 7+33 = 40" in table.screen
    assert table.confirm("location_roll", "location") == (7, 40)


def test_the_attack_and_the_defence_show_their_odds():
    table = duel(with_chart({17: "1d6+2", 52: "1d6+2"}))
    assert "42% to hit" in table.screen
    assert "50% to avoid it" in table.roll("4").screen


@pytest.mark.parametrize("text", ["-3", "\u22123", "-3.0", " - 3 "])
def test_a_modifier_as_a_spreadsheet_saves_it(text):
    modifiers = Chart((Row(0, 50, text),))
    EventChart.charts["modifiers"].check(text)
    assert BOAR.defences(modifiers)["Unaware"] == (4 - 3) + (2 - 3) + 2
