"""What the camera's set-up found, kept in the data folder."""

import logging
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, ValidationError, field_validator

from config.files.text import write_atomically
from device.errors import TrayError

log = logging.getLogger(__name__)
FILE_NAME = "camera.json"
Share = Annotated[float, Field(ge=0, le=1)]


class Calibration(BaseModel, frozen=True):
    version: Literal[1] = 1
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
        path = folder / FILE_NAME
        try:
            return cls.model_validate_json(path.read_bytes())
        except ValidationError as errors:
            if errors.errors()[0]["loc"] == ("version",):
                raise TrayError(f"{path}: its format is newer than this dicetray; upgrade it") from None
            log.warning("%s is damaged, and is not used; set the camera up again", path)
        except (FileNotFoundError, NotADirectoryError):
            pass
        return None

    def save(self, folder: Path) -> None:
        write_atomically(folder / FILE_NAME, self.model_dump_json().encode())
