"""Stand-ins for the layer under each real library: the I2C bus, lgpio, a webcam and rpicam-vid."""

import ctypes
import errno
import itertools
import sys
import time
from pathlib import Path
from unittest.mock import MagicMock

import cv2
import numpy as np
from PIL import Image

from tests.device.hardware.sensor import automatic_gain, expose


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


class Webcam:
    """What OpenCV's V4L2 backend shows of a camera. Locking the control `lying` spoils its picture for good.

    With `reports_default`, it gives its default exposure while that is automatic, and not the one in use.
    """

    def __init__(self, scene, lying=None, *, mjpg=True, reports_default=False):
        self.controls = {cv2.CAP_PROP_EXPOSURE: 30, cv2.CAP_PROP_WB_TEMPERATURE: 4500, cv2.CAP_PROP_FOCUS: 0}
        self.scene, self.light, self.lying, self.mjpg, self.reports_default = scene, 1.0, lying, mjpg, reports_default
        self.count, self.released = itertools.count(), False

    def isOpened(self):  # noqa: N802
        return True

    def get(self, control):
        return self.controls.get(control, -1)

    def set(self, control, value):
        if self.mjpg or control != cv2.CAP_PROP_FOURCC:
            self.controls[control] = value
        return True

    def read(self):
        time.sleep(0.02 if self.scene.size > 100_000 else 0.002)
        exposure = automatic = round(100 * automatic_gain(self.scene, self.light))
        if self.get(cv2.CAP_PROP_AUTO_EXPOSURE) == 1:
            exposure = automatic / 5 if self.lying == "exposure" else self.get(cv2.CAP_PROP_EXPOSURE)
        elif not self.reports_default:
            self.controls[cv2.CAP_PROP_EXPOSURE] = automatic
        picture = expose(self.scene, exposure / 100 * self.light)
        picture[:8, :8] = 100 + next(self.count) % 7  # a sensor's noise
        if self.lying == "focus" and self.get(cv2.CAP_PROP_AUTOFOCUS) == 0:
            picture = cv2.blur(picture, (9, 9))
        if self.lying == "white balance" and self.get(cv2.CAP_PROP_AUTO_WB) == 0:
            picture = cv2.multiply(picture, (0.8, 1, 1.2, 0))
        return True, picture if self.get(cv2.CAP_PROP_CONVERT_RGB) else cv2.imencode(".jpg", picture)[1].reshape(1, -1)

    def release(self):
        self.released = True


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
import numpy as np
from PIL import Image
sys.path.append({str(Path(__file__).parent)!r})
from sensor import automatic_gain, expose
def option(name):
    return float(sys.argv[sys.argv.index(name) + 1])
gain = automatic_gain(np.asarray(Image.open(here / "view.jpg")))
if "--metadata" in sys.argv:
    for count in range(160):
        found = count > 50 and not (here / "plain-floor").exists()
        print(f"ExposureTime={{round(5000 * gain)}}\\nAnalogueGain=2.0\\nColourGains=[ 1.9, 1.6 ]")
        print("AfState=2\\nLensPosition=3.5\\n" if found else "AfState=1\\nLensPosition=1.0\\n")
    sys.exit()
gain = option("--shutter") * option("--gain") / 10_000 if "--shutter" in sys.argv else gain
shown = None
for count in itertools.count():
    if shown != (shown := (here / "view.jpg").read_bytes()):
        scene = Image.open(here / "view.jpg").resize((int(option("--width")), int(option("--height"))))
        luma, *chroma = Image.fromarray(expose(np.asarray(scene), gain)).convert("YCbCr").split()
        frame = bytearray(luma.tobytes() + b"".join(plane.reduce(2).tobytes() for plane in chroma))
    frame[0] = count % 256
    sys.stdout.buffer.write(frame)
    sys.stdout.flush()
    time.sleep(0.05)
"""
