"""A new group's first evening, from a phone and a TV, without touching a file."""

import re

import pytest
from playwright.sync_api import expect

from tests.device.web.browsing import catch_up, menu, press, tab, tap, unfold
from tests.device.web.conftest import TV
from tests.waiting import eventually

pytestmark = pytest.mark.parametrize("site", [{"example": False}], indirect=True, ids=["no party"])


def fill(page, label, text):
    page.get_by_label(label, exact=True).last.fill(text)


def start_a_campaign(gm):
    tab(gm, "More")
    press(gm, "New campaign")
    fill(gm, "Campaign\u2019s name", "Saltmarsh")
    gm.get_by_label("Game", exact=True).select_option("sets")
    with gm.expect_event("load"):
        press(gm, "Start the campaign")
    expect(gm.get_by_role("button", name="Saltmarsh in play")).to_be_visible()


def enter_the_party(gm):
    tab(gm, "Party")
    for name, kind in (("Mara Voss", "a character"), ("Wren", "a character"), ("Pirate", "an NPC")):
        press(gm, f"Add {kind}")
        fill(gm, "Name", name)
        press(gm, "Add to Skills")
        fill(gm, "Name in Skills", "Sword")
        press(gm, "Raise New Rank")
        fill(gm, "New Attribute", "Edge")
        press(gm, "Add to Weapons")
        fill(gm, "Name in Weapons", "Sword")
        press(gm, "Raise New Rating", "Raise New Rating", "Save the sheet")
        expect(gm.get_by_role("button", name=f"Edit {name}")).to_be_visible()
    tab(gm, "Play")


def make_checks_and_mend_one(site, gm, tv):
    tap(site, gm, "Mara Voss", "Sword 1d6+4d10")
    site.throw("d6=3 d10=3 d10=3 d10=7 d10=9", "d8=2 d8=2 d8=7")
    expect(tv.locator(".headline.good")).to_have_text("MARA VOSS WINS")
    tap(site, gm, "Confirm", "Reopen the last roll")
    gm.locator(".pool").get_by_role("button", name="Correct GM\u2019s d8 showing 7").click()
    press(gm.get_by_role("dialog"), "d8 showing 2")
    expect(tv.locator(".headline.bad")).to_have_text("GM WINS")
    tap(site, gm, "Confirm", "Undo", "Undo", "Redo", "Redo")
    expect(tv.get_by_label("Recent rolls").get_by_role("listitem")).to_have_text([re.compile("GM wins")])

    tap(site, gm, "Everyone", "Edge")
    site.roll("1 1 1 3 4", "2 3 4 5 6", "d8=4 d8=4 d8=7")
    expect(tv.locator(".side h2")).to_contain_text(["Mara", "Wren", "GM"])
    tap(site, gm, "Confirm")


def fight(site, gm, tv):
    menu(site, gm, "Start a fight", "Done", "Pirate", "2", "No more", "The GM")
    site.roll("d10=1", "d10=2")
    eventually(lambda: site.view["verdict"])
    tap(site, gm, "Confirm")
    menu(site, gm, "Hide an NPC", "Pirate 2", "Confirm")
    expect(tv.get_by_label("Roster").get_by_role("listitem")).to_have_count(3)
    assert "Pirate 2" not in tv.locator("main").text_content()

    site.roll("4 4 1 5 7", "5 5 5 1 2")
    expect(tv.locator(".title")).to_have_text("Pirate 1 counters Mara Voss")
    tap(site, gm, "Take 1, no defence")
    expect(tv.locator(".headline.bad")).to_be_visible()
    tap(site, gm, "Confirm")
    expect(tv.locator(".acting")).to_contain_text("Wren")
    menu(site, gm, "Reveal an NPC", "Confirm")
    expect(tv.get_by_label("Roster")).to_contain_text("Pirate 2")
    menu(site, gm, "End the fight", "Confirm")


def test_a_first_evening(site, visit):
    gm, tv = visit("/gm", gm=True), visit("/", size=TV)
    catch_up(site, gm)
    start_a_campaign(gm)
    enter_the_party(gm)
    make_checks_and_mend_one(site, gm, tv)
    fight(site, gm, tv)

    tab(gm, "History")
    expect(gm.get_by_role("listitem").filter(has_text="Pirate 2 is hidden")).to_contain_text("GM only")
    unfold(gm, "Recap")
    expect(gm.locator(".recap")).to_contain_text("Mara Voss: Trauma 4")
    unfold(gm, "Save, start or join")
    with gm.expect_download() as saved:
        press(gm.get_by_label("Save this evening"), "Recap")
    recap = saved.value.path().read_text()
    assert (saved.value.suggested_filename, "Wren: unhurt" in recap) == ("Saltmarsh-evening-1.md", True)
    assert not re.search("hidden|Undid", recap)
