import itertools
import os
import threading
import time

import cv2
import numpy as np
import pytest

from device.mock.dice import parse_die
from device.mock.tray_scene import DIE_PX, FPS, TrayScene
from tests.device.hardware.stand_ins import MODULE_3
from tests.waiting import eventually
from vision.cameras import latest_frame, usb
from vision.cameras.focus import SavedFocus
from vision.cameras.formats import BGR, JPEG
from vision.cameras.rpicam import full_field_mode, pi_frames
from vision.cameras.still_gate import StillGate
from vision.errors import VisionError
from vision.watcher import Watcher


def grey(level, size=8):
    return np.full((size, size, 3), level, np.uint8)


def jpeg(picture):
    return cv2.imencode(".jpg", picture)[1]


def test_a_slow_reader_gets_the_newest_frame():
    go_on, drained = threading.Event(), threading.Event()

    def camera():
        yield grey(0)
        go_on.wait()
        yield from map(grey, range(1, 10))
        drained.set()

    frames = latest_frame.newest("camera", camera(), BGR)
    next(frames)
    go_on.set()
    drained.wait()
    assert next(frames).picture.max() == 9


@pytest.mark.parametrize("fault", ["frozen", "junk", "hung"])
def test_a_camera_that_only_seems_to_work_is_given_up(fault, monkeypatch):
    monkeypatch.setattr(latest_frame, "SILENT_SECONDS", 0.1)
    seen, over = threading.Event(), threading.Event()

    def camera():
        yield jpeg(grey(1))
        seen.wait()
        while not over.wait(60 if fault == "hung" else 0.01):
            yield jpeg(grey(1)) if fault == "frozen" else np.frombuffer(os.urandom(999), np.uint8)

    frames = latest_frame.newest("camera", camera(), JPEG)
    next(frames)
    seen.set()
    with pytest.raises(VisionError, match="no new pictures"):
        next(frames)
    over.set()


def test_a_still_tray_is_seldom_decoded_and_a_throw_loses_no_frame(reader):
    scene, gate, watcher = TrayScene(0), StillGate(JPEG), Watcher(reader, DIE_PX)
    still = [jpeg(scene.picture())] * (5 * FPS)
    film = [*still, *map(jpeg, scene.throw([parse_die("d6=4")]))]
    frames = [frame for index, data in enumerate(film) for frame in gate.frames(data, index / FPS)]
    numbers = [round(frame.time * FPS) for frame in frames]
    assert sum(2 * FPS < number < 4.8 * FPS for number in numbers) <= 4
    assert numbers == sorted(set(numbers))
    assert set(numbers) >= set(range(len(still) + 1, len(film)))
    assert [[die.face for die in throw.dice] for throw in filter(None, map(watcher.see, frames))] == [[(6, 4)]]


def test_a_jpeg_with_stray_bytes_is_decoded_without_a_word(capfd):
    """A Logitech C270 sends every frame like this."""
    head, marker, tail = jpeg(np.full((64, 64, 3), (200, 100, 50), np.uint8)).tobytes().partition(b"\xff\xda")
    data = np.frombuffer(head + b"junk" + marker + tail, np.uint8)
    assert JPEG.decode(data)[0, 0] == pytest.approx((200, 100, 50), abs=3)
    assert capfd.readouterr().err == ""
    cv2.imdecode(data, cv2.IMREAD_COLOR)
    assert "Corrupt JPEG data" in capfd.readouterr().err


class Webcam:
    """What OpenCV's V4L2 backend shows of a camera. Locking the control `lying` spoils its picture."""

    def __init__(self, lying, *, mjpg=True):
        self.controls = {cv2.CAP_PROP_EXPOSURE: 150, cv2.CAP_PROP_WB_TEMPERATURE: 4500, cv2.CAP_PROP_FOCUS: 0}
        self.lying, self.mjpg, self.count, self.released = lying, mjpg, itertools.count(), False

    def isOpened(self):  # noqa: N802
        return True

    def get(self, control):
        return self.controls.get(control, -1)

    def set(self, control, value):
        if self.mjpg or control != cv2.CAP_PROP_FOURCC:
            self.controls[control] = value
        return True

    def read(self):
        time.sleep(0.002)
        picture = grey(100 + next(self.count) % 7, 64)
        picture[16:32, 16:32] = 200
        if self.lying == "exposure" and self.get(cv2.CAP_PROP_AUTO_EXPOSURE) == 1:
            picture //= 3
        if self.lying == "focus" and self.get(cv2.CAP_PROP_AUTOFOCUS) == 0:
            picture = cv2.blur(picture, (9, 9))
        if self.lying == "white balance" and self.get(cv2.CAP_PROP_AUTO_WB) == 0:
            picture = cv2.multiply(picture, (0.8, 1, 1.2, 0))
        return True, picture if self.get(cv2.CAP_PROP_CONVERT_RGB) else jpeg(picture).reshape(1, -1)

    def release(self):
        self.released = True


@pytest.mark.parametrize(
    ("lying", "modes"), [(None, [1, 0, 0]), ("exposure", [3, 0, 0]), ("focus", [1, 1, 0]), ("white balance", [1, 0, 1])]
)
def test_a_usb_camera_is_locked_once_settled_unless_that_spoils_the_picture(monkeypatch, caplog, lying, modes):
    webcam = Webcam(lying)
    monkeypatch.setattr(cv2, "VideoCapture", lambda source, backend: webcam)
    monkeypatch.setattr(usb, "SETTLE_SECONDS", 0.3)
    frames = usb.usb_frames("0", 1280, 720, lock=True)
    assert next(frames).picture.shape == (64, 64, 3)
    switches = (cv2.CAP_PROP_AUTO_EXPOSURE, cv2.CAP_PROP_AUTOFOCUS, cv2.CAP_PROP_AUTO_WB)
    assert ([webcam.get(switch) for switch in switches], webcam.get(cv2.CAP_PROP_CONVERT_RGB)) == (modes, 0)
    assert (f"{lying} is not locked" in caplog.text) == bool(lying)
    frames.close()
    eventually(lambda: webcam.released)
    assert webcam.get(cv2.CAP_PROP_AUTO_EXPOSURE) == 3


def test_a_usb_camera_without_mjpg_works_with_a_warning(monkeypatch, caplog):
    monkeypatch.setattr(cv2, "VideoCapture", lambda source, backend: Webcam(None, mjpg=False))
    monkeypatch.setattr(usb, "SETTLE_SECONDS", 0)
    assert next(usb.usb_frames("0", 1280, 720, lock=False)).picture.shape == (64, 64, 3)
    assert "does not give MJPG" in caplog.text


V2 = """640x480 [206.65 fps - (1000, 752)/1280x960 crop] 1640x1232 [41.85 fps - (0, 0)/3280x2464 crop]
1920x1080 [47.57 fps - (680, 692)/1920x1080 crop] 3280x2464 [21.19 fps - (0, 0)/3280x2464 crop]"""
V1 = """640x480 [58.92 fps - (16, 0)/2560x1920 crop] 1296x972 [43.25 fps - (0, 0)/2592x1944 crop]
1920x1080 [30.62 fps - (348, 434)/1928x1080 crop] 2592x1944 [15.63 fps - (0, 0)/2592x1944 crop]"""


@pytest.mark.parametrize(
    ("cameras", "width", "mode"),
    [(MODULE_3, 1280, "2304:1296"), (V2, 1280, "1640:1232"), (V2, 1920, "3280:2464"), (V1, 1280, "1296:972")],
    ids=["3", "v2", "v2 at 1920", "v1"],
)
def test_a_pi_camera_is_given_a_mode_that_sees_the_whole_tray(cameras, width, mode):
    assert full_field_mode(cameras, width) == mode


def open_pi_camera(pi, focus, width=1280):
    """Gives a picture, and the options of the settling run and of the real one."""
    frames = pi_frames(width, 720, True, focus)
    picture = next(frames).picture
    frames.close()
    return picture, *(pi.folder / "runs").read_text().splitlines()[-2:]


def test_a_pi_camera_locks_only_a_focus_that_it_found_and_keeps_it(pi, tmp_path, caplog):
    (pi.folder / "plain-floor").touch()
    _, settling, filming = open_pi_camera(pi, SavedFocus(tmp_path))
    assert all("--mode 2304:1296" in run for run in (settling, filming))
    assert "--autofocus-range macro" in settling
    assert ("--lens-position" in filming, "found no focus" in caplog.text) == (False, True)

    (pi.folder / "plain-floor").unlink()
    assert "--lens-position 3.5" in open_pi_camera(pi, SavedFocus(tmp_path))[2]
    (pi.folder / "plain-floor").touch()
    assert all("--lens-position 3.5" in run for run in open_pi_camera(pi, SavedFocus(tmp_path))[1:])


def test_a_pi_cameras_rows_are_unpadded_and_its_colours_true(pi):
    pi.show(np.dstack([np.full((720, 1000), level, np.uint8) for level in (250, 120, 8)]))
    picture, _, filming = open_pi_camera(pi, SavedFocus(), width=1000)
    assert "--width 1024 --height 738" in filming
    assert picture[300, 500].tolist() == pytest.approx((250, 120, 8), abs=4)


def test_a_pi_camera_that_fails_says_why(pi):
    (pi.folder / "view.jpg").unlink()
    with pytest.raises(VisionError, match=r"rpicam-vid said: ERROR: .* no cameras available"):
        next(pi_frames(1280, 720, False, SavedFocus()))
