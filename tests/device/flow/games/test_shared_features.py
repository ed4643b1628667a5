"""What every game shares, as roll-under, skirmish, event-chart and declaration play it. Ada has a long name here."""

import re

import icepool
import pytest

from config.files.paths import example_party
from rules.recap import Importance
from rules.roll_under.sums import contest_chance
from tests.table import Table, game

FOES = {"roll-under": "Bandit", "skirmish": "Ghoul", "event-chart": "Boar", "declaration": "Raider"}
WOUNDS = {"roll-under": "damage", "skirmish": "hp", "event-chart": "injuries", "declaration": "injury"}
GAMES = list(FOES)


def table_for(name, **rulings):
    text = example_party(name).read_text().replace('name = "Ada"', 'name = "Old Ada Quill"\nshort = "Nick"')
    text = text.replace("strength = 3", "strength = 9")  # or the ghoul could not hurt her
    if name == "event-chart":  # its example has one character
        ada = text[text.index("[[character]]") : text.index("[[npc]]")]
        text += re.sub(r'id = "ada"\nname.*\nshort.*', 'id = "brom"\nname = "Brom"', ada)
    return Table(game(name, text, **rulings))


def duel(name, foes=1):
    table = table_for(name)
    table.loaded_dice = [2, 1][:foes]
    table.fight(FOES[name], foes, without=["Brom"])
    return (table.roll("6") if name == "skirmish" else table).press("ok")


def foe_wounds_ada(name):
    """Up to the verdict."""
    table = duel(name)
    if name == "declaration":
        return table.pick("Old Ada", "Done").press("ok").pick("Attack Nick only").roll("6 6 6").pick("Success")
    table.option("Second move" if name == "skirmish" else "Something else").press("ok")
    if name == "skirmish":
        return table.roll("4", "1")
    if name == "roll-under":
        return table.roll("1 2 3", "6 6 6", "6")
    table.roll("9 9 9 9", "1 1 1 1")
    while table.view.ok != "confirm":
        table.roll(" ".join("6" * len(table.state.progress.next.pool)))
    return table


@pytest.mark.parametrize("name", GAMES)
def test_a_players_wound_names_the_attacker_is_not_good_and_is_recorded_in_full_names(name):
    table = foe_wounds_ada(name)
    assert table.state.progress.next.good is False
    assert FOES[name] in table.view.title
    assert table.confirm("victim") == ("ada",)
    assert "Old Ada Quill" in table.last["summary"]
    assert not [fact.summary for fact in table.facts if "Nick" in fact.summary]


@pytest.mark.parametrize("name", GAMES)
def test_each_pool_is_filed_under_whoever_threw_it(name):
    pools = foe_wounds_ada(name).press("ok").last["pools"]
    foe = FOES[name].lower() + "#1"
    assert [pool["id"] for pool in pools] == ["ada" if pool["key"].startswith("defence") else foe for pool in pools]


@pytest.mark.parametrize("name", GAMES)
def test_a_rest_heals_the_party(name):
    table = table_for(name)
    unhurt = table.level("ada", WOUNDS[name])
    table.set("ada", **{WOUNDS[name]: 3})
    assert "3" in table.game.roster(table.state.notes)[0].condition
    assert table.menu("Rest the party").press("ok").level("ada", WOUNDS[name]) == unhurt


def test_a_rest_leaves_poison_and_does_not_save_the_dying():
    table = table_for("event-chart").set("ada", damage=9, poison=5).menu("Rest the party").press("ok")
    assert (table.level("ada", "damage"), table.level("ada", "poison")) == (0, 5)
    table = table_for("roll-under", tougher=True).set("ada", dying=True).set("brom", damage=2)
    assert table.menu("Rest the party").confirm("rested") == (["brom"],)


@pytest.mark.parametrize("name", GAMES)
def test_a_hidden_npc_is_on_no_screen_and_comes_back(name):
    table, hidden = duel(name, 2), f"{FOES[name]} 1"
    table.menu("Hide an NPC", hidden).press("ok")
    assert hidden not in " ".join((table.screen, *table.view.choices))
    assert FOES[name].lower() + "#1" in table.menu("Reveal an NPC").press("ok").order


@pytest.mark.parametrize("name", GAMES)
def test_a_party_of_one_hidden_npc_offers_only_to_reveal_it(name):
    text = example_party(name).read_text()
    text = text[: text.index("[[character]]")] + "[[npc]]\nhidden = true" + text.split("[[npc]]")[1]
    playing = game(name, text)
    assert {option.id for option in playing.other_actions({})} == {"tray_rolls_npcs", "secret_npcs", "reveal"}


@pytest.mark.parametrize("name", ["skirmish", "event-chart"])
def test_no_odds_are_shown_against_a_secret_npc(name):
    table = duel(name)
    assert "% to hit" in table.screen
    assert "% to hit" not in table.menu("Hide NPC figures").press("ok").screen


@pytest.mark.parametrize(
    ("name", "picks", "throws"),
    [
        ("roll-under", ["Climb to", "Climb"], ["4 4 4", "4 4 4 4"]),
        ("skirmish", ["Agility"], ["4", "4"]),
        ("event-chart", ["Resistance"], ["9 9 9 9", "1 1 1 1"]),
    ],
)
def test_a_group_check_takes_at_most_12_presses(name, picks, throws):
    table = table_for(name).press("ok").pick("Everyone", *picks).roll(*throws).press("ok")
    assert [(each["who"], each["success"]) for each in table.last["results"]] == [("ada", True), ("brom", False)]
    assert table.presses <= 12
    assert [won for _, won in table.game.luck_by_pool(table.last).values()] == [True, False]


def test_in_declaration_the_gm_judges_a_group_check():
    table = table_for("declaration").menu("Group check").roll("6 6 6", "1 2 3").pick("[x] Brom 1 2 3", "Done")
    assert table.confirm("summary") == ("Test: Old Ada Quill succeeds, Brom fails",)


def test_a_live_action_group_check_needs_no_dice():
    table = table_for("roll-under", live_action=True).menu(
        "Group check", "Agility to", "Agility", "0", "Draw", "1", "Brom wins"
    )
    assert table.view.headline == "1 OF 2 PASS"


@pytest.mark.parametrize(
    ("name", "skill", "faces"),
    [("roll-under", "Sword", "4 4 4"), ("skirmish", "Aim", "3"), ("event-chart", "Evade", "1 1 1 1 1")],
)
def test_a_check_by_name_takes_at_most_8_presses(name, skill, faces):
    table = table_for(name).press("ok").pick("Old Ada", skill).roll(faces)
    assert table.confirm("who", "success") == ("ada", True)
    assert table.presses <= 8


def test_both_sides_of_a_skirmish_blow_have_luck():
    table = foe_wounds_ada("skirmish").press("ok")  # 12 + d4 against 11 + d6, and the attack came to 16
    assert table.game.luck_by_pool(table.last) == {"attack/d4/0/1": (10 / 24, True), "defence/ada/0": (2 / 6, False)}


def test_both_sides_of_an_event_chart_blow_have_luck():
    table = foe_wounds_ada("event-chart").press("ok")
    luck = table.game.luck_by_pool(table.last)
    assert {key: won for key, (_, won) in luck.items()} == {"attack/0": True, "defence/ada/0": False}
    tusks, dodge = 4 @ icepool.d10 + 13, 4 @ icepool.d10 + 23
    assert luck["attack/0"][0] == pytest.approx(float((tusks - dodge).probability(">", 0)))


def test_both_sides_of_a_roll_under_blow_have_luck():
    table = foe_wounds_ada("roll-under").press("ok")
    assert table.game.luck_by_pool(table.last) == {"attack": (135 / 216, True), "defence/ada": (215 / 216, False)}


def test_both_sides_of_a_contest_have_luck():
    assert (contest_chance(1, 1), contest_chance(2, 0)) == (pytest.approx(5 / 36), 1)
    table = (
        table_for("roll-under").menu("Contest", "Old Ada", "Health", "Brom", "Health").roll("6", "1", "6").press("ok")
    )
    even = contest_chance(10, 10)
    assert 0.3 < even < 0.5
    assert table.game.luck_by_pool(table.last) == {"1/ada": (even, False), "1/brom": (1 - even, True)}


@pytest.mark.parametrize("name", ["skirmish", "event-chart"])
def test_a_released_attack_has_no_luck(name):
    assert game(name).luck_by_pool({"kind": "attack", "pools": [{"key": "attack/0"}], "attack": 14}) == {}


def test_a_knock_out_is_a_highlight_of_the_recap():
    for table in (duel("skirmish").roll("8", "1"), duel("roll-under").roll("4 4 4", "6 6 6", "6")):
        assert table.game.importance(table.press("ok").last) is Importance.NOTABLE


def test_in_declaration_the_gm_judges_a_check_by_name():
    table = table_for("declaration").option("Old Ada").roll("1 2 3").pick("Fails")
    assert (table.last["summary"], table.last["success"]) == ("Old Ada Quill fails", False)
    assert table.presses <= 8


@pytest.mark.parametrize(("rival", "good"), [("Bandit", False), ("Brom", None)])
def test_a_lost_contest_is_bad_only_if_a_foe_won_it(rival, good):
    table = table_for("roll-under").menu("Contest", "Old Ada", "Health", rival, "Charisma").roll("6", "1", "6")
    assert (table.view.headline, table.state.progress.next.good) == (f"{rival.upper()} WINS", good)


def test_a_miss_names_the_attacker_and_a_foes_miss_is_good():
    for name, throws in (("roll-under", ["6 6 6"]), ("event-chart", ["1 1 1 1", "9 9 9 9"])):
        table = duel(name).option("Something else").press("ok").roll(*throws)
        assert (table.view.title, table.state.progress.next.good) == (f"{FOES[name]} attacks Nick", True)


def test_experience_does_not_offer_what_only_a_hidden_npc_has():
    npc = '[[npc]]\nid = "wyrm"\nname = "Wyrm"\nhidden = true\nskills = { Hoard = 1 }\nabilities = { Wings = 1 }'
    table = Table(game("roll-under", example_party("roll-under").read_text() + npc)).set("ada", experience=5)
    assert not [label for label in table.menu("Spend experience").view.choices if label.startswith(("Hoard", "Wings"))]
    table.press("back").menu("Reveal an NPC").press("ok")
    assert {"Hoard 1: 2 XP", "Wings: 1 XP"} <= set(table.menu("Spend experience").view.choices)


@pytest.mark.parametrize(
    ("name", "place"), [("sets", 2), ("roll-under", 3), ("skirmish", 0), ("event-chart", 3), ("declaration", 0)]
)
def test_start_a_fight_keeps_its_released_place_in_the_menu(name, place):
    table = Table(game()) if name == "sets" else table_for(name)
    assert table.hold("ok").view.choices[place : place + 2] == ("Start a fight", "Change a sheet")
    assert "Group check" in table.view.choices
