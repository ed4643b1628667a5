import json
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import cv2
import httpx
import pytest

from device.storage.token import Token
from device.web import stream
from rules.viewer import Role
from tests.device.integrations.discord_stand_in import SECRET, DiscordStandIn, reply
from tests.device.web.api_helpers import enter_check, is_stream, operations_of
from tests.waiting import eventually

CHECK = "d6=3 d6=3 d10=3 d10=8", "d8=2 d8=2 d8=7 d8=8"
FOUNDRY = "http://foundry.example:30000"
OPEN = {"", "/view", "/events", "/shapes", "/stats", "/recap", "/facts", "/openapi.json"}
OPEN |= {"/foundry/module.json", "/foundry/module.zip"}


def test_each_route_takes_only_its_own_token_and_the_open_ones_change_nothing(site):
    """The routes are those that the server describes, which test_openapi.py shows to be all of them."""
    foundry = f"Bearer {site.gm.put('/foundry', json={'enabled': True}).json()['token']}"
    tokens = {"gm": f"Bearer {site.token}", "foundry": foundry}
    wrong = [None, "Bearer", b"Bearer \xe9" + b"x" * 19]
    routes = list(operations_of(site.anyone.get("/openapi.json").json()))
    assert {(method, path) for method, path, each in routes if not each["security"]} == {("GET", p) for p in OPEN}
    for method, path, operation in (route for route in routes if route[1] not in OPEN):
        others = (token for key, token in tokens.items() if key not in operation["security"][0])
        for token in (*wrong, *others):
            with site.anyone.stream(method, path, headers={"Authorization": token} if token else {}) as answer:
                assert answer.status_code == 401, (method, path, token)
    assert site.anyone.get("/view").json()["headline"] == "Throw"


def test_a_listed_site_may_call_for_as_long_as_it_is_listed(site):
    asking = {"Origin": FOUNDRY, "Access-Control-Request-Method": "PUT"}
    asking["Access-Control-Request-Headers"] = "authorization,content-type"
    site.gm.put("/foundry", json={"origins": ["HTTP://Foundry.example:30000/game"]}).raise_for_status()
    answers = site.anyone.options("/settings", headers=asking), site.anyone.get("/gm/view", headers={"Origin": FOUNDRY})
    assert [(each.status_code, each.headers["Access-Control-Allow-Origin"]) for each in answers] == [
        (200, FOUNDRY),
        (401, FOUNDRY),
    ]
    assert site.gm.get("/view", headers={"Origin": "http://foundry.example"}).status_code == 403
    site.gm.put("/foundry", json={"origins": []}).raise_for_status()
    refused = site.anyone.options("/settings", headers=asking)
    assert (refused.status_code, "Access-Control-Allow-Origin" in refused.headers) == (403, False)


def test_facts_are_followed_from_a_number_without_secrets(site):
    def follow(**query):
        answer = site.anyone.get("/facts", params=query).json()
        return [(fact["number"], fact["undoes"]) for fact in answer["facts"]], answer["next"]

    enter_check(site)
    assert follow(wait=30) == ([(1, None)], 1)
    with ThreadPoolExecutor(1) as follower:
        waiting = follower.submit(follow, after=1, wait=30)
        site.gm.post("/secret-roll", json={"pool": "7d8"})
        site.tap("Undo", "undo")
        assert waiting.result() == ([(3, 1)], 3)
    assert follow(after=3) == follow(after=99, wait=30) == follow(campaign="other", wait=30) == ([], 3)
    assert site.anyone.get("/facts").json()["facts"][0]["pools"][0]["groups"] == [[3, 3], [5]]
    assert "whole number" in site.anyone.get("/facts?after=-1").json()["error"]


def test_a_program_asks_for_a_pool_and_receives_the_dice(site):
    roll = site.gm.post("/rolls", json={"roll": "1d6+1d8"}).json()["id"]
    site.throw("d6=4 d8=7")
    assert site.gm.get(f"/rolls/{roll}").json()["fact"] is None
    site.tap("confirm")
    [fact] = site.anyone.get("/facts?wait=30").json()["facts"]
    assert (fact["record"]["request"], fact["record"]["total"]) == (roll, 11)
    assert sorted((die["sides"], die["value"]) for die in fact["pools"][0]["dice"]) == [(6, 4), (8, 7)]


def test_no_route_gives_the_webhooks_address_back(site):
    with closing(DiscordStandIn()) as discord:
        refused = site.gm.put("/discord", json={"webhook": f"ftp://127.0.0.1/{SECRET}"})
        accepted = site.gm.put("/discord", json={"webhook": discord.address})
        discord.faults = [reply(404)]
        tests = [site.gm.post("/discord/test") for _ in range(2)]
        assert [each.status_code for each in (refused, accepted, *tests)] == [400, 200, 400, 200]
        assert len(discord.channel) == 1
        routes = operations_of(site.anyone.get("/openapi.json").json())
        pages = [path for method, path, each in routes if method == "GET" and not is_stream(each)]
        for answer in (refused, accepted, *tests, *map(site.gm.get, pages)):
            assert SECRET.encode() not in answer.content, answer.url


@pytest.mark.parametrize("headers", [{"Host": "dice.example"}, {"Origin": "http://dice.example"}, {"Origin": "null"}])
def test_another_site_is_refused_even_with_the_token(site, headers):
    assert site.gm.get("/view", headers=headers).status_code == 403


def test_two_gms_tapping_at_once_confirm_once(site):
    site.throw(*CHECK)
    tap = {"revision": site.view["revision"], "index": 0}
    with ThreadPoolExecutor(4) as gms:
        statuses = gms.map(lambda _: site.gm.post("/tap", json=tap).status_code, range(4))
    assert sorted(statuses) == [200, 409, 409, 409]
    assert [fact.number for fact in eventually(lambda: site.facts)] == [1]


def test_a_tap_from_before_a_restart_is_stale_and_the_token_still_works(site):
    before, token = site.view["revision"], site.token
    site.close()
    site.start()
    assert (site.token, site.gm.post("/tap", json={"revision": before, "index": 0}).status_code) == (token, 409)


def test_renewing_the_token_shuts_the_old_one_out(site):
    site.tap("The tray", "GM's page")
    assert site.token not in site.anyone.get("/view").text
    with site.gm.stream("GET", "/gm/events") as events:
        site.tap("renew", "renew")
        events.read()  # which returns only because the stream is ended
    assert site.gm.get("/gm/view").status_code == 401


def test_the_token_is_renewed_from_the_page_or_the_data_folder_with_no_restart(site):
    def is_gm(token):
        return site.anyone.get("/gm/view", headers={"Authorization": f"Bearer {token}"}).is_success

    renewed = site.gm.post("/renew").json()["token"]
    assert (is_gm(site.token), is_gm(renewed)) == (False, True)
    (other_process := Token(site.rig.app.data.gm_token)).renew()
    eventually(lambda: is_gm(other_process.text))
    assert not is_gm(renewed)


def test_a_page_from_before_a_restore_cannot_write(site):
    loaded = {"X-Data-Version": site.gm.get("/setup").headers["X-Data-Version"]}
    outline = {"floor": [[0, 0], [0.5, 0], [0.5, 1], [0, 1]]}
    assert site.gm.put("/setup", json=outline, headers=loaded).status_code == 200
    site.rig.app.restores += 1
    assert site.gm.put("/setup", json=outline, headers=loaded).status_code == 409


def test_bad_requests_get_a_clear_refusal(site):
    revision = site.view["revision"]
    for path, body, complaint in [
        ("/tap", b"{", "Invalid JSON"),
        ("/tap", b"[" * 9000, "Invalid JSON"),
        ("/tap", {"revision": revision}, "index"),
        ("/tap", {"revision": revision, "index": 99}, "no tap 99"),
        (
            "/correct",
            {"revision": revision, "index": 0, "pool": "first", "face": {"sides": 6, "value": 7}},
            "no d6 with a 7",
        ),
        ("/correct", {"revision": revision, "index": 0, "pool": "first", "face": None}, "has no die 0"),
        ("/amend", {"person": "ada", "gauge": "trauma", "level": -1, "was": 0}, "0 to 999"),
        ("/amend", {"person": "ada", "gauge": "trauma", "level": ["x"], "was": 0}, "kind of value"),
        ("/amend", {"person": "nobody", "gauge": "trauma", "level": 1, "was": 0}, "nobody at the table"),
        ("/secret-roll", {"pool": "101d6"}, "at most 100"),
        ("/mock/photo", b"not a picture", "the photo: not a picture"),
        ("/lessons/set", {"name": "theirs", "action": "off"}, "no set of dice"),
    ]:
        answer = site.gm.post(path, content=body if isinstance(body, bytes) else json.dumps(body))
        assert (answer.status_code, complaint in answer.json()["error"]) == (400, True), answer.text
    assert site.view["revision"] == revision


def test_an_oversized_body_is_refused_before_it_is_sent(site):
    with socket.create_connection(("127.0.0.1", site.port), timeout=30) as line:
        head = f"POST /api/v1/mock/photo HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {site.token}\r\n"
        line.sendall(f"{head}Content-Length: 999999999\r\n\r\n".encode())
        assert b" 413 " in line.recv(1000)
    assert site.gm.post("/tap", content=iter([b" " * 9000] * 2)).status_code == 413


def test_onlookers_cannot_crowd_the_gm_out(site, monkeypatch):
    monkeypatch.setitem(stream.MAX_CLIENTS, Role.TABLE, 2)
    with ExitStack() as pages:
        lines = [pages.enter_context(site.anyone.stream("GET", "/events")).iter_lines() for _ in range(2)]
        assert all(next(each).startswith("data: ") for each in lines)
        assert site.anyone.get("/events").status_code == 503
        assert pages.enter_context(site.gm.stream("GET", "/gm/events")).status_code == 200


def test_secrets_never_reach_the_open_api_or_the_oled(site):
    site.tap("Hide NPC", "confirm", "Start a fight", "Done", "Captain", "1", "No more", "The GM", "confirm")
    site.gm.post("/amend", json={"person": "captain#1", "gauge": "injuries", "level": ["Glass jaw"], "was": []})
    assert len(site.gm.post("/secret-roll", json={"pool": "7d8"}).json()["pools"][0]["dice"]) == 7
    eventually(lambda: len(site.facts) == 4)
    told = site.anyone.get("/view").text + site.anyone.get("/stats").text + site.rig.words
    assert ("Glass jaw" in told, "7d8" in told, "secret roll" in told) == (False, False, False)
    assert "Glass jaw" in json.dumps(site.view)
    assert "7d8" in site.gm.get("/history").text


def test_the_party_is_edited_with_its_comments_kept(site):
    was = site.gm.get("/party").json()["text"]
    broken = site.gm.put("/party", json={"text": was.replace("pursuits", "persuits", 1), "was": was})
    assert "did you mean 'pursuits'" in broken.json()["error"]
    site.gm.put("/party", json={"text": was.replace("Ada Quill", "Ada Ink"), "was": was}).raise_for_status()
    assert (site.data / "party.toml").read_text() == was.replace("Ada Quill", "Ada Ink")
    assert site.view["roster"][0]["name"] == "Ada Ink"
    assert site.gm.put("/party", json={"text": was, "was": was}).status_code == 409


def test_dice_outside_the_outline_are_ignored(site):
    assert site.gm.put("/setup", json={"floor": [[0, 0], [0, 0], [1, 1]]}).status_code == 400
    site.gm.put("/setup", json={"floor": [[0, 0], [0.5, 0], [0.5, 1], [0, 1]]}).raise_for_status()
    site.throw("d6=1 " * 20)
    assert 3 < site.view["counts"][0] < 17


def test_a_photo_is_dropped_in(site):
    picture = site.rig.felt.picture()
    site.gm.post("/mock/throw", json={"pool": "3d6"})
    photo = cv2.imencode(".jpg", site.rig.felt.picture())[1].tobytes()
    assert len(site.gm.post("/mock/photo", content=photo).json()["dice"]) == 3
    assert site.gm.post("/mock/photo", content=cv2.imencode(".png", picture)[1].tobytes()).json() == {"dice": []}


def test_with_no_terminal_the_mock_tray_keeps_serving(refused):
    command = [sys.executable, "-m", "device", "run", "--mock", "--port", "0"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as loop:
        try:
            address = httpx.URL(loop.stderr.readline().split()[-1])
            assert httpx.get(address.join("/api/v1/view"), trust_env=False).json()["title"] == "Quick check"
            assert "give another with --port" in refused("run", "--mock", "--port", address.port)
        finally:
            loop.terminate()
    assert loop.returncode == 0
