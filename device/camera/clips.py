"""Keeps the clips that "That was wrong" saves, in the data folder."""

import re
import threading
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel

from config.files.writing import write_atomically
from device.camera.pipeline import CameraPipeline
from device.flow.events import Event, GmColourChanged, LearntThrowersChanged, Notice, ShownColoursChanged
from device.flow.model.learnt import LearntThrowers
from device.flow.screens.router import screen_of
from device.flow.state import State
from device.storage.data_folder import DataFolder
from vision.reading.tint import Tint
from vision.tracking.clip import SUFFIX, Clip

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
        if self._pipeline.recorder.is_empty:
            return None
        view = screen_of(state.close_overlays()).view
        report = {
            "screen": [line for line in (view.title, view.headline, *view.lines) if line],
            "pools": {key: list(map(asdict, entry.dice)) for key, entry in state.action.entries.items()},
            "colours": _colours(state),
        }
        ids = {die.id for entry in state.action.entries.values() for die in entry.dice}
        clip = self._pipeline.recorder.clip(report, self._pipeline.reader.lessons, ids)
        with self._lock:
            older = self.paths()
            number = _number(older[0]) + 1 if older else 1
            path = self._folder / f"{number:04}-{datetime.now().astimezone():%Y-%m-%d-%H%M}{SUFFIX}"
            write_atomically(path, clip, make_folder=True)
            for old in older[MAX_CLIPS - 1 :]:
                old.unlink(missing_ok=True)
        return path

    def save_with_notice(self, state: State) -> Notice:
        path = self.save(state)
        return Notice(f"Clip {_number(path)} saved" if path else "No camera")


class _KnownDie(NamedTuple):
    sides: int | None
    colour: str | None
    tint: Tint | None
    came_from: float | None


def _colours(state: State) -> dict[str, Any]:
    declared, learnt = state.status.colours, state.play.learnt
    gms, others = (
        [[_KnownDie(die.sides, die.colour, die.tint, die.came_from) for die in dice] for dice in pools]
        for pools in (learnt.gm_pools, learnt.other_pools)
    )
    return _Colours(gm_colour=declared.gm_colour, shown=declared.shown, gm_pools=gms, other_pools=others).model_dump()


class _Colours(BaseModel):
    """What the tray knew of whose dice are which."""

    gm_colour: str
    shown: Mapping[str, tuple[Tint, ...]]
    gm_pools: Sequence[Sequence[_KnownDie]] = ()
    other_pools: Sequence[Sequence[_KnownDie]] = ()


def colour_events(clip: Clip) -> list[Event]:
    """They make a tray know the dice's colours as the one did that saved the clip."""
    if (known := clip.reported("colours", _Colours.model_validate)) is None:
        return []
    learnt = LearntThrowers(tuple(known.gm_pools), tuple(known.other_pools))
    return [GmColourChanged(known.gm_colour), ShownColoursChanged(known.shown, ""), LearntThrowersChanged(learnt)]


def _number(path: Path) -> int:
    return int(path.name.partition("-")[0])
