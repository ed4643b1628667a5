"""The GM's panels for players who are not in the room."""

from contextlib import closing

from playwright.sync_api import expect

from tests.device.integrations.discord_stand_in import SECRET, DiscordStandIn, reply
from tests.device.web.browsing import tab, tap, unfold
from tests.waiting import eventually


def opened(page, title):
    unfold(page, title)
    return page.locator("details", has=page.locator("summary", has_text=title))


def test_a_roll_is_typed_or_tapped_in(site, visit):
    page = visit("/gm", gm=True)
    panel = opened(page, "Enter dice")
    faces = panel.get_by_label("Player: any dice")
    faces.fill("3 3 5 77")
    faces.press("Enter")
    expect(panel.get_by_role("alert")).to_contain_text("shows 77")
    faces.fill("3 3 5 7")
    faces.press("Enter")
    expect(panel.get_by_label("GM: any dice")).to_have_value("")
    site.gm.post("/rolls", json={"roll": "1d6+1d20"})
    for name in ("d6 showing 5", "Take back", "d6 showing 4", "d20 showing 17"):
        panel.get_by_role("button", name=name, exact=True).click()
    eventually(lambda: page.evaluate("1") and site.view["verdict"])
    tap(site, page, "Confirm")
    [fact] = eventually(lambda: site.facts)
    assert [(die.value, die.source) for die in fact.pools[0].dice] == [(4, "entered"), (17, "entered")]
    assert site.view["counts"] == [4, 0]


def test_discord_and_foundry_are_set_up(site, visit):
    page = visit("/gm", gm=True)
    tab(page, "More")
    with closing(DiscordStandIn()) as discord:
        panel = opened(page, "Discord")
        panel.get_by_label("Webhook address").fill(discord.address)
        panel.get_by_role("button", name="Use it").click()
        discord.faults = [reply(400, {"code": 220001})]
        panel.get_by_role("button", name="Send a test").click()
        expect(panel.get_by_role("status")).to_contain_text("needs a thread")
        panel.get_by_label("Thread").fill("https://discord.com/channels/11/22")
        panel.get_by_role("button", name="Use it").click()
        expect(panel.get_by_role("status")).to_contain_text("On.")
        panel.get_by_role("button", name="Send a test").click()
        expect(page.locator("#toast")).to_contain_text("Sent")
        assert "thread_id=22" in discord.requests[-1].path
        assert (len(discord.channel), SECRET in page.content()) == (1, False)
    panel = opened(page, "Foundry VTT")
    panel.get_by_label("Foundry’s address").fill("http://192.168.1.20:30000/game")
    panel.get_by_role("button", name="Turn on").click()
    code = panel.get_by_label("Pairing code").input_value()
    setup = site.gm.get("/foundry").json()
    assert (code, setup["origins"]) == (f"{site.url}#{setup['token']}", ["http://192.168.1.20:30000"])


def test_a_slow_tray_wipes_neither_the_foundry_address_nor_its_pairing_code(site, visit):
    page, held = visit("/gm", gm=True), []
    page.route("**/foundry", lambda route: held.append(route) if route.request.method == "GET" else route.continue_())
    tab(page, "More")
    panel = opened(page, "Foundry VTT")
    address, off = panel.get_by_label("Foundry’s address"), site.gm.get("/foundry").json()

    def answer_late():
        eventually(lambda: page.evaluate("1") and held)
        with page.expect_event("requestfinished", lambda request: request.url.endswith("/foundry")):
            held.pop().fulfill(json=off)
        page.evaluate("new Promise((done) => setTimeout(done, 100))")

    address.fill("http://foundry.example:30000")
    answer_late()
    expect(address).to_have_value("http://foundry.example:30000")
    panel.locator("summary").click()
    unfold(page, "Foundry VTT")
    eventually(lambda: page.evaluate("1") and held)
    panel.get_by_role("button", name="Turn on").click()
    expect(panel.get_by_label("Pairing code")).to_be_visible()
    answer_late()
    expect(panel.get_by_label("Pairing code")).to_be_visible()
