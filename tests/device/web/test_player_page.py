"""A GM and three players, each in a browser of their own at 360 px."""

import pytest
from playwright.sync_api import expect

from device.flow.players.seat import PlayerSeat
from tests.device.web.browsing import press, tab, tap, unfold
from tests.waiting import eventually


class PlayersPhone:
    def __init__(self, site, visit, character):
        self.site, self.character = site, character
        self.page = visit(f"/me#{site.gm.post(f'/players/{character}/invite').json()['token']}")
        self.prompt = self.page.locator(".prompt")

    def catch_up(self):
        def shown():
            return str(PlayerSeat(self.character, self.site.rig.loop.state).revision)

        eventually(lambda: self.page.locator(".seat").get_attribute("data-revision") == shown())

    def tap(self, *labels, among=".question"):
        for label in labels:
            self.catch_up()
            with self.page.expect_response("**/player/tap") as tapped:
                self.page.locator(f"{among} button", has_text=label).first.click()
            assert tapped.value.ok, label

    def type(self, faces):
        self.catch_up()
        unfold(self.page, "Away from the tray")
        self.page.get_by_label("Your dice’s faces").fill(faces)
        with self.page.expect_response("**/player/enter") as sent:
            press(self.page, "Send faces")
        assert sent.value.ok


def is_narrow(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_sets_fight_with_a_counter(site, visit):
    ada, brom, cyra = (PlayersPhone(site, visit, character) for character in ("ada", "brom", "cyra"))
    gm = visit("/gm", gm=True)
    site.tap("Start a fight", "Done", "Thug", "1", "No more", "The GM")
    tap(site, gm, "Confirm")

    expect(ada.prompt).to_have_text("Your turn: throw")
    site.roll("4 4 1 5 7", "5 5 5")
    expect(ada.prompt).to_have_text("Your choice")
    expect(brom.page.locator(".question")).to_have_count(0)
    assert is_narrow(ada.page)
    ada.page.screenshot(path="/tmp/viewer/counter.png", full_page=True)
    ada.page.reload()
    ada.tap("Parry")
    site.roll("2 2 2 2 8")
    tap(site, gm, "Take 4 on a limb", "left arm", "Confirm")

    expect(cyra.prompt).to_have_class("prompt mine")
    cyra.page.screenshot(path="/tmp/viewer/turn.png", full_page=True)
    cyra.tap("Claim")
    while cyra.page.locator(".prompt", has_text="Your choice").count() and not site.view["verdict"]:
        cyra.tap("")
    tap(site, gm, "Confirm")

    brom.type("1 2 3 4 5 6")
    print(site.view)
    kinds = [fact.kind for fact in eventually(lambda: site.facts)]
    assert kinds == ["fight", "attack", "claim"]
