"""How soon the whole tray answers, and how much memory it holds. It runs on mock hardware, with data of its own."""

import select
import socket
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPConnection
from itertools import cycle
from pathlib import Path
from queue import SimpleQueue
from urllib.parse import urlsplit

import numpy as np

from config.files.paths import example_party
from config.settings import Settings
from device.app import App, LaunchOptions
from device.bench import history, house_odds
from device.bench.metrics import Metric, milliseconds, p95, resident_megabytes
from device.flow.events import Button, Press
from device.flow.facts import Fact
from device.flow.machine import advance
from device.flow.screens.router import screen_of
from device.mock.live import LiveRig
from device.mock.rig import Rig
from device.mock.thrower import MockThrower
from device.mock.tray_scene import DIE_PX
from device.web.server import serving
from rules.dice import Pool
from rules.sets.odds import odds

_PRESSES, _PAGES, _PHONES = 60, 20, 8
_ATTRIBUTES = "attributes = { Strength = 4, Edge = 4, Insight = 4 }"


def _options(folder: Path, party: Path | None = None) -> LaunchOptions:
    return LaunchOptions(Settings().serving_on(0), folder, party or example_party("sets"))


def _large_party(folder: Path) -> Path:
    """The example party, and enough more characters for each phone to have its own."""
    more = (f'[[character]]\nid = "p{n}"\nname = "Player {n}"\n{_ATTRIBUTES}\n' for n in range(_PHONES))
    (path := folder / "large-party.toml").write_text(
        "\n".join((example_party("sets").read_text("utf-8"), *more)), "utf-8"
    )
    return path


def _memory(folder: Path, throws: int, facts: list[Fact]) -> Iterator[Metric]:
    def keep_one(fact: Fact) -> None:
        facts[:] = [fact]

    with closing(Rig(_options(folder), 0, keep_one)) as rig, serving(rig.app, lambda address: None):
        thrower, sizes, scenes, empty = MockThrower(rig, 0), [], [], rig.felt.picture()
        hand = rig.felt.picture(hand_at=np.array([480, 270]))  # which sweeps up the last throw
        for pool in [Pool(d6=2, d10=3), Pool(d8=4)] * 5:  # rendered once, since that takes longer than reading
            thrower.throw(pool)
            scenes.append([hand, *[empty] * 4, *[rig.felt.picture()] * 5])
        for count, scene in zip(range(throws), cycle(scenes)):
            rig.film(scene)
            if count % 2:
                rig.press(Button.OK)
            sizes.append(resident_megabytes())
    if any(sizes):
        yield Metric("memory", f"Memory with the page served, at most, over {throws} throws", max(sizes), "MB", 250)
        yield Metric("memory_growth", "Its growth over the second half", sizes[-1] - sizes[throws // 2], "MB")


def _presses(folder: Path) -> Iterator[Metric]:
    shown, addresses, stop = SimpleQueue[None](), list[str](), threading.Event()
    with ExitStack() as parts:
        options = _options(folder, _large_party(folder.parent))
        rig = parts.enter_context(closing(LiveRig(options, 0, on_screen=lambda screen: shown.put(None))))
        parts.enter_context(rig.running())
        parts.enter_context(serving(rig.app, addresses.append))
        MockThrower(rig, 0).throw(Pool(d6=5, d10=5))
        picture, buttons = rig.felt.picture(), cycle((Button.UP, Button.DOWN))

        def press(listeners: list[socket.socket]) -> float:
            time.sleep(0.03)
            while not shown.empty():
                shown.get()
            began = time.perf_counter()
            with rig.input_lock:
                rig.press(next(buttons))
            shown.get(timeout=5)
            for listener in listeners:
                listener.recv(1_000_000)
            return (time.perf_counter() - began) * 1000

        def keep_reading() -> None:
            while not stop.is_set():
                rig.reader.read(picture, DIE_PX)

        (reading := threading.Thread(target=keep_reading)).start()
        try:
            busy = p95(press([]) for _ in range(_PRESSES))
        finally:
            stop.set()
            reading.join()
        yield Metric(
            "press_to_display", "A press to the display driver while dice are read, 95th percentile", busy, most=30
        )

        port = urlsplit(addresses[0].split()[-1]).port or 0
        alone = p95(press([]) for _ in range(_PRESSES))
        yield Metric("press_no_phones", "A press to the display driver with no phones, 95th percentile", alone)
        with _phones(rig.app, port):
            crowded = p95(press([]) for _ in range(_PRESSES))
        about = f"The same with {_PHONES} players' phones, beside one that floods and one that is stalled"
        yield Metric("press_with_phones", about, crowded, most=30)

        pages = [parts.enter_context(_stream(port, "/events")) for _ in range(_PAGES + 1)]
        pages.pop().setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)  # this one never reads again
        spread = p95(press(pages) for _ in range(_PRESSES))
        yield Metric(
            "press_to_pages",
            f"A press to {_PAGES} pages, beside one that is stalled, 95th percentile",
            spread,
            most=100,
        )
        state = rig.loop.state
        deciding = p95(
            milliseconds(lambda: screen_of(advance(state, Press(Button.UP, state.screen.number))[0]))
            for _ in range(_PRESSES)
        )
        yield Metric("press", "Deciding a press, before its commit, 95th percentile", deciding, most=10)


def _stream(port: int, path: str, token: str = "") -> socket.socket:
    page = socket.create_connection(("127.0.0.1", port), timeout=5)
    page.sendall(f"GET /api/v1{path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n\r\n".encode())
    while b"data:" not in page.recv(1_000_000):
        pass
    return page


@contextmanager
def _phones(app: App, port: int) -> Iterator[None]:
    tokens = [app.player_tokens.invite(app.campaign, each.id).token for each in app.loop.state.game.party.characters]
    stop = threading.Event()

    def read(streams: list[socket.socket]) -> None:
        while not stop.is_set():
            for ready in select.select(streams, [], [], 0.1)[0]:
                ready.recv(1_000_000)

    def flood() -> None:
        with closing(HTTPConnection("127.0.0.1", port, timeout=5)) as connection, suppress(OSError):
            while not stop.is_set():
                headers = {"Authorization": f"Bearer {tokens[0]}"}
                connection.request("POST", "/api/v1/player/tap", '{"revision": 0, "index": 0}', headers)
                connection.getresponse().read()

    with ExitStack() as parts:
        stalled, *streams = (
            parts.enter_context(_stream(port, "/player/events", token)) for token in tokens[: _PHONES + 1]
        )
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
        for thread in (threading.Thread(target=read, args=[streams]), threading.Thread(target=flood)):
            thread.start()
            parts.callback(thread.join)
        parts.callback(stop.set)
        yield


def measure(throws: int) -> Iterator[Metric]:
    facts: list[Fact] = []
    with tempfile.TemporaryDirectory() as folder:
        yield from _memory(Path(folder, "memory"), throws, facts)
        yield from _presses(Path(folder, "presses"))
        yield from history.measure(Path(folder, "journal"), facts[0])
    computing = milliseconds(lambda: odds(Pool(7, 7, 6), Pool(6, 7, 7), zero_is_best=False))
    yield Metric("odds", "Exact odds for 20 mixed dice a side", computing, most=200)
    yield house_odds.measure()
