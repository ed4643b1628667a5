from dataclasses import replace

from tests.table import Table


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
    recap = site.anyone.get("/recap").json()
    assert (recap["evening"], recap["rolls"], recap["party"][0]) == (2, 2, "Ada Quill: unhurt")
    for query in ("/page?limit=-1", "/page?before=x", "?evening=3", "?format=markdown&evening=3", "?format=pdf"):
        assert site.gm.get(f"/history{query}").status_code == 400
    assert site.anyone.get("/history/page").status_code == 401
