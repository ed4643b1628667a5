"""Several tabs, and pages that stay open while the tray's data changes under them."""

from playwright.sync_api import expect

from tests.device.web.browsing import press, tab


def test_seven_tabs_share_a_stream_and_hand_it_on(site, visit):
    first = visit("/")
    pages = [first, *(first.context.new_page() for _ in range(6))]
    for page in pages[1:]:
        page.goto(site.url)
        expect(page.locator(".headline")).to_have_text("Throw")
    pages.pop().close()
    site.roll("d6=3 d6=3")
    for page in pages:
        expect(page.locator(".side")).to_contain_text("2 dice")


def test_an_open_page_reloads_after_a_restore_or_a_switch_of_campaign(site, visit):
    backup, page = site.gm.get("/backup").content, visit("/gm", gm=True)
    for change in (
        lambda: site.gm.post("/campaigns", json={"name": "Other", "game": "sets"}),
        lambda: site.gm.post("/restore", content=backup),
    ):
        expect(page.locator(".headline")).to_be_visible()
        with page.expect_event("load"):
            change().raise_for_status()


def test_the_gm_renews_their_code_and_stays_the_gm(site, visit):
    page = visit("/gm", gm=True)
    tab(page, "More")
    press(page, "Renew the GM’s code", "Renew")
    expect(page.locator("#toast")).to_contain_text("Renewed")
    assert site.gm.get("/gm/view").status_code == 401
    site.roll("d6=3 d6=3")
    tab(page, "Play")
    expect(page.locator(".side")).to_contain_text("2 dice")
    expect(page.locator("#banner")).to_be_hidden()
