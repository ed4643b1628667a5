"""The virtual tray, which is a newcomer's first sight of dicetray."""

import cv2
from playwright.sync_api import expect

from device.mock.dice import parse_die
from device.mock.tray_scene import TrayScene
from tests.device.web.browsing import in_view, press
from tests.waiting import eventually


def test_a_check_by_keyboard_with_the_verdict_near_throw(site, visit):
    page = visit("/tray", gm=True)
    page.get_by_label("Colour", exact=True).select_option("green")
    for _ in range(3):
        page.get_by_role("button", name="Pick up a d6").press("Enter")
    page.keyboard.press("T")
    expect(page.locator(".side [data-colour=green]")).to_have_count(3)
    page.keyboard.press("w")
    expect(page.locator(".headline")).to_have_text("GM: 1d8")
    page.keyboard.press("d")
    expect(page.locator(".side")).to_have_count(2)
    page.evaluate("scrollTo(0, 0)")
    assert in_view(page, page.locator(".board"))
    expect(page.get_by_role("button", name="Throw", exact=True)).to_be_in_viewport()
    press(page, "OK")
    assert eventually(lambda: site.facts)[0].record["difficulty"] == 1
    assert page.locator(".oled").evaluate("image => image.decode().then(() => image.naturalWidth)") == 128


def test_a_photo_has_each_reading_on_its_die_and_a_tap_corrects_one(site, visit):
    *_, picture = TrayScene(3).throw([parse_die(word) for word in ("d6=6:logo", "d6=2", "d10=7")])
    photo = {"name": "dice.png", "mimeType": "image/png", "buffer": cv2.imencode(".png", picture)[1].tobytes()}
    page = visit("/tray", gm=True)
    page.locator("input[accept^=image]").set_input_files(photo)
    expect(page.locator(".mark")).to_have_count(3)

    felt, mark = (each.bounding_box() for each in (page.locator(".picture"), page.locator(".mark", has_text="7")))
    x, y = ((mark[at] + mark[size] / 2 - felt[at]) / felt[size] for at, size in (("x", "width"), ("y", "height")))
    blue, _, red = cv2.medianBlur(picture, 21)[round(y * picture.shape[0]), round(x * picture.shape[1])]
    assert blue > 1.5 * red, "the mark of the d10 lies on the blue die"

    page.locator(".mark.asked").click()
    press(page.get_by_role("dialog"), "d6 showing 6")
    expect(page.locator(".mark.asked")).to_have_count(0)
    assert sorted(die["value"] for die in site.view["pools"][0]["dice"]) == [2, 6, 7]


def test_the_felt_follows_a_throw_from_elsewhere_a_sweep_and_a_restart(site, visit):
    page = visit("/tray", gm=True)
    site.throw("d6=1 d6=2")
    expect(page.locator(".mark")).to_have_count(2)
    site.gm.post("/mock/clear")
    expect(page.locator(".mark")).to_have_count(0)
    site.throw("d8=1 d8=2 d8=3")
    expect(page.locator(".mark")).to_have_count(3)
    shown = page.get_by_alt_text("What the camera sees").get_attribute("src")
    site.close()
    site.start()
    expect(page.locator(".mark")).to_have_count(0)
    expect(page.get_by_alt_text("What the camera sees")).not_to_have_attribute("src", shown)
