"""A laptop that runs the real tray, and a phone for its camera."""

import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from types import SimpleNamespace

import cv2
import httpx
import pytest

from device.app import App
from device.hardware import gpio
from device.hardware import pi as running
from device.mock.tray_scene import TrayScene
from tests.device.hardware.phone_stand_in import Phone
from tests.waiting import eventually
from vision.cameras import stream


class Laptop(SimpleNamespace):
    """`gm` calls the page's API. Once the tray has stopped, `result` is what the command printed."""

    @property
    def view(self):
        return self.gm.get("/gm/view").json()

    @property
    def camera(self):
        return self.gm.get("/camera").json()

    def confirm(self):
        eventually(lambda: self.view["verdict"])
        eventually(lambda: self.gm.post("/press", json={"revision": self.view["revision"], "button": "ok"}).is_success)
        eventually(lambda: self.app.loop.state.play.fact_count)

    def photograph(self, picture):
        return self.gm.post("/photo", content=cv2.imencode(".jpg", picture)[1].tobytes())


@pytest.fixture
def laptop(dicetray, tmp_path, monkeypatch):
    monkeypatch.setattr(gpio, "DEV", tmp_path)
    monkeypatch.setenv("BROWSER", "any")

    @contextmanager
    def run(*options):
        apps, handlers, opened = [], {}, []
        monkeypatch.setattr(running, "App", lambda *a, **k: apps.append(App(*a, **k)) or apps[0])
        monkeypatch.setattr(signal, "signal", handlers.__setitem__)
        monkeypatch.setattr("webbrowser.open", opened.append)
        with ThreadPoolExecutor(1) as thread:
            command = thread.submit(dicetray, "run", "--port", 0, "--data", tmp_path / "data", "--json", *options)
            eventually(lambda: opened or (command.done() and pytest.fail(str(command.result()))))
            url = httpx.URL(opened[0])
            headers = {"Authorization": f"Bearer {url.fragment}"}
            try:
                with httpx.Client(
                    base_url=f"http://127.0.0.1:{url.port}/api/v1", headers=headers, trust_env=False, timeout=60
                ) as gm:
                    yield (tray := Laptop(app=apps[0], gm=gm, url=url))
            finally:
                handlers[signal.SIGTERM]()
            tray.result = command.result(60)

    return run


@pytest.fixture
def phone(monkeypatch):
    monkeypatch.setattr(stream, "OPEN_SECONDS", 1)
    with closing(Phone(TrayScene(0).picture(), login=f"gm:{Phone.PASSWORD}")) as phone:
        yield phone
