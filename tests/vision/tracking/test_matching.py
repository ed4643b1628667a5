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


def test_a_die_that_takes_the_place_of_one_with_its_face_is_told_by_its_colour():
    texture = Texture(np.zeros((200, 200), np.uint8), 0.25)
    lying = five(BLACK, 400, 400)
    track = Track(lying, Patch(texture, lying), absence=Absence(10.1))
    thrown, knocked = five(YELLOW, 398, 385), five(BLACK, 425, 450)
    arrivals = [
        Arrival(die, rested_at=10.4, clear_until=10.1, by_hand=False, handled=False, travel=1.5, near_hand=0)
        for die in (thrown, knocked)
    ]
    now = Moment(10.6, texture, texture.levels, np.empty((0, 2)), rolling=False)

    [match] = match_dice([track], [Landing(arrival, began_at=10.0) for arrival in arrivals], [now])
    assert match.arrival.die == knocked
