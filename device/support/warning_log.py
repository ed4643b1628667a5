"""Keeps warnings in the data folder, because Raspberry Pi OS loses its own log when the power is cut."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from logging.handlers import RotatingFileHandler

from device.storage.data_folder import DataFolder

MAX_BYTES = 100_000  # in each of two files


class _SyncedHandler(RotatingFileHandler):
    def emit(self, record: logging.LogRecord) -> None:
        super().emit(record)
        with suppress(OSError):
            if self.stream:
                os.fsync(self.stream.fileno())

    def handleError(self, record: logging.LogRecord) -> None:  # noqa: N802
        """A full disk is reported as NOT SAVED, and the warning has gone to standard error too."""


@contextmanager
def keeping_warnings(data: DataFolder) -> Iterator[None]:
    """An exception that ends the block is kept too."""
    handler = _SyncedHandler(data.warnings, maxBytes=MAX_BYTES, backupCount=1, encoding="utf-8", delay=True)
    handler.setLevel(logging.WARNING)
    handler.setFormatter(logging.Formatter("%(asctime)s %(name)s: %(message)s"))
    logging.getLogger().addHandler(handler)
    try:
        yield
    except Exception as error:
        fields = {"name": __name__, "msg": "the tray stopped", "exc_info": (type(error), error, error.__traceback__)}
        handler.handle(logging.makeLogRecord(fields))
        raise
    finally:
        logging.getLogger().removeHandler(handler)
        with suppress(OSError):
            handler.close()


def read_warnings(data: DataFolder) -> str:
    """The oldest first."""
    paths = (data.older_warnings, data.warnings)
    return "".join(path.read_text("utf-8", errors="replace") for path in paths if path.is_file())
