"""The Pico's pins and main loop. Ctrl-C stops it, which is how mpremote gets in for an update."""

import os
import select
import sys
from binascii import hexlify

import machine
import neopixel
import utime

from firmware_bridge.firmware.controller import Controller

RING_PIN, BUZZER_PIN = 16, 15
BUTTON_PINS = (10, 11, 12, 13)  # UP, DOWN, OK, BACK; each to ground
OWN_SUPPLY_PIN = 14  # joined to ground when the ring has a power supply of its own
_MAX_LEDS = 144


def run() -> None:
    buttons = [machine.Pin(number, machine.Pin.IN, machine.Pin.PULL_UP) for number in BUTTON_PINS]
    ring, buzzer = neopixel.NeoPixel(machine.Pin(RING_PIN), _MAX_LEDS), machine.PWM(machine.Pin(BUZZER_PIN))
    own_supply = not machine.Pin(OWN_SUPPLY_PIN, machine.Pin.IN, machine.Pin.PULL_UP).value()
    controller, incoming = Controller(hexlify(os.urandom(4)).decode(), own_supply), select.poll()
    incoming.register(sys.stdin, select.POLLIN)
    now, ticks, shown, sounding = 0, utime.ticks_ms(), None, None
    while True:
        before, ticks = ticks, utime.ticks_ms()
        now += utime.ticks_diff(ticks, before)  # the ticks wrap; this does not
        reply = ""
        for _ in range(256):
            if not (incoming.poll(0) and (byte := sys.stdin.buffer.read(1))):
                break
            reply += controller.feed(byte[0], now)
        if reply := reply + controller.poll([not button.value() for button in buttons], now):
            sys.stdout.write(reply)
        if shown != (controller.colour, controller.leds):
            shown = controller.colour, controller.leds
            for index in range(_MAX_LEDS):
                ring[index] = controller.colour if index < controller.leds else (0, 0, 0)
            ring.write()
        if sounding != controller.pitch:
            sounding = controller.pitch
            buzzer.freq(sounding or 1000)
            buzzer.duty_u16(32768 if sounding else 0)
        utime.sleep_ms(2)


if __name__ == "__main__":
    try:
        run()
    except Exception:  # a fresh start beats a REPL that nobody is at
        utime.sleep_ms(1000)
        machine.reset()
