"""The module, installed from the tray into a stand-in for Foundry that another origin serves."""

import io
import re
import shutil
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from tests.device.web.api_helpers import enter, enter_check
from tests.waiting import eventually


class Foundry:
    def __init__(self, page, site):
        self.page, self.site = page, site

    def pair(self):
        token = self.site.gm.get("/foundry").json()["token"]
        self.page.evaluate("code => game.settings.set('dicetray', 'pairing', code)", f" {self.site.url}#{token} ")

    def roll(self, shapes, explodes=False):
        self.page.evaluate("([shapes, explodes]) => void roll(shapes, explodes)", [shapes.split(), explodes])

    def asked(self, pool):
        """Waits until the tray asks for this pool."""
        eventually(lambda: self.page.evaluate("1") and self.site.view["headline"] == f"Throw {pool}".strip())

    def answer(self, pool, dice):
        self.asked(pool)
        enter(self.site, dice)
        self.site.tap("confirm")

    def wait_for(self, name, count=1):
        self.page.wait_for_function(f"{name}.length >= {count}", polling=50)
        return self.page.evaluate(name)

    def told(self, words):
        self.page.wait_for_function("words => notices.some((text) => text.includes(words))", arg=words, polling=50)


@pytest.fixture
def foundry(browser, site, tmp_path):
    (folder := tmp_path / "foundry").mkdir()
    shutil.copy(Path(__file__).with_name("foundry_stand_in.html"), folder / "index.html")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        origin, errors = f"http://localhost:{server.server_port}", []
        site.gm.put("/foundry", json={"enabled": True, "origins": [origin]}).raise_for_status()
        download = site.anyone.get("/foundry/module.json").json()["download"]
        zipfile.ZipFile(io.BytesIO(site.anyone.get(download).content)).extractall(folder / "module")
        with browser.new_context() as context:
            page = context.new_page()
            page.on("pageerror", errors.append)
            page.goto(origin)
            page.evaluate("started")
            yield Foundry(page, site)
        server.shutdown()
    assert not errors


def test_foundry_asks_and_gets_real_dice_once_the_gm_has_settled_them(foundry, site):
    assert foundry.page.evaluate("CONFIG.Dice.fulfillment.methods.dicetray.interactive")
    foundry.roll("d6 d8")
    foundry.told("pairing code")
    foundry.pair()
    foundry.asked("1d6+1d8")
    site.throw("d6=4 d8=7")
    view = site.view
    [pool] = view["pools"]
    index = [die["sides"] for die in pool["dice"]].index(8)
    face = {"sides": 8, "value": 1}
    site.gm.post("/correct", json={"revision": view["revision"], "pool": pool["key"], "index": index, "face": face})
    assert foundry.page.evaluate("given") == []
    site.tap("confirm")
    assert foundry.wait_for("results") == [[4, 1]]
    assert site.facts[0].summary.startswith("Ada <b>: 5")

    foundry.roll("d100 d10")
    foundry.roll("d6", explodes=True)
    foundry.asked("1d10")  # by itself, or it could be taken for the d100's units
    enter(site, "0")
    foundry.answer("1d10+1d100", "00 0")
    foundry.answer("1d6", "6")
    foundry.answer("1d6", "2")
    assert foundry.wait_for("results", 3)[1:] == [[100, 10], [6, 2]]


def test_no_die_is_given_twice_through_restarts_lost_replies_and_redo(foundry, site):
    foundry.pair()
    lost = set()

    def lose_each_first_reply(route):
        if route.request.method == "PUT" and route.request.url not in lost:
            lost.add(route.request.url)
            route.fetch()
            route.abort()
        else:
            route.continue_()

    foundry.page.route("**/foundry/rolls/*", lose_each_first_reply)
    foundry.roll("d20")
    foundry.asked("1d20")
    enter(site, "17")
    site.close()
    foundry.told("does not answer")
    site.start()
    site.tap("confirm")
    assert foundry.wait_for("results") == [[17]]
    site.tap("Undo", "undo", "Redo", "redo")
    foundry.roll("d20")
    foundry.answer("1d20", "3")
    assert foundry.wait_for("results", 2) == [[17], [3]]
    assert (foundry.page.evaluate("given.length"), len(lost)) == (2, 2)
    foundry.asked("")


def test_a_roll_waits_its_turn_and_either_side_may_call_it_off(foundry, site):
    foundry.pair()
    enter(site, "3 3")
    foundry.roll("d12")
    foundry.told("busy")
    enter(site, "2 7")
    site.tap("confirm")
    foundry.asked("1d12")
    foundry.page.evaluate("[...Roll.RESOLVERS.values()][0].submit()")
    foundry.asked("")

    foundry.roll("d4 d3")
    foundry.asked("1d4")
    site.tap("back")
    foundry.told("dropped")
    assert foundry.page.locator("input:not([readonly])").count() == 2
    foundry.roll("d4")
    foundry.answer("1d4", "2")  # for the new dialog, though the old one still has room for a d4
    assert foundry.wait_for("results", 2)[1] == [2]

    site.gm.post("/foundry/renew")
    foundry.roll("d8")
    foundry.told("copy the pairing code")
    foundry.pair()
    foundry.asked("1d8")
    foundry.page.reload()
    foundry.asked("")


def test_other_rolls_go_to_chat_if_the_world_wants_them(foundry, site):
    foundry.pair()
    enter_check(site)
    with foundry.page.expect_request(lambda request: "after=1&" in request.url):
        foundry.page.evaluate("game.settings.set('dicetray', 'chat', true)")
    foundry.roll("d6")
    foundry.answer("1d6", "5")
    site.gm.post("/rolls", json={"roll": "1d100+1d6", "label": "<i>[[1d6]]"})
    foundry.answer("1d6+1d10+1d100", "d6=2 d100=40 d10=7")
    [message] = foundry.wait_for("chat")
    assert message["flavor"].startswith("&lt;i&gt;[\u200b[\u200b1d6]]: 49")
    assert [(roll["formula"], roll["total"]) for roll in message["rolls"]] == [("1d100+1d6", 49)]

    site.gm.post("/rolls", json={"roll": "2d20k1+5"})
    foundry.answer("2d20", "14 6")
    [roll] = foundry.wait_for("chat", 2)[1]["rolls"]
    assert (roll["formula"], roll["total"]) == ("2d20kh1+5", 19)
    assert [(die["result"], die["active"]) for die in roll["terms"][0]["results"]] == [(14, True), (6, False)]
    site.tap("Undo", "undo")
    foundry.page.wait_for_function("chat[1].flavor.endsWith('(undone)')", polling=50)
    site.tap("Redo", "redo")
    foundry.page.wait_for_function("!chat[1].flavor.includes('undone')", polling=50)
    assert len(foundry.page.evaluate("chat")) == 2


PRIVATE_DIALOG = '<form><select name="rollMode"><option>blindroll</option></select><b>Roll</b></form>'


@pytest.mark.parametrize(
    "choice",
    [
        "game.settings.set('core', 'rollMode', 'gmroll')",
        "game.settings.set('core', 'messageMode', 'self')",
        "fire('chatMessage', null, '/br 1d20')",
        f"document.body.insertAdjacentHTML('beforeend', '{PRIVATE_DIALOG}'); document.querySelector('b').click()",
    ],
    ids=["the chat's mode", "version 14's", "a command", "a system's dialog"],
)
def test_a_private_roll_is_shown_to_nobody_but_the_gm(foundry, site, choice):
    foundry.pair()
    foundry.page.evaluate(choice)
    foundry.roll("d20")
    foundry.asked("1d20")
    enter(site, "17")
    shown = [site.anyone.get("/view").text, site.rig.words]
    site.tap("confirm")
    assert foundry.wait_for("results") == [[17]]
    shown += [site.anyone.get(path).text for path in ("/view", "/facts")] + [site.rig.words]
    assert not re.search(r"\b17\b|Ada <", " ".join(shown))
    assert "17" in site.gm.get("/history").text


def test_foundry_is_off_until_it_is_turned_on_and_its_token_reads_only_its_own_rolls(site):
    assert site.anyone.get("/foundry/module.json").status_code == 404
    assert site.anyone.get("/foundry/rolls/a", headers={"Authorization": "Bearer"}).status_code == 401
    paired = {"Authorization": f"Bearer {site.gm.put('/foundry', json={'enabled': True}).json()['token']}"}
    others = site.gm.post("/rolls", json={"roll": "1d6"}).json()["id"]
    assert site.anyone.delete(f"/foundry/rolls/{others}", headers=paired).json() == {"status": "dropped", "dice": []}
    assert site.gm.get(f"/rolls/{others}").json()["status"] == "waiting"
    assert site.anyone.put("/foundry/rolls/a", headers=paired, json={"roll": "1d6"}).json()["status"] == "busy"
    assert "no d7" in site.anyone.put("/foundry/rolls/a", headers=paired, json={"roll": "1d7"}).json()["error"]
    site.gm.put("/foundry", json={"enabled": False})
    assert site.anyone.get("/foundry/rolls/a", headers=paired).status_code == 401
