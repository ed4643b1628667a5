"""`dicetray run` on a computer with no buttons or OLED: a webcam, a phone's camera app, or only photos."""

import json
from contextlib import closing
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from config.settings.camera_source import checked_source, without_password
from device.hardware import gpio
from device.mock.dice import parse_die
from device.mock.tray_scene import TrayScene
from tests.device.hardware.phone_stand_in import Phone
from tests.device.hardware.sensor import automatic_gain, expose
from tests.device.hardware.stand_ins import Webcam
from tests.waiting import eventually
from vision.cameras import latest_frame, usb
from vision.cameras.exposure import has_burnt_die
from vision.cameras.tuning import DEFAULT_EXPOSURE, CameraTuning
from vision.video import video_frames

PASSWORD = Phone.PASSWORD


def dice(text):
    return [parse_die(word) for word in text.split()]


def lying(text):
    """A picture of these dice at rest."""
    return list(TrayScene(0).throw(dice(text)))[-1]


def test_with_no_camera_the_gm_photographs_each_throw(laptop):
    with laptop("--camera", "none") as tray:
        assert (tray.url.path, tray.camera["watching"], tray.camera["trouble"]) == ("/gm", False, "")
        assert "no dice were found" in tray.photograph(TrayScene(0).picture()).json()["error"]
        assert "not a picture" in tray.gm.post("/photo", content=b"rubbish").json()["error"]
        assert len(tray.photograph(lying("d6=4 d6=4 d10=9")).json()["dice"]) == 3
        tray.photograph(lying("d8=7 d8=2"))
        tray.confirm()
    [fact] = tray.result.records
    assert [sorted(die["value"] for die in pool["dice"]) for pool in fact["pools"]] == [[4, 4, 9], [2, 7]]


def test_a_phone_that_is_chosen_on_the_page_is_followed_through_a_drop_and_upright(laptop, phone, tmp_path):
    felt = TrayScene(0)

    def upright(pictures):
        return (cv2.rotate(picture, cv2.ROTATE_90_CLOCKWISE) for picture in pictures)

    phone.play(upright([felt.picture()]))
    with laptop("--camera", "none") as tray:
        assert "starts with http://" in tray.gm.put("/camera", json={"source": "192.168.1.30:8080"}).json()["error"]
        tray.gm.put("/camera", json={"source": phone.address}).raise_for_status()
        eventually(lambda: tray.camera["watching"])
        assert tray.app.pipeline.latest.shape == felt.picture().shape
        phone.play(upright(felt.throw(dice("d6=4 d6=4"))))
        eventually(lambda: tray.view["sides"])
        phone.fault = "dropped"
        eventually(lambda: tray.camera["trouble"])
        phone.fault = None
        eventually(lambda: tray.camera["watching"])
        phone.play(upright(felt.throw(dice("d8=7 d8=2"))))
        tray.confirm()
        shown = [tray.gm.get(path).text for path in ("/camera", "/settings", "/gm/view", "/report.txt")]
    assert (tray.result.records[0]["winner"], "check that the camera app is running" in shown[-1]) == ("first", True)
    assert PASSWORD not in "".join([*shown, tray.result.err, tray.app.data.warnings.read_text()])
    assert all(part in shown[-1] for part in ("opencv-python-headless", "camera   ok", "storage  ok", '"listen"'))


@pytest.mark.parametrize("fault", ["stalled", "rubbish"])
def test_a_stream_that_stalls_or_sends_rubbish_is_named_and_play_goes_on(laptop, phone, fault, monkeypatch):
    monkeypatch.setattr(latest_frame, "SILENT_SECONDS", 0.5)
    with laptop("--camera", phone.address) as tray:
        eventually(lambda: tray.camera["watching"])
        phone.fault = fault
        assert f"camera http://***@127.0.0.1:{phone.server_port}/video: " in eventually(lambda: tray.camera["trouble"])
        tray.photograph(lying("d6=4 d6=4"))
        tray.photograph(lying("d8=7 d8=2"))
        tray.confirm()
        phone.fault = None
        eventually(lambda: tray.camera["watching"])


def test_a_real_throw_on_a_stream_that_drops_and_returns_is_confirmed(laptop, corpus):
    videos = [json.loads(line) for line in (corpus / "videos.jsonl").read_text().splitlines()]
    video = next(video for video in videos if len(video["throws"]) == 1)
    [throw] = video["throws"]
    pictures = [frame.picture for frame in video_frames(corpus / video["video"])][: throw["rest_until"]]
    with closing(Phone(pictures[0], fps=20)) as phone, laptop("--camera", phone.address) as tray:
        eventually(lambda: tray.camera["watching"])
        phone.fault = "dropped"
        eventually(lambda: tray.camera["trouble"])
        phone.fault = None
        eventually(lambda: tray.camera["watching"])
        phone.play(pictures)
        eventually(lambda: tray.view["sides"])
        tray.photograph(lying("d8=7 d8=8"))
        tray.confirm()
    assert sorted(die["value"] for die in tray.result.records[0]["pools"][0]["dice"]) == throw["values"]


def test_the_exposure_comes_down_until_pale_dice_on_dark_felt_are_not_burnt_out(laptop, reader, monkeypatch):
    empty, thrown = TrayScene(0).picture(), lying("d6=2:white d8=5:white d10=8:white")
    is_die = (cv2.absdiff(empty, thrown).max(axis=2) > 60)[..., None]
    scene = np.where(is_die, thrown, expose(thrown, 0.15))
    seen = reader.read(thrown)
    assert has_burnt_die(expose(scene, automatic_gain(scene) * DEFAULT_EXPOSURE), seen)
    webcam = Webcam(scene)
    monkeypatch.setattr(cv2, "VideoCapture", lambda source, backend: webcam)
    monkeypatch.setattr(usb, "sys", SimpleNamespace(platform="linux"))
    monkeypatch.setattr(usb, "SETTLE_SECONDS", 0.05)
    with laptop("--camera", "0") as tray:
        pipeline = tray.app.pipeline
        eventually(lambda: pipeline.latest is not None and not has_burnt_die(pipeline.latest, seen))
        assert {die.face for die in reader.read(pipeline.latest) if die.sure} == {(6, 2), (8, 5), (10, 8)}
    assert CameraTuning(tray.app.data.focus).exposure < DEFAULT_EXPOSURE


def test_the_doctor_gives_a_laptop_no_advice_for_a_pi(dicetray, tmp_path, monkeypatch, phone):
    monkeypatch.setattr(gpio, "DEV", tmp_path)
    (config := tmp_path / "settings.toml").write_text(f'[camera]\nsource = "{phone.address}"')
    working = dicetray("doctor", "--config", config)
    phone.fault = "dropped"
    failing = dicetray("doctor", "--config", config)
    assert (working.status, failing.status, "camera app is running" in failing.out) == (0, 1, True)
    printed = working.out + failing.out + dicetray("check", config).out
    assert not any(word in printed for word in ("raspi", "systemctl", "rpicam", PASSWORD))


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("Http://192.168.1.30:8080/video ", "http://192.168.1.30:8080/video"),
        ("rtsp://gm:a/b@c#d@phone.local:8554/live", "rtsp://***@phone.local:8554/live"),
        ("http://camera/stream.cgi?user=gm&pwd=secret", "http://camera/***"),
        ("rtsp://camera/user=gm_password=secret", "rtsp://camera/***"),
        ("/dev/v4l/by-id/usb-Webcam-video-index0", "/dev/v4l/by-id/usb-Webcam-video-index0"),
        (2, "2"),
    ],
)
def test_a_source_is_shown_without_its_password(typed, shown):
    assert without_password(checked_source(typed)) == shown


@pytest.mark.parametrize("source", ["ftp://gm:secret@phone/video", "gm:secret@phone:8080/video", "http://gm:secret@"])
def test_a_mistyped_address_is_refused_without_being_quoted(refused, source):
    message = refused("run", "--camera", source)
    assert ("write it like" in message, "secret" in message) == (True, False)
