"""`dicetray run` and `dicetray doctor` through gpiozero, luma and a child process, with stand-ins under those."""

import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from config.settings import Settings
from device.app import App
from device.flow.events import Button
from device.flow.screens.router import screen_of
from device.flow.screens.view import View
from device.hardware import pi as running
from device.hardware.gpio import pin_factory
from device.hardware.oled import Connector
from device.mock.dice import parse_die
from device.oled.drawing import draw
from tests.device.hardware.stand_ins import MockDisplay
from tests.waiting import eventually


@pytest.mark.parametrize("driver", ["ssd1306", "sh1106"])
@pytest.mark.parametrize("link", ["i2c", "spi"])
def test_the_bytes_on_the_bus_are_the_picture(pi, driver, link):
    pi.display = display = MockDisplay(driver)
    pi.lgpio.spi_write.side_effect = lambda handle, words: (display.data if pi.lgpio.levels[24] else display.command)(
        words
    )
    image = draw(View("Check", "GM WINS", ("margin 2",))).image
    Connector(Settings(oled={"driver": driver, "link": link}).oled, pin_factory(-1))().display(image)
    assert (display.lit, display.image.tobytes()) == (True, image.tobytes())


def test_the_header_is_found_by_its_label(pi):
    assert pin_factory(-1).chip == 4


def test_an_evening_on_the_pi(pi, dicetray, tmp_path, monkeypatch):
    apps, handlers = [], {}
    monkeypatch.setattr(running, "App", lambda *a, **k: apps.append(App(*a, **k)) or apps[0])
    monkeypatch.setattr(signal, "signal", handlers.__setitem__)
    monkeypatch.setenv("NOTIFY_SOCKET", f"@{tmp_path}")
    monkeypatch.setenv("WATCHDOG_USEC", "2000000")
    (config := tmp_path / "settings.toml").write_text("[bridge]\nport = 'off'")

    def shows(words):
        def on_the_display():
            drawn = draw(screen_of(apps[0].loop.state).view)
            return words in " ".join(drawn.words) and drawn.image.tobytes() == pi.display.image.tobytes()

        eventually(lambda: apps and on_the_display())
        apps[0].loop.panel.wait()

    def press(button, until=None):
        pin, before = Settings().buttons.pins[button.value], apps[0].loop.state.screen.revision
        pi.lgpio.set(pin, 0)
        if until:
            shows(until)
        pi.lgpio.set(pin, 1)
        eventually(lambda: apps[0].loop.state.screen.revision != before)

    def throw(*dice):
        *_, picture = pi.felt.throw([parse_die(die) for die in dice])
        pi.show(picture)

    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd, ThreadPoolExecutor(1) as thread:
        systemd.bind(f"\0{tmp_path}")
        systemd.settimeout(60)
        throw("d6=1", "d8=2", "d10=3")
        run = thread.submit(dicetray, "run", "--port", 0, "--config", config, "--json")
        try:
            assert [systemd.recv(99), systemd.recv(99)] == [b"READY=1", b"WATCHDOG=1"]
            shows("Set-up 1 of 2")
            press(Button.OK)
            shows("Sees 3")
            press(Button.OK)
            shows("Camera set up")
            assert "--gain 1.000 --awbgains 1.9,1.6 --lens-position 3.5" in (pi.folder / "runs").read_text()
            assert 0.02 < apps[0].pipeline.calibration.floor[0][0] < 0.98

            press(Button.UP)
            (pi.folder / "view.jpg").unlink()
            shows("No camera")
            pi.show(pi.felt.picture())
            shows("Quick check")
            eventually(lambda: apps[0].pipeline.latest is not None and apps[0].pipeline._watching)
            throw("d6=4", "d6=4")
            shows("2x4")

            pi.display.plugged = False
            eventually(lambda: "oled" in apps[0].loop.state.status.broken)
            time.sleep(1)  # any sooner, and this die would join the player's
            throw("d8=7")
            pi.display.power_up()
            pi.display.plugged = True
            shows("PLAYER WINS")
            press(Button.OK)
            shows("Confirmed")

            press(Button.OK, until="Menu")
            for button in (Button.UP, Button.OK, Button.UP, Button.OK):
                press(button)
            shows("Switch off?")
            press(Button.OK)
            result = run.result(60)
        finally:
            handlers[signal.SIGTERM]()
    assert (result.status, result.records[0]["margin"], pi.display.lit) == (running.POWER_OFF, 2, False)


def findings(result):
    return {record["part"]: record["ok"] or record["advice"] for record in result.records}


def test_the_doctor_passes_a_sound_tray_that_has_no_pico(pi, dicetray):
    result = dicetray("doctor", "--json")
    found = findings(result)
    assert "none is needed" in found.pop("bridge")
    assert (result.status, found) == (0, dict.fromkeys(("camera", "oled", "buttons", "model", "storage"), True))


def test_the_doctor_says_what_is_wrong(pi, dicetray, tmp_path):
    (pi.folder / "view.jpg").unlink()
    pi.display.plugged, pi.lgpio.levels[6] = False, 0
    (config := tmp_path / "settings.toml").write_text(f"[camera]\nsource = 'pi'\n[bridge]\nport = '{tmp_path}/pico'")
    (tmp_path / "journal.sqlite").write_text("rubbish" * 99)
    result = dicetray("doctor", "--json", "--config", config, "--data", tmp_path)
    found = findings(result)
    assert result.status == 1
    for part, advice in {
        "camera": "check its cable",
        "oled": "0x3C or 0x3D",
        "buttons": "ok on pin 6",
        "bridge": "dicetray flash",
        "storage": "restore a backup",
    }.items():
        assert advice in found[part]


def test_the_panel_sleeps_and_the_press_that_wakes_it_does_nothing_else(rig):
    rig.wait(601)
    assert not rig.display.lit
    before = rig.loop.state.play
    rig.press(Button.UP)
    assert (rig.display.lit, rig.loop.state.play) == (True, before)
    rig.wait(601)
    rig.throw([parse_die("d6=2")])
    assert "1x2" in rig.words


def test_a_service_that_cannot_start_says_why_on_the_oled(pi, refused, tmp_path, monkeypatch):
    monkeypatch.setenv("NOTIFY_SOCKET", f"@{tmp_path}")
    monkeypatch.setattr("device.hardware.start_failure.SHOWN_SECONDS", 0)
    (config := tmp_path / "settings.toml").write_text("[page]\nport = 'eighty'")
    reason = refused("run", "--config", config).strip().partition(f"{tmp_path}/")[2]
    assert reason.startswith("settings.toml")
    assert pi.display.image.tobytes() == draw(View("Cannot start", lines=(reason,))).image.tobytes()
