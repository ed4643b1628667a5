"""The set-up page: the tray's outline, and teaching."""

from playwright.sync_api import expect

from device.web.routes import camera
from rules.dice import Die
from tests.device.web.browsing import press
from tests.waiting import eventually


def taught(site):
    return [(row.sides, row.value) for row in site.rig.app.lesson_service.store.in_use().values()]


def test_the_outline_is_saved_and_an_empty_felt_does_not_wipe_it(site, visit):
    page = visit("/setup", gm=True)
    page.get_by_role("button", name="Corner 1").press("ArrowRight")
    press(page, "Save this outline")
    expect(page.locator("#toast")).to_contain_text("Saved")
    press(page, "Find the tray and measure the dice")
    expect(page.locator("#toast")).to_contain_text("Nothing was changed")
    assert site.rig.app.pipeline.calibration.floor[0] == (0.01, 0)


def test_teaching_shows_the_dice_first_and_one_lesson_can_be_dropped(site, visit, monkeypatch):
    monkeypatch.setattr(camera, "SETUP_MODE_SECONDS", 600)  # a busy machine may renew it late
    page = visit("/setup", gm=True)
    expect(page.get_by_text("Play is paused")).to_be_visible()
    site.throw("d6=6:logo d6=6:logo d6=2 d8=3")
    press(page, "d6 showing 6")
    expect(page.get_by_role("dialog").get_by_role("img")).to_have_count(4)
    expect(page.get_by_role("dialog")).to_contain_text("Looks like a d8")
    expect(page.get_by_role("dialog")).to_contain_text("Looks like 2")
    assert taught(site) == []
    press(page, "Learn 2 dice")
    press(page, "Drop lesson 1, d6 showing 6")
    expect(page.get_by_label("Lessons")).to_contain_text("1 lesson")
    assert taught(site) == [(6, 6)]

    page.get_by_role("link", name="GM").click()
    expect(page.locator(".headline")).to_have_text("Throw")
    assert site.view["pools"] == []


def test_play_resumes_by_itself_when_the_page_has_gone(site, monkeypatch):
    monkeypatch.setattr(camera, "SETUP_MODE_SECONDS", 0.2)
    site.gm.post("/setup/mode", json={"action": "start"})
    assert eventually(lambda: site.view["headline"] == "Throw")


def test_teaching_by_button_leaves_other_shapes_out_and_asks_about_other_values(site):
    site.throw("d6=6:logo d6=2 d8=3")
    teaching = site.rig.app.teaching
    assert (teaching.teach(Die(10, 4)).text, taught(site)) == ("No flat d10 seen", [])
    assert (teaching.teach(Die(6, 6)).text, taught(site)) == ("1 not 6? OK insists", [])
    teaching.teach(Die(6, 6))
    assert taught(site) == [(6, 6)] * 2


def test_every_shape_can_be_taught(site):
    for sides, value in ((4, 4), (12, 12), (20, 20), (100, 90)):
        site.throw(f"d{sides}={value}")
        face = {"sides": sides, "value": value}
        crops = [die["name"] for die in site.gm.post("/lessons/preview", json=face).json()["dice"]]
        site.gm.post("/lessons", json={**face, "crops": crops}).raise_for_status()
    assert taught(site) == [(4, 4), (12, 12), (20, 20), (100, 90)]
    assert site.gm.post("/lessons", json={**face, "crops": ["from an earlier look"]}).status_code == 409
