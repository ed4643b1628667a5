import json
import os
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # tests run side by side
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _isolated_home(tmp_path, monkeypatch):
    """No test may read the settings of whoever runs it, write to their journal, or open their browser."""
    monkeypatch.setenv("DICETRAY_CONFIG", str(tmp_path / "home" / "settings.toml"))
    monkeypatch.setenv("DICETRAY_DATA", str(tmp_path / "home" / "data"))
    monkeypatch.setattr("webbrowser.open", lambda address: None)


@pytest.fixture(scope="session")
def corpus():
    if not os.environ.get("DICETRAY_CORPUS"):
        pytest.skip("set DICETRAY_CORPUS to a folder of labelled photos")
    return Path(os.environ["DICETRAY_CORPUS"]).resolve()


@pytest.fixture(scope="session")
def reader():
    from vision.reader import Reader

    return Reader()


@pytest.fixture
def rig(tmp_path):
    """A whole mock tray. `rig.facts` are those it has announced."""
    from config.settings import Settings
    from device.app import LaunchOptions
    from device.mock.rig import Rig

    facts = []
    with closing(Rig(LaunchOptions(Settings(), tmp_path / "data"), 1, facts.append)) as rig:
        rig.facts = facts
        yield rig


@pytest.fixture
def dicetray(capfd):
    """Runs the command, and gives its status and what it printed."""
    from device.cli.main import main

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        out, err = capfd.readouterr()
        records = [json.loads(line) for line in out.splitlines()] if "--json" in arguments else None
        return SimpleNamespace(status=status, out=out, err=err, records=records)

    return run


@pytest.fixture
def refused(dicetray):
    """Runs a command that must end with status 2 and one line, and gives that line."""

    def run(*arguments):
        result = dicetray(*arguments)
        assert (result.status, len(result.err.splitlines())) == (2, 1), result
        return result.err

    return run


@pytest.fixture
def script(tmp_path):
    """Writes a script, and gives the arguments that play it."""

    def write(text, encoding="utf-8"):
        (path := tmp_path / "a scene.txt").write_text(text, encoding)
        return "run", "--mock", "--script", path

    return write


@pytest.fixture
def play(dicetray, script):
    """Plays a script that must pass, and gives its facts."""

    def run(text, *options):
        result = dicetray(*script(text), "--json", *options)
        assert result.status == 0, result.err
        return result.records

    return run
