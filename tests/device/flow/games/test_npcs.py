"""NPCs who flee and come back, NPCs who are hidden, and what the table learns of them."""

import json

import pytest

from config.files.paths import example_party
from device.flow.events import PartyReloaded, SheetEdit
from rules.privacy import public_record
from rules.steps import ThrowPool
from rules.viewer import GM, TABLE
from tests.device.flow.games.test_fights import duel, passing
from tests.table import Table, game

HIDDEN_CAPTAIN = example_party("sets").read_text().replace('name = "Captain"', 'name = "Captain"\nhidden = true')


def visible(table):
    return [card.id for card in table.state.game.roster(table.state.notes) if not card.hidden]


def test_a_foe_who_fled_comes_back_with_their_wounds_once():
    table = duel().set("thug#1", trauma=14, injuries=("Gash",)).menu("Fled", "Thug").press("ok ok").restart()
    table.menu("Start a fight", "Done", "Thug", "1", "Thug (fled)")
    assert "Thug (fled)" not in table.view.choices
    table.pick("No more", "The GM").press("ok")
    assert [table.level(key, "trauma") for key in ("thug#1", "thug#2")] == [0, 14]
    assert table.level("thug#2", "injuries") == ("Gash",)
    assert "Thug (fled)" not in table.menu("End the fight").press("ok").menu("Start a fight", "Done").view.choices


def test_a_foe_who_fled_can_arrive_late():
    table = duel().set("thug#1", trauma=14).menu("Fled", "Thug").press("ok ok").fight("Captain").press("ok")
    assert table.menu("Late arrival", "Thug (fled)", "No more").press("ok").level("thug#1", "trauma") == 14


def test_a_hidden_npc_has_no_turn_and_is_no_target_until_revealed():
    table = Table(game()).fight("Thug", without=["Brom", "Cyra"]).press("ok")
    table.menu("Late arrival", "Done", "Captain", "1", "No more").press("ok").menu("Hide an NPC", "Captain").press("ok")
    assert table.facts[-1].audience == GM
    assert visible(table) == ["ada", "thug#1"]
    assert table.press("down").view.lines[0] == "attacks Thug"
    assert passing(table, 2).acting == "ada"
    assert table.menu("Reveal an NPC").confirm("summary") == ("Revealed: Captain",)
    assert passing(table, 2).acting == "captain#1"


def test_an_edit_to_a_hidden_npc_is_for_the_gms_history_alone():
    table = duel().menu("Hide an NPC").press("ok").set("thug#1", trauma=17)
    assert table.facts[-1].seen_by(TABLE) is None
    assert "Thug" not in table.last["summary"] + table.screen
    assert table.facts[-1].summary_for(GM) == "Thug: Trauma 17"


def test_the_gms_history_has_the_secret_figures_of_an_attack():
    table = duel().menu("Hide NPC figures").press("ok").set("thug#1", trauma=17)
    assert table.facts[-1].audience == GM
    [summary] = table.roll("2 2 2 5 7", "4 4 6").confirm("summary")
    assert table.facts[-1].audience == TABLE
    assert "25" not in summary + json.dumps(public_record(table.last))
    assert table.facts[-1].summary_for(GM) == f"{summary}, Trauma 25/33"


def test_an_npc_hidden_by_the_party_file_is_in_no_list_until_revealed():
    table = Table(game(party=HIDDEN_CAPTAIN))
    assert "Captain" not in table.menu("Check by name").view.choices
    assert "Captain" not in table.press("back").menu("Start a fight", "Done").view.choices
    assert "captain" not in visible(table)
    table.pick("Thug", "1", "No more", "The GM").press("ok").menu("Reveal an NPC", "1")
    assert table.confirm("joined") == (["captain#1"],)
    assert "Captain" in table.menu("End the fight").press("ok").menu("Check by name").view.choices


def test_a_hidden_npc_can_be_revealed_outside_a_fight():
    table = Table(game(party=HIDDEN_CAPTAIN)).menu("Reveal an NPC").press("ok")
    assert table.fight("Captain").confirm("order")[0][0] == "captain#1"


def with_captain():
    """In a fight, and wounded."""
    table = Table(game()).fight("Thug", without=["Brom", "Cyra"]).press("ok")
    return table.menu("Late arrival", "Done", "Captain", "1", "No more").press("ok").set("captain#1", trauma=9)


def offered(table, *path):
    choices = table.menu(*path).view.choices
    table.menu("Drop this one")
    return " ".join(choices)


@pytest.mark.parametrize(("name", "foe"), [("sets", "Captain"), ("skirmish", "Ghoul"), ("declaration", "Raider")])
def test_no_screen_of_a_reveal_names_the_npc_until_it_is_confirmed(name, foe):
    party = example_party(name).read_text().replace(f'name = "{foe}"', f'name = "{foe}"\nhidden = true')
    table = Table(game(name, party)).menu("Start a fight", "Done")
    table.loaded_dice = [6, 5, 1, 2]
    if "None" in table.view.choices:
        table.pick("None")
    while table.state.action.name == "fight":
        table.press("ok")
    shown = [table.menu("Reveal an NPC").view, table.pick("2").view, table.pick("The GM").view]
    shown += [step for step, _ in table.state.progress.answered if isinstance(step, ThrowPool)]
    assert foe not in str(shown)
    assert table.state.progress.next.reveals
    assert foe not in table.screen
    assert table.confirm("summary") == (f"Revealed: {foe} x2",)


def test_a_hidden_fighter_is_in_no_list_in_the_fight_or_after_it_and_comes_back_wounded():
    table = with_captain().menu("Hide an NPC", "Captain").press("ok")
    assert "Captain" not in offered(table, "Check by name") + offered(table, "Late arrival", "Done")
    table.menu("End the fight").press("ok").restart()
    assert "Captain" not in offered(table, "Check by name") + offered(table, "Start a fight", "Done")
    table.fight("Thug").press("ok").menu("Reveal an NPC").press("ok")
    assert table.level("captain#1", "trauma") == 9


def test_one_hidden_thug_among_others_does_not_come_back_as_fled_until_revealed():
    table = Table(game()).fight("Thug", 2).press("ok").set("thug#2", trauma=9)
    table.menu("Hide an NPC", "Thug 2").press("ok").menu("End the fight").press("ok")
    assert offered(table, "Start a fight", "Done") == "Thug Captain None"
    assert [entry.name for entry in table.state.game.roster(table.state.notes) if entry.hidden] == ["Thug 2"]
    assert "Thug 2 (fled)" in offered(table.menu("Reveal an NPC").press("ok"), "Start a fight", "Done")


def test_hiding_a_sheet_hides_its_fighters_and_they_are_revealed_one_by_one():
    table = Table(game()).fight("Thug", 2).press("ok")
    table.send(PartyReloaded(game(party=HIDDEN_CAPTAIN.replace('name = "Thug"', 'name = "Thug"\nhidden = true'))))
    assert visible(table) == ["ada", "cyra", "brom"]
    assert visible(table.menu("Reveal an NPC", "Hidden NPC 2").press("ok")) == ["ada", "cyra", "brom", "thug#2"]


def test_a_revealed_npc_can_be_hidden_again_by_its_form_or_by_the_file():
    table = Table(game(party=HIDDEN_CAPTAIN)).menu("Reveal an NPC").press("ok")
    table.send(SheetEdit("captain", "hidden", True, False))
    assert table.facts[-1].audience == GM
    assert "Captain" not in offered(table, "Check by name")
    assert "Captain" in offered(table.menu("Reveal an NPC").press("ok"), "Check by name")
    table.send(PartyReloaded(game())).send(PartyReloaded(game(party=HIDDEN_CAPTAIN)))
    assert "Captain" not in offered(table, "Check by name")
