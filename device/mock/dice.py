"""The mock tray's own set of dice."""

from dataclasses import dataclass

from device.errors import TrayError
from rules.dice import RulesError, faces
from rules.party import suggestion
from vision.arrays import Sprite
from vision.render.plain import draw_plain_die

_PLASTICS = {  # blue, green and red
    "white": (0.85, 0.93, 0.96),
    "grey": (0.42, 0.42, 0.42),
    "black": (0.09, 0.08, 0.08),
    "red": (0.14, 0.12, 0.7),
    "orange": (0.1, 0.5, 0.95),
    "yellow": (0.2, 0.8, 0.9),
    "green": (0.15, 0.55, 0.12),
    "blue": (0.66, 0.3, 0.12),
    "purple": (0.55, 0.15, 0.4),
    "pink": (0.72, 0.5, 0.96),
    "brown": (0.1, 0.22, 0.4),
}
_DEFAULT_COLOURS = {4: "orange", 6: "white", 8: "red", 10: "blue", 12: "yellow", 20: "purple", 100: "black"}
_FLAGS = ("cocked", "logo")


@dataclass(frozen=True)
class MockDie:
    sides: int
    value: int
    cocked: bool = False
    logo: bool = False  # a star in place of the number, which leaves the reader in doubt
    colour: str = ""  # without one, each shape has a colour of its own
    symbol: str = ""  # the name of a face that shows no number, such as a Fudge die's "plus"

    def __str__(self) -> str:
        extras = (self.colour, "cocked" * self.cocked, "logo" * self.logo)
        return ":".join((f"d{self.sides}={self.symbol or self.value}", *filter(None, extras)))


def parse_die(word: str) -> MockDie:
    """Such as `d8=3`, `d8=3:red:cocked`, `d6=6:logo`, `dF=+` or `d6=skull`."""
    try:
        die, tags = faces.parse_die(word)
    except RulesError as error:
        raise TrayError(str(error)) from None
    extras = [tag.replace("gray", "grey") for tag in tags]
    colours = [extra for extra in extras if extra not in _FLAGS]
    if unknown := [colour for colour in colours if colour not in _PLASTICS]:
        raise TrayError(f"{word!r}: a die cannot be {unknown[0]!r}; {suggestion(unknown[0], (*_PLASTICS, *_FLAGS))}")
    if colours[1:]:
        raise TrayError(f"{word!r}: a die has one colour; remove the others")
    return MockDie(die.sides, die.value, "cocked" in extras, "logo" in extras, "".join(colours), die.symbol)


def draw_die(die: MockDie, tilt: float, lean: float, spin: float) -> Sprite:
    """Seen `tilt` radians off its axis, and turned by `spin`."""
    plastic = _PLASTICS[die.colour or _DEFAULT_COLOURS[die.sides]]
    return draw_plain_die(
        die.sides, die.value, plastic, tilt, lean, spin, cocked=die.cocked, logo=die.logo, symbol=die.symbol
    )
