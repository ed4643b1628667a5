import json
import os
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _a_home_of_its_own(tmp_path, monkeypatch):
    """No test may read the settings of whoever runs it, or write to their journal."""
    monkeypatch.setattr("platformdirs.user_config_path", lambda *a, **k: tmp_path / "home" / "config")
    monkeypatch.setattr("platformdirs.user_data_path", lambda *a, **k: tmp_path / "home" / "data")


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
    from device.mock.rig import Rig
    from device.setup import Setup

    facts = []
    with closing(Rig(Setup(Settings(), tmp_path / "data"), 1, facts.append)) as rig:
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
