"""Campaigns, the party and the settings, from a phone and without touching a file."""

import json
import re

import pytest
from playwright.sync_api import expect

from config.files.paths import example_party
from device.flow.events import SheetEdit, StartAction
from rules.fight import arrivals
from rules.fight.rounds import NAMED_FIGHT
from rules.registry import GAMES
from rules.scene import Scene
from tests.config.party.test_import import AS_KEPT
from tests.config.party.test_import_files import monster
from tests.device.web.browsing import press, tab, unfold
from tests.waiting import eventually

SETS = example_party("sets").read_text()


def field(page, label):
    return page.get_by_label(label, exact=True).last


def answer_next_question(page, *, yes):
    page.once("dialog", lambda dialog: dialog.accept() if yes else dialog.dismiss())


def sheets(site):
    return {sheet["values"]["name"]: sheet["values"] for sheet in site.gm.get("/party/sheets").json()["sheets"]}


def save_sheet(page, name):
    press(page, "Save the sheet")
    expect(page.get_by_role("button", name=f"Edit {name}", exact=True)).to_be_visible()


def upload(page, label, name, data):
    field(page, label).set_input_files({"name": name, "mimeType": "text/plain", "buffer": data})


def assert_fits_the_phone(page):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.fixture
def phone(visit):
    """The GM's page, on its Party tab."""
    tab(page := visit("/gm", gm=True), "Party")
    return page


def test_a_second_campaign_gets_its_own_game_and_party(site, phone):
    tab(phone, "More")
    press(phone, "New campaign")
    field(phone, "Campaign\u2019s name").fill("MAIN")
    field(phone, "Game").select_option("d20")
    press(phone, "Start the campaign")
    expect(phone.get_by_label("Campaigns")).to_contain_text("already a campaign 'main'")
    field(phone, "Campaign\u2019s name").fill("<b>Frost</b>")
    with phone.expect_event("load"):
        press(phone, "Start the campaign")
    expect(phone.get_by_role("button", name="<b>Frost</b> in play")).to_be_visible()

    tab(phone, "Party")
    expect(phone.get_by_text("Nobody yet")).to_be_visible()
    press(phone, "Add a character")
    field(phone, "Name").fill("Ines")
    press(phone, "Add to Rolls")
    field(phone, "Name in Rolls").fill("Sword")
    field(phone, "New").fill("d20 plus five")
    press(phone, "Save the sheet")
    expect(phone.locator(".form-entry .field-error")).to_be_visible()
    field(phone, "New").fill("d20+5")
    save_sheet(phone, "Ines")
    site.tap("Roll by name")
    assert "d20" in str(site.view["throw"])

    tab(phone, "More")
    with phone.expect_event("load"):
        phone.get_by_role("button", name="main sets").click()
    tab(phone, "Party")
    expect(phone.get_by_role("button", name="Edit Ada Quill")).to_be_visible()
    assert (site.data / "party.toml").read_text() == SETS


def test_a_campaign_starts_from_the_group_s_own_game_file(site, phone):
    tab(phone, "More")
    press(phone, "New campaign")
    field(phone, "Campaign\u2019s name").fill("Heist")
    field(phone, "Game").select_option(label="our own, from a file")
    upload(phone, "Game file", "Caper.toml", b'dice = "2d7"')
    press(phone, "Start the campaign")
    expect(phone.get_by_label("Campaigns")).to_contain_text("Caper.toml, line 1")
    upload(phone, "Game file", "Caper.toml", 'dice = "2d6"\nscore = "total"'.encode("utf-16"))
    press(phone, "Start the campaign")
    expect(phone.get_by_role("button", name="Heist in play caper")).to_be_visible()
    site.close()
    site.start()
    assert site.view["game"] == "caper"


def test_every_game_s_form_adds_a_sheet_and_saves_one_unchanged(site, visit):
    for game in (*GAMES, "hunger"):  # all house games have the same form
        site.gm.post("/campaigns", json={"name": game, "game": game, "example": True}).raise_for_status()
        before, text = sheets(site), site.gm.get("/party").json()["text"]
        name = next(iter(before))
        tab(phone := visit("/gm", gm=True), "Party")
        press(phone, f"Edit {name}")
        expect(field(phone, "Name")).to_have_value(name)
        assert_fits_the_phone(phone)
        save_sheet(phone, name)
        assert site.gm.get("/party").json()["text"] == text, game

        press(phone, "Add an NPC")
        field(phone, "Name").fill("Newcomer")
        if game == "skirmish":
            press(phone, "Raise HP")
        save_sheet(phone, "Newcomer")
        assert list(sheets(site)) == [*before, "Newcomer"], game
        phone.close()


def test_in_mid_check_a_skill_is_raised_and_a_character_joins(site, phone):
    site.throw("d10=3 d10=3", "d8=1 d8=2")
    press(phone, "Edit Ada Quill", "Raise Bluff Rank", "Raise Bluff Rank")
    save_sheet(phone, "Ada Quill")
    assert (site.data / "party.toml").read_text() == SETS.replace("Bluff = 1", "Bluff = 3")

    press(phone, "Add a character")
    field(phone, "Name").fill("Zoë")
    press(phone, "Add to Skills")
    field(phone, "Name in Skills").fill("Climb")
    press(phone, "Raise New Rank")
    field(phone, "New Attribute").fill("Strenght")
    press(phone, "Save the sheet")
    expect(phone.get_by_role("alert").filter(has_text="did you mean 'Strength'")).to_be_in_viewport()
    field(phone, "New Attribute").fill("Strength")
    save_sheet(phone, "Zoë")
    assert sheets(site)["Zoë"]["skills"] == {"Climb": {"rank": 1, "attribute": "Strength", "pursuit": ""}}

    press(phone, "Edit Brom")
    answer_next_question(phone, yes=True)
    press(phone, "Remove from the party")
    expect(phone.get_by_role("button", name="Edit Zoë")).to_be_visible()
    expect(phone.get_by_role("button", name="Edit Brom")).to_have_count(0)
    assert "# NPCs are" in (site.data / "party.toml").read_text()
    assert (site.view["headline"], "Zoë" in str(site.view["roster"])) == ("PLAYER WINS", True)


def test_typed_text_outlives_other_tabs_a_reload_and_another_phone_s_edit(site, phone):
    press(phone, "Edit Brom", "Add to Skills", "Cancel", "Edit Brom")  # nothing was typed, so nothing is asked
    field(phone, "Name").fill("Brom the Bold")
    tab(phone, "Play")
    phone.reload()
    tab(phone, "Party")
    answer_next_question(phone, yes=False)
    press(phone, "Cancel")
    expect(field(phone, "Name")).to_have_value("Brom the Bold")

    brom = sheets(site)["Brom"]
    site.gm.put("/party/sheets", json={"was": brom, "values": brom | {"short": "B"}}).raise_for_status()
    press(phone, "Save the sheet")
    expect(phone.get_by_text("Save again to keep your version")).to_be_in_viewport()
    assert "Brom" in sheets(site)
    save_sheet(phone, "Brom the Bold")


def test_a_spreadsheet_is_imported_with_one_column_changed(site, phone):
    unfold(phone, "Import a spreadsheet or a bestiary")
    upload(phone, "Spreadsheet", "ours.csv", AS_KEPT.replace("Odo,Sam,5", "Odo,Sam,five").encode())
    expect(phone.get_by_text("Line 4: Strength: 'five'")).to_be_visible()
    expect(phone.get_by_role("button", name="Import", exact=True)).to_be_disabled()

    upload(phone, "Spreadsheet", "ours.csv", AS_KEPT.replace("Ines", "Inès").encode("cp1252"))
    expect(phone.get_by_text("save it as UTF-8")).to_be_visible()
    expect(field(phone, "Gold")).to_have_value("ignore")
    assert_fits_the_phone(phone)
    field(phone, "Lore").select_option(label="a Skill on Insight")
    assert "Inès" not in sheets(site)
    press(phone, "Import")
    expect(phone.get_by_role("button", name="Edit Inès")).to_be_visible()
    assert sheets(site)["Inès"]["skills"]["Lore"] == {"rank": 2, "attribute": "Insight", "pursuit": ""}
    assert re.findall("#.*", (site.data / "party.toml").read_text()) == re.findall("#.*", SETS)


def test_a_sheet_opens_at_its_top_and_refuses_a_name_that_is_taken(site, phone):
    press(phone, "Edit Ada Quill")
    expect(field(phone, "Name")).to_be_in_viewport(ratio=1)
    field(phone, "Name").fill("brom")
    phone.get_by_role("button", name="Remove from the party").scroll_into_view_if_needed()
    press(phone, "Save the sheet")
    expect(phone.get_by_text("There is already a Brom")).to_be_in_viewport(ratio=1)
    assert "Ada Quill" in sheets(site)


def test_a_refusal_names_the_field_as_the_form_does(site):
    ada = sheets(site)["Ada Quill"]
    refusal = site.gm.put("/party/sheets", json={"was": ada, "values": ada | {"skills": {"Climb": {"rank": "high"}}}})
    assert refusal.json()["error"].startswith("Skills, Climb, Rank: 'high' will not do")


@pytest.mark.parametrize("in_a_fight", [False, True])
def test_the_form_hides_an_npc_again_after_a_reveal(site, in_a_fight):
    def save(**values):
        thug = sheets(site)["Thug"]
        site.gm.put("/party/sheets", json={"was": thug, "values": thug | values, "npc": True}).raise_for_status()

    def is_hidden():
        scene = Scene(site.rig.loop.state.game.party, None, site.rig.loop.state.notes)
        return scene.is_hidden(scene.person("thug")) and not any(person.npc for person in scene.fighters)

    save(hidden=True)
    site.rig.loop.ask(SheetEdit("thug", "hidden", False, True)).result()
    if in_a_fight:
        answers = arrivals.named(site.rig.loop.state.game.party, ["ada", "thug"])
        site.rig.loop.ask(StartAction(NAMED_FIGHT, answers=answers)).result()
        site.tap("confirm")
        assert "Thug" in str(site.anyone.get("/view").json()["roster"])
    save(count=2)
    assert (sheets(site)["Thug"]["hidden"], is_hidden()) == (False, False)
    save(hidden=True)
    assert (sheets(site)["Thug"]["hidden"], is_hidden()) == (True, True)
    assert "Thug" not in str(site.anyone.get("/view").json()["roster"])


def test_a_bestiary_is_previewed_imported_and_searched(site, visit):
    site.gm.post("/campaigns", json={"name": "Fen", "game": "d20"}).raise_for_status()
    tab(phone := visit("/gm", gm=True), "Party")
    beasts = [monster(f"Eel {number}") for number in range(40)] + [monster(reactions=[{"name": "Flinch"}])]
    unfold(phone, "Import a spreadsheet or a bestiary")
    upload(phone, "Spreadsheet", "beasts.json", json.dumps(beasts).encode())
    expect(phone.get_by_text("Mire Hound: reactions (Flinch)")).to_be_visible()
    assert sheets(site) == {}
    press(phone, "Import")
    expect(phone.get_by_text("20 of 41 shown")).to_be_visible()
    field(phone, "Find an NPC").fill("hou")
    expect(phone.get_by_text("1 of 1 shown")).to_be_visible()
    assert_fits_the_phone(phone)
    field(phone, "Keep Mire Hound on the buttons").check()
    eventually(lambda: sheets(site)["Mire Hound"]["chosen"])
    press(phone, "Edit Mire Hound")
    expect(field(phone, "Always on the buttons")).to_be_checked()


def test_a_party_that_is_broken_at_start_up_is_mended(site, visit):
    site.close()
    (site.data / "party.toml").write_text(SETS.replace('"Brom"', '"Brom'))
    site.start()
    tab(phone := visit("/gm", gm=True), "Party")
    expect(phone.get_by_text(re.compile(r"party\.toml, line \d+: cannot read"))).to_be_visible()
    press(phone, "Show the last good version")
    expect(field(phone, "Party file")).to_have_value(SETS)
    field(phone, "Party file").fill(SETS.replace('"Brom"', '"Bram"'))
    press(phone, "Save the party")
    expect(phone.get_by_role("button", name="Edit Bram")).to_be_visible()
    assert "Bram" in str(site.view["roster"])


def test_settings_are_in_force_at_once_and_after_a_restart(site, phone):
    tab(phone, "More")
    unfold(phone, "Settings")
    field(phone, "D10 zero").select_option("zero")
    field(phone, "GM\u2019s dice colour").select_option("red")
    field(phone, "Beep at a verdict").uncheck()
    field(phone, "Ring brightness, per cent").fill("500")
    press(phone, "Save the settings")
    expect(phone.locator(".field-error")).to_contain_text("100")
    field(phone, "Ring brightness, per cent").fill("55")
    press(phone, "Save the settings")
    expect(phone.get_by_text("Saved, and in force")).to_be_visible()
    assert_fits_the_phone(phone)

    def in_force():
        state, bridge = site.rig.app.loop.state, site.rig.app.settings_store.settings.bridge
        return state.game.house_rules["d10_zero"], state.status.colours.gm_colour, bridge.sound, bridge.brightness

    eventually(lambda: in_force() == ("zero", "red", False, 55))
    site.close()
    site.start()
    assert in_force() == ("zero", "red", False, 55)
