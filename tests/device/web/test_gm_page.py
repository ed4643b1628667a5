"""The GM's page on a phone."""

import re

from playwright.sync_api import expect

from device.flow.events import SecretRoll
from rules.dice import Die
from tests.device.web.browsing import catch_up, in_view, menu, press, tab, tap, unfold
from tests.waiting import eventually


def test_quick_taps_all_count_and_a_failed_edit_is_shown_and_taken_back(site, visit):
    gm = visit("/gm", gm=True)
    gm.get_by_label("Roster").get_by_role("button", name="Brom").click()
    sheet = gm.get_by_role("dialog")
    sheet.get_by_role("button", name="Trauma +1").click(click_count=5)
    expect(gm.get_by_label("Roster")).to_contain_text("Trauma 5")

    gm.route("**/amend", lambda route: route.abort())
    sheet.get_by_role("button", name="Trauma +1").click()
    expect(sheet.get_by_role("alert")).to_contain_text("Trauma was not changed")
    expect(sheet.get_by_label("Trauma", exact=True)).to_have_value("5")
    sheet.get_by_label("Add to Injuries").fill("Split lip")
    gm.keyboard.press("Enter")
    expect(sheet.get_by_role("alert")).to_contain_text("Injuries was not changed")
    expect(sheet.get_by_label("Add to Injuries")).to_have_value("Split lip")


def test_a_sheet_opens_at_its_top_keeps_a_failure_in_sight_and_keeps_typed_text_on_close(site, visit):
    site.tap("Start a fight", "Done", "Thug", "4", "No more", "The GM")
    eventually(lambda: site.view["verdict"])
    site.tap("confirm")
    gm = visit("/gm", gm=True)
    sheet, brom = gm.get_by_role("dialog"), gm.get_by_label("Roster").get_by_role("button", name="Brom")
    brom.click()
    assert sheet.evaluate("(sheet) => [sheet.scrollTop, sheet.scrollHeight > sheet.clientHeight]") == [0, True]
    gm.route("**/amend", lambda route: route.abort(), times=1)
    sheet.get_by_label("Killed").click()
    expect(sheet.get_by_role("alert")).to_be_in_viewport(ratio=1)
    sheet.get_by_label("Add to Impairments").fill("Limping -1")
    press(sheet, "Close")
    expect(brom).to_contain_text("Limping -1")
    brom.click()
    sheet.get_by_label("Bleeding", exact=True).fill("3")
    gm.keyboard.press("Escape")
    expect(brom).to_contain_text("Bleeding 3")


def test_a_doubted_die_is_in_sight_with_its_faces_and_marks_go_with_their_dice(site, visit):
    gm = visit("/gm", gm=True)
    site.throw("d6=6:logo d10=4")
    question = gm.get_by_label("The die in question")
    expect(question.get_by_alt_text("The die, close up")).to_be_visible()
    assert in_view(gm, question)
    expect(gm.locator(".mark.asked")).to_have_count(1)
    question.get_by_role("button", name="d6 showing 6").click()
    expect(gm.locator(".headline")).to_have_text("GM: throw")
    site.throw("d8=1 d8=2 d8=5")  # the player's dice are picked up first
    expect(gm.locator(".mark")).to_have_count(3)
    expect(gm.locator(".pool").get_by_role("button")).to_have_count(5)


def test_a_die_is_corrected_to_any_shape_that_the_roll_allows(site, visit):
    gm = visit("/gm", gm=True)
    menu(site, gm, "Roll any dice")
    site.roll("d20=17 d4=3")
    for was, shape, face in (("d20 showing 17", "d12", "11"), ("d4 showing 3", "d100", "00")):
        gm.get_by_role("button", name=re.compile(f"Correct .*{was}")).click()
        press(gm.get_by_role("dialog"), shape, f"{shape} showing {face}")
        expect(gm.locator(".pool").get_by_role("img", name=f"{shape} showing {face}")).to_be_visible()
    tap(site, gm, "Confirm")
    dice = eventually(lambda: site.facts)[0].pools[0].dice
    assert {(die.sides, die.value, die.source) for die in dice} == {
        (12, 11, "corrected"),
        (100, 0, "corrected"),
    }


def test_history_updates_pages_and_keeps_evenings_apart(site, visit):
    for _ in range(60):
        site.rig.loop.ask(SecretRoll((Die(6, 1),))).result()
    eventually(lambda: len(site.facts) == 60)
    tab(gm := visit("/gm", gm=True), "History")
    rows = gm.get_by_role("region", name="History").get_by_role("listitem")
    expect(rows).to_have_count(50)
    press(gm, "Show older (10 more)")
    expect(rows).to_have_count(60)

    unfold(gm, "Save, start or join")
    press(gm, "Start a new evening")
    expect(gm.get_by_role("alert")).to_contain_text("new evening")
    site.roll("d6=3 d6=3", "d8=1 d8=2")
    site.tap("confirm")
    expect(rows).to_have_text([re.compile("Player wins")])
    site.tap("Undo", "undo")
    expect(rows.last).to_contain_text("undone")
    gm.get_by_label("Evening", exact=True).select_option("1")
    expect(rows).to_have_count(50)
    gm.get_by_label("Evening", exact=True).select_option("2")
    press(gm, "Join this evening to the one before")
    expect(gm.get_by_role("button", name="Show older (12 more)")).to_be_visible()


def test_the_page_does_what_the_buttons_do(site, visit):
    """For a tray that is only a webcam."""
    gm = visit("/gm", gm=True)
    site.roll("d6=3 d6=3")
    expect(gm.locator(".headline")).to_have_text("GM: throw")
    press(gm, "Difficulty up")
    expect(gm.locator(".headline")).to_have_text("GM: 1d8")
    gm.keyboard.press("W")
    expect(gm.locator(".headline")).to_have_text("GM: 2d8")
    tap(site, gm, "Roll")
    eventually(lambda: site.view["verdict"])
    catch_up(site, gm)
    gm.keyboard.press("d")
    assert eventually(lambda: site.facts)[0].record["difficulty"] == 2


def test_after_renew_an_old_page_says_so(site, visit):
    gm = visit("/gm", gm=True)
    catch_up(site, gm)
    site.tap("The tray", "GM's page", "renew", "renew")
    expect(gm.locator("#banner")).to_contain_text("has been renewed")
    gm.reload()
    expect(gm.locator("main")).to_contain_text("no longer valid")


def test_the_addresses_for_phones_hold_the_token_only_for_the_gm(site):
    addresses = site.gm.get("/addresses").json()
    assert (addresses["table"]["url"], addresses["gm"]["url"]) == (f"{site.url}/", f"{site.url}/gm#{site.token}")
    assert not addresses["network"]
