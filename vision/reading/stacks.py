"""Tells a die that lies on another, by what shows of the lower one and by its own size."""

from collections.abc import Sequence

from vision.arrays import Array
from vision.reading.crops import Pyramid
from vision.reading.finder import Candidate
from vision.reading.model_spec import STACK_PX, STACK_SPAN
from vision.reading.runtime import Network

_STACKED = 2.5  # a logit. High, because stacks are far rarer on the table than in training
_SIZE_WEIGHT = 3.5  # the network sees next to nothing of a die that is squarely under another
_MIN_SIZE_ODDS = -0.5  # a die that slopes off another is hardly raised


def stacked(network: Network, pyramid: Pyramid, spots: Sequence[Candidate], size_odds: Array) -> list[bool]:
    """`size_odds` are from DieSizes."""
    crops = [pyramid.cut_square(spot.x, spot.y, spot.size * STACK_SPAN, STACK_PX) for spot in spots]
    logits = network.in_batches(crops)[:, 0] + _SIZE_WEIGHT * size_odds.clip(_MIN_SIZE_ODDS)
    return [logit > _STACKED for logit in logits.tolist()]
