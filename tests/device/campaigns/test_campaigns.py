"""Campaigns from the command line and the buttons."""

import shutil
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import pytest

from config.files.paths import example_party
from config.files.text import TextFile
from config.party.changes import with_sheet
from config.settings import Settings
from device.app import LaunchOptions
from device.mock.rig import Rig
from device.storage.data_folder import DataFolder
from device.storage.journal.evenings import Moment
from device.storage.journal.writer import Journal

CHECK = "throw d10=3 d10=3\nthrow d8=1 d8=2\npress ok\n"
MENU = "hold ok\nchoose Campaigns\n"
SETS = example_party("sets").read_text()


@pytest.fixture
def data(tmp_path):
    """A data folder with the example party."""
    return Path(shutil.copytree(example_party("sets").parent, tmp_path / "data"))


def opened(data, **options):
    """The campaign, game, names and notice that a tray starts with."""
    with closing(Rig(LaunchOptions(options.pop("settings", Settings()), data, **options), 1)) as rig:
        state = rig.app.loop.state
        names = [card.name for card in state.game.roster({})]
        return state.play.campaign, state.game.name, names, state.screen.notice


def test_a_campaign_in_another_game_starts_beside_the_first_and_reopens_by_name(data, play, refused, script):
    play(CHECK, "--data", data)
    play("press up", "--data", data, "--campaign", "../Zoë/2", "--system", "skirmish")
    assert opened(data, campaign="../Zoë/2") == ("../Zoë/2", "skirmish", ["Ada", "Brom"], "")
    assert opened(data)[:2] == ("main", "sets")
    assert ((data / "party.toml").read_text(), list(data.parent.rglob("Zoë*"))) == (SETS, [])
    assert "plays sets" in refused(*script("press up"), "--data", data, "--system", "skirmish")


def test_a_second_campaign_in_the_same_game_gets_a_copy_of_the_party_and_its_charts(tmp_path):
    shutil.copytree(example_party("event-chart").parent, data := tmp_path / "data")
    first, second = opened(data), opened(data, campaign="two")
    for file in [*data.glob("*.csv"), data / "party.toml"]:
        file.unlink()
    assert opened(data, campaign="two") == second == ("two", "event-chart", first[2], "")


def test_the_virtual_tray_offers_the_example_only_to_a_new_campaign_with_no_party(tmp_path):
    assert opened(tmp_path, offer_example=True)[2][0] == "Ada Quill"
    assert opened(tmp_path, offer_example=True, campaign="two", game="event-chart")[2] == ["Ada"]
    (tmp_path / "party.toml").write_text('game = "sets"')
    assert opened(tmp_path, offer_example=True)[2] == []


def test_the_buttons_start_and_switch_campaigns_and_the_unconfirmed_check_waits(data, play, dicetray):
    start = f"{MENU}choose New campaign\nchoose sets\nchoose No party\n"
    facts = play(
        f"throw d10=5 d10=5\nthrow d8=1 d8=2\n{start}{CHECK}{CHECK}{MENU}choose main\npress ok", "--data", data
    )
    assert [fact["number"] for fact in facts] == [1, 2, 1]
    assert [(each["name"], each["facts"]) for each in dicetray("campaigns", "--data", data, "--json").records] == [
        ("main", 1),
        ("sets", 2),
    ]
    play(f"{MENU}choose New campaign\nchoose sets\nchoose Example", "--data", data)
    assert opened(data)[:2] == ("sets 2", "sets")
    assert opened(data, campaign="sets")[2] == []


def test_a_campaign_newly_named_in_the_settings_wins_over_the_last_switch(data, play):
    play(f"{MENU}choose New campaign\nchoose skirmish\nchoose Example", "--data", data)
    assert opened(data, settings=Settings(table={"campaign": "winter"}))[0] == "winter"


@pytest.mark.parametrize(
    "broken",
    [SETS.replace('"Brom"', '"Brom').encode(), SETS.replace("sets", "skirmish").encode(), b"\0\0\0\xff\xd8", b""],
    ids=["syntax", "another game", "binary", "empty"],
)
def test_with_a_broken_party_the_tray_starts_and_says_so_and_quick_checks_work(data, play, broken):
    play(CHECK, "--data", data)
    (data / "party.toml").write_bytes(broken)
    DataFolder(data).campaign("main").last_good_party.unlink()
    assert opened(data) == ("main", "sets", [], "Party file: error")
    assert [fact["number"] for fact in play(CHECK, "--data", data)] == [2]
    assert (data / "party.toml").read_bytes() == broken


def test_a_fight_goes_on_with_the_last_good_party_after_a_restart(data, play):
    fight = (
        "hold ok\nchoose Start a fight\nchoose Done\nchoose Thug\npress ok\nchoose No more\nchoose The GM\npress ok\n"
    )
    play(f"{fight}throw d6=2 d6=2 d8=2 d8=5 d8=7\nthrow d6=4 d10=4 d10=6", "--data", data)
    (data / "party.toml").write_text(f"{SETS}[[oops")
    (hit,) = play("expect Party file: error\nexpect superficial\npress ok", "--data", data)
    assert "Ada Quill" in hit["summary"]


def test_a_broken_party_still_decides_a_new_campaign_s_game(tmp_path):
    (tmp_path / "party.toml").write_text(example_party("skirmish").read_text() + "\n[[oops")
    assert opened(tmp_path)[1] == "skirmish"


def test_a_broken_party_that_the_command_names_is_bad_input(data, refused, script):
    (data / "party.toml").write_text("[[oops")
    assert "line 1" in refused(*script("press up"), "--party", data / "party.toml")


def test_a_damaged_record_of_a_campaign_loses_neither_its_party_nor_its_game(tmp_path):
    before = opened(tmp_path, offer_example=True, campaign="two", game="skirmish")
    DataFolder(tmp_path).campaign("two").record.write_text("[")
    assert opened(tmp_path, campaign="two") == (*before[:3], "Damaged: campaign.json")
    assert opened(tmp_path, campaign="two") == before


def test_without_its_file_the_last_good_party_plays_on_and_an_edit_starts_from_it(tmp_path):
    data = shutil.copytree(example_party("event-chart").parent, tmp_path / "data")
    names = opened(data)[2]
    for file in [*data.glob("*.csv"), data / "party.toml"]:
        file.unlink()
    assert opened(data) == ("main", "event-chart", names, "Party file is missing")
    with closing(Rig(LaunchOptions(Settings(), data), 1)) as rig:
        rig.app.party_loader.edit(
            lambda party: with_sheet(party, replace(party.characters[0], id="b", name="B"), npc=False)
        )
    assert opened(data) == ("main", "event-chart", [*names, "B"], "")


def test_the_roster_tells_of_a_party_that_was_named_for_one_run(play, dicetray, tmp_path):
    play(CHECK, "--data", tmp_path / "data", "--party", example_party("sets"))
    [ada, *_] = dicetray("roster", "--data", tmp_path / "data", "--json").records
    assert (ada["id"], ada["name"], ada["conditions"], ada["down"]) == ("ada", "Ada Quill", [], False)


def test_a_game_file_with_any_name_is_backed_up(play, dicetray, tmp_path):
    with closing(Rig(LaunchOptions(Settings(), tmp_path / "data"), 1)) as rig:
        rig.app.campaigns.create_with_own_game(
            "Heist", TextFile(Path("Caper: 2nd?.toml"), 'dice = "2d6"\nscore = "total"')
        )
    dicetray("backup", tmp_path / "copy", "--data", tmp_path / "data")
    dicetray("restore", tmp_path / "copy", "--data", tmp_path / "new")
    assert opened(tmp_path / "new", campaign="Heist") == opened(tmp_path / "data", campaign="Heist")
    assert opened(tmp_path / "new", campaign="Heist")[3] == ""


def test_after_a_power_cut_with_no_clock_the_tray_asks_whether_it_is_the_same_evening(
    data, play, dicetray, monkeypatch
):
    boots = iter(range(1, 99))
    for answer, evenings in (("", 1), ("expect The power went off\n", 1), ("choose New evening\n", 2)):
        moment = Moment(datetime(2026, 3, 6, tzinfo=UTC), str(next(boots)), 60)
        monkeypatch.setattr("device.app.Journal", partial(Journal, now=lambda moment=moment: moment))
        play(answer + CHECK, "--data", data)
        assert len(dicetray("evenings", "--data", data, "--json").records) == evenings
