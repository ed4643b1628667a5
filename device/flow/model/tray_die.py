"""One die of a pool: what it shows, where it came from, and what is unsure about it."""

from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias

from device.flow.facts import RecordedDie, Source
from rules.dice import Die, symbol_die
from rules.steps import ThrowPool
from vision.reading.tint import Tint, same_tint
from vision.sighting import SURE, Revision, SeenDie, Throw

DoubtReason: TypeAlias = Literal["doubt", "cocked", "cut"]


@dataclass(frozen=True)
class TrayDie:
    face: Die | None  # None for a die that the tray does not read
    source: Source
    handful: int = 0  # which of the action's throws it came in
    place: tuple[float, float] | None = None  # from 0 to 1 across the picture's long side, centred
    query: DoubtReason | None = None
    read_as: Die | None = None  # by the camera, before the GM corrected it
    crop: str = ""
    verified: bool = False  # the GM has said what it shows, so its picture can teach
    colour: str = ""  # empty unless the camera saw it
    tint: Tint | None = None
    id: int = 0  # the tracker's, by which later sightings name it
    came_from: float | None = None  # the side that it was thrown from, as in SeenDie
    photo: str = ""  # the name of the player's photo that it was read from

    @property
    def sides(self) -> int | None:
        return self.face.sides if self.face else None

    @property
    def unsettled(self) -> bool:
        """It has to be thrown again."""
        return self.query in ("cocked", "cut")

    def is_foreign(self, step: ThrowPool) -> bool:
        """It shows a symbol that means nothing to the step."""
        return self.face is not None and self.face.symbol not in ("", *step.face_names)

    def looks_like(self, die: SeenDie) -> bool:
        """The shape of a die that leans, or is in doubt, may have been misread."""
        return (self.sides == die.sides or bool(self.query) or not die.sure) and same_tint(self.tint, die.tint)

    def corrected_to(self, face: Die) -> "TrayDie":
        """As the GM says it is."""
        verified = replace(self, face=face, query=None, crop="" if self.unsettled else self.crop, verified=True)
        if face == self.face or self.source in ("entered", "phone"):
            return verified
        return replace(verified, source="corrected", read_as=self.read_as or self.face)

    def recorded(self) -> RecordedDie:
        assert self.face is not None
        return RecordedDie(
            self.face.sides,
            self.face.value,
            self.source,
            symbol=self.face.symbol,
            colour=self.colour,
            read_as=self.read_as,
            crop=self.crop if self.verified else "",
            photo=self.photo,
        )

    def as_json(self) -> dict[str, Any]:
        return self.recorded().as_json()


def face_of(die: SeenDie) -> Die | None:
    if die.sides and die.symbol:
        return symbol_die(die.sides, die.symbol)
    return Die(die.sides, die.value) if die.sides and die.value is not None else None


def place_of(die: SeenDie, width: int, height: int) -> tuple[float, float]:
    long = max(width, height)
    return round(0.5 + (die.x - width / 2) / long, 3), round(0.5 + (die.y - height / 2) / long, 3)


def as_tray_die(die: SeenDie, throw: Throw | Revision, handful: int) -> TrayDie:
    source: Source = throw.source if isinstance(throw, Throw) else "camera"
    place = place_of(die, throw.width, throw.height) if throw.width else None
    sure = die.sure or (die.sides is None and die.confidence >= SURE)  # it can be sure that a die is not one it reads
    query: DoubtReason | None = "cocked" if die.cocked else "cut" if die.cut else None if sure else "doubt"
    seen = TrayDie(face_of(die), source, handful, place, query, crop=die.crop, colour=die.colour or "")
    # Only the tray's own camera follows dice, and sees their tint under the same lamp each time.
    return replace(seen, tint=die.tint, id=die.id, came_from=die.came_from) if source == "camera" else seen
