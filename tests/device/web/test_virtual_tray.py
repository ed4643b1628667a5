"""The virtual tray, which is a newcomer's first sight of dicetray."""

import cv2
import pytest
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


def playing(game):
    return pytest.mark.parametrize("site", [{"example": False, "game": game, "offer_example": True}], indirect=True)


def pools(site):
    site.settle()
    return [[(die["sides"], die["colour"]) for die in pool["dice"]] for pool in site.view["pools"]]


@playing("push")
def test_throw_pushes_the_dice_that_may_be_pushed_and_leaves_the_others(site, visit):
    page = visit("/tray", gm=True)
    site.throw("d6=1 d6=3 d6=4")
    press(page, "Throw")
    assert eventually(lambda: len(pools(site)) == 2)
    assert [len(pool) for pool in pools(site)] == [3, 2]
    expect(page.locator(".mark")).to_have_count(3)


@playing("hunger")
def test_hunger_dice_are_red_and_the_others_have_the_chosen_colour(site, visit):
    site.tap("Ada", "Hunt")
    page = visit("/tray", gm=True)
    expect(page.get_by_role("group", name="To throw").locator("[data-colour=red]")).to_have_count(2)
    page.get_by_label("Colour", exact=True).select_option("white")
    press(page, "Throw")
    assert sorted(eventually(lambda: pools(site))[0]) == [(10, "red")] * 2 + [(10, "white")] * 3


@playing("wild")
def test_a_free_choice_of_dice_is_not_shown_as_the_first_of_them(site, visit):
    page = visit("/tray", gm=True)
    expect(page.locator(".headline")).to_have_text("Throw")
    expect(page.get_by_role("group", name="To throw")).to_have_count(0)


@playing("d20")
def test_throw_uses_the_games_own_dice_also_at_a_verdict(site):
    for _ in range(3):
        assert site.gm.post("/mock/throw", json={}).json()["thrown"].count("=") == 1
        assert {sides for pool in pools(site) for sides, _ in pool} == {20}


def test_a_tap_opens_the_nearest_die_and_one_that_is_taken_out_loses_its_mark(site, visit):
    page = visit("/tray", gm=True)
    site.throw("d6=1 d10=2")
    expect(page.locator(".mark")).to_have_count(2)
    # As if the two dice touched: the mark on top reaches over the middle of the other.
    page.locator(".mark").last.evaluate("mark => (mark.style.width = '300%')")
    first = page.locator(".mark").first
    name, box = first.get_attribute("aria-label").removeprefix("Correct "), first.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(page.get_by_role("dialog")).to_contain_text(name)
    press(page.get_by_role("dialog"), "No die")
    expect(page.locator(".mark")).to_have_count(1)
