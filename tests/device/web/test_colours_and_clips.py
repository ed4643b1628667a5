"""Showing the tray someone's dice, and "That was wrong", from the GM's page."""

import zipfile
from io import BytesIO


def test_the_gm_shows_their_dice_and_then_throws_with_a_player(site):
    assert site.gm.post("/dice-colours", json={"owner": "nobody"}).status_code == 400
    site.throw("d8=1:yellow d8=2:yellow")
    shown = site.gm.post("/dice-colours", json={"owner": ""}).json()
    assert (shown["remark"], len(shown["owners"][0]["colours"])) == ("GM: yellow dice", 2)
    assert site.gm.post("/dice-colours", json={"owner": "ada"}).json()["remark"] == "Too alike: GM"
    assert site.gm.post("/dice-colours", json={"owner": "ada", "forget": True}).json()["owners"][1]["colours"] == []
    site.tap("back")
    site.throw("d6=3 d6=3 d8=1:yellow d8=2:yellow")
    assert site.view["headline"] == "PLAYER WINS"


def test_a_clip_is_saved_downloaded_and_deleted(site):
    site.throw("d6=3 d6=3")
    name = site.gm.post("/clips").json()["name"]
    assert [clip["name"] for clip in site.gm.get("/clips").json()["clips"]] == [name]
    assert "clip.json" in zipfile.ZipFile(BytesIO(site.gm.get(f"/clips/{name}").content)).namelist()
    site.gm.delete(f"/clips/{name}").raise_for_status()
    assert site.gm.get(f"/clips/{name}").status_code == 404
