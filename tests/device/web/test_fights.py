"""Fights from the GM's page, and as the table view shows them."""

import pytest
from playwright.sync_api import expect

from config.files.paths import example_party
from tests.device.web.browsing import catch_up, in_view, menu, press, tap
from tests.waiting import eventually

D20 = example_party("d20").read_text()
BESTIARY = D20 + "".join(
    f'\n[[npc]]\nid = "m{n}"\nname = "Mire beast {n}"\ntracks = {{ HP = 9 }}\nnumbers = {{ AC = 10 }}'
    for n in range(1990)
)
HIDDEN = example_party("sets").read_text().replace("[[npc]]", "[[npc]]\nhidden = true")


def with_party(text):
    return pytest.mark.parametrize("site", [{"party": text}], indirect=True, ids=["party"])


def start_d20_fight(site):
    """Ada goes first, against two goblins."""
    who = {"who": ["ada", "goblin", "goblin"], "roller": "The GM"}
    site.gm.post("/actions", json={"action": "fight/named", "answers": who}).raise_for_status()
    site.roll("20", "1")
    site.tap("confirm")


@with_party(BESTIARY)
def test_a_fight_is_started_from_a_search_of_2000_templates(site, visit):
    gm = visit("/gm", gm=True)
    press(gm, "Set up a fight")
    gm.get_by_label("Find an NPC").fill("mire")
    expect(gm.get_by_label("Matches")).to_contain_text("1960 more")
    gm.get_by_label("Find an NPC").fill("1987 BEAST")
    press(gm, "Mire beast 1987", "Mire beast 1987 +1")
    for name in ("Brom", "Cyra", "Dov"):
        gm.get_by_role("checkbox", name=name).uncheck()
    press(gm, "Start")
    tap(site, gm, "The GM")
    site.roll("20", "1")
    tap(site, gm, "Confirm")
    assert eventually(lambda: site.facts)[0].summary == "Fight: Ada, Mire beast 1987 x2"


@with_party(D20)
def test_another_target_another_weapon_and_a_condition_take_three_taps_and_reach_the_table(site, visit):
    start_d20_fight(site)
    gm, table = visit("/gm", gm=True), visit("/")
    tap(site, gm, "Target", "Goblin 2")
    site.roll("d20=15 d8=2")
    tap(site, gm, "Confirm")
    assert eventually(lambda: site.facts[1:])[0].record["victim"] == "goblin#2"
    tap(site, gm, "Undo", "Undo", "Bow")
    site.roll("d20=15 d6=2")
    tap(site, gm, "Confirm")
    assert eventually(lambda: site.facts[3:])[0].record["weapon"] == "Bow"

    press(gm, "Condition: Ada")
    expect(gm.get_by_role("button", name="Prone")).to_be_visible()
    tap(site, gm, "Prone")
    gm.get_by_label("Choices").get_by_role("button").first.click()
    ada, goblin, _ = (table.get_by_label("Roster").get_by_role("listitem").nth(index) for index in range(3))
    expect(ada.locator(".condition")).to_contain_text("Prone")
    expect(ada).to_contain_text("HP 24/24")
    expect(goblin).to_contain_text("HP")
    site.tap("Hide NPC figures", "confirm")
    expect(goblin).not_to_contain_text("HP")


def test_an_injury_takes_three_taps_and_its_button_is_in_sight(site, visit):
    site.tap("Start a fight", "Done", "Thug", "1", "No more", "The GM", "confirm")
    site.throw("d6=2 d6=2 d8=2 d8=5 d8=7", "d6=4 d10=4 d10=6")
    gm = visit("/gm", gm=True)
    catch_up(site, gm)
    assert in_view(gm, gm.get_by_role("button", name="Injury", exact=True))
    tap(site, gm, "Injury", "Cut, Sore", "Confirm")
    expect(gm.get_by_label("Roster").locator(".condition")).to_have_text(["Cut", "Sore"])


@with_party(HIDDEN)
def test_the_gm_reveals_by_name_and_the_table_learns_it_only_at_the_ok(site, visit):
    gm, table = visit("/gm", gm=True), visit("/")
    assert site.gm.get("/npcs", params={"q": "capt"}).json()["npcs"] == []
    menu(site, gm, "Reveal an NPC")
    expect(gm.get_by_label("Choices").get_by_role("button")).to_have_text(["Thug", "Captain"])
    press(gm, "Reveal: Captain")
    expect(gm.locator(".line")).to_have_text("Revealed: Captain")
    assert "Captain" not in site.anyone.get("/view").text + table.locator("main").text_content()
    tap(site, gm, "Confirm")
    expect(table.get_by_label("Recent rolls")).to_contain_text("Revealed: Captain")


def test_an_action_that_is_not_offered_is_refused_and_only_the_gm_may_ask(site):
    assert site.gm.post("/actions", json={"action": "end"}).status_code == 400
    assert site.anyone.post("/actions", json={"action": "fight"}).status_code == 401
    assert site.anyone.get("/npcs").status_code == 401
