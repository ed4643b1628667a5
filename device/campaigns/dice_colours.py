"""Learns the colours of the dice that the tray is shown, and keeps them in the data folder."""

import logging
import threading
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, ValidationError

from config.files.text import write_atomically
from device.camera.pipeline import CameraPipeline
from device.errors import TrayError
from device.flow.events import ShownColoursChanged
from device.flow.model.colours import DiceColours
from vision.reading.tint import SAME_TINT, Tint

log = logging.getLogger(__name__)
FILE_NAME = "dice-colours.json"
_MAX_TINTS = 12  # for each owner
_Level = Annotated[int, Field(ge=0, le=255)]


class _File(BaseModel):
    version: Literal[1] = 1
    shown: dict[str, tuple[tuple[_Level, _Level, _Level], ...]]


class ColourStore:
    def __init__(self, data: Path, pipeline: CameraPipeline) -> None:
        self._path, self._pipeline, self._lock = data / FILE_NAME, pipeline, threading.Lock()
        self._newer = False
        self.shown = self._load()

    def _load(self) -> dict[str, tuple[Tint, ...]]:
        try:
            stored = _File.model_validate_json(self._path.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except (OSError, ValidationError) as error:
            self._newer = isinstance(error, ValidationError) and error.errors()[0]["loc"] == ("version",)
            remedy = "upgrade dicetray" if self._newer else "show the tray the dice again"
            log.warning("%s cannot be read, and is not used; %s", self._path, remedy)
            return {}
        return {owner: tuple(Tint(*tint) for tint in tints) for owner, tints in stored.shown.items()}

    def learn(self, owner: str, names: Mapping[str, str]) -> ShownColoursChanged:
        """Take every die on the floor as the owner's. `names` are those of all owners, for the notice."""
        if self._pipeline.latest is None:
            return ShownColoursChanged(self.shown, "No camera")
        dice = self._pipeline.dice_on_floor()
        if not (tints := [die.tint for die in dice if die.tint][:_MAX_TINTS]):
            return ShownColoursChanged(self.shown, "No dice in the tray")
        alike = {other for tint in tints for other in DiceColours(shown=self.shown).owners(tint, SAME_TINT)} - {owner}
        colour = Counter(die.colour for die in dice).most_common(1)[0][0]
        rivals = [name for other, name in names.items() if other in alike]
        return self._save(owner, tints, f"Too alike: {rivals[0]}" if rivals else f"{names[owner]}: {colour} dice")

    def forget(self, owner: str) -> ShownColoursChanged:
        return self._save(owner, [], "Colour forgotten")

    def _save(self, owner: str, tints: list[Tint], notice: str) -> ShownColoursChanged:
        if self._newer:
            raise TrayError(f"{self._path}: its format is newer than this dicetray; upgrade it")
        with self._lock:
            shown = {key: each for key, each in {**self.shown, owner: tuple(tints)}.items() if each}
            write_atomically(self._path, _File(shown=dict(shown)).model_dump_json().encode())
            self.shown = shown
        return ShownColoursChanged(shown, notice)
