"""The page in a real browser."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect

from tests.device.web.browsing import menu, tab, tap

CHECK = "d6=3 d6=3 d10=3 d10=8", "d8=2 d8=2 d8=7 d8=8"


def test_a_check_is_corrected_confirmed_and_undone(site, visit):
    gm, table = visit("/gm", gm=True), visit("/")
    site.throw(*CHECK, clear=False)
    expect(table.locator(".board")).to_contain_text("margin 1")
    expect(table.locator(".kept").first.get_by_role("img")).to_have_count(3)
    expect(gm.locator(".mark")).to_have_count(8)
    gm.locator(".mark", has_text="7").click()
    gm.get_by_role("dialog").get_by_role("button", name="d8 showing 2").click()
    expect(table.locator(".headline")).to_have_text("GM WINS")
    gm.get_by_role("button", name="Confirm").dblclick()
    expect(table.get_by_label("Recent rolls")).to_contain_text("GM wins, margin 3")
    assert [die.source for die in site.facts[0].pools[1].dice].count("corrected") == 1
    tap(site, gm, "Undo", "Undo")
    expect(table.get_by_label("Recent rolls")).to_contain_text("Nothing confirmed yet")


def test_a_fight_round_is_played_from_the_page(site, visit):
    gm, table = visit("/gm", gm=True), visit("/")
    menu(site, gm, "Start a fight", "Cyra of the Marsh", "Done", "Thug", "1", "No more", "The GM", "Confirm")
    expect(table.locator(".acting")).to_contain_text("Ada Quill")
    site.throw("d6=2 d6=2 d8=2 d8=1 d8=7")
    tap(site, gm, "No defence", "Confirm", "Pass, or only move", "Confirm", "Roll", "No defence", "Confirm")
    expect(table.locator(".title")).to_contain_text("Round 2")
    expect(table.get_by_label("Roster")).to_contain_text("Trauma 6")

    gm.get_by_label("Roster").get_by_role("button", name="Thug").click()
    gm.get_by_role("button", name="Trauma +1").click()
    expect(table.get_by_label("Roster")).to_contain_text("Trauma 7")
    gm.get_by_label("Add to Injuries").fill("Split lip")
    gm.keyboard.press("Enter")
    expect(table.locator(".condition")).to_have_text("Split lip")


def test_a_name_with_html_stays_text(site, visit):
    gm, table, name = visit("/gm", gm=True), visit("/"), "<img src=x onerror=alert(1)>"
    tab(gm, "Party")
    gm.get_by_text("Party file").click()
    text = gm.get_by_role("textbox", name="Party file")
    expect(text).not_to_be_empty()
    text.fill(text.input_value().replace("Ada Quill", name))
    gm.get_by_role("button", name="Save the party").click()
    tab(gm, "Play")
    for page in (gm, table):
        expect(page.get_by_label("Roster")).to_contain_text(name)
        expect(page.get_by_label("Roster").locator("img")).to_have_count(0)


def test_the_page_finds_the_tray_again_after_a_restart(site, visit):
    table = visit("/")
    expect(table.locator(".headline")).to_have_text("Throw")
    site.close()
    expect(table.get_by_role("status")).to_be_visible()
    site.start()
    site.throw(CHECK[0])
    expect(table.locator(".headline")).to_have_text("GM: throw")
    expect(table.get_by_role("status")).to_be_hidden()


def test_every_view_fits_a_phone_and_only_the_gm_gets_the_gms(site, visit):
    site.throw(*CHECK)
    site.tap("confirm")
    page = visit("/", gm=True)
    for name in ("GM", "Set-up", "Tray", "Table", "Stats"):
        page.get_by_role("link", name=name).click()
        expect(page).to_have_title(f"{name} · dicetray")
        expect(page.locator(".panel:visible").first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert site.token not in page.url
    expect(page.locator("main")).to_contain_text("too few throws to tell")
    expect(visit("/gm").locator("main")).to_contain_text("For the GM only")


def test_another_site_in_the_gms_browser_gets_nothing(site, visit, tmp_path):
    site.throw(*CHECK)
    (tmp_path / "index.html").write_text("another site")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as other:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        page = visit("/gm", gm=True)
        expect(page.get_by_role("button", name="Confirm")).to_be_visible()
        page.goto(f"http://127.0.0.1:{other.server_port}/")
        other.shutdown()
    tries = """async ([api, revision]) => {
        const body = JSON.stringify({revision, index: 0});
        await fetch(`${api}/tap`, {method: "POST", mode: "no-cors", credentials: "include", body}).catch(() => {});
        const image = Object.assign(new Image(), {src: `${api}/camera.jpg`});
        return image.decode().then(() => "seen", () => "unseen");
    }"""
    assert page.evaluate(tries, [f"{site.url}/api/v1", site.view["revision"]]) == "unseen"
    assert (site.view["ok"], site.facts) == ("confirm", [])
