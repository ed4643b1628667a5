"""Which of the dice at rest is an earlier one."""

from dataclasses import replace

import numpy as np
import pytest

from vision.reading.tint import Tint
from vision.sighting import SeenDie
from vision.tracking.arrival import Arrival
from vision.tracking.matching import Landing, match_dice
from vision.tracking.patch import Patch, Texture
from vision.tracking.scene import Moment
from vision.tracking.track import Absence, Track

BLACK, YELLOW = Tint(25, 25, 28), Tint(225, 200, 40)


def five(tint, x, y):
    return SeenDie(6, 5, x, y, 80, 1, tint=tint)


def matches(earlier, away, dice, rested_at):
    """Of the earlier die with the dice, which were all thrown at 10 s."""
    texture = Texture(np.zeros((200, 200), np.uint8), 0.25)
    track = Track(earlier, Patch(texture, earlier), absence=away)
    arrivals = [Arrival(die, rested_at, 10.1, by_hand=False, handled=False, travel=1.5, near_hand=0) for die in dice]
    now = Moment(11.0, texture, texture.levels, texture.levels, np.empty((0, 2)))
    return match_dice([track], [Landing(each, 10.0) for each in arrivals], [now])


def found_again(*arguments):
    return [match.arrival.die for match in matches(*arguments)]


def test_a_die_that_takes_the_place_of_one_with_its_face_is_told_by_its_colour():
    thrown, knocked = five(YELLOW, 398, 385), five(BLACK, 425, 450)
    assert found_again(five(BLACK, 400, 400), Absence(10.1), [thrown, knocked], 10.4) == [knocked]


def test_a_cocked_die_that_is_read_again_at_its_other_face_is_no_new_die():
    cocked, other_face = SeenDie(8, 1, 400, 400, 80, 1, cocked=True), SeenDie(8, 3, 440, 420, 80, 1)
    assert found_again(cocked, Absence(11.0, empty_at=11.0), [other_face], 10.3) == [other_face]


def test_a_die_that_lands_on_one_with_its_face_is_told_by_the_colour_of_its_throw():
    on_top, beside = five(YELLOW, 398, 392), five(YELLOW, 600, 200)
    assert found_again(five(BLACK, 400, 400), Absence(10.1), [on_top, beside], 10.4) == []


@pytest.mark.parametrize(("confidence", "is_asked_about"), [(1, False), (0.5, True)], ids=["a die", "maybe print"])
def test_a_thrown_die_is_not_silently_taken_for_a_mark_that_it_landed_beside(confidence, is_asked_about):
    earlier = replace(five(BLACK, 400, 400), confidence=confidence)
    [match] = matches(earlier, Absence(10.1), [five(BLACK, 430, 440), five(YELLOW, 700, 200)], 10.4)
    assert match.doubtful == is_asked_about
