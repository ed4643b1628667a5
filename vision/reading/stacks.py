"""Tells a die that lies on another. The face reader cannot: its crop ends where the lower die begins to show."""

from collections.abc import Sequence

from vision.arrays import Picture
from vision.reading.crops import cut_square
from vision.reading.finder import Candidate
from vision.reading.model_spec import STACK_PX, STACK_SPAN
from vision.reading.runtime import Network

_STACKED = 2.5  # a logit. High, because stacks are far rarer on the table than in training


def stacked(network: Network, picture: Picture, spots: Sequence[Candidate]) -> list[bool]:
    crops = [cut_square(picture, spot.x, spot.y, spot.size * STACK_SPAN, STACK_PX) for spot in spots]
    return [bool(logit > _STACKED) for logit in network.in_batches(crops)[:, 0]]
