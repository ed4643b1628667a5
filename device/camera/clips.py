"""Keeps the clips that "That was wrong" saves, in the data folder."""

import re
import threading
from dataclasses import asdict
from datetime import datetime
from pathlib import Path

from config.files.writing import write_atomically
from device.camera.pipeline import CameraPipeline
from device.flow.events import Notice
from device.flow.screens.router import screen_of
from device.flow.state import State
from device.storage.data_folder import DataFolder
from vision.tracking.clip import SUFFIX

MAX_CLIPS = 10
_NAME = re.compile(r"([0-9]{4,9})-[0-9-]{15}" + re.escape(SUFFIX))  # numbered, since a Pi's clock can be wrong


class ClipStore:
    def __init__(self, data: Path, pipeline: CameraPipeline) -> None:
        self._folder, self._pipeline, self._lock = DataFolder(data).clips, pipeline, threading.Lock()

    def paths(self) -> list[Path]:
        """The newest first."""
        return sorted((path for path in self._folder.glob("*") if _NAME.fullmatch(path.name)), key=_number)[::-1]

    def save(self, state: State) -> Path | None:
        """None if the camera has seen nothing yet. The oldest clips make room."""
        if (recorder := self._pipeline.recorder) is None:
            return None
        view = screen_of(state.close_overlays()).view
        report = {
            "screen": [line for line in (view.title, view.headline, *view.lines) if line],
            "pools": {key: list(map(asdict, entry.dice)) for key, entry in state.action.entries.items()},
        }
        with self._lock:
            older = self.paths()
            number = _number(older[0]) + 1 if older else 1
            path = self._folder / f"{number:04}-{datetime.now().astimezone():%Y-%m-%d-%H%M}{SUFFIX}"
            write_atomically(path, recorder.clip(report), make_folder=True)
            for old in older[MAX_CLIPS - 1 :]:
                old.unlink(missing_ok=True)
        return path

    def save_with_notice(self, state: State) -> Notice:
        path = self.save(state)
        return Notice(f"Clip {_number(path)} saved" if path else "No camera")


def _number(path: Path) -> int:
    return int(path.name.partition("-")[0])
