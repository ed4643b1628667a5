"""The Pi's side of the protocol, with no I/O. It outlives each connection, so a press resent after one is known."""

from typing import NamedTuple

from firmware_bridge.firmware.wire import BUTTONS, VERSION, Unpacker, numbers, pack

_HELLO_EVERY, _PING_EVERY, _SILENT = 0.3, 0.5, 2.0


class Key(NamedTuple):
    button: str
    held: bool
    time: float  # when it was pressed, on the host's clock


class Host:
    def __init__(self, leds: int, white: int, hold_seconds: float) -> None:
        self._leds, self._white, self._hold_ms = leds, white, round(hold_seconds * 1000)
        self._white_changed = False
        self._unpacker, self._tail = Unpacker(), b""
        self._boot, self._last_key = "", 0
        self._received_at = self._send_at = 0.0
        self.ready = False
        self.trouble = ""  # why it is not, if that is known

    def lost(self) -> None:
        self.ready, self._send_at = False, 0.0

    def set_white(self, white: int) -> None:
        """From any thread. Only HELLO carries the level, so one is sent again; the link stays up meanwhile."""
        self._white, self._white_changed = white, True

    def poll(self, now: float) -> str:
        """What to send."""
        if self.ready and now - self._received_at > _SILENT:
            self.lost()
        if now < self._send_at:
            return ""
        self._send_at = now + (_PING_EVERY if self.ready else _HELLO_EVERY)
        if self.ready and not self._white_changed:
            return pack("PING")
        self._white_changed = False
        # The carriage return makes a REPL show its prompt.
        return "\r" + pack("HELLO", VERSION, self._leds, self._white, self._hold_ms)

    def receive(self, data: bytes, now: float) -> tuple[str, list[Key]]:
        """What to send, and the presses that are new."""
        if b">>>" in self._tail + data and not self.ready:
            self.trouble = "the firmware is not running"
        self._tail, reply, keys = (self._tail + data)[-2:], "", []
        for words in filter(None, map(self._unpacker.feed, data)):
            match words:
                case ["HI", version, boot]:
                    self.ready, self._received_at = version == VERSION, now
                    self.trouble = "" if self.ready else f"the firmware speaks protocol {version}, not {VERSION}"
                    self._boot, self._last_key = boot, self._last_key if boot == self._boot else 0
                case ["PONG"]:
                    self._received_at = now
                case ["KEY", self._boot, count, button, "tap" | "hold" as kind, age] if (
                    self.ready and button in BUTTONS
                ):
                    if values := numbers([count, age], 10**12, 10**12):
                        keys += [Key(button, kind == "hold", now - values[1] / 1000)] * (values[0] > self._last_key)
                        self._last_key, reply = max(values[0], self._last_key), reply + pack("ACK", self._boot, count)
        return reply, keys
