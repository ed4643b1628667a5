"""How people reach the page: over the hotspot, without an OLED, and where it is local."""

import json
from contextlib import closing

import cv2
import numpy as np

from config.settings import Settings
from device.app import LaunchOptions
from device.flow.events import GmUrlChanged
from device.mock.rig import Rig
from device.oled.drawing import draw
from device.web.server import serving
from tests.table import Table

HOTSPOT = {"name": "dicetray-k7m2", "password": "p4ssw0rdp4ssw0", "address": "127.0.0.1"}


def test_the_doctor_does_not_miss_parts_that_the_tray_does_without(pi, dicetray, tmp_path):
    pi.display.plugged = False
    (config := tmp_path / "settings.toml").write_text("board = 'none'")
    assert dicetray("doctor", "--config", config).status == 0


def scan(view):
    picture = np.asarray(draw(view).image.convert("L").crop((0, 0, 64, 64)).resize((512, 512), 0))
    return cv2.QRCodeDetector().detectAndDecode(np.pad(picture, 48, constant_values=255))[0]


def test_the_oled_offers_the_hotspot_while_it_is_up(tmp_path):
    def join_code(address):
        (tmp_path / "hotspot.json").write_text(json.dumps(HOTSPOT | {"address": address}))
        options = LaunchOptions(Settings().serving_on(0), tmp_path / "data", settings_path=tmp_path / "settings.toml")
        with closing(Rig(options, 0)) as rig, serving(rig.app, lambda address: None):
            rig.wait(0)
            return rig.loop.state.status.capabilities.hotspot

    assert join_code("192.0.2.7") == ""  # an address that this machine does not have
    table = Table().send(GmUrlChanged("http://10.42.0.1:8610/gm#" + "a" * 20, join_code("127.0.0.1")))
    table.menu("The tray", "Join the Wi-Fi")
    assert scan(table.view) == "WIFI:T:WPA;S:dicetray-k7m2;P:p4ssw0rdp4ssw0;;"
    assert HOTSPOT["password"] not in table.screen
    assert scan(table.press("ok").view).startswith("http://10.42.0.1:8610/gm#")


def test_where_the_page_is_local_the_oled_says_how_to_open_it():
    table = Table().send(GmUrlChanged("http://127.0.0.1:8610/gm#" + "a" * 20)).menu("The tray", "GM's page")
    assert not table.view.code
    assert 'listen = "network" under [page] in the settings, and restart' in table.screen


def test_the_address_command_gives_the_way_in_without_an_oled(dicetray, refused, tmp_path):
    (config := tmp_path / "settings.toml").write_text("[page]\nlisten = 'network'")
    (tmp_path / "hotspot.json").write_text(json.dumps(HOTSPOT))
    options = ("address", "--config", config, "--data", tmp_path)
    assert "start it once" in refused(*options)
    (tmp_path / "page-token").write_text("t" * 20)
    assert dicetray(*options, "--json").records == [{"url": f"http://127.0.0.1:8610/gm#{'t' * 20}", "hotspot": HOTSPOT}]
    assert "t" * 20 not in dicetray(*options, "--renew").out + (tmp_path / "page-token").read_text()
    assert all(part in dicetray(*options).out for part in ("█", HOTSPOT["password"]))
