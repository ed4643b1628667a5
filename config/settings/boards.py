"""Pin and panel presets for common boards. The settings file overrides any of them."""

from typing import Any

BOARDS: dict[str, dict[str, dict[str, Any]]] = {
    # Adafruit 128x64 OLED Bonnet: the stick's up and down, B for OK and A for BACK.
    "bonnet": {
        "buttons": {"up": 17, "down": 22, "ok": 6, "back": 5},
        "oled": {"driver": "ssd1306", "link": "i2c", "bus": 1},
    },
    # Waveshare 1.3" OLED HAT: the stick's up and down, KEY1 for OK and KEY3 for BACK.
    "waveshare": {
        "buttons": {"up": 6, "down": 19, "ok": 21, "back": 16},
        "oled": {"driver": "sh1106", "link": "spi", "bus": 0, "upside_down": True},
    },
    # Four buttons on neighbouring pins at the header's far end, beside a ground.
    "loose": {
        "buttons": {"up": 6, "down": 13, "ok": 19, "back": 26},
        "oled": {"driver": "ssd1306", "link": "i2c", "bus": 1},
    },
}
