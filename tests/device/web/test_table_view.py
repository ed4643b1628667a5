"""The table view, on a TV and on a player's phone."""

from itertools import pairwise

from playwright.sync_api import expect

from tests.device.web.conftest import TV
from tests.waiting import eventually

CUT_OFF = """() => [...document.querySelectorAll(":is(.board, aside) *")].filter((node) => {
    const box = node.getBoundingClientRect();
    const frame = node.closest(".board, aside").getBoundingClientRect();
    return box.height && (box.top < frame.top - 1 || box.bottom > Math.min(frame.bottom, innerHeight) + 1);
}).map((node) => node.textContent)"""
SMALLEST_TYPE = """() => Math.min(...[...document.querySelectorAll("main :is(p, b, small, li, h2, button)")]
    .map((node) => parseFloat(getComputedStyle(node).fontSize)))"""
RECORD_SPEECH = "window.spoken = []; speechSynthesis.speak = (utterance) => spoken.push(utterance.text);"


def test_thirteen_wounded_fighters_and_five_counters_fit_a_tv(site, visit):
    site.tap("Start a fight", "Done", "Thug", "10", "No more", "The GM")
    eventually(lambda: site.view["verdict"])  # the tray breaks the ties
    site.tap("confirm")
    for card in site.view["roster"]:
        injuries = {"gauge": "injuries", "level": ["A split lip that will not close", "Two cracked ribs"], "was": []}
        site.gm.post("/amend", json={"person": card["id"], **injuries}).raise_for_status()
    site.roll("6 6 1 2 3", "5 5 7")
    for faces in ("4 4 1 2 3", "3 3 7", "2 2 6 7 8", "1 1 7"):
        site.tap("Parry")
        site.roll(faces)

    tv = visit("/", size=TV)
    expect(tv.get_by_label("Roster").get_by_role("listitem")).to_have_count(13)
    expect(tv.locator(".title")).to_have_text("Thug 1 counters Ada Quill")
    expect(tv.locator(".side").get_by_role("img")).to_have_count(8)  # she decides with both rolls in sight
    assert tv.evaluate(CUT_OFF) == []

    site.tap("Take 2 on a limb", "left arm")
    expect(tv.locator(".headline.bad")).to_have_text("SUPERFICIAL WOUND")
    expect(tv.locator(".title")).to_have_text("Thug 1 counters Ada Quill")
    assert tv.evaluate(CUT_OFF) == []


def test_each_verdict_is_spoken_once_when_speech_is_on(site, visit):
    table = visit("/", script=RECORD_SPEECH)
    table.get_by_role("button", name="Speak verdicts").click()
    for count, dice in enumerate(("d8=1 d8=2", "d8=5 d8=5 d8=5"), 2):
        site.roll("d6=3 d6=3", dice)
        eventually(lambda count=count: len(table.evaluate("spoken")) == count)
        site.tap("confirm")
        expect(table.get_by_label("Recent rolls").get_by_role("listitem")).to_have_count(count - 1)
    assert table.evaluate("spoken") == ["Speech is on", *(fact.summary for fact in site.facts)]


def test_a_verdict_is_not_spoken_again_when_its_fact_is_slow_to_be_saved(site, visit):
    page = visit("/stats", script=RECORD_SPEECH + "localStorage.speech = 'on';")
    verdict, fact = {"verdict": {"summary": "Ada wins"}, "recent": []}, {"number": 1, "summary": "Ada wins"}
    views = [verdict, {"throw": {}, "recent": []}, {"throw": {}, "recent": [fact]}]
    show = """async (views) => {
        const speech = (await import("/static/speech.js")).speechToggle();
        for (const view of views) {
            speech.show(view);
            await new Promise((resolve) => setTimeout(resolve, 600));
        }
    }"""
    page.evaluate(show, views)
    assert page.evaluate("spoken") == ["Ada wins"]


def test_on_a_phone_held_sideways_the_type_keeps_its_size(site, visit):
    site.tap("Start a fight", "Done", "Thug", "10", "No more", "The GM")
    eventually(lambda: site.view["verdict"])
    site.tap("confirm")
    page = visit("/", size={"width": 915, "height": 412})
    expect(page.get_by_label("Roster").get_by_role("listitem")).to_have_count(13)
    assert page.evaluate(SMALLEST_TYPE) >= 12
    assert page.evaluate(CUT_OFF.replace("Math.min(frame.bottom, innerHeight)", "frame.bottom")) == []


def test_the_axis_of_a_d20_can_be_read_on_a_phone(site, visit):
    site.tap("Roll any dice")
    site.roll("d20=17")
    site.tap("confirm")
    labels = (page := visit("/stats")).locator(".d20 .chart").first.locator("b")
    expect(labels).to_have_count(20)
    boxes = [label.bounding_box() for label in labels.all()]
    assert all(b["y"] > a["y"] or b["x"] - a["x"] - a["width"] >= 6 for a, b in pairwise(boxes))
    assert page.evaluate(SMALLEST_TYPE) >= 12


def test_the_overlay_is_the_board_alone_even_with_a_token(site, visit):
    page = visit("/?overlay", gm=True, size=TV)
    expect(page.locator(".headline")).to_have_text("Throw")
    expect(page.locator("header:visible, aside:visible")).to_have_count(0)
    assert page.url.endswith("/?overlay")
    site.close()
    expect(page.locator("#banner")).to_contain_text("Lost the tray")
    expect(page.locator("#banner:visible, .board:visible")).to_have_count(0)
