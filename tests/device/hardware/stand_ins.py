"""Stand-ins for the layer under each real library: the I2C bus, lgpio and rpicam-vid."""

import ctypes
import errno
import sys
from unittest.mock import MagicMock

import numpy as np
from PIL import Image


class MockDisplay:
    """An OLED controller's memory, filled by the bytes that luma really sends."""

    def __init__(self, driver, address=0x3C):
        self.driver, self.address, self.plugged = driver, address, True
        self.power_up()

    def power_up(self):
        self.memory, self.page, self.lit = np.zeros((8, 128), np.uint8), 0, False

    def command(self, words):
        self.lit = {0xAE: False, 0xAF: True}.get(words[0], self.lit)
        self.page = words[0] - 0xB0 if self.driver == "sh1106" and 0xB0 <= words[0] <= 0xB7 else self.page

    def data(self, values):
        start = self.page * 128 if self.driver == "sh1106" else 0
        self.memory.ravel()[start : start + len(values)] = list(values)

    @property
    def image(self):
        return Image.fromarray(np.unpackbits(self.memory, axis=0, bitorder="little").astype(bool))

    # smbus2.SMBus

    def _answer(self, address):
        if not self.plugged or address != self.address:
            raise OSError(errno.EREMOTEIO, "Remote I/O error")

    def write_i2c_block_data(self, address, mode, words):
        self._answer(address)
        self.command(words)

    def i2c_rdwr(self, message):
        self._answer(message.addr)
        self.data(ctypes.string_at(message.buf, message.len)[1:])

    def close(self):
        pass


def lgpio(labels):
    """`levels` holds each pin. `set(pin, level)` raises an edge, as the library's thread would."""
    library, alerts = MagicMock(error=type("error", (Exception,), {}), levels={}), {}
    library.gpiochip_open.side_effect = lambda number: number
    library.gpio_get_chip_info.side_effect = lambda handle: [0, 54, f"gpiochip{handle}", labels[handle]]
    modes = {}
    library.gpio_claim_input.side_effect = lambda handle, pin, flags=0: modes.update({pin: flags})
    library.gpio_claim_output.side_effect = lambda handle, pin, *rest: modes.update({pin: 2})
    library.gpio_get_mode.side_effect = lambda handle, pin: modes.get(pin, 0)
    library.gpio_read.side_effect = lambda handle, pin: library.levels.get(pin, 1)
    library.gpio_write.side_effect = lambda handle, pin, level: library.levels.update({pin: level})
    library.callback.side_effect = lambda handle, pin, edges, call: alerts.update({pin: call}) or MagicMock()
    library.SET_PULL_UP, library.SET_PULL_DOWN, library.SET_PULL_NONE = 32, 64, 128

    def set_(pin, level):
        library.levels[pin] = level
        alerts[pin](0, pin, level, 0)

    library.set = set_
    return library


MODULE_3 = """Available cameras
-----------------
0 : imx708 [4608x2592 10-bit RGGB] (/base/soc/i2c0mux/i2c@1/imx708@1a)
    Modes: 'SRGGB10_CSI2P' : 1536x864 [120.13 fps - (768, 432)/3072x1728 crop]
                             2304x1296 [56.03 fps - (0, 0)/4608x2592 crop]
                             4608x2592 [14.35 fps - (0, 0)/4608x2592 crop]
"""

# It films view.jpg beside it, and stops when that is taken away. It logs its options in `runs`. Its lens
# scans for 50 frames before it finds the tray, and never finds it while a file `plain-floor` is there.
RPICAM_VID = f"""#!{sys.executable}
import itertools, pathlib, sys, time
here = pathlib.Path(__file__).parent
if not (here / "view.jpg").exists():
    sys.exit("ERROR: *** no cameras available ***")
if "--list-cameras" in sys.argv:
    sys.exit(print({MODULE_3!r}))
with (here / "runs").open("a") as runs:
    print(*sys.argv[1:], file=runs)
if "--metadata" in sys.argv:
    for count in range(160):
        found = count > 50 and not (here / "plain-floor").exists()
        print("ExposureTime=9000\\nAnalogueGain=2.0\\nColourGains=[ 1.9, 1.6 ]")
        print("AfState=2\\nLensPosition=3.5\\n" if found else "AfState=1\\nLensPosition=1.0\\n")
    sys.exit()
from PIL import Image
size = [int(sys.argv[sys.argv.index(option) + 1]) for option in ("--width", "--height")]
shown = None
for count in itertools.count():
    if shown != (shown := (here / "view.jpg").read_bytes()):
        luma, *chroma = Image.open(here / "view.jpg").resize(size).convert("YCbCr").split()
        frame = bytearray(luma.tobytes() + b"".join(plane.reduce(2).tobytes() for plane in chroma))
    frame[0] = count % 256
    sys.stdout.buffer.write(frame)
    sys.stdout.flush()
    time.sleep(0.05)
"""
