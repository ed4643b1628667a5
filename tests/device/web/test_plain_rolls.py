from playwright.sync_api import expect

from tests.device.web.browsing import unfold
from tests.waiting import eventually


def test_a_program_asks_for_a_roll_and_reads_it_once_it_is_confirmed(site):
    assert site.anyone.post("/rolls", json={"roll": "4d6kh3"}).status_code == 401
    refusal = site.gm.post("/rolls", json={"roll": "4d7"})
    assert (refusal.status_code, "there is no d7" in refusal.text) == (400, True)
    path = "/rolls/" + site.gm.post("/rolls", json={"roll": "4d6kh3", "label": "Strength"}).json()["id"]
    site.throw("d6=1 d6=5 d6=3 d6=3")
    assert site.gm.get(path).json()["status"] == "waiting"
    site.tap("confirm")
    eventually(lambda: site.gm.get(path).json()["status"] == "confirmed")
    assert site.gm.get(path).json()["fact"]["total"] == 11
    assert site.gm.get("/rolls/other").status_code == 404


def test_the_gm_asks_for_a_plain_roll_from_the_page(site, visit):
    page = visit("/gm", gm=True)
    page.get_by_text("Plain roll", exact=True).click()
    dice = page.get_by_placeholder("2d20kh1+5")
    dice.fill("2d6kh3")
    dice.press("Enter")
    expect(page.get_by_text("keeps 3 of 2 dice")).to_be_visible()
    dice.fill("3d6kh2+1")
    dice.press("Enter")
    expect(page.get_by_text("Throw 3d6")).to_be_visible()
    expect(page.get_by_text("Asked for 3d6 (keep the highest 2) plus 1")).to_be_visible()
    site.throw("d6=1 d6=5 d6=3")
    page.get_by_role("button", name="Confirm").click()
    expect(page.get_by_text("Plain roll: 9 on 3d6kh2+1").first).to_be_visible()


def test_a_secret_roll_takes_any_roll_and_a_players_id(site):
    fact = site.gm.post("/secret-roll", json={"pool": "1d100+5"}).json()
    tens, units = (die["value"] for die in fact["pools"][0]["dice"])
    assert fact["total"] == (tens + units % 10 or 100) + 5
    assert site.gm.post("/secret-roll", json={"pool": "d20", "player": "ada"}).json()["for_player"] == "ada"
    assert site.gm.post("/secret-roll", json={"pool": "d20", "player": "thug"}).status_code == 400


def test_a_double_tap_asks_for_a_roll_once(site, visit):
    page, asked = visit("/gm", gm=True), []
    page.on("request", lambda request: request.method == "POST" and asked.append(request.url.rpartition("/")[2]))
    for title, label, result in (("Secret roll", "Roll", "total"), ("Plain roll", "2d20kh1", "Throw 2d20")):
        unfold(page, title)
        page.get_by_role("button", name=label, exact=True).last.evaluate("it => { it.click(); it.click(); }")
        expect(page.get_by_text(result).first).to_be_visible()
    assert asked == ["secret-roll", "rolls"]
