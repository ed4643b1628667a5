import time

import pytest


def eventually(condition, seconds=60):
    """For threads and processes. The limit only ends a test that would hang."""
    give_up = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > give_up:
            pytest.fail("it never happened")
        time.sleep(0.01)
    return result
