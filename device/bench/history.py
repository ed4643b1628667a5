"""What a very long campaign costs: opening it, its statistics and its history."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

from config.files.paths import example_party
from config.settings import Settings
from device.app import LaunchOptions
from device.bench.metrics import Metric, cpu_milliseconds, resident_megabytes
from device.errors import TrayError
from device.flow.facts import Fact
from device.flow.state import MAX_UNDOS
from device.mock.rig import Rig
from device.storage.journal.writer import Journal
from device.web.server import serving

_FACTS, _BATCH = 100_000, 1000


def _fetch(address: str, path: str, on_chunk: Callable[[], None] = lambda: None) -> None:
    url = urlsplit(address)
    with closing(HTTPConnection(url.netloc, timeout=600)) as connection:
        connection.request("GET", f"/api/v1{path}", headers={"Authorization": f"Bearer {url.fragment}"})
        if (response := connection.getresponse()).status != 200:
            raise TrayError(f"the bench's own tray answered {response.status} to {path}")
        while response.read(1 << 18):
            on_chunk()


def measure(folder: Path, fact: Fact) -> Iterator[Metric]:
    """The campaign is `fact`, again and again."""
    with closing(Journal(folder)) as journal:
        for first in range(1, _FACTS, _BATCH):  # or else the memory freed here would hide what /history takes
            journal.commit("main", "sets", [replace(fact, number=first + n) for n in range(_BATCH)], "")
    with closing(Journal(folder)) as journal:
        opening = cpu_milliseconds(lambda: journal.load("main", MAX_UNDOS))
    yield Metric("journal", f"Opening a journal of {_FACTS:,} facts", opening, most=1000)

    options = LaunchOptions(Settings().serving_on(0), folder, example_party("sets"))
    with closing(Rig(options, 0)) as rig, serving(rig.app, lambda address: None):
        rig.wait(0)
        address, sizes = rig.loop.state.status.capabilities.address, [resident_megabytes()]
        _fetch(address, "/history", lambda: sizes.append(resident_megabytes()))
        yield Metric("history_memory", "Memory that /history adds, for all of them", max(sizes) - sizes[0], "MB", 30)
        counting = cpu_milliseconds(lambda: _fetch(address, "/stats"))
        yield Metric("stats_first", "Counting all of them for /stats, which is done once", counting)
        rig.app.journal.commit("main", "sets", [replace(fact, number=_FACTS + 1)], "")
        yield Metric(
            "stats", "/stats after one more roll", cpu_milliseconds(lambda: _fetch(address, "/stats")), most=500
        )
