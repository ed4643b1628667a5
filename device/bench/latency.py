"""How soon the whole tray answers, and how much memory it holds. It runs on mock hardware, with data of its own."""

import socket
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from itertools import cycle
from pathlib import Path
from queue import SimpleQueue
from urllib.parse import urlsplit

from config.files.paths import example_party
from config.settings import Settings
from device.app import LaunchOptions
from device.bench import history, house_odds
from device.bench.metrics import Metric, milliseconds, p95, resident_megabytes
from device.flow.events import Button, Press
from device.flow.facts import Fact
from device.flow.machine import advance
from device.flow.screens.router import screen_of
from device.mock.live import LiveRig
from device.mock.rig import Rig
from device.mock.thrower import Thrower
from device.mock.tray_scene import DIE_PX
from device.web.server import serving
from rules.dice import Pool
from rules.sets.odds import odds

_PRESSES, _PAGES = 60, 20


def _options(folder: Path) -> LaunchOptions:
    return LaunchOptions(Settings().serving_on(0), folder, example_party("sets"))


def _memory(folder: Path, throws: int, facts: list[Fact]) -> Iterator[Metric]:
    def keep_one(fact: Fact) -> None:
        facts[:] = [fact]

    with closing(Rig(_options(folder), 0, keep_one)) as rig, serving(rig.app, lambda address: None):
        thrower, sizes, scenes, empty = Thrower(rig, 0), [], [], rig.felt.picture()
        for pool in [Pool(d6=2, d10=3), Pool(d8=4)] * 5:  # rendered once, since that takes longer than reading
            thrower.throw(pool)
            scenes.append([empty, *[rig.felt.picture()] * 5])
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
        rig = parts.enter_context(closing(LiveRig(_options(folder), 0, on_screen=lambda screen: shown.put(None))))
        parts.enter_context(rig.running())
        parts.enter_context(serving(rig.app, addresses.append))
        Thrower(rig, 0).throw(Pool(d6=5, d10=5))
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

        pages = [parts.enter_context(_page(urlsplit(addresses[0].split()[-1]).port or 0)) for _ in range(_PAGES + 1)]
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


def _page(port: int) -> socket.socket:
    page = socket.create_connection(("127.0.0.1", port), timeout=5)
    page.sendall(b"GET /api/v1/events HTTP/1.1\r\nHost: localhost\r\n\r\n")
    while b"data:" not in page.recv(1_000_000):
        pass
    return page


def measure(throws: int) -> Iterator[Metric]:
    facts: list[Fact] = []
    with tempfile.TemporaryDirectory() as folder:
        yield from _memory(Path(folder, "memory"), throws, facts)
        yield from _presses(Path(folder, "presses"))
        yield from history.measure(Path(folder, "journal"), facts[0])
    computing = milliseconds(lambda: odds(Pool(7, 7, 6), Pool(6, 7, 7), zero_is_best=False))
    yield Metric("odds", "Exact odds for 20 mixed dice a side", computing, most=200)
    yield house_odds.measure()
