import re
import time
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime

from playwright.sync_api import expect

from device.flow.facts import Fact
from device.history import recap
from device.storage.journal.evenings import Moment
from device.storage.journal.writer import Journal
from tests.device.web.browsing import press, tab, unfold
from tests.table import Table

SATURDAY_IN_UTC = datetime(2026, 3, 7, 3, tzinfo=UTC)


def fill(site, count):
    [check] = Table().throw("d6=3").throw("d8=2").press("ok").facts
    site.rig.app.journal.commit("main", "sets", [replace(check, number=n + 1) for n in range(count)], "")
    site.close()
    site.start()


def test_history_comes_in_pages_and_by_evening(site):
    fill(site, 450)

    def page(**query):
        answer = site.gm.get("/history/page", params=query).json()
        return [fact["number"] for fact in answer["facts"]], answer["more"]

    assert page(limit=2) == ([450, 449], True)
    assert page(before=3) == ([2, 1], False)
    assert page(after=448) == ([450, 449], False)
    assert len(site.gm.get("/history").text.splitlines()) == 450
    evenings = site.gm.post("/evenings", json={"first": 449}).json()["evenings"]
    assert [(each["first"], each["last"]) for each in evenings] == [(1, 448), (449, 450)]
    assert page(evening="last") == ([450, 449], False)
    assert site.gm.get("/history?format=markdown&evening=2").text.count("wins") == 2
    last = site.anyone.get("/recap").json()
    assert (last["evening"], last["rolls"], last["party"][0]) == (2, 2, "Ada Quill: unhurt")
    for query in ("/page?limit=-1", "/page?before=x", "?evening=3", "?format=markdown&evening=3", "?format=pdf"):
        assert site.gm.get(f"/history{query}").status_code == 400
    assert site.anyone.get("/history/page").status_code == 401


def test_a_recap_has_the_local_date_and_pings_nobody(tmp_path, monkeypatch, request):
    request.addfinalizer(time.tzset)
    with monkeypatch.context() as patch, closing(Journal(tmp_path, lambda: Moment(SATURDAY_IN_UTC))) as journal:
        patch.setenv("TZ", "PST8")
        time.tzset()
        journal.commit("main", "sets", [Fact(1, "check", "@everyone and <@123> win")], "")
        text = "".join(recap.markdown(tmp_path, "main", None, "last"))
    assert "Evening 1, 2026-03-06" in text
    assert ("everyone" in text, re.search(r"@\w", text)) == (True, None)


def test_joined_evenings_can_be_split_again(site, visit):
    fill(site, 4)
    site.gm.post("/evenings", json={"first": 3})
    page = visit("/gm", gm=True)
    tab(page, "History")
    unfold(page, "Save, start or join")
    press(page, "Join this evening to the one before", "Split it again at #3")
    expect(page.get_by_label("Evening", exact=True).locator("option")).to_have_count(2)
