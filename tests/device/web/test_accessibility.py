"""Every page passes an axe check, and play needs no pointer."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.device.web.browsing import catch_up, press, tab
from tests.device.web.conftest import TV
from tests.waiting import eventually


def violations(page, where, within=None):
    found = Axe().run(page, within).response["violations"]
    return [f"{where}: {each['id']}: {node['html'][:120]}" for each in found for node in each["nodes"]]


def test_no_page_or_dialog_has_an_axe_violation(site, visit):
    site.throw("d6=3 d6=3 d10=3", "d8=2 d8=7")
    site.tap("confirm", "Start a fight", "Done", "Thug", "1", "No more", "The GM", "confirm")
    site.gm.post("/amend", json={"person": "brom", "gauge": "impairments", "level": ["Dazed -1"], "was": []})
    site.throw("d6=2 d6=2 d8=2 d8=5 d8=7", "d6=4 d10=4 d10=6")
    tv = visit("/", size=TV)
    expect(tv.locator(".headline")).to_be_visible()
    found = violations(tv, "TV")

    gm = visit("/gm", gm=True)
    catch_up(site, gm)
    found += violations(gm, "Play")
    for opener in ("Menu", "Brom", "Add to the fight"):
        gm.get_by_role("button", name=opener).first.click()
        expect(gm.get_by_role("dialog")).to_be_visible()
        found += violations(gm, opener, "dialog[open]")
        gm.keyboard.press("Escape")
    for name in ("History", "More", "Party"):
        tab(gm, name)
        expect(gm.locator(".panel:visible").first).to_be_visible()
        gm.evaluate("for (const fold of document.querySelectorAll('details')) fold.open = true")
        gm.wait_for_timeout(300)  # what has not loaded by now is only left unchecked
        found += violations(gm, name)
    press(gm, "Edit Ada Quill")
    expect(gm.get_by_role("button", name="Save the sheet")).to_be_visible()
    found += violations(gm, "Sheet")

    invitation = site.gm.post("/players/ada/invite").json()["url"]
    for url in (invitation, *(site.url + path for path in ("/stats", "/tray", "/setup"))):
        gm.goto(url)
        expect(gm.locator(".panel:visible").first).to_be_visible()
        found += violations(gm, gm.title())
    assert found == []


def tab_to(page, name):
    for _ in range(80):
        page.keyboard.press("Tab")
        if page.evaluate("(document.activeElement.ariaLabel ?? document.activeElement.textContent).trim()") == name:
            return
    raise AssertionError(f"Tab never reaches {name!r}")


def test_a_fight_is_started_and_a_sheet_changed_by_keyboard(site, visit):
    gm = visit("/gm", gm=True)
    catch_up(site, gm)
    for name in ("Set up a fight", "Captain", "Start", "The GM", "Confirm"):
        expect(gm.get_by_role("button", name=name, exact=True)).to_be_visible()
        tab_to(gm, name)
        gm.keyboard.press("Enter")
    assert eventually(lambda: site.facts)[0].summary.endswith("Captain")

    gm.get_by_label("Roster").get_by_role("button", name="Brom").press("Enter")
    tab_to(gm, "Trauma +1")
    gm.keyboard.press("Space")
    gm.keyboard.press("Escape")
    expect(gm.get_by_label("Roster")).to_contain_text("Trauma 1")

    gm.get_by_role("tab", name="Play").press("ArrowRight")
    expect(gm.get_by_role("tab", name="Party")).to_have_attribute("aria-selected", "true")
