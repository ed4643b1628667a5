"""The ways in which a system asks a program to end."""

import signal
from collections.abc import Callable

_NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")  # the last two are a closed terminal, on POSIX and on Windows


def on_termination(stop: Callable[[], None]) -> None:
    """Call it on the main thread. A signal that is being ignored, as under nohup, stays ignored."""
    for number in (signal.Signals[name] for name in _NAMES if name in signal.Signals.__members__):
        if number.name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda *_: stop())
