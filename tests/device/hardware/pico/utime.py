"""Ticks that wrap as a Pico's do, and soon."""

import time

_START, _PERIOD = time.ticks_ms(), 1 << 30
sleep_ms = time.sleep_ms


def ticks_ms():
    return (time.ticks_ms() - _START - 300) % _PERIOD


def ticks_diff(later, earlier):
    return (later - earlier + _PERIOD // 2) % _PERIOD - _PERIOD // 2
