"""House rules and players' dice colours belong to a campaign."""

from contextlib import closing

import pytest

from config.files.paths import example_party
from config.settings import load_settings
from device.app import LaunchOptions
from device.mock.dice import parse_die
from device.mock.rig import Rig
from device.storage.data_folder import DataFolder

ZERO = '[rules.sets]\nd10_zero = "zero"\n'


@pytest.fixture
def tray(tmp_path, reader, monkeypatch):
    """Starts a tray, with a settings file of this text if one is given."""
    monkeypatch.setattr("device.mock.rig.Reader", lambda: reader)

    def start(settings=None, data="data", **options):
        path = None if settings is None else tmp_path / "settings.toml"
        if path:
            path.write_text(settings)
        return closing(Rig(LaunchOptions(load_settings(path), tmp_path / data, settings_path=path, **options), 1))

    return start


def d10_zero(tray):
    with tray as rig:
        return rig.loop.state.game.house_rules["d10_zero"]


def test_a_rule_saved_on_the_page_holds_for_that_campaign_alone(tray, tmp_path):
    with tray("") as rig:
        assert rig.app.campaigns.change_settings({"d10_zero": "zero"}, {})
        assert rig.app.campaigns.change_settings({"d10_zero": "zero"}, {}) is None
    assert [d10_zero(tray("", campaign=name)) for name in ("main", "two")] == ["zero", "ten"]
    assert (tmp_path / "settings.toml").read_text() == ""


def test_an_edit_of_the_settings_file_reaches_every_campaign(tray):
    assert [d10_zero(tray(campaign=name)) for name in ("main", "two")] == ["ten", "ten"]
    assert [d10_zero(tray(ZERO, campaign=name)) for name in ("main", "two", "three")] == ["zero"] * 3
    assert d10_zero(tray("", campaign="two")) == "ten"


def test_a_rule_from_the_settings_file_travels_with_a_backup(tray, dicetray, tmp_path):
    assert d10_zero(tray(ZERO)) == "zero"
    dicetray("backup", tmp_path / "copy", "--data", tmp_path / "data")
    theirs = ZERO.replace('"zero"', '"ten"')
    assert d10_zero(tray(theirs, "other")) == "ten"
    dicetray("restore", tmp_path / "copy", "--data", tmp_path / "other")
    assert d10_zero(tray(theirs, "other")) == "zero"


@pytest.mark.parametrize("version", ["1", "3", '"x"'])
def test_a_changed_version_digit_stops_nothing_and_loses_nothing(tray, tmp_path, version):
    data = DataFolder(tmp_path / "data")
    assert d10_zero(tray(ZERO)) == "zero"
    record = data.campaign("main").record
    record.write_text(record.read_text().replace('"version": 2', f'"version": {version}'))
    with tray() as rig:
        assert "Damaged: campaign.json" in rig.words
        assert rig.loop.state.game.house_rules["d10_zero"] == "zero"
    data.calibration.write_text('{"version": 7, "die_width": 0.05}')
    with tray() as rig:
        assert ("Damaged: camera.json" in rig.words, rig.app.pipeline.calibration.die_width) == (True, 0.05)


def test_a_player_s_colour_is_in_force_only_in_their_campaign_and_while_they_are_in_the_party(tray, tmp_path):
    def learn(rig, owner, colour):
        rig.clear()
        rig.throw([parse_die(f"d6=3:{colour}")])
        return rig.app.colours.learn(owner, rig.loop.state)

    with tray(offer_example=True) as rig:
        learn(rig, "", "yellow")
        assert learn(rig, "ada", "red").shown.keys() == {"", "ada"}
        refused = learn(rig, "brom", "red")
        assert (refused.notice, refused.shown.keys()) == ("Too alike: Ada", {"", "ada"})
        for campaign, owners in (
            (rig.app.campaigns.create("two", "sets", with_example=True), {""}),
            ("main", {"", "ada"}),
        ):
            rig.loop.post(rig.app.campaigns.open(campaign))
            rig.wait(0)
            assert rig.loop.state.status.colours.shown.keys() == owners
        (tmp_path / "data" / "party.toml").write_text(example_party("sets").read_text().replace('"ada"', '"ines"'))
        rig.wait(3)
        assert rig.loop.state.status.colours.shown.keys() == {""}


def test_a_trial_writes_nothing_of_the_user_s_and_has_no_webhook(tray, tmp_path):
    settings = '[table]\nparty = "ours.toml"\n[discord]\nwebhook = "http://127.0.0.1:9/api/webhooks/1/x"\n'
    (party := tmp_path / "ours.toml").write_text(text := example_party("sets").read_text())
    with tray(settings, trial=True) as rig:
        rig.app.campaigns.change_settings({"d10_zero": "zero"}, {"bridge.sound": False})
        rig.app.party_loader.save(text.replace("Ada Quill", "Ada Ink"), text)
        assert (rig.app.discord.status.state, rig.app.party_loader.file.party.characters[0].name) == ("off", "Ada Ink")
    assert ((tmp_path / "settings.toml").read_text(), party.read_text()) == (settings, text)
