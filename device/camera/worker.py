"""Watches a live camera from a thread of its own, and tells the tray of throws and of the camera's loss."""

import logging
import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing

from config.settings import Camera
from config.settings.camera_source import NO_CAMERA, is_stream
from config.settings.store import SettingsStore
from device.camera.setup import CameraSetup
from device.camera.sources import camera_frames, is_video_file
from device.flow.events import Event, PartStatus
from vision.cameras.exposure import LightDrift, has_burnt_die
from vision.cameras.stream import OPEN_SECONDS
from vision.errors import VisionError
from vision.watcher import Frame

log = logging.getLogger(__name__)
_RETRY_SECONDS = 0.5
_EXPOSURE_SECONDS = 1.0  # between looks for burnt dice, so that the last step has taken effect


class CameraWorker:
    def __init__(
        self,
        store: SettingsStore,
        setup: CameraSetup,
        post: Callable[[Event], None],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        """The camera is opened again when its settings change."""
        self._store, self._setup, self._post, self._clock = store, setup, post, clock
        self._pipeline, self._tuning = setup.pipeline, setup.tuning
        setup.has_worker = True
        self._stop = threading.Event()
        self._working = True
        self._view: object = None  # the source and the frame's size, while they stay the same
        self._thread = threading.Thread(target=self._watch, name="camera", daemon=True)
        self._thread.start()

    def _watch(self) -> None:
        failed = None
        while not self._stop.is_set():
            camera = self._store.settings.camera
            if self._pipeline.refocus_requested:
                self._tuning.wants_search = True
                self._pipeline.restart()
            try:
                with closing(self._frames(camera)) as frames:
                    self._follow(camera, frames)
            except Exception as error:  # whatever went wrong, the table must hear that nobody is watching
                if self._working or camera != failed:
                    log.warning("%s", error, exc_info=not isinstance(error, VisionError))
                failed = camera
                self._pipeline.camera_lost()
                self._report(str(error), working=False)
                self._stop.wait(_RETRY_SECONDS)

    def _frames(self, camera: Camera) -> Generator[Frame, None, None]:
        """With no camera, or at a video's end, it waits for other settings."""
        if camera.source.casefold() == NO_CAMERA:
            self._pipeline.camera_lost()
            self._report(working=True)
        else:
            for frame in camera_frames(camera, self._tuning):
                yield Frame(frame.picture, frame.time + self._clock() - time.monotonic())
        while not self._stop.wait(_RETRY_SECONDS) and self._store.settings.camera == camera:
            pass

    def _follow(self, camera: Camera, frames: Generator[Frame, None, None]) -> None:
        """Until the camera has to be opened again."""
        drift, exposure_due = LightDrift(), 0.0
        for frame in frames:
            if self._stop.is_set() or self._store.settings.camera != camera:
                return
            if self._pipeline.refocus_requested:
                if not (is_stream(camera.source) or is_video_file(camera.source)):
                    return
                self._pipeline.restart()  # the tray cannot focus these, so the picture need not stop
            if (view := (camera.source, frame.picture.shape)) != self._view:
                self._view = view
                self._pipeline.restart()
            self._report(working=True)
            for sighting in self._pipeline.observe(frame):
                self._post(sighting)
            if self._tuning.exposure_locked and frame.time >= exposure_due and not self._pipeline.busy:
                if drift.has_drifted(frame.picture, frame.time):
                    self._pipeline.camera_lost()  # dice that come while it settles again are then asked about
                    return
                exposure_due = frame.time + _EXPOSURE_SECONDS
                if has_burnt_die(frame.picture, self._pipeline.on_floor) and self._tuning.lower_exposure():
                    drift, exposure_due = LightDrift(), exposure_due + _EXPOSURE_SECONDS / 2

    def _report(self, trouble: str = "", *, working: bool) -> None:
        self._setup.trouble = trouble
        if working != self._working:
            self._working = working
            self._post(PartStatus("camera", working))

    def close(self) -> None:
        self._stop.set()
        self._thread.join(OPEN_SECONDS + 1)  # Python cannot end cleanly while a thread is inside OpenCV
