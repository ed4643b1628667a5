"""One way to reach each screen."""

from device.flow.events import Fault
from tests.table import Table

PLAYER, GM = "d6=3 d6=3 d10=3 d10=5 d10=8", "d8=2 d8=2 d8=7 d8=8"


def verdict():
    return Table().throw(PLAYER).throw(GM)


def difficulty(count):
    return Table().press("up " * count).throw(PLAYER)


def not_saved():
    table = verdict()
    table.disk_works = False
    return table.press("ok")


SCREENS = {
    "ready": Table,
    "sets": lambda: Table().throw(PLAYER),
    "difficulty-set": lambda: difficulty(4),
    "verdict": verdict,
    "verdict-opposed": lambda: Table().throw(PLAYER).throw("d6=1 d6=1 d10=1"),
    "verdict-tie": lambda: Table().throw("d6=2 d6=2").throw("d8=2 d8=2"),
    "verdict-large-pools": lambda: Table().throw(" ".join(f"d10={n % 10 + 1}" for n in range(99))).throw("d8=8 " * 100),
    "other-set": lambda: verdict().press("down"),
    "fixes": lambda: verdict().turn_to("Swap"),
    "why": lambda: verdict().pick("Why"),
    "whose-roll": lambda: verdict().pick("Whose"),
    "set-number": lambda: verdict().pick("Difficulty"),
    "confirmed": lambda: verdict().press("ok"),
    "not-saved": not_saved,
    "doubt": lambda: Table().throw("d6=3 d6=3 d10=10? d10=5 d10=8"),
    "doubt-no-die": lambda: Table().throw("d6=3 d6=6? d10=5").press("up"),
    "cocked": lambda: Table().throw("d6=3 d10=3/ d10=5"),
    "half-out": lambda: Table().throw("d6=3| d10=3 d10=5"),
    "knocked": lambda: Table().throw("d8=3 d8=3").throw("d8=1 d8=6 d8=3", knocked="d8=3"),
    "knocked-none": lambda: Table().throw("d8=3 d8=3").throw("d8=1 d8=6 d8=3", knocked="d8=3").press("up"),
    "handful": lambda: difficulty(7).throw(GM),
    "handful-options": lambda: difficulty(7).throw(GM).press("ok"),
    "wrong-dice": lambda: difficulty(3).throw("d8=1 d8=1 other"),
    "which-die": lambda: verdict().pick("Correct"),
    "correct-die": lambda: verdict().pick("Correct").press("ok"),
    "add-die": lambda: verdict().pick("Correct").press("up"),
    "options": lambda: Table().throw(PLAYER).press("ok"),
    "no-camera": lambda: Table().send(Fault("camera", working=False)),
    "entry": lambda: Table().press("ok").pick("Enter", "d10: 4", "d10: 7"),
    "entry-of-a-known-pool": lambda: difficulty(3).hold("ok").pick("Options", "Enter", "d8: 4"),
    "menu": lambda: verdict().press("ok").throw(PLAYER).throw(GM).throw("d6=1").hold("ok"),
    "one-unconfirmed": lambda: verdict().throw("d6=1"),
    "unconfirmed": lambda: verdict().throw("d6=1").hold("ok").press("ok"),
    "paused": lambda: Table().hold("ok").pick("Pause"),
    "undo": lambda: verdict().press("ok").hold("back"),
    "undone": lambda: verdict().press("ok").hold("back").press("ok"),
    "nothing-to-undo": lambda: Table().hold("back"),
}
