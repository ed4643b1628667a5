from pathlib import Path

from tests.table import seen
from tests.waiting import eventually
from vision.sighting import Throw

FIRST_RELEASE = Path(__file__).parents[1] / "storage" / "first_release"


def check(site):
    before = len(site.facts)
    for dice in ("d6=3 d6=3", "d8=2 d8=5"):
        site.rig.loop.post(Throw(seen(dice), 960, 540))
    eventually(lambda: site.view["verdict"])
    site.gm.post("/press", json={"revision": site.view["revision"], "button": "ok"}).raise_for_status()
    eventually(lambda: len(site.facts) > before)


def numbers(site):
    return [fact["number"] for fact in site.gm.get("/history/page").json()["facts"]]


def test_a_running_tray_is_restored_and_plays_on(site):
    check(site)
    party, backup = (site.data / "party.toml").read_text(), site.gm.get("/backup").content
    assert site.token.encode() not in backup
    check(site)
    (site.data / "party.toml").write_text(party.replace("Ada Quill", "Ada Other"))
    revision = site.view["revision"]

    answer = site.gm.post("/restore", content=backup).json()
    assert answer == {"campaign": "main", "kept": [site.gm.get("/backup/status").json()["automatic"][0]["name"]]}
    assert (numbers(site), site.view["roster"][0]["name"]) == ([1], "Ada Quill")
    assert site.gm.post("/press", json={"revision": revision, "button": "ok"}).status_code == 409
    check(site)
    assert numbers(site) == [2, 1]
    assert site.gm.get("/stats").json()["camera"]["read"] == 8


def test_an_old_backup_restores_with_its_action_in_progress(site):
    site.gm.post("/restore", content=(FIRST_RELEASE / "journal.sqlite").read_bytes()).raise_for_status()
    eventually(lambda: "Thug" in site.rig.words)
    assert numbers(site) == [3, 2, 1]


def test_what_is_no_backup_changes_nothing(site):
    check(site)
    for content in (b"", b"a letter" * 99):
        answer = site.gm.post("/restore", content=content)
        assert (answer.status_code, answer.json()["error"][:18]) == (400, "that file: damaged")
    assert [site.anyone.get("/backup").status_code, site.anyone.post("/restore").status_code] == [401, 401]
    assert numbers(site) == [1]


def test_the_page_tells_of_damage_and_restores_a_backup(site, visit, tmp_path):
    from playwright.sync_api import expect

    check(site)
    backup = site.gm.get("/backup").content
    site.close()
    (site.data / "journal.sqlite").write_bytes(b"")
    site.start()
    page = visit("/setup", gm=True)
    expect(page.get_by_text("The journal was empty")).to_be_visible()
    page.on("dialog", lambda dialog: dialog.accept())
    with page.expect_event("load"):  # the page reloads after a restore, which would cut a download short
        file = {"name": "old.backup", "mimeType": "text/plain", "buffer": backup}
        page.get_by_label("Backup file").set_input_files(file)
    expect(page.get_by_text("Restored.")).to_be_visible()
    page.get_by_text("Backup", exact=True).click()
    with page.expect_download() as saving:
        page.get_by_role("button", name="Download a backup").click()
    assert b"Player wins" in Path(saving.value.path()).read_bytes()
