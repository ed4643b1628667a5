import re
import tomllib

import pytest

from config.files.paths import COMMENTED_SETTINGS, default_settings_path
from config.settings import Settings, load_settings


def test_the_commented_file_shows_every_default():
    uncommented = re.sub(r"(?m)^# (\w+ = )", r"\1", COMMENTED_SETTINGS.read_text())
    assert tomllib.loads(uncommented) == Settings().as_understood()


def test_what_check_prints_is_itself_a_settings_file(dicetray, tmp_path):
    (path := tmp_path / "a.toml").write_text("[camera]\nsource = 2")
    understood = load_settings(path)
    path.write_text(dicetray("check", path).out)
    assert load_settings(path).as_understood() == understood.as_understood()
    assert understood.camera.source == "2"


def test_the_usual_file_is_used_when_none_is_named(dicetray):
    default_settings_path().parent.mkdir(parents=True)
    default_settings_path().write_text(dicetray("settings").out.replace("die_px = 0", "die_px = 70"))
    assert dicetray("check", "--json").records[0]["camera"]["die_px"] == 70


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_settings_as_people_save_them(tmp_path, encoding):
    (path := tmp_path / "réglages.toml").write_bytes(
        '# é\r\n [ Rules.Sets ] \r\nD10-Zero\u00a0= " ZERO"\r\n'.encode(encoding)
    )
    assert load_settings(path).rulings("sets").d10_zero == "zero"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("[camera]\nwidht = 640", "line 2: camera.widht: unknown key; did you mean 'width'?"),
        ("\n[camrea]", "line 2: camrea: unknown key; did you mean 'camera'?"),
        ("die_px = 60", "line 1: die_px: unknown key; put it under [camera]"),
        ("[camera]\nwidth = 'wide'", "line 2: camera.width: 'wide' will not do; it should be a whole number"),
        ("[camera]\nwidth = 640\nWidth = 800", "given twice"),
        ("[camera]\ndie_px = true", "not true or false"),
        ("[rules]\nd10_zero = ten", "line 2: cannot read 'd10_zero = ten'"),
        ("[rules]\nd10_zero = \u201cten\u201d", "straight quotes"),
        ("[rules.sets]\nd10_zero = 'nil'", "'ten' or 'zero'"),
        ("[rules]\nd10_zero = 'zero'", "put it under [rules.sets]"),
        ("board = 'waveshare'\n[buttons]\nok = 25", "pin 25 is the OLED's"),
        ("[buttons]\nok = 17", "line 2: buttons.ok: up and ok are both on pin 17"),
        ("[oled]\naddress = 0x78", "0x3C or 0x3D"),
        ("camera = 1", "[heading]"),
        ("version = 2\n[lasers]", "newer than this dicetray"),
        pytest.param("#" * 10_000_001, "larger than 10 MB", id="too large"),
        ("\x89PNG\0\0", "not a text file"),
    ],
    ids=lambda text: text[:30],
)
def test_a_mistake_is_named_with_its_place_and_remedy(refused, tmp_path, text, complaint):
    (path := tmp_path / "mine.toml").write_text(text, "utf-8")
    message = refused("check", path)
    assert "mine.toml" in message
    assert complaint in message


@pytest.mark.parametrize(
    "line",
    [
        'webhook = "http://discord.example/api/webhooks/1/SECRET"',
        'webhook = "http://127.0.0.1.example/SECRET"',
        'webhook = "SECRET"',
        "webhook = SECRET",
        'webhook = ["https://a/SECRET"]',
        'picture = "https://a/SECRET"',
        "https://a/SECRET",
    ],
)
def test_a_bad_webhook_is_refused_without_being_quoted(refused, tmp_path, line):
    (path := tmp_path / "mine.toml").write_text(f"[discord]\n{line}")
    assert "line 2" in (message := refused("check", path))
    assert "SECRET" not in message


@pytest.mark.parametrize("address", ["https://a.example/SECRET?thread_id=2", "http://[::1]:81/SECRET"])
def test_a_good_webhook_is_kept_and_never_shown(dicetray, tmp_path, address):
    (path := tmp_path / "mine.toml").write_text(f'[discord]\nwebhook = " {address} "')
    assert load_settings(path).discord.webhook.get_secret_value() == address
    assert "SECRET" not in repr(load_settings(path)) + dicetray("check", path).out


def test_colours_and_origins_as_people_type_them(tmp_path):
    (path := tmp_path / "a.toml").write_text(
        'table.gm_colour = "Gray"\npage.origins = ["HTTPS://Vtt.example:443/game"]'
    )
    assert (load_settings(path).table.gm_colour, load_settings(path).page.origins) == ("grey", ("https://vtt.example",))
