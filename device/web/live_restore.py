"""Restores a backup into a tray that is running, and has every part read its files again."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from config.errors import ConfigError
from device.app import App
from device.camera.calibration import Calibration
from device.campaigns.dice_colours import ColourStore
from device.errors import TrayError
from device.flow.events import CampaignOpened, Notice
from device.flow.state import State
from device.storage.backup import Replaced, replace_data


def restore(app: App, backup: Path) -> Replaced:
    """Play stops only once the backup has been checked and unpacked."""
    return replace_data(app.options.data, backup, _swapping(app))


@contextmanager
def _swapping(app: App) -> Iterator[None]:
    with app.loop.paused():
        try:
            with app.journal.released():
                yield
        finally:  # also after a failure part-way, so that play never goes on from data that is no longer there
            _reload(app)
    app.loop.post(Notice("Backup restored"))


def _reopened(app: App) -> State:
    options = app.options
    try:
        return app.campaigns.start(options.campaign, None, options.party)
    except (ConfigError, TrayError):  # the command line's party may be for another game than the backup's
        return app.campaigns.start(None, None, None)


def _reload(app: App) -> None:
    """Lessons need nothing, since their file is watched."""
    data, before = app.options.data, app.loop.state
    fresh = _reopened(app)
    app.colours.shown = ColourStore(data, app.pipeline).shown
    state = replace(before, play=fresh.play).at(fresh.position)
    state = state.with_screen(number=before.screen.number + 1, revision=before.screen.revision + 1)
    app.restores += 1
    app.loop.state = state.with_status(
        unsaved=(),
        saving_fails=False,
        campaigns=fresh.status.campaigns,
        colours=replace(before.status.colours, shown=app.colours.shown),
    )
    for listener in app.loop.listeners:
        listener(app.loop.state, CampaignOpened(fresh.play))
    app.settings_store.reload_overrides()
    if (calibration := Calibration.load(data) or Calibration()) != app.pipeline.calibration:
        app.pipeline.set_calibration(calibration)
