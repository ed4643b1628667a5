"""Play the mock tray in a terminal: it shows the OLED's pixels, and keys press buttons and throw dice."""

import time
from collections.abc import Callable, Sequence
from functools import partial

from blessed import Terminal

from config.settings.camera_source import without_password
from device.flow.events import Button
from device.mock.live import LiveRig
from device.mock.terminal_render import as_text
from device.mock.thrower import MockThrower
from rules.dice import Pool

_BUTTONS = {
    "KEY_UP": (Button.UP, False),
    "KEY_DOWN": (Button.DOWN, False),
    "KEY_ENTER": (Button.OK, False),
    "KEY_RIGHT": (Button.OK, False),
    "KEY_LEFT": (Button.BACK, False),
    "KEY_BACKSPACE": (Button.BACK, False),
    "KEY_DELETE": (Button.BACK, False),
    "KEY_ESCAPE": (Button.BACK, False),
    "m": (Button.OK, True),
    "u": (Button.BACK, True),
}
_BUTTON_HELP = "\u2191 \u2193 UP, DOWN   Enter OK   \u2190 BACK   m hold OK   u hold BACK   q quit"
_DICE_HELP = "Space throw   1-9 so many d8s   p a player's dice   c clear the tray"
_MISHAP_HELP = "l throw with a logo   k with one cocked   b bump   h hover a hand"


def _dice_keys(rig: LiveRig, thrower: MockThrower) -> dict[str, Callable[[], None]]:
    return {
        " ": thrower.throw,
        "t": thrower.throw,
        "p": lambda: thrower.throw(thrower.a_players_pool()),
        "l": partial(thrower.throw, logo=True),
        "k": partial(thrower.throw, cocked=True),
        "c": rig.clear,
        "b": lambda: rig.film(rig.felt.bump()),
        "h": lambda: rig.film(rig.felt.hover(1)),
        **{str(count): partial(thrower.throw, Pool(d8=count)) for count in range(1, 10)},
    }


def run_in_terminal(rig: LiveRig, thrower: MockThrower, notices: Sequence[str]) -> None:
    terminal, dice_keys = Terminal(), {} if rig.camera else _dice_keys(rig, thrower)
    source = without_password(rig.options.settings.camera.source)
    help_lines = [_BUTTON_HELP, f"Camera: {source}"] if rig.camera else [_BUTTON_HELP, _DICE_HELP, _MISHAP_HELP]
    with terminal.fullscreen(), terminal.cbreak(), terminal.hidden_cursor():
        shown: list[str] = []
        while (key := terminal.inkey(0.05)).lower() != "q":
            with rig.input_lock:
                if (name := key.name if key.is_sequence else key.lower()) in _BUTTONS:
                    rig.press(_BUTTONS[name][0], hold=_BUTTONS[name][1])
                elif name in dice_keys:
                    dice_keys[name]()
            time.sleep(0.1 if key else 0)  # the next key may be waiting, and is meant for the next screen
            text = [line[: terminal.width or None] for line in (*help_lines, *notices, thrower.last)]
            lines = [*as_text(rig.display.pixels, terminal.width, terminal.height - len(text)), *text]
            if lines != shown:
                shown = lines
                print(terminal.home + f"{terminal.clear_eol}\n".join(lines) + terminal.clear_eos, end="", flush=True)
