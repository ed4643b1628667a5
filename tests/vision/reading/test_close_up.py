"""Which turns of a face the close-up reader tries."""

import numpy as np
import pytest

from vision.reading.close_up import Target, read_close_ups
from vision.reading.crops import Pyramid
from vision.reading.geometry import FacePose
from vision.reading.model_spec import CLOSE_UP_SIDES, FACE_INDEX, MISALIGNED, Face


class FixedNetwork:
    """Gives every crop the same answer about a d6, and counts the crops."""

    def __init__(self, five, unreadable, turned):
        self.crops, self._chances = 0, np.full(len(CLOSE_UP_SIDES), 1e-9, np.float32)
        self._chances[[FACE_INDEX[Face(6, 5)], FACE_INDEX[Face(6, None)], MISALIGNED[6]]] = five, unreadable, turned

    def in_batches(self, crops):
        self.crops += len(crops)
        return np.log([self._chances] * len(crops))


@pytest.mark.parametrize(
    ("answer", "turns"),
    [((0.9, 0.05, 0.05), 1), ((0.3, 0.68, 0.02), 1), ((0.1, 0.6, 0.3), 4), ((0.05, 0.05, 0.9), 4)],
    ids=["plain", "ornate", "ornate and turned", "plain and turned"],
)
def test_other_turns_are_tried_only_if_the_numeral_may_not_be_upright(answer, turns):
    network, target = FixedNetwork(*answer), Target(6, FacePose.of(50 + 50j, 0, 0, 30), upright=0)
    read_close_ups(network, Pyramid(np.zeros((100, 100, 3), np.uint8)), [target])
    assert network.crops == turns
