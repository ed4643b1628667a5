"""Which of the dice at rest is an earlier one."""

import numpy as np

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


def found_again(earlier, away, dice, rested_at):
    """Which of the dice, all thrown at 10 s, is taken for the earlier one."""
    texture = Texture(np.zeros((200, 200), np.uint8), 0.25)
    track = Track(earlier, Patch(texture, earlier), absence=away)
    arrivals = [Arrival(die, rested_at, 10.1, by_hand=False, handled=False, travel=1.5, near_hand=0) for die in dice]
    now = Moment(11.0, texture, texture.levels, texture.levels, np.empty((0, 2)))
    return [match.arrival.die for match in match_dice([track], [Landing(each, 10.0) for each in arrivals], [now])]


def test_a_die_that_takes_the_place_of_one_with_its_face_is_told_by_its_colour():
    thrown, knocked = five(YELLOW, 398, 385), five(BLACK, 425, 450)
    assert found_again(five(BLACK, 400, 400), Absence(10.1), [thrown, knocked], 10.4) == [knocked]


def test_a_cocked_die_that_is_read_again_at_its_other_face_is_no_new_die():
    cocked, other_face = SeenDie(8, 1, 400, 400, 80, 1, cocked=True), SeenDie(8, 3, 440, 420, 80, 1)
    assert found_again(cocked, Absence(11.0, empty_at=11.0), [other_face], 10.3) == [other_face]


def test_a_die_that_lands_on_one_with_its_face_is_told_by_the_colour_of_its_throw():
    on_top, beside = five(YELLOW, 398, 392), five(YELLOW, 600, 200)
    assert found_again(five(BLACK, 400, 400), Absence(10.1), [on_top, beside], 10.4) == []
