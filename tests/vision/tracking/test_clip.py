"""Clips keep the camera's last moments within their limits."""

import numpy as np

from vision.tracking import clip
from vision.watcher import Frame


def saved(recorder, tmp_path):
    (path := tmp_path / "clip.zip").write_bytes(recorder.clip({}))
    return path


def test_a_clip_holds_the_last_ten_seconds(tmp_path):
    recorder = clip.Recorder(50)
    for number in range(600):
        recorder.add(Frame(np.full((16, 16, 3), number // 3, np.uint8), number / 30))
    frames = list(clip.clip_frames(saved(recorder, tmp_path)))
    assert 9.8 < frames[-1].time <= clip.CLIP_SECONDS
    assert abs(frames[-1].picture.mean() - 199) <= 1


def test_grainy_pictures_do_not_make_a_clip_larger_than_its_cap(tmp_path, monkeypatch):
    monkeypatch.setattr(clip, "MAX_CLIP_BYTES", 100_000)
    recorder, grain = clip.Recorder(50), np.random.default_rng(0).integers(0, 256, (120, 160, 3), np.uint8)
    for number in range(100):
        recorder.add(Frame(grain, number / 15))
    assert 90_000 < saved(recorder, tmp_path).stat().st_size < 105_000


def test_the_dices_width_shrinks_with_a_large_picture(tmp_path):
    recorder = clip.Recorder(100)
    recorder.add(Frame(np.zeros((1440, 2560, 3), np.uint8), 0))
    assert clip.clip_die_px(saved(recorder, tmp_path)) == 50
