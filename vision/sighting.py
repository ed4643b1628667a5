"""What the reader reports. Plain values, so that the turn flow can use them without OpenCV."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, TypeAlias

from vision.reading.tint import Tint, same_tint

SURE = 0.9  # the confidence below which the tray asks
FROM_ABOVE = "the photo is from the side; take it from above"
GLARE_COLOURS = ("white", "grey")  # which glare can give to a die of any colour
_PLAUSIBLE = 0.05  # a shape that the reader all but rules out stays ruled out, whatever is expected


class Guess(NamedTuple):
    """The best reading of a die if it has this shape. Both chances are shares of all readings."""

    sides: int
    value: int | None
    chance: float
    shape_chance: float
    symbol: str | None = None  # one guess is for the likeliest named face; its `shape_chance` is that of all of them


@dataclass(frozen=True)
class SeenDie:
    """`sides` and `value` are None for a die that the tray does not read. Lengths are in pixels."""

    sides: int | None
    value: int | None
    x: float
    y: float
    size: float
    confidence: float
    cocked: bool = False
    cut: bool = False  # by the edge of the picture
    guesses: tuple[Guess, ...] = ()
    crop: str = ""  # names its picture, which is kept a while in case the GM's correction should teach
    colour: str | None = None  # of the body; one of tint.COLOURS
    tint: Tint | None = None
    id: int = field(default=0, compare=False)  # kept while the die stays in the tray; 0 if it is not being tracked
    came_from: float | None = None  # the side that it was thrown from: atan2(y, x) from the tray's middle, if known
    symbol: str | None = None  # the name of a face that is no number, such as a Fudge die's "plus"; `value` is None
    aslant: bool = False  # the picture was taken from the side

    @property
    def sure(self) -> bool:
        is_read = self.value is not None or self.symbol is not None
        return is_read and self.confidence >= SURE and not (self.cocked or self.cut or self.aslant)

    @property
    def face(self) -> tuple[int | None, int | str | None]:
        return self.sides, self.symbol or self.value

    def __str__(self) -> str:
        face = f"d{self.sides}={self.symbol or self.value}" if self.sides else "other"
        faults = {" cocked": self.cocked, " cut off": self.cut, " from the side": self.aslant, "?": not self.sure}
        return face + next((words for words, holds in faults.items() if holds), "")

    def as_json(self) -> dict[str, Any]:
        flags = {"symbol": self.symbol, "cocked": self.cocked, "cut": self.cut, "aslant": self.aslant}
        return {
            "sides": self.sides,
            "value": self.value,
            "x": round(self.x),
            "y": round(self.y),
            "size": round(self.size),
            "confidence": round(self.confidence, 3),
            "sure": self.sure,
            "colour": self.colour,
            **{name: raised for name, raised in flags.items() if raised},
        }

    def gap(self, other: "SeenDie") -> float:
        """From centre to centre, in die widths."""
        return math.dist((self.x, self.y), (other.x, other.y)) * 2 / (self.size + other.size)

    def looks_like(self, other: "SeenDie") -> bool:
        """The same shape and colour, whatever the face."""
        return self.sides == other.sides and same_tint(self.tint, other.tint)


@dataclass(frozen=True)
class Throw:
    """The dice that have just come to rest, without those that were lying there before."""

    dice: tuple[SeenDie, ...]
    width: int
    height: int
    knocked: tuple[SeenDie, ...] = ()  # earlier dice, as they lay, that are now somewhere among `dice`
    pause: float = math.inf  # seconds from the last throw's rest to these dice's arrival; endless for the first
    turned: tuple[SeenDie, ...] = ()  # earlier dice that these have knocked over, as they now lie
    taken: tuple[SeenDie, ...] = ()  # out of the tray, since the last throw
    lying: frozenset[int] = frozenset()  # the ids of the earlier dice that are still there
    escaped: int = 0  # how many more dice of this throw landed outside the tray
    source: Literal["camera", "photo", "entered", "phone"] = "camera"
    floor: Tint | None = None  # the floor's colour

    def only(self, dice: Sequence[SeenDie]) -> "Throw":
        """The part of the throw that these dice make up."""
        ids = {die.id for die in dice}
        return replace(self, dice=tuple(dice), knocked=tuple(die for die in self.knocked if die.id in ids))

    def as_json(self) -> dict[str, Any]:
        return {
            "dice": [die.as_json() for die in self.dice],
            "knocked": len(self.knocked),
            "pause": round(self.pause, 2) if math.isfinite(self.pause) else None,
            "taken": len(self.taken),
            "escaped": self.escaped,
        }


@dataclass(frozen=True)
class Revision:
    """Dice that were reported before they had finished moving."""

    dice: tuple[SeenDie, ...]  # as they now lie, with the ids that they had
    width: int
    height: int
    retracted: tuple[SeenDie, ...] = ()  # read in flight or asked about, and not there now
    escaped: int = 0  # how many more dice of the last throw have since landed outside the tray

    def as_json(self) -> dict[str, Any]:
        counts = {"knocked": 0, "imagined": len(self.retracted), "escaped": self.escaped}
        return {"dice": [die.as_json() for die in self.dice], "revised": True, **counts}


@dataclass(frozen=True)
class Unaccounted:
    """Dice at rest that were not seen to be thrown, and are not earlier ones. Someone must say whether they count."""

    dice: tuple[SeenDie, ...]
    width: int
    height: int

    def as_json(self) -> dict[str, Any]:
        return {"dice": [die.as_json() for die in self.dice], "knocked": 0, "unaccounted": True}


@dataclass(frozen=True)
class Delay:
    """Why dice in the tray are not being read. The reason is None once nothing holds them back."""

    reason: Literal["moving", "hand", "dark"] | None = None

    def as_json(self) -> dict[str, Any]:
        return {"delay": self.reason}


Sighting: TypeAlias = Throw | Revision | Unaccounted | Delay


def as_expected(dice: Sequence[SeenDie], expected: Mapping[int, int], *, named: bool = False) -> tuple[SeenDie, ...]:
    """Settle doubtful shapes from the count of each that is expected. Sure dice stay as they are.

    `named` says that the pool is of dice with named faces, such as Fudge dice.
    """
    wanted = Counter(expected)
    wanted.subtract(die.sides for die in dice if die.sure and die.sides)
    settled = list(dice)
    for index in sorted(range(len(dice)), key=lambda i: -dice[i].confidence):
        die = dice[index]
        possible = [guess for guess in die.guesses if wanted[guess.sides] > 0 and guess.shape_chance > _PLAUSIBLE]
        possible = [guess for guess in possible if named or die.symbol or not guess.symbol]
        if die.sure or not possible:
            continue
        best = max(possible, key=lambda guess: guess.chance)
        ruled_out = sum(guess.shape_chance for guess in die.guesses if wanted[guess.sides] <= 0)
        # A bar is a 1 among numbered dice, and a minus among Fudge dice.
        rivals = [each for each in die.guesses if wanted[each.sides] > 0 and bool(each.symbol) != bool(best.symbol)]
        if named and die.symbol and best.symbol:
            ruled_out += sum(guess.chance for guess in rivals if guess.sides == best.sides)
        elif not named and not die.symbol:
            ruled_out += sum(guess.shape_chance for guess in rivals)
        wanted[best.sides] -= 1
        confidence = best.chance / (1 - ruled_out)
        settled[index] = replace(die, sides=best.sides, value=best.value, symbol=best.symbol, confidence=confidence)
    return tuple(settled)


@dataclass(frozen=True)
class Meter:
    """How well the camera sees the tray."""

    focus: int  # from 0 to 100
    light: int  # from 0 to 100
    dice: int
    die_px: int
    warnings: tuple[str, ...]
