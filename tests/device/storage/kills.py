"""Kills a process at each point in turn at which it touches a file."""

import os
import shutil
import signal
import sys
from contextlib import closing
from itertools import count

from config.settings import load_settings
from config.settings.store import SettingsStore
from device.campaigns.service import CampaignService
from device.storage import migrations
from device.storage.data_folder import DataFolder
from device.storage.journal import queries
from device.storage.journal.writer import Journal

_EVENTS = {"open", "os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.link", "sqlite3.connect"}


def _run_until(point, folder, job):
    """In a child process. False if the job ended before that point."""
    if not (child := os.fork()):
        try:
            points = count()

            def on_event(event, arguments):
                changes = event in _EVENTS and (event != "open" or arguments[2] & (os.O_WRONLY | os.O_RDWR))
                if changes and next(points) == point:
                    os.kill(os.getpid(), signal.SIGKILL)

            job(folder, lambda: sys.addaudithook(on_event))
            os._exit(0)
        finally:
            os._exit(1)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, -signal.SIGKILL)
    return bool(status)


def kill_everywhere(original, job, look, step=1):
    """`job(folder, arm)` calls `arm` where the kills are to begin. Returns the number of kills.

    After each, `look(folder)` must give what it does before the job or after it, and both must be seen.
    """
    work = original.with_name("work")

    def fresh():
        shutil.rmtree(work, ignore_errors=True)
        return shutil.copytree(original, work)

    old = look(fresh())
    assert not _run_until(-1, fresh(), job)
    new, found = look(work), []
    for point in count(0, step):
        if not _run_until(point, fresh(), job):
            break
        found.append(look(work))
        assert found[-1] in (old, new), point
    assert old in found
    assert new in found
    return len(found)


def start(folder):
    """The campaign service of a tray that starts here, with `settings.toml` and `data/`. Close its journal."""
    data, path = DataFolder(folder / "data"), folder / "settings.toml"
    journal, settings = Journal(data.path), load_settings(path)
    migrations.upgrade(data, settings)
    store = SettingsStore(path, data.settings_changes, settings)
    store.reload()
    service = CampaignService(data, journal, store)
    return journal, store, service, service.start(None, None, None)


def what_a_tray_finds(folder):
    journal, store, service, state = start(folder)
    with closing(journal):
        data = DataFolder(folder / "data")
        return {
            "trouble": (journal.notice, state.screen.notice),
            "play": (state.play.campaign, state.notes, state.position, state.game.house_rules),
            "party": service.party_loader.file.party,
            "settings": store.settings,
            "history": {each: list(queries.read_history(data.path, each.name)) for each in service.all()},
            "camera": data.calibration.exists() and data.calibration.read_bytes(),
        }
