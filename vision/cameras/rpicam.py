"""The Pi Camera, through rpicam-vid: OpenCV opens it but gets no frames, and picamera2 needs the system's numpy."""

import logging
import math
import re
import shutil
import subprocess
import threading
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from typing import IO, NamedTuple

import numpy as np

from vision.arrays import Array
from vision.cameras.formats import YUV420
from vision.cameras.latest_frame import newest
from vision.cameras.tuning import CameraTuning
from vision.errors import VisionError
from vision.watcher import Frame

log = logging.getLogger(__name__)
_PROGRAM = "rpicam-vid"
_MODE = re.compile(r"(\d+)x(\d+) \[[^]]*/(\d+)x(\d+) crop\]")
_ROW_ALIGNMENT = 128  # a Pi 4 pads rows to 64 bytes and a Pi 5 to 128; at a multiple of both, neither pads
_SETTLE_FRAMES, _FOCUS_SECONDS = 30, 8
_FOCUSED = "2"  # libcamera's AfStateFocused
_Metadata = dict[str, list[str]]  # the numbers of each key


class _Run(NamedTuple):
    output: IO[bytes]
    last_error: deque[bytes]  # holds the last line of standard error, once the run is over


@contextmanager
def _running(*options: str, seconds: float | None = None) -> Iterator[_Run]:
    """It is killed at the end of the block, or after `seconds`."""
    try:
        child = subprocess.Popen([_PROGRAM, *options], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    except OSError:
        raise VisionError(f"Pi Camera: {_PROGRAM} is missing; run: sudo apt install rpicam-apps") from None
    assert child.stdout
    assert child.stderr
    run = _Run(child.stdout, deque(maxlen=1))
    errors = threading.Thread(target=run.last_error.extend, args=(filter(bytes.strip, child.stderr),), daemon=True)
    timer = threading.Timer(seconds or 0, child.kill)
    errors.start()
    if seconds:
        timer.start()
    try:
        yield run
    finally:
        timer.cancel()
        child.kill()
        child.wait()
        errors.join(1)


def _camera_list() -> str:
    """What `--list-cameras` says of camera 0, which is the one that is used."""
    with suppress(OSError, subprocess.TimeoutExpired):
        command = [_PROGRAM, "--list-cameras"]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=6, check=False)
        if found := re.search(r"^\s*0 : .*?(?=^\s*1 : |\Z)", done.stdout + done.stderr, re.MULTILINE | re.DOTALL):
            return found[0]
    return ""


def has_pi_camera() -> bool:
    return bool(shutil.which(_PROGRAM) and _camera_list())


def full_field_mode(camera_list: str, width: int) -> str | None:
    """The smallest sensor mode that sees everything. Left to choose, rpicam-vid takes one that crops the middle."""
    modes = [tuple(map(int, mode)) for mode in _MODE.findall(camera_list)]
    widest = max((crop_width for _, _, crop_width, _ in modes), default=0)
    whole = sorted((across, down) for across, down, crop_width, _ in modes if crop_width >= 0.97 * widest)
    if not whole:
        return None
    across, down = next((mode for mode in whole if mode[0] >= width), whole[-1])
    return f"{across}:{down}"


def _metadata(output: IO[bytes]) -> Iterator[_Metadata]:
    """Of each frame. In text form, a frame ends where its first key comes again."""
    frame: _Metadata = {}
    for line in output:
        key, equals, value = line.decode(errors="replace").partition("=")
        if key in frame:
            yield frame
            frame = {}
        if equals:
            frame[key] = re.findall(r"[0-9.]+", value)
    if frame:
        yield frame


def _settle(options: list[str], *, focusing: bool) -> _Metadata:
    """Runs the automatic modes until they have come to rest."""
    last: _Metadata = {}
    timing = ("-t", str(_FOCUS_SECONDS * 1000), "--metadata", "-", "--metadata-format", "txt")
    with _running(*options, *timing, seconds=_FOCUS_SECONDS + 4) as run, run.output:
        for count, last in enumerate(_metadata(run.output), 1):
            if count >= _SETTLE_FRAMES and not (
                focusing and "LensPosition" in last and last.get("AfState") != [_FOCUSED]
            ):
                break
    return last


class _Lock(NamedTuple):
    """What the automatic modes settled on."""

    options: list[str]  # for white balance and focus
    microseconds: float = 0
    gain: float = 1

    def at(self, share: float) -> list[str]:
        """The gain goes down first, since it adds noise, and the shutter time was chosen against lamps' flicker."""
        if not self.microseconds:
            return self.options
        gain = max(1, self.gain * share)
        shutter = round(self.microseconds * self.gain * share / gain)
        return ["--shutter", str(shutter), "--gain", f"{gain:.3f}", *self.options]


def _lock(options: list[str], tuning: CameraTuning) -> _Lock:
    # From 33 cm inwards. Over the whole range the scan starts at infinity, and takes seconds to reach the tray.
    lens = ["--autofocus-range", "macro"] if tuning.wants_search else ["--lens-position", str(tuning.lens_position)]
    last = _settle([*options, *lens], focusing=tuning.wants_search)
    colour = ["--awbgains", ",".join(last["ColourGains"])] if last.get("ColourGains") else []
    held = [*colour, *_focus_options(last, tuning)]
    if not (last.get("ExposureTime") and last.get("AnalogueGain")):
        return _Lock(held)
    tuning.exposure_locked = True
    gain = float(last["AnalogueGain"][0]) * float((last.get("DigitalGain") or ["1"])[0])
    return _Lock(held, float(last["ExposureTime"][0]), gain)


def _focus_options(settled: _Metadata, tuning: CameraTuning) -> list[str]:
    if not settled.get("LensPosition"):  # it has no focus motor
        return []
    if tuning.wants_search and settled.get("AfState") == [_FOCUSED]:
        tuning.keep_focus(float(settled["LensPosition"][0]))
    if tuning.lens_position is None:
        log.warning("the Pi Camera found no focus, and keeps looking; put dice in the tray and set the camera up")
        return ["--autofocus-range", "full"]
    return ["--lens-position", str(tuning.lens_position)]


def pi_frames(width: int, height: int, tuning: CameraTuning | None) -> Iterator[Frame]:
    """With `tuning`, exposure, white balance and focus are locked.

    Uncompressed, because rpicam-vid would encode JPEG in software only for the tray to decode it.
    """
    aligned = math.ceil(width / _ROW_ALIGNMENT) * _ROW_ALIGNMENT
    width, height = aligned, round(height * aligned / width / 2) * 2
    options = ["-n", "--codec", "yuv420", "--width", str(width), "--height", str(height), "--framerate", "20"]
    if mode := full_field_mode(_camera_list(), width):
        options += ["--mode", mode]
    lock = _lock(options, tuning) if tuning else _Lock(["--autofocus-range", "full"])
    while True:  # rpicam-vid takes a new exposure only when it starts
        share = tuning.exposure if tuning else 1
        with closing(_filming([*options, *lock.at(share)], width, height)) as frames:
            for frame in frames:
                yield frame
                if tuning and tuning.exposure != share:
                    break


def _filming(options: list[str], width: int, height: int) -> Generator[Frame, None, None]:
    failure = None
    with _running(*options, "--flush", "-t", "0", "-o", "-") as run:
        try:
            yield from newest("Pi Camera", _planes(run.output, width, height), YUV420)
        except VisionError as error:
            failure = error
    said = "".join(line.decode(errors="replace").strip()[-200:] for line in run.last_error)
    raise VisionError(f"{failure} ({_PROGRAM} said: {said})" if said else str(failure))


def _planes(pipe: IO[bytes], width: int, height: int) -> Iterator[Array]:
    rows = height * 3 // 2
    with pipe:
        while len(data := pipe.read(rows * width)) == rows * width:
            yield np.frombuffer(data, np.uint8).reshape(rows, width)
