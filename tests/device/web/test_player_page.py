"""A GM and three players, each in a browser of their own at 360 px."""

import pytest
from playwright.sync_api import expect

from device.flow.players.seat import PlayerSeat
from tests.device.web.browsing import press, tab, tap, unfold
from tests.device.web.test_accessibility import violations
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
    """The GM presses only OK and the thug's choices."""
    ada, brom, cyra = (PlayersPhone(site, visit, character) for character in ("ada", "brom", "cyra"))
    gm = visit("/gm", gm=True)
    site.tap("Start a fight", "Done", "Thug", "1", "No more", "The GM", "confirm")

    expect(ada.prompt).to_have_text("Your turn: throw")
    site.roll("4 4 1 5 7", "5 5 5")
    expect(ada.prompt).to_have_text("Your choice")
    assert is_narrow(ada.page)
    ada.page.reload()
    ada.tap("Parry")
    site.roll("2 2 2 2 8")
    tap(site, gm, "Take 4 on a limb", "left arm", "Confirm")

    cyra.tap("Claim", "Thug")
    tap(site, gm, "Confirm")

    brom.page.context.set_offline(True)
    site.roll("1 1 2 2 3 4", "3 4 5")
    brom.page.context.set_offline(False)
    brom.tap("2x1")
    tap(site, gm, "Confirm")

    site.roll("1 2 3")
    ada.tap("Dodge")
    ada.type("1 2 3 4 5")
    expect(ada.prompt).not_to_have_text("Your throw")
    tap(site, gm, "Confirm")
    facts = eventually(lambda: site.facts[4:] and site.facts)
    assert [fact.kind for fact in facts] == ["fight", "attack", "claim", "attack", "attack"]
    assert [link["who"] for link in facts[1].record["chain"]] == ["thug#1", "ada", "thug#1"]
    assert facts[4].pools[1].dice[0].source == "phone"


def test_one_phone_holds_two_characters_and_the_gm_answers_what_it_asks(site, visit):
    gm = visit("/gm", gm=True)
    tab(gm, "More")
    unfold(gm, "Players’ phones")
    press(gm, "Show Ada Quill’s code")
    link = gm.get_by_role("dialog").get_by_label("Link").input_value()
    press(gm, "Close")
    phone = PlayersPhone(site, visit, "brom")
    phone.catch_up()
    phone.page.goto(link)
    expect(phone.page.get_by_role("group", name="Characters").get_by_role("button")).to_have_count(2)
    expect(gm.get_by_role("listitem").filter(has_text="Ada Quill")).to_contain_text("connected")

    phone.page.get_by_role("button", name="Trauma").click()
    phone.page.get_by_role("spinbutton").fill("3")
    press(phone.page, "Propose")
    tab(gm, "Play")
    press(gm, "Accept: Ada Quill, Trauma 3")
    expect(phone.page.get_by_role("button", name="Trauma")).to_contain_text("3")

    site.tap("Brom")
    expect(phone.page.get_by_role("button", name="Brom")).to_have_attribute("aria-pressed", "true")
    expect(phone.page.locator(".question")).to_be_visible()
    unfold(phone.page, "Skills and figures")
    assert violations(phone.page, "/me") == []
    for character in ("ada", "brom"):
        site.gm.delete(f"/players/{character}/invite")
    expect(phone.page.get_by_text("has been withdrawn")).to_be_visible()


@pytest.mark.parametrize("site", [{"example": False, "game": "d20", "offer_example": True}], indirect=True)
def test_a_d20_fight(site, visit):
    """The GM presses only OK."""
    ada, brom, cyra = (PlayersPhone(site, visit, character) for character in ("ada", "brom", "cyra"))
    gm = visit("/gm", gm=True)
    site.tap("Start a fight", "[x] Dov", "Done", "Ash drake", "1", "No more", "The GM")
    site.roll("18", "12", "8", "1")
    tap(site, gm, "Confirm")

    ada.tap("Bow", "Advantage")
    site.roll("3 15", "4")
    tap(site, gm, "Confirm")
    for _ in range(2):
        expect(brom.prompt).to_have_text("Your turn: throw")
        site.roll("2")
        tap(site, gm, "Confirm")
    cyra.tap("End the turn")
    tap(site, gm, "Confirm")
    site.roll("12", "1 5")
    tap(site, gm, "Confirm")

    facts = eventually(lambda: site.facts[5:] and site.facts)
    attacks = [fact.record for fact in facts if fact.kind == "attack"]
    assert [(each["who"], each["weapon"], each["outcome"]) for each in attacks] == [
        ("ada", "Bow", "hit"),
        *[("brom", "Axe", "miss")] * 2,
        ("drake#1", "Bite", "hit"),
    ]
    expect(ada.page.get_by_role("button", name="HP").first).to_contain_text(str(24 - attacks[-1]["damage"]))
    assert is_narrow(ada.page)
