"""Throw detection, on film of the mock tray."""

from itertools import chain

import cv2
import numpy as np
import pytest

from device.mock.dice import draw_die, parse_die
from device.mock.tray_scene import DIE_PX, FPS, HEIGHT, WIDTH, TrayScene
from vision.render.compositor import Compositor, turned
from vision.render.hand import hand
from vision.sighting import Throw
from vision.watcher import Frame, Watcher


def dice(words):
    return [parse_die(word) for word in words.split()]


class Camera:
    """Films the felt with some noise, and gives the throws that were seen."""

    def __init__(self, reader, felt):
        self.reads, self._reader, self._frames = 0, reader, 0
        self._watcher = Watcher(self, DIE_PX)
        self._noise = np.random.default_rng(0).normal(0, 3, (3, HEIGHT, WIDTH, 3)).astype(np.int16)
        self.throws = []
        self.film([felt.picture()] * 4)

    def __getattr__(self, method):
        self.reads += 1
        return getattr(self._reader, method)

    def film(self, *scenes):
        self.throws = []
        for picture in chain(*scenes):
            self._frames += 1
            noisy = cv2.add(picture, self._noise[self._frames % 3], dtype=cv2.CV_8U)
            seen = self._watcher.observe(Frame(noisy, self._frames / FPS))
            self.throws += [each for each in seen if isinstance(each, Throw)]
        return [" ".join(sorted(f"d{die.sides}={die.value}" for die in throw.dice)) for throw in self.throws]


@pytest.fixture
def felt():
    return TrayScene(3)


@pytest.fixture
def camera(reader, felt):
    return Camera(reader, felt)


@pytest.fixture
def thrown(camera, felt):
    assert camera.film(felt.throw(dice("d10=7 d6=1 d8=4"))) == ["d10=7 d6=1 d8=4"]
    return camera


def test_a_still_tray_is_one_throw_and_runs_no_network(thrown, felt):
    reads = thrown.reads
    assert thrown.film([felt.picture()] * 5 * FPS) == []
    assert thrown.reads == reads


def test_dice_left_lying_are_left_out(thrown, felt):
    assert thrown.film(felt.throw(dice("d8=4 d8=5"))) == ["d8=4 d8=5"]


def test_the_very_same_throw_again_is_a_second_throw(camera, felt):
    throw, sweep = list(felt.throw(dice("d6=2 d6=2"))), list(felt.clear())
    assert camera.film(throw, sweep[:-6], throw) == ["d6=2 d6=2"] * 2


def test_and_so_it_is_if_the_hand_never_leaves_the_picture(camera, felt):
    throw, sweep = list(felt.throw(dice("d6=2"))), list(felt.clear())
    waiting = [felt.picture(hand_at=np.array([x, HEIGHT + 60])) for x in (60, WIDTH - 60)] * (FPS // 2)
    assert camera.film(throw, sweep[:1], waiting, throw) == ["d6=2"] * 2


def test_dice_lying_there_at_the_start_are_no_throw(reader, felt):
    list(felt.throw(dice("d6=2 d8=2")))
    assert Camera(reader, felt).film(felt.hover(0.5), felt.bump(), felt.throw(dice("d10=1"))) == ["d10=1"]


@pytest.mark.parametrize("seconds", [0.2, 1, 5])
def test_a_hovering_hand_is_no_throw(thrown, felt, seconds):
    assert thrown.film(felt.hover(seconds)) == []
    assert thrown.film(felt.throw(dice("d6=6"))) == ["d6=6"]


def test_dice_held_still_in_a_hand_are_no_throw(camera, felt):
    stage = Compositor(WIDTH, HEIGHT)
    stage.lay(hand(np.random.default_rng(0)), 420, 270, 16 * DIE_PX, turned(0))
    for index, die in enumerate(dice("d8=1 d8=2")):
        stage.lay(draw_die(die, 0, 0, 0), 400 + 60 * index, 270, DIE_PX, turned(0))
    assert camera.film([stage.over(felt.picture(), [])] * FPS, felt.clear()) == []


def test_scooping_dice_up_slowly_is_no_throw(thrown, felt):
    assert thrown.film(picture for picture in felt.clear() for _ in range(FPS // 2)) == []


def test_a_bump_is_no_throw(thrown, felt):
    assert thrown.film(felt.bump(), felt.bump()) == []


def test_a_knock_to_the_camera_is_no_throw(thrown, felt):
    assert thrown.film([np.roll(felt.picture(), (30, -45), axis=(0, 1))] * 4 * FPS) == []


def test_a_change_of_light_is_no_throw(thrown, felt):
    assert thrown.film(felt.relight(0.5), felt.relight(1.3)) == []
    assert thrown.film(felt.throw(dice("d6=6"))) == ["d6=6"]


def test_the_lights_going_out_and_coming_back_is_no_throw(thrown, felt):
    assert thrown.film(*(felt.relight(0) for _ in range(10)), felt.relight(1)) == []


def test_a_knocked_die_of_another_shape_is_known_for_what_it_is(thrown, felt):
    assert thrown.film(felt.throw(dice("d8=2 d8=3"), knock=1)) == ["d8=2 d8=3"]
    assert thrown.throws[0].knocked == ()


def test_a_knocked_die_like_the_new_ones_is_known_by_its_path(thrown, felt):
    assert thrown.film(felt.throw(dice("d10=2"), knock=1, gently=True)) == ["d10=2"]
    assert thrown.throws[0].knocked == ()


def test_dice_that_are_swept_up_unseen_and_thrown_again_are_a_new_throw(thrown, felt):
    felt.empty()
    assert thrown.film(felt.throw(dice("d10=2 d6=5 d8=8"))) == ["d10=2 d6=5 d8=8"]


def test_a_die_that_slips_from_a_gathering_hand_is_no_throw(thrown, felt):
    gathering = [*felt.take(dice("d10=7"))][:1] + [felt.picture(hand_at=np.array([WIDTH / 2, HEIGHT]))] * 6
    assert thrown.film(gathering, felt.throw(dice("d10=2"))) == []


@pytest.fixture
def video(tmp_path, felt):
    writer = cv2.VideoWriter(
        str(path := tmp_path / "two throws é.avi"), cv2.VideoWriter.fourcc(*"MJPG"), FPS, (WIDTH, HEIGHT)
    )
    for picture in chain([felt.picture()], felt.throw(dice("d6=3 d10=3")), felt.throw(dice("d8=5"))):
        writer.write(picture)
    writer.release()
    return path


@pytest.mark.parametrize("hint", [("--die-px", DIE_PX), ()])
def test_watch_prints_each_throw_soon_after_it_rests(dicetray, video, hint):
    records = dicetray("watch", video, *hint, "--json").records
    assert [sorted(die["value"] for die in record["dice"]) for record in records] == [[3, 3], [5]]
    assert 4 < records[0]["frame"] <= 4 + 0.4 * FPS


@pytest.mark.parametrize(("share", "complaint"), [(0, "empty"), (0.0001, "not a video"), (0.5, "cut short")])
def test_a_broken_video_is_refused(refused, video, share, complaint):
    video.write_bytes(video.read_bytes()[: int(video.stat().st_size * share)])
    assert complaint in refused("watch", video)
