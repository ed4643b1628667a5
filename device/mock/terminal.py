"""The mock tray played by hand: the OLED's real pixels in a terminal, and keys for buttons and dice."""

import random
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from blessed import Terminal

from device.eye import Eye
from device.flow.events import Button
from device.mock.dice import MockDie
from device.mock.pixels import as_text
from device.mock.rig import Rig
from rules.dice import Pool
from rules.steps import ThrowPool
from vision.video import video_frames
from vision.watcher import Frame
from vision.webcam import webcam_frames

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


class _Thrower:
    """The hands of the people at the table."""

    def __init__(self, rig: Rig, seed: int | None) -> None:
        self._rig, self._chance = rig, random.Random(seed)
        self.last = ""

    def deeds(self) -> dict[str, Callable[[], None]]:
        rig = self._rig
        return {
            " ": self._throw,
            "t": self._throw,
            "p": lambda: self._throw(self._a_players_pool()),
            "l": partial(self._throw, logo=True),
            "k": partial(self._throw, cocked=True),
            "c": rig.clear,
            "b": lambda: rig.film(rig.felt.bump()),
            "h": lambda: rig.film(rig.felt.hover(1)),
            **{str(count): partial(self._throw, Pool(d8=count)) for count in range(1, 10)},
        }

    def _a_players_pool(self) -> Pool:
        return Pool(d6=self._chance.randint(1, 3), d10=self._chance.randint(2, 4))

    def _asked_for(self) -> Pool:
        state = self._rig.tray.state
        step = state.progress.next
        if not isinstance(step, ThrowPool):
            return self._a_players_pool()
        tally = state.action.tally(step.key)
        if step.pool:
            return tally.missing(step.pool) or step.pool
        again = Pool.of(die.sides or step.usual for die in tally.dice if die.unsettled)
        return again or (Pool(d8=self._chance.randint(3, 6)) if step.usual == 8 else self._a_players_pool())

    def _throw(self, pool: Pool | None = None, *, cocked: bool = False, logo: bool = False) -> None:
        dice = [MockDie(sides, self._chance.randint(1, sides)) for sides in (pool or self._asked_for()).shapes]
        dice[0] = replace(dice[0], cocked=cocked, logo=logo)
        self._rig.clear()
        self._rig.throw(dice)
        self.last = "Thrown: " + " ".join(map(str, dice))


def _in_real_time(path: Path) -> Iterator[Frame]:
    began = time.monotonic()
    for frame in video_frames(path):
        time.sleep(max(0, began + frame.time - time.monotonic()))
        yield frame


def play_by_hand(rig: Rig, camera: str | None, seed: int | None) -> None:
    """`camera` is a webcam's number or device, or a video file. Without one, keys throw rendered dice."""
    terminal, thrower, settings = Terminal(), _Thrower(rig, seed), rig.setup.settings.camera
    deeds = {} if camera else thrower.deeds()
    notes = [_BUTTON_HELP, f"Camera: {camera}"] if camera else [_BUTTON_HELP, _DICE_HELP, _MISHAP_HELP]
    with ExitStack() as stack:
        if camera:
            live = partial(webcam_frames, camera, settings.width, settings.height)
            frames = partial(_in_real_time, Path(camera)) if Path(camera).is_file() else live
            stack.enter_context(closing(Eye(frames, rig.reader, settings.die_px or None, rig.tray.post)))
        for mode in (terminal.fullscreen(), terminal.cbreak(), terminal.hidden_cursor()):
            stack.enter_context(mode)
        shown: list[str] = []
        while (key := terminal.inkey(0.05)).lower() != "q":
            if (name := key.name if key.is_sequence else key.lower()) in _BUTTONS:
                rig.press(_BUTTONS[name][0], hold=_BUTTONS[name][1])
            elif name in deeds:
                deeds[name]()
            rig.wait(0.05)
            text = [line[: terminal.width or None] for line in (*notes, thrower.last)]
            lines = [*as_text(rig.screen, terminal.width, terminal.height - len(text)), *text]
            if lines != shown:
                shown = lines
                print(terminal.home + f"{terminal.clear_eol}\n".join(lines) + terminal.clear_eos, end="", flush=True)
