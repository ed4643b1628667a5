"""The focus and exposure that were found with dice in the tray. An empty floor gives a camera neither."""

import json
import logging
from pathlib import Path

log = logging.getLogger(__name__)
# Automatic exposure lifts dark felt to mid-grey, which burns pale dice out. So the tray starts at a share of it.
DEFAULT_EXPOSURE = 0.35
_MIN_EXPOSURE, _EXPOSURE_STEP = 0.08, 0.7
_MAX_DIOPTRES = 32


class CameraTuning:
    """An open camera follows `exposure` as it changes. Without a path, nothing outlasts the program."""

    def __init__(self, path: Path | None = None) -> None:
        self._path = path
        self.lens_position = self._stored("lens_position", 0, _MAX_DIOPTRES)  # in dioptres
        self.exposure = self._stored("exposure", _MIN_EXPOSURE, 1) or DEFAULT_EXPOSURE  # a share of the automatic one
        self.wants_search = self.lens_position is None
        self.exposure_locked = False  # set by the open camera; if not, `exposure` has no effect on it

    def _stored(self, key: str, low: float, high: float) -> float | None:
        try:
            value = float(json.loads(self._path.read_bytes())[key]) if self._path else None
        except (OSError, ValueError, LookupError, TypeError):
            return None
        return value if value is not None and low <= value <= high else None

    def reset_exposure(self) -> None:
        self.exposure = DEFAULT_EXPOSURE
        self._save()

    def keep_focus(self, position: float) -> None:
        self.lens_position, self.wants_search = position, False
        self._save()

    def lower_exposure(self) -> bool:
        """By half a stop. False if it is as low as it goes."""
        if self.exposure * _EXPOSURE_STEP < _MIN_EXPOSURE:
            return False
        self.exposure *= _EXPOSURE_STEP
        self._save()
        return True

    def _save(self) -> None:
        try:
            if self._path:  # if it is cut short, both are found again
                stored = {"lens_position": self.lens_position, "exposure": self.exposure}
                self._path.write_text(json.dumps(stored), "utf-8")
        except OSError as error:
            log.warning("%s: not saved (%s); the camera is tuned again at each start", self._path, error.strerror)
