import os

import pytest

from config.errors import ConfigError
from config.files.paths import COMMENTED_SETTINGS, default_data_dir
from config.settings.store import open_store

COMMENTED = COMMENTED_SETTINGS.read_text()
KEPT = "settings-changes.json"
CHANGES = {"bridge.brightness": 55, "table.gm_colour": "red"}


@pytest.fixture
def path(tmp_path):
    (path := tmp_path / "settings.toml").write_text(COMMENTED)
    return path


def test_a_change_touches_only_its_own_line(path, tmp_path):
    store, heard = open_store(path, tmp_path / KEPT), []
    store.listeners.append(heard.append)
    store.change(CHANGES)
    expected = COMMENTED.replace("brightness = 30", "brightness = 55").replace('colour = ""', 'colour = "red"')
    assert path.read_text() == expected
    assert [(each.bridge.brightness, each.table.gm_colour) for each in heard] == [(55, "red")]


@pytest.mark.parametrize(
    "text", ["", "[BRIDGE]\nBrightness = 9\n[rules.Roll_Under]\n", "bridge.leds = 3", "rules = {}\nbridge = {leds = 3}"]
)
def test_however_the_file_is_laid_out(path, tmp_path, text):
    path.write_text(text)
    open_store(path, tmp_path / KEPT).change(CHANGES)
    assert {key: open_store(path, tmp_path / KEPT).value(key) for key in CHANGES} == CHANGES


def test_a_bad_change_changes_nothing(path, tmp_path):
    with pytest.raises(ConfigError, match=r"bridge\.brightness: '500' will not do"):
        (store := open_store(path, tmp_path / KEPT)).change({"bridge.sound": False, "bridge.brightness": 500})
    assert (store.settings.bridge.sound, path.read_text()) == (True, COMMENTED)


def test_beside_a_read_only_file_the_later_change_wins(path, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # root, as in CI, may write anywhere
    open_store(path, tmp_path / KEPT).change(CHANGES)
    assert (open_store(path, tmp_path / KEPT).value("bridge.brightness"), path.read_text()) == (55, COMMENTED)
    path.write_text(COMMENTED.replace("brightness = 30", "brightness = 70"))
    assert [open_store(path, tmp_path / KEPT).value(key) for key in CHANGES] == [70, "red"]


def test_check_shows_what_was_changed_on_the_page(dicetray):
    open_store(None, default_data_dir() / KEPT).change(CHANGES)
    assert "brightness = 55" in (printed := dicetray("check").out)
    assert "# bridge.brightness was changed on the page" in printed


def test_a_restored_record_of_changes_replaces_those_in_force(tmp_path):
    store, heard = open_store(None, tmp_path / KEPT), []
    store.change({"bridge.brightness": 55})
    backup = store.changes_path.read_bytes()
    store.change({"bridge.brightness": 70, "bridge.sound": False})
    store.listeners.append(heard.append)
    store.changes_path.write_bytes(backup)
    store.reload()
    assert [(each.bridge.brightness, each.bridge.sound) for each in heard] == [(55, True)]


def test_a_damaged_record_of_changes_is_passed_over(tmp_path):
    (store := open_store(None, tmp_path / KEPT)).change(CHANGES)
    store.changes_path.write_text("{")
    assert open_store(None, tmp_path / KEPT).value("bridge.brightness") == 30


@pytest.mark.parametrize("has_file", [True, False])
def test_a_webhook_survives_other_changes_and_is_hidden_from_other_users(path, tmp_path, has_file):
    store = open_store(path if has_file else None, tmp_path / KEPT)
    store.change({"discord.webhook": "https://a.example/SECRET"})
    store.change(CHANGES)
    assert open_store(store.path, tmp_path / KEPT).value("discord.webhook") == "https://a.example/SECRET"
    assert (store.path or store.changes_path).stat().st_mode & 0o007 == 0
