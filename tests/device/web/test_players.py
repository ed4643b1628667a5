"""Players' tokens and routes."""

import cv2
import pytest

from device.web import stream, throttle
from rules.viewer import Role
from tests.device.web.api_helpers import enter, is_stream, operations_of, player_client, player_tap
from tests.waiting import eventually


def test_a_players_token_opens_their_character_and_the_tables_routes_and_nothing_else(site, monkeypatch):
    """The routes are those that the server describes, which test_openapi.py shows to be all of them."""
    monkeypatch.setattr(throttle, "BURST", 1000)
    party = site.gm.get("/party").json()["text"]
    hidden = party.replace("# hidden = true", "hidden = true #").replace("Captain", "Vashti")
    site.gm.put("/party", json={"text": hidden, "was": party}).raise_for_status()
    site.gm.post("/secret-roll", json={"pool": "7d8+4242", "player": "brom"}).raise_for_status()
    site.throw("d6=3")
    with player_client(site, "ada") as ada:
        opened = set()
        for method, path, operation in operations_of(site.anyone.get("/openapi.json").json()):
            with ada.stream(method, f"{site.url}/api/v1{path}") as answer:
                told = next(answer.iter_text()) if is_stream(operation) else answer.read().decode("latin-1")
            assert (answer.status_code != 401) == (operation["security"] in ([], [{"player": []}])), (method, path)
            assert not answer.headers["Content-Type"].startswith("image"), path
            assert [word for word in ("Vashti", "4242", "Smithing", site.token) if word in told] == [], path
            opened |= {path} if operation["security"] and answer.status_code != 401 else set()
        assert opened == {f"/player/{each}" for each in ("view", "events", "tap", "amend", "enter", "photo")}
        assert "Duelling" in ada.get("/player/view").json()["sheet"]["figures"]["pursuits"]
    with player_client(site, "brom") as brom:
        assert "4242" in eventually(lambda: brom.get("/player/view").json()["sheet"]["recent"])[0]["summary"]


def test_a_code_lasts_through_a_restart_until_it_is_withdrawn(site, caplog):
    def ada():
        return site.gm.get("/players").json()["players"][0]

    invitation = site.gm.post("/players/ada/invite").json()
    assert invitation["url"] == f"{site.url}/me#{invitation['token']}"
    assert (ada()["invited"], ada()["joined"]) == (True, False)
    site.close()
    site.start()
    with player_client(site, "ada") as phone, phone.stream("GET", "/player/events") as events:
        assert phone.headers["Authorization"].endswith(invitation["token"])
        assert (ada()["joined"], ada()["connected"]) == (True, True)
        assert invitation["token"].encode() not in site.gm.get("/backup").content
        site.gm.delete("/players/ada/invite").raise_for_status()
        events.read()  # which returns only because the stream is ended
        assert phone.get("/player/view").status_code == 401
    assert invitation["token"] not in caplog.text
    assert [site.gm.post(f"/players/{key}/invite").status_code for key in ("thug", "nobody")] == [404, 404]


def test_a_code_is_for_one_campaign(site):
    with player_client(site, "ada") as ada:
        site.gm.post("/campaigns", json={"name": "Other", "game": "sets", "example": True}).raise_for_status()
        eventually(lambda: site.view["campaign"] == "Other")
        assert ada.get("/player/view").status_code == 401


def test_a_players_photo_is_read_and_the_gm_can_see_it(site):
    empty = cv2.imencode(".jpg", site.rig.felt.picture())[1].tobytes()
    site.tap("Pause camera")
    site.throw("d10=2 d10=2 d10=5")
    photo = cv2.imencode(".jpg", site.rig.felt.picture())[1].tobytes()
    with player_client(site, "ada") as ada:

        def upload(picture):
            return ada.post(f"/player/photo?revision={ada.get('/player/view').json()['revision']}", content=picture)

        assert "not waiting for your dice" in upload(photo).json()["error"]
        player_tap(ada, "Charm")
        assert ["no dice" in upload(empty).text, "not a picture" in upload(b"text").text] == [True, True]
        upload(photo).raise_for_status()
    [name] = site.view["photos"]
    enter(site, "d8=1")
    site.tap("confirm")
    [row] = eventually(lambda: site.gm.get("/history/page").json()["facts"])
    assert (row["photos"], "(3 photo)" in row["dice"]) == ([name], True)
    assert site.gm.get(f"/photos/{name}").content.startswith(b"\xff\xd8")
    assert name not in site.anyone.get("/facts").text


def test_a_phone_that_floods_is_refused_and_nobody_else_is(site, monkeypatch):
    monkeypatch.setattr(throttle, "PER_SECOND", 0.001)
    monkeypatch.setattr(throttle, "BURST", 3.5)
    with player_client(site, "ada") as ada, player_client(site, "brom") as brom:
        assert [ada.get("/player/view").status_code for _ in range(4)] == [200, 200, 200, 429]
        assert [each.get("/view").status_code for each in (brom, site.gm, site.anyone)] == [200] * 3


def test_a_phone_that_comes_back_takes_the_place_of_its_dead_stream(site, monkeypatch):
    monkeypatch.setitem(stream.MAX_CLIENTS, Role.PLAYER, 1)
    with player_client(site, "ada") as ada, ada.stream("GET", "/player/events") as dead:
        with ada.stream("GET", "/player/events") as live:
            assert next(live.iter_lines()).startswith("data: ")
        dead.read()


@pytest.mark.parametrize("accept", [True, False])
def test_the_gm_answers_a_proposal_once(site, accept):
    with player_client(site, "ada") as ada:
        ada.post("/player/amend", json={"gauge": "trauma", "level": 2, "was": 0}).raise_for_status()
    [request] = site.view["requests"]
    answers = [site.gm.post("/requests", json={"number": request["number"], "accept": accept}) for _ in range(2)]
    assert [each.status_code for each in answers] == [200, 409]
    assert site.view["roster"][0]["gauges"][0]["level"] == 2 * accept
