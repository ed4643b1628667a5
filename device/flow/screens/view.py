"""The contents of a screen. The OLED and the pages each lay them out."""

from dataclasses import dataclass
from typing import NamedTuple

from rules.game import Group


class Side(NamedTuple):
    who: str
    groups: tuple[Group, ...]
    kept: str = ""


class Mark(NamedTuple):
    """A die on the map of the tray."""

    x: float
    y: float
    asked: bool


@dataclass(frozen=True)
class View:
    title: str
    headline: str = ""
    lines: tuple[str, ...] = ()
    sides: tuple[Side, ...] = ()
    marks: tuple[Mark, ...] = ()
    code: str = ""  # to be shown as a QR code
    choices: tuple[str, ...] = ()
    cursor: int = 0  # the choice pointed at, or else the first line of a long text
    counts: tuple[int, ...] = ()  # of each side's dice
    notice: str = ""
    turn: str = ""  # what UP and DOWN, OK and BACK do now
    up_only: bool = False  # `turn` says what UP does; DOWN moves down the list
    ok: str = ""
    back: str = ""
    gm_lines: tuple[str, ...] = ()  # in place of `lines` on the GM's page; `screen_of` leaves none in its views
    hint: str = ""  # drawn only if there is room to spare
