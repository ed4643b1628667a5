import os
import threading
from contextlib import closing
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from device.mock.dice import parse_die
from device.mock.tray_scene import DIE_PX, FPS, TrayScene
from tests.device.hardware.sensor import MID_GREY, automatic_gain, expose
from tests.device.hardware.stand_ins import MODULE_3, Webcam
from tests.waiting import eventually
from vision.cameras import latest_frame, usb
from vision.cameras.exposure import LightDrift, linear_light
from vision.cameras.formats import BGR, JPEG
from vision.cameras.rpicam import full_field_mode, pi_frames
from vision.cameras.still_gate import StillGate
from vision.cameras.tuning import DEFAULT_EXPOSURE, CameraTuning
from vision.errors import VisionError
from vision.sighting import Throw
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
    assert [
        [die.face for die in throw.dice]
        for frame in frames
        for throw in watcher.observe(frame)
        if isinstance(throw, Throw)
    ] == [[(6, 4)]]


def test_a_jpeg_with_stray_bytes_is_decoded_without_a_word(capfd):
    """A Logitech C270 sends every frame like this."""
    head, marker, tail = jpeg(np.full((64, 64, 3), (200, 100, 50), np.uint8)).tobytes().partition(b"\xff\xda")
    data = np.frombuffer(head + b"junk" + marker + tail, np.uint8)
    assert JPEG.decode(data)[0, 0] == pytest.approx((200, 100, 50), abs=3)
    assert capfd.readouterr().err == ""
    cv2.imdecode(data, cv2.IMREAD_COLOR)
    assert "Corrupt JPEG data" in capfd.readouterr().err


def square_on_grey():
    scene = grey(100, 64)
    scene[16:32, 16:32] = 200
    return scene


def plug_in(monkeypatch, webcam):
    monkeypatch.setattr(cv2, "VideoCapture", lambda source, backend: webcam)
    monkeypatch.setattr(usb, "SETTLE_SECONDS", 0.05)
    return webcam


@pytest.mark.parametrize(
    ("lying", "modes"), [(None, [1, 0, 0]), ("exposure", [3, 0, 0]), ("focus", [1, 1, 0]), ("white balance", [1, 0, 1])]
)
def test_a_usb_camera_is_locked_once_settled_unless_that_spoils_the_picture(monkeypatch, caplog, lying, modes):
    webcam = plug_in(monkeypatch, Webcam(square_on_grey(), lying))
    frames = usb.usb_frames("0", 1280, 720, CameraTuning())
    assert next(frames).picture.shape == (64, 64, 3)
    switches = (cv2.CAP_PROP_AUTO_EXPOSURE, cv2.CAP_PROP_AUTOFOCUS, cv2.CAP_PROP_AUTO_WB)
    assert ([webcam.get(switch) for switch in switches], webcam.get(cv2.CAP_PROP_CONVERT_RGB)) == (modes, 0)
    assert (f"{lying} is not locked" in caplog.text) == bool(lying)
    frames.close()
    eventually(lambda: webcam.released)
    assert webcam.get(cv2.CAP_PROP_AUTO_EXPOSURE) == 3


def test_a_usb_camera_without_mjpg_works_with_a_warning(monkeypatch, caplog):
    plug_in(monkeypatch, Webcam(square_on_grey(), mjpg=False))
    assert next(usb.usb_frames("0", 1280, 720, None)).picture.shape == (64, 64, 3)
    assert "does not give MJPG" in caplog.text


@pytest.mark.parametrize("reports_default", [False, True])
def test_a_usb_camera_is_locked_darker_than_it_would_choose(monkeypatch, reports_default):
    plug_in(monkeypatch, Webcam(square_on_grey(), reports_default=reports_default))
    with closing(usb.usb_frames("0", 1280, 720, CameraTuning())) as frames:
        assert linear_light(next(frames).picture) == pytest.approx(MID_GREY * DEFAULT_EXPOSURE, rel=0.2)


@pytest.mark.parametrize(("light", "drifted"), [(1.5, False), (0.7, False), (2.2, True), (0.45, True), (4, True)])
def test_the_exposure_is_out_of_date_when_the_light_has_doubled_or_halved(light, drifted):
    drift, scene = LightDrift(), square_on_grey()
    assert not drift.has_drifted(expose(scene, 0.4), 100)
    assert not drift.has_drifted(expose(scene, 0.4 * light), 105)  # it may be a hand or a shadow
    assert drift.has_drifted(expose(scene, 0.4 * light), 111) == drifted


def test_the_exposure_is_out_of_date_when_a_pale_floor_has_burnt_out():
    drift, floor = LightDrift(), grey(210, 64)
    assert not drift.has_drifted(floor, 100)
    assert drift.has_drifted(expose(floor, 3), 111)


@pytest.mark.parametrize(("platform", "words"), [("darwin", "allows your terminal"), ("win32", "desktop apps")])
def test_a_camera_that_is_refused_names_the_systems_permission(monkeypatch, platform, words):
    webcam = plug_in(monkeypatch, Webcam(square_on_grey()))
    monkeypatch.setattr(webcam, "isOpened", lambda: False)
    monkeypatch.setattr(usb, "sys", SimpleNamespace(platform=platform))
    usb.ask_for_permission()
    assert webcam.released == (platform == "darwin")
    with pytest.raises(VisionError, match=words):
        usb.usb_frames("0", 1280, 720, None)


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
    frames = pi_frames(width, 720, focus)
    picture = next(frames).picture
    frames.close()
    return picture, *(pi.folder / "runs").read_text().splitlines()[-2:]


def test_a_pi_camera_locks_only_a_focus_that_it_found_and_keeps_it(pi, tmp_path, caplog):
    (pi.folder / "plain-floor").touch()
    _, settling, filming = open_pi_camera(pi, CameraTuning(tmp_path / "focus.json"))
    assert all("--mode 2304:1296" in run for run in (settling, filming))
    assert "--autofocus-range macro" in settling
    assert ("--lens-position" in filming, "found no focus" in caplog.text) == (False, True)

    (pi.folder / "plain-floor").unlink()
    assert "--lens-position 3.5" in open_pi_camera(pi, CameraTuning(tmp_path / "focus.json"))[2]
    (pi.folder / "plain-floor").touch()
    assert all("--lens-position 3.5" in run for run in open_pi_camera(pi, CameraTuning(tmp_path / "focus.json"))[1:])


def test_a_pi_cameras_rows_are_unpadded_and_its_colours_true(pi):
    pi.show(scene := np.dstack([np.full((720, 1000), level, np.uint8) for level in (250, 120, 8)]))
    picture, _, filming = open_pi_camera(pi, CameraTuning(), width=1000)
    assert "--width 1024 --height 738" in filming
    assert picture[300, 500].tolist() == pytest.approx(
        expose(scene, automatic_gain(scene) * DEFAULT_EXPOSURE)[0, 0].tolist(), abs=4
    )


def test_a_pi_camera_that_fails_says_why(pi):
    (pi.folder / "view.jpg").unlink()
    with pytest.raises(VisionError, match=r"rpicam-vid said: ERROR: .* no cameras available"):
        next(pi_frames(1280, 720, None))
