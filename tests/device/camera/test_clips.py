"""Clips from "That was wrong" replay to the same result, on a tray that knows nothing of the first."""

import json
import zipfile

import cv2
import pytest

from device.camera import clips
from device.camera.calibration import Calibration
from device.flow.events import Button, GmColourChanged
from device.mock.dice import draw_die, parse_die
from device.mock.tray_scene import DIE_PX, FPS
from rules.dice import Die
from vision.reading.crops import lesson_crop
from vision.watcher import Frame, Watcher


def dice(words):
    return [parse_die(word) for word in words.split()]


@pytest.fixture
def replayed(rig, play):
    """The pools that one OK confirms on another tray."""

    def replay():
        [fact] = play(f'throw "{rig.app.clips.save(rig.loop.state)}"\npress ok')
        return [sorted(die["value"] for die in pool["dice"]) for pool in fact["pools"]]

    return replay


def test_that_was_wrong_saves_a_clip_that_watch_plays_again(play, dicetray, tmp_path):
    script = "throw d6=3 d6=1\nthrow d8=2 d8=7\nwait 60\nhold ok\nchoose That was wrong\nexpect Clip 1 saved"
    play(script, "--data", tmp_path)
    [clip] = (tmp_path / "clips").iterdir()
    throws = dicetray("watch", clip, "--json").records
    assert [sorted(die["value"] for die in throw["dice"]) for throw in throws] == [[1, 3], [2, 7]]
    with zipfile.ZipFile(clip) as archive:
        report = json.loads(archive.read("clip.json"))
    assert [seen["frame"] for seen in report["seen"]] == [throw["frame"] for throw in throws]
    assert "PLAYER WINS" in report["screen"]


def test_a_clip_holds_the_outline_and_the_colours_and_skips_earlier_checks(rig, replayed):
    rig.app.pipeline.calibration = Calibration(floor=((0, 0), (0.7, 0), (0.7, 1), (0, 1)))
    rig.loop.post(GmColourChanged("yellow"))
    rig.film(rig.felt.throw(dice("d6=1 d8=8:yellow"), at=[(100, 100), (200, 100)]))
    rig.press(Button.OK)
    rig.wait(7)
    rig.film(rig.felt.throw(dice("d6=6"), at=[(760, 270)]))
    rig.wait(7)
    rig.film(rig.felt.throw(dice("d8=2:yellow"), at=[(300, 300)]))
    rig.wait(7)
    rig.film(rig.felt.throw(dice("d8=4 d8=4"), at=[(450, 200), (500, 400)]))
    assert replayed() == [[4, 4], [2]]


def test_dice_are_read_in_the_same_frames_again(rig, dicetray):
    """The frames in between are too small to read, and the ring changes their light."""
    for side, words in (("bottom", "d6=3 d8=3 d10=5"), ("left", "d8=2 d8=7"), ("top", "d10=9 d20=8")):
        rig.film(rig.felt.reach(side, 0.6))
        rig.film(rig.felt.throw(dice(words), side=side))
    with zipfile.ZipFile(clip := rig.app.clips.save(rig.loop.state)) as archive:
        seen = [each for each in json.loads(archive.read("clip.json"))["seen"] if "pause" in each]
    live, again = (
        [(throw["frame"], [(die["value"], die["sure"]) for die in throw["dice"]]) for throw in throws]
        for throws in (seen, dicetray("watch", clip, "--json").records)
    )
    assert (len(live), again) == (3, live)


def test_a_reduced_frame_is_never_read(rig):
    watcher, film = Watcher(rig.reader, DIE_PX), [rig.felt.picture(), *rig.felt.throw(dice("d8=2 d8=7"))]
    assert not [
        each for n, frame in enumerate(film) for each in watcher.observe(Frame(frame, n / FPS, is_reduced=n > 0))
    ]
    [throw] = watcher.observe(Frame(film[-1], len(film) / FPS, was_read=True))
    assert sorted(die.value for die in throw.dice) == [2, 7]


def test_a_clip_holds_the_lessons(rig, replayed):
    for _ in range(3):
        rig.clear()
        rig.throw(dice("d6=6:logo d6=6:logo"))
        picture, seen = rig.app.pipeline.survey()
        rig.app.lesson_service.learn("ours", [(lesson_crop(picture, d.x, d.y, d.size), Die(6, 6), "") for d in seen])
        rig.press(Button.BACK)
    rig.clear()
    rig.throw(dice("d6=6:logo"))
    rig.throw(dice("d8=2"))
    assert replayed() == [[6], [2]]


def test_a_clip_holds_the_sizes_that_gave_a_stack_away(rig, dicetray, monkeypatch):
    def draw_eights_larger(die, *pose):
        sprite = draw_die(die, *pose)
        margin = (die.value != 8) * len(sprite) // 18
        return cv2.copyMakeBorder(sprite, *[margin] * 4, cv2.BORDER_CONSTANT)

    monkeypatch.setattr("device.mock.tray_scene.draw_die", draw_eights_larger)
    monkeypatch.setattr("vision.tracking.recorder.CLIP_SECONDS", 5)
    for words in ["d8=1 d8=2 d8=3 d8=4 d8=5 d8=7"] * 2 + ["d6=1"] * 3:
        rig.throw(dice(words))
        rig.clear()
        rig.wait(6)
    rig.throw(dice("d8=8"))
    *earlier, last = dicetray("watch", rig.app.clips.save(rig.loop.state), "--json").records
    assert all(die["sides"] == 6 for throw in earlier for die in throw["dice"])
    assert [die.cocked for die in rig.app.pipeline.on_floor] == [die.get("cocked") for die in last["dice"]] == [True]


def test_a_clip_of_photos_replays_them(rig, replayed, tmp_path):
    for words in ("d6=3 d10=3", "d8=2 d8=7"):
        *_, picture = rig.felt.throw(dice(words))
        cv2.imwrite(str(tmp_path / "photo.png"), picture)
        rig.felt.empty()
        rig.throw_photo(tmp_path / "photo.png")
    assert replayed() == [[3, 3], [2, 7]]


def test_the_oldest_clips_make_room(rig):
    rig.clear()
    saved = [rig.app.clips.save(rig.loop.state) for _ in range(clips.MAX_CLIPS + 2)]
    assert rig.app.clips.paths() == saved[:1:-1]


def test_a_zip_file_that_is_no_clip_is_refused(refused, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "holiday.zip", "w") as archive:
        archive.writestr("beach.txt", "sand")
    assert "holiday.zip: not a clip" in refused("watch", path)
