import os
import sys
from collections import defaultdict
from types import SimpleNamespace

import cv2
import pytest

from device.hardware import doctor, gpio
from device.mock.tray_scene import TrayScene
from tests.device.hardware import stand_ins


@pytest.fixture
def pi(tmp_path, monkeypatch):
    """A Pi 5 whose header is chip 4, with an OLED at the second address and a Pi Camera over an empty tray."""
    (folder := tmp_path / "pi").mkdir()
    for name in ("gpiochip0", "gpiochip4"):
        (folder / name).touch()
    (folder / "rpicam-vid").write_text(stand_ins.RPICAM_VID)
    (folder / "rpicam-vid").chmod(0o755)

    def show(picture):
        cv2.imwrite(str(folder / "next.jpg"), picture)
        (folder / "next.jpg").replace(folder / "view.jpg")

    library = stand_ins.lgpio({0: "gpio-brcmstb", 4: "pinctrl-rp1"})
    pi = SimpleNamespace(
        folder=folder, lgpio=library, display=stand_ins.MockDisplay("ssd1306", 0x3D), felt=TrayScene(0), show=show
    )
    show(pi.felt.picture())
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setitem(sys.modules, "lgpio", library)
    monkeypatch.delitem(sys.modules, "gpiozero.pins.lgpio", raising=False)
    monkeypatch.setattr("gpiozero.pins.local.get_pi_revision", lambda: 0xD04170)
    monkeypatch.setattr("gpiozero.pins.local.LocalPiFactory.pins", {})  # which all its factories share
    monkeypatch.setattr("gpiozero.pins.local.LocalPiFactory._reservations", defaultdict(list))
    monkeypatch.setattr("smbus2.SMBus", lambda bus: pi.display)
    monkeypatch.setattr(gpio, "DEV", folder)
    monkeypatch.setattr(doctor, "PATTERN_SECONDS", 0)
    gpio.lgpio.cache_clear()
    yield pi
    pi.display.plugged = True  # for luma's last word at exit
    gpio.lgpio.cache_clear()
