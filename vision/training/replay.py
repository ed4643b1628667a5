"""Uses each example many times. A GPU learns from examples far faster than processors can make them."""

from collections.abc import Iterable, Iterator

import torch
from torch import Tensor

REUSE = 16
_KEPT_BATCHES = 4000  # enough that a network does not remember an example from one use to the next


def replayed(batches: Iterable[list[Tensor]], device: str) -> Iterator[list[Tensor]]:
    """For each new batch, one REUSE times as large, drawn from the recent ones."""
    kept: list[Tensor] = []
    for number, batch in enumerate(batches):
        size = len(batch[0])
        kept = kept or [part.new_empty((_KEPT_BATCHES * size, *part.shape[1:]), device=device) for part in batch]
        start = number % _KEPT_BATCHES * size
        for column, part in zip(kept, batch, strict=True):
            column[start : start + size] = part
        rows = torch.randint(min(number + 1, _KEPT_BATCHES) * size, (REUSE * size,), device=device)
        yield [column[rows] for column in kept]
