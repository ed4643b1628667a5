"""Renaming and deleting campaigns, the settings' messages, and the tray's own backups, from the GM's page."""

from playwright.sync_api import expect

from tests.device.web.test_backup import check, numbers


def names(site):
    return [each["name"] for each in site.gm.get("/campaigns").json()["campaigns"]]


def test_a_renamed_campaign_keeps_its_record_party_rules_action_and_phones(site):
    site.gm.put("/settings", json={"values": {"rules.sets.d10_zero": "zero"}}).raise_for_status()
    player = {"Authorization": f"Bearer {site.gm.post('/players/ada/invite').json()['token']}"}
    check(site)
    site.roll("d6=3 d6=3")
    before = site.view
    assert site.gm.post("/campaigns/rename", json={"name": "main", "to": " Fri/days "}).json() == {"name": "Fri/days"}
    site.close()
    site.start()
    assert (names(site), numbers(site), site.view["campaign"]) == (["Fri/days"], [1], "Fri/days")
    assert [site.view[key] for key in ("roster", "headline")] == [before["roster"], before["headline"]]
    assert site.gm.get("/settings").json()["values"]["rules.sets.d10_zero"] == "zero"
    assert site.anyone.get("/player/view", headers=player).status_code == 200


def test_a_campaign_is_deleted_only_by_its_name_and_comes_back_from_the_backup(site, visit):
    check(site)
    assert "is in play" in site.gm.post("/campaigns/delete", json={"name": "main", "confirm": "main"}).json()["error"]
    site.gm.post("/campaigns", json={"name": "Frost", "game": "d20"}).raise_for_status()
    assert "already" in site.gm.post("/campaigns/rename", json={"name": "Frost", "to": "MAIN"}).json()["error"]
    page = visit("/gm", gm=True)
    page.get_by_role("tab", name="More").click()
    page.get_by_role("button", name="Rename or delete").click()
    page.get_by_role("dialog").get_by_role("combobox").select_option("main")
    page.get_by_role("button", name="Delete it").click()
    expect(page.get_by_text("Nothing was deleted")).to_be_visible()
    page.get_by_label("type its name").fill("main")
    with page.expect_event("load"):
        page.get_by_role("button", name="Delete it").click()
    assert names(site) == ["Frost"]

    questions = []
    page.on("dialog", lambda dialog: (questions.append(dialog.message), dialog.accept()))
    page.get_by_role("tab", name="More").click()
    page.get_by_text("Backup", exact=True).click()
    expect(page.get_by_role("button", name="before-delete")).to_be_visible()
    with page.expect_event("load"):
        page.get_by_role("button", name="before-delete").click()
    assert all(word in questions[0] for word in ("Frost: 0 results", "party", "house rules", "taught dice", "settings"))
    site.gm.post("/campaigns/switch", json={"name": "main"}).raise_for_status()
    assert (numbers(site), site.view["roster"][0]["name"]) == ([1], "Ada Quill")


def test_the_settings_say_what_changed_and_what_is_wrong_in_the_form_s_words(site):
    def put(**values):
        return site.gm.put("/settings", json={"values": values}).json()

    assert put(**{"bridge.sound": True, "rules.sets.d10_zero": "ten"})["changed"] == []
    wrong = put(**{"bridge.sound": False, "bridge.brightness": 500, "rules.sets.d10_zero": 0})
    assert [each["message"] for each in wrong["problems"]] == [
        "Ring brightness, per cent: use a whole number from 1 to 100",
        "D10 zero: choose one of ten, zero",
    ]
    assert put(**{"bridge.sound": False})["changed"] == ["bridge.sound"]
