"""What the camera's set-up found, kept in the data folder."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import BaseModel, Field, field_validator

from config.files.writing import write_atomically
from device.storage.data_folder import DataFolder
from device.storage.json_file import json_bytes, read_json

Share = Annotated[float, Field(ge=0, le=1)]


class Calibration(BaseModel, frozen=True):
    floor: Annotated[tuple[tuple[Share, Share], ...], Field(min_length=3, max_length=32)] = (
        (0, 0),
        (1, 0),
        (1, 1),
        (0, 1),
    )
    die_width: Annotated[float, Field(ge=0, le=1)] = 0  # a share of the picture's, so it outlasts a change of size

    @field_validator("floor")
    @classmethod
    def _has_room(cls, floor: tuple[tuple[float, float], ...]) -> tuple[tuple[float, float], ...]:
        if abs(sum(a[0] * b[1] - a[1] * b[0] for a, b in zip(floor, floor[1:] + floor[:1], strict=True))) / 2 < 0.02:
            raise ValueError("the outline holds next to nothing; drag its corners apart")
        return floor

    @classmethod
    def load(cls, folder: Path) -> Self | None:
        """None before the first set-up."""
        return read_json(DataFolder(folder).calibration, cls.model_validate)

    def save(self, folder: Path) -> None:
        write_atomically(
            DataFolder(folder).calibration, json_bytes(DataFolder.calibration, self.model_dump(mode="json"))
        )
