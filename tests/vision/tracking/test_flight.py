"""Whether a die left the tray in a throw."""

from types import SimpleNamespace

import numpy as np
import pytest

from vision.tracking.flight import _crossed_the_wall
from vision.tracking.scene import Moment


def mask(rows=slice(0), columns=slice(0)):
    image = np.zeros((90, 160), np.uint8)
    image[rows, columns] = 1
    return image


@pytest.mark.parametrize(("column", "crossed"), [(0, False), (150, True)], ids=["a scrap of the arm", "a die"])
def test_something_is_beyond_the_floor_for_a_moment(column, crossed):
    hand, thing = mask(slice(20, 70), slice(18, 60)), mask(slice(40, 48), slice(column, column + 8))
    moments = [Moment(9.9, None, hand, hand, None), Moment(10.1, None, thing, mask(), None)]
    scene = SimpleNamespace(moments=moments, things=mask(), outside=1 - mask(slice(5, 85), slice(25, 135)))
    assert _crossed_the_wall(scene, began_at=10) == crossed
