"""Clips keep the camera's last moments within their limits."""

import json
import zipfile
from dataclasses import replace

import cv2
import numpy as np
import pytest

from vision.errors import VisionError
from vision.reading.die_sizes import DieSizes
from vision.tracking import recorder as recording
from vision.tracking.clip import Clip
from vision.tracking.frame import Frame
from vision.tracking.scene import WHOLE_PICTURE


def grey(level, size=16):
    return np.full((size, size, 3), level, np.uint8)


@pytest.fixture
def recorder():
    recorder = recording.Recorder()
    recorder.start((16, 16), 50, WHOLE_PICTURE, DieSizes())
    return recorder


@pytest.fixture
def saved(recorder, tmp_path):
    def save():
        (path := tmp_path / "clip.zip").write_bytes(recorder.clip({}))
        return path

    return save


def test_a_clip_holds_the_last_half_minute(recorder, saved):
    for number in range(600):
        recorder.add(number / 10, grey(number // 3))
    *_, last = Clip(saved()).frames()
    assert 29.5 < last.time <= recording.CLIP_SECONDS
    assert abs(last.picture.mean() - 199) <= 1


def test_a_still_tray_does_not_push_the_throw_out_of_the_clip(recorder, saved):
    recorder.add(0, grey(200))
    for number in range(1, 6000):
        recorder.add(number / 10, None)
    assert {round(frame.picture.mean()) for frame in Clip(saved()).frames()} == {200}


def test_a_clip_begins_with_the_tray_at_rest(recorder, saved):
    for number in range(10):
        recorder.add(number / 10, grey(20 * number), at_rest=number in (2, 8))
    assert round(next(Clip(saved()).frames()).picture.mean()) == 40


def test_grainy_pictures_do_not_make_a_clip_larger_than_its_cap(recorder, saved, monkeypatch):
    monkeypatch.setattr(recording, "MAX_CLIP_BYTES", 100_000)
    grain = np.random.default_rng(0).integers(0, 256, (120, 160, 3), np.uint8)
    for number in range(100):
        recorder.add(number / 15, grain)
    assert 80_000 < saved().stat().st_size < 105_000


def written(path, index):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("clip.json", json.dumps(index))
        archive.writestr("frames/0000.jpg", cv2.imencode(".jpg", grey(90))[1].tobytes())
    return path


def test_a_clip_of_the_first_version_still_plays(tmp_path, reader):
    clip = Clip(written(tmp_path / "old.zip", {"version": 1, "die_px": 50, "scale": 1, "times": [0], "seen": []}))
    [frame] = clip.frames()
    assert (round(frame.picture.mean()), replace(frame, picture=None)) == (90, Frame(None, 0))
    assert (clip.die_px, clip.lessons(reader)) == (50, reader.lessons)


@pytest.mark.parametrize("damage", [{"floor": [[0, 0]]}, {"times": [0, 1]}, {"die_px": "wide"}, {"reduced": 3}])
def test_a_damaged_clip_is_refused(tmp_path, damage):
    with pytest.raises(VisionError, match="damaged"):
        list(Clip(written(tmp_path / "bad.zip", {"version": 2, "die_px": 50, "times": [0], **damage})).frames())
