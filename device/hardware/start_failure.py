"""Puts the reason on the OLED when the service cannot start, since nobody at the table reads its log."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from config.errors import ConfigError
from config.settings import Settings, load_settings
from device.errors import TrayError
from device.flow.screens.view import View
from device.hardware.gpio import pin_factory
from device.hardware.notify import Notifier
from device.hardware.oled import Connector
from device.oled.drawing import draw
from vision.errors import VisionError

SHOWN_SECONDS = 20.0  # then the program ends, and systemd tries again


def _settings(path: Path | None) -> Settings:
    """If the file is what is broken, its board is all that can be taken from it."""
    try:
        return load_settings(path)
    except ConfigError:
        board = path and re.search(r"(?m)^\s*board\s*=\W*(waveshare|loose|none)", path.read_text(errors="replace"))
        return Settings.model_validate({"board": board[1]} if board else {})


def _show(error: Exception, settings: Settings) -> None:
    if settings.board != "none":
        factory = pin_factory(settings.buttons.chip) if settings.oled.link == "spi" else None
        reason = re.sub(r"^/\S*/", "", str(error))  # the screen has no room for a folder
        Connector(settings.oled, factory)().display(draw(View("Cannot start", lines=(reason,))).image)
        time.sleep(SHOWN_SECONDS)


@contextmanager
def showing_failure(settings_path: Path | None) -> Iterator[None]:
    try:
        yield
    except (ConfigError, TrayError, VisionError) as error:
        if Notifier().is_service:
            with suppress(Exception):  # with no OLED either, the log is all that is left
                _show(error, _settings(settings_path))
        raise
