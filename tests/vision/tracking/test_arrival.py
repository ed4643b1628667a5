"""Which of the dice at rest came in one roll."""

from types import SimpleNamespace

import pytest

from vision.sighting import SeenDie
from vision.tracking.arrival import Arrival, of_last_roll


def tumbled(x, *, clear_until, rested_at):
    return Arrival(SeenDie(8, 2, x, 100, 50, 1), rested_at, clear_until, False, False, 2, 0)


@pytest.mark.parametrize(("clear_until", "count"), [(9.9, 2), (12.4, 1)], ids=["under a hand", "thrown later"])
def test_a_die_that_is_first_seen_at_rest_long_after_another(clear_until, count):
    first, last = tumbled(100, clear_until=9.8, rested_at=10), tumbled(300, clear_until=clear_until, rested_at=12.6)
    assert len(of_last_roll(SimpleNamespace(moments=[]), [first, last])) == count
