"""The Pico's pins, for MicroPython's Unix port. A button is down while a file named after its pin exists."""

import os
import sys


class Pin:
    IN = PULL_UP = 0

    def __init__(self, number, *modes):
        self._name = f"pin{number}"

    def value(self):
        return self._name not in os.listdir()


class PWM:
    def __init__(self, pin):
        self._pitch = 0

    def freq(self, pitch):
        self._pitch = pitch

    def duty_u16(self, duty):
        with open("buzzer", "a") as file:
            file.write(f"{self._pitch if duty else 0}\n")


def reset():
    sys.exit(1)
