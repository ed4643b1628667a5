"""The pose of a face, and the camera's angle as the dice show it."""

import cmath

import cv2
import numpy as np
import pytest

from vision.reading.crops import Pyramid, cut_out
from vision.reading.geometry import FacePose, close_up, faces_around, tilt_and_spin
from vision.reading.viewpoint import Observation, Viewpoint
from vision.render.numbering import D20_NEIGHBOURS, common_d20_layout
from vision.render.solids import solid

PLACES = (-0.3 - 0.1j, 0.25 + 0.2j, 0.1 - 0.2j, -0.1 + 0.15j, 0.35 - 0.05j)


def seen(place, camera_lean=0j, own_lean=0j, sides=8):
    """A die under a lens whose focal length is the picture's width."""
    tilt = camera_lean + own_lean + place / abs(complex(1, abs(place)))
    faces = faces_around(sides, FacePose.of(0, tilt, cmath.phase(place), 1), 0.5)
    return Observation(place, 0.05, np.array([complex(*face.normal[:2]) for face in faces]))


def cocked(judgements):
    return [judgement.cocked > 0.5 for judgement in judgements]


def test_a_pose_gives_back_its_tilt_and_spin():
    pose = FacePose.of(0, 0.3 - 0.5j, 2.0, 1)
    assert tilt_and_spin(pose.normal, pose.axes[:, 1]) == pytest.approx((0.3 - 0.5j, 2.0))
    assert pose.axes @ pose.axes.T == pytest.approx(np.eye(3))


@pytest.mark.parametrize(("sides", "in_view"), [(4, 3), (6, 1), (8, 4), (12, 6), (20, 10)])
def test_the_faces_in_view_from_straight_above(sides, in_view):
    assert len(faces_around(sides, FacePose.of(0, 0, 0, 1), 0.1)) == in_view


def test_the_common_d20_layout_has_opposite_faces_adding_up_to_21():
    normals, values = solid(20).normals, np.array(common_d20_layout())
    assert sorted(values) == sorted(D20_NEIGHBOURS)
    assert set(values + values[(normals @ normals.T).argmin(axis=1)]) == {21}


@pytest.mark.parametrize("camera_lean", [0, -0.3j, 0.15])
def test_a_die_that_leans_unlike_the_rest_is_cocked(camera_lean):
    flat = [seen(place, camera_lean) for place in PLACES]
    judgements = Viewpoint().judge([*flat, seen(0.2j, camera_lean, own_lean=-0.38)], mounted=True)
    assert cocked(judgements) == [False] * 5 + [True]


def test_earlier_throws_tell_a_lone_cocked_die_from_a_leaning_camera():
    lone = [seen(0.05, own_lean=-0.38j)]
    level, leaning = Viewpoint(), Viewpoint()
    level.judge([seen(place) for place in PLACES], mounted=True)
    leaning.judge([seen(place, -0.38j) for place in PLACES], mounted=True)
    assert (cocked(level.judge(lone, mounted=True)), cocked(leaning.judge(lone, mounted=True))) == ([True], [False])


def test_reading_a_die_again_is_no_new_evidence():
    viewpoint, dice = Viewpoint(), [seen(PLACES[0]), seen(PLACES[1], own_lean=0.3)]
    first, *_, last = ([judgement.cocked for judgement in viewpoint.judge(dice, mounted=True)] for _ in range(5))
    assert last == pytest.approx(first)


def test_a_d20_far_from_the_middle_has_a_top_that_is_not_the_face_most_squarely_seen():
    d20 = seen(0.45 + 0.05j, sides=20)
    *_, judgement = Viewpoint().judge([*(seen(place) for place in PLACES), d20], mounted=True)
    assert np.abs(d20.tilts).argmin() != 0
    assert judgement.top[0] > 0.95


@pytest.mark.parametrize("upright", [0, 70, -150])
def test_a_close_up_can_stand_as_a_turned_crop_does(upright):
    picture = cv2.resize(np.random.default_rng(1).integers(0, 256, (12, 12, 3), np.uint8), (200, 200))
    face = FacePose.of(100 + 100j, 0, 2.0, 32)
    shown = close_up(Pyramid(picture), 6, face, face.turn_for(upright))
    assert cv2.absdiff(shown, cut_out(picture, 100, 100, 40, 40, upright)).mean() < 1
