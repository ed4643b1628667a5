"""The Pico's behaviour, apart from its pins. Times are milliseconds since it started."""

from firmware_bridge.firmware.wire import BUTTONS, VERSION, Unpacker, numbers, pack

_BOUNCE, _REPEAT_AFTER, _REPEAT_EVERY = 25, 450, 120
_RESEND, _HOST_SILENT, _LIGHTS_OUT = 200, 2500, 60_000
_MAX_WAITING = 64
_DARK = (0, 0, 0)
_CHANNEL_MILLIAMPS, _USB_MILLIAMPS = 20, 450  # one colour of one LED at full; what a USB port leaves for the ring


def within_usb_power(colour: tuple[int, int, int], leds: int) -> tuple[int, int, int]:
    """Dimmed if need be. Full white on 24 LEDs would draw 1.4 A, and can make a Pi switch all of its USB off."""
    wanted, allowed = sum(colour) * leds * _CHANNEL_MILLIAMPS, _USB_MILLIAMPS * 255
    if wanted <= allowed:
        return colour
    return colour[0] * allowed // wanted, colour[1] * allowed // wanted, colour[2] * allowed // wanted


class _Key:
    """As the tray's own: OK and BACK act on release unless held, and UP and DOWN act at once and repeat."""

    def __init__(self, name: str) -> None:
        self.name, self._turning = name, name in ("up", "down")
        self._level = self._down = False
        self._changed = self._due = 0

    def poll(self, level: bool, now: int, hold: int) -> str:
        if level != self._level:
            self._level, self._changed = level, now
        if level != self._down and now - self._changed >= _BOUNCE:
            self._down, spent = level, not self._due
            self._due = now + (_REPEAT_AFTER if self._turning else hold) if level else 0
            return "tap" if (level if self._turning else not (level or spent)) else ""
        if self._down and level and 0 < self._due <= now:
            self._due = now + _REPEAT_EVERY if self._turning else 0
            return "hold"
        return ""


class Controller:
    """Feed it bytes and the buttons' levels. Read `colour`, `leds` and `pitch`, and send what it returns."""

    def __init__(self, boot: str, own_supply: bool = False) -> None:
        """`boot` differs at each start, so that the host knows when the numbering begins again."""
        self._own_supply = own_supply
        self._boot, self._unpacker, self._keys = boot, Unpacker(), [_Key(name) for name in BUTTONS]
        self._waiting: list[tuple[int, str, str, int]] = []  # number, button, kind, time
        self._count = self._resend_at = self._flash_until = self._beep_until = 0
        self._received_at: int | None = None
        self._hold, self._white = 700, 0
        self._flash = self.colour = _DARK
        self.leds = self.pitch = 0

    def feed(self, byte: int, now: int) -> str:
        words = self._unpacker.feed(byte)
        if not words:
            return ""
        verb, rest = words[0], words[1:]
        if verb == "HELLO":
            self._received_at = None
            if rest[:1] == [VERSION] and (values := numbers(rest[1:], 144, 255, 5000)):
                self.leds, self._white, self._hold = values
                self._received_at, self._resend_at = now, now
            return pack("HI", VERSION, self._boot)
        if self._received_at is None:
            return ""  # the host's pings go unanswered, so it says hello again
        self._received_at = now
        if verb == "PING":
            return pack("PONG")
        if verb == "ACK" and self._waiting and rest == [self._boot, str(self._waiting[0][0])]:
            self._waiting.pop(0)
            self._resend_at = now
        elif verb == "FLASH" and (values := numbers(rest, 255, 255, 255, 5000)):
            self._flash, self._flash_until = (values[0], values[1], values[2]), now + values[3]
        elif verb == "BEEP" and (values := numbers(rest, 8000, 2000)) and values[0] >= 50:
            self.pitch, self._beep_until = values[0], now + values[1]
        return ""

    def poll(self, levels: list[bool], now: int) -> str:
        for index, key in enumerate(self._keys):
            if (kind := key.poll(levels[index], now, self._hold)) and len(self._waiting) < _MAX_WAITING:
                self._count += 1
                self._waiting.append((self._count, key.name, kind, now))
        silence = _LIGHTS_OUT if self._received_at is None else now - self._received_at
        white = (self._white, self._white, self._white)
        colour = self._flash if now < self._flash_until else white if silence < _LIGHTS_OUT else _DARK
        self.colour = colour if self._own_supply else within_usb_power(colour, self.leds)
        self.pitch = self.pitch if now < self._beep_until else 0
        # Printing with nobody reading stalls the board, so presses wait for a host.
        if not self._waiting or now < self._resend_at or silence > _HOST_SILENT:
            return ""
        self._resend_at = now + _RESEND
        number, button, kind, when = self._waiting[0]
        return pack("KEY", self._boot, number, button, kind, now - when)
