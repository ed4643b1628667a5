import shutil
from contextlib import ExitStack, closing
from functools import partial

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from config.files.paths import example_party
from config.settings import Settings
from device.app import LaunchOptions
from device.mock.dice import parse_die
from device.mock.live import LiveRig
from device.mock.thrower import MockThrower
from device.mock.web_routes import add_routes
from device.web.server import serving
from tests.table import seen
from vision.sighting import Throw

PHONE, TV = {"width": 360, "height": 740}, {"width": 1920, "height": 1080}
expect.set_options(timeout=30_000)


class Site:
    """A mock tray that serves its page on a port of its own, with the example party unless told otherwise."""

    def __init__(self, data, example=True, party="", **launch_options):
        if party:
            data.mkdir()
            (data / "party.toml").write_text(party)
        elif example:
            shutil.copytree(example_party("sets").parent, data)
        self._launch_options = launch_options
        self.data, self.port, self.facts = data, 0, []
        self.start()

    def start(self):
        self._parts, said = ExitStack(), []
        options = LaunchOptions(Settings().serving_on(self.port), self.data, **self._launch_options)
        self.rig = LiveRig(options, 1, self.facts.append)
        self._parts.enter_context(closing(self.rig))
        self._parts.enter_context(self.rig.running())
        self._parts.enter_context(
            serving(self.rig.app, said.append, partial(add_routes, self.rig, MockThrower(self.rig, 1)))
        )
        address = httpx.URL(said[0].split()[-1])
        self.port, self.token, self.url = address.port, address.fragment, f"http://127.0.0.1:{address.port}"
        self.anyone, self.gm = (
            self._parts.enter_context(
                httpx.Client(base_url=f"{self.url}/api/v1", headers=headers, trust_env=False, timeout=30)
            )
            for headers in ({}, {"Authorization": f"Bearer {self.token}"})
        )

    def close(self):
        self._parts.close()

    def throw(self, *throws, clear=True):
        for dice in throws:
            with self.rig.input_lock:
                if clear:
                    self.rig.clear()
                self.rig.throw([parse_die(word) for word in dice.split()])
        self.settle()

    def settle(self):
        self.gm.post("/press", json={"revision": -1, "button": "up"})  # refused, but only once the throws are in

    def roll(self, *throws):
        """Each is the faces of the dice that the tray asks for, or words such as d8=3. They skip the camera."""
        for faces in throws:
            words = faces.split()
            if "=" not in faces:
                shapes = self.rig.loop.state.progress.next.pool.shapes
                words = [f"d{sides}={face}" for sides, face in zip(shapes, words, strict=True)]
            self.rig.loop.ask(Throw(seen(" ".join(words)), 960, 540)).result()

    @property
    def view(self):
        return self.gm.get("/gm/view").json()

    def tap(self, *labels):
        for label in labels:
            view = self.view
            index = next(index for index, tap in enumerate(view["taps"]) if tap["label"].startswith(label))
            self.gm.post("/tap", json={"revision": view["revision"], "index": index}).raise_for_status()


@pytest.fixture
def site(tmp_path, request):
    with closing(Site(tmp_path / "data", **getattr(request, "param", {}))) as site:
        yield site


@pytest.fixture(scope="package")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium: apt install chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--no-proxy-server", "--disable-gpu"])


@pytest.fixture
def visit(browser, site):
    """Opens a view in a browser of its own. No script on it may fail."""
    contexts, errors = [], []

    def open_(path, gm=False, size=PHONE, script=""):
        contexts.append(browser.new_context(viewport=size))
        page = contexts[-1].new_page()
        page.on("pageerror", errors.append)
        if script:
            page.add_init_script(script)
        page.goto(f"{site.url}{path}" + f"#{site.token}" * gm)
        return page

    yield open_
    for context in contexts:
        context.close()
    assert not errors
