"""What the GM has confirmed. The flow makes facts, and the journal keeps them.

A fact is for its `audience`. They see the fields marked PUBLIC, and the GM sees all.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias

from rules.dice import Die
from rules.privacy import public_record
from rules.steps import Notes
from rules.viewer import GM, PUBLIC, TABLE, Role, Viewer, redact

UNDO = "undo"
DIE_TEST = "die test"
SECRET = "secret"  # a roll that the tray made out of sight; it changes nothing, so there is nothing in it to undo

# "photo" and "phone" are a player's own dice elsewhere: read from their photo, or typed by them.
Source: TypeAlias = Literal["camera", "corrected", "entered", "rolled", "photo", "phone"]


@dataclass(frozen=True)
class RecordedDie:
    sides: int = field(metadata=PUBLIC)
    value: int = field(metadata=PUBLIC)
    source: Source = field(metadata=PUBLIC)
    symbol: str = field(default="", metadata=PUBLIC)  # the name of a face that is not a number
    colour: str = ""
    read_as: Die | None = None  # by the camera, before the GM corrected it
    crop: str = ""  # the name of its picture, if the GM has checked its face
    photo: str = ""  # the name of the player's photo that it was read from

    @property
    def face(self) -> Die:
        return Die(self.sides, self.value, self.symbol)

    def as_json(self) -> dict[str, Any]:
        known = {name: value for name, value in vars(self).items() if value or name == "value"}
        return known | {"read_as": self.read_as.as_json()} if self.read_as else known

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "RecordedDie":
        return cls(**{**fields, "read_as": Die(**fields["read_as"])} if "read_as" in fields else fields)


@dataclass(frozen=True)
class RecordedPool:
    who: str = field(metadata=PUBLIC)
    dice: tuple[RecordedDie, ...] = field(metadata=PUBLIC)
    key: str = ""  # of the step that asked for it
    id: str | None = None  # of the thrower's sheet
    aside: bool = False  # no part of the contest

    def as_json(self) -> dict[str, Any]:
        aside = {"aside": True} if self.aside else {}
        return {"key": self.key, "who": self.who, "id": self.id, **aside, "dice": [die.as_json() for die in self.dice]}

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "RecordedPool":
        return cls(**{**fields, "dice": tuple(map(RecordedDie.from_json, fields["dice"]))})


@dataclass(frozen=True)
class Fact:
    number: int = field(metadata=PUBLIC)  # from 1 in each campaign: a Pi's clock cannot be trusted to order facts
    kind: str = field(metadata=PUBLIC)
    summary: str = field(metadata=PUBLIC)  # outputs use `summary_for`
    record: Mapping[str, Any] = field(default_factory=dict)  # the game's own keys; rules.privacy lists the public ones
    pools: tuple[RecordedPool, ...] = field(default=(), metadata=PUBLIC)
    rulings: Mapping[str, Any] = field(default_factory=dict)
    changes: Notes = field(default_factory=dict)
    before: Notes = field(default_factory=dict)  # what `changes` replaced, which an undo puts back
    undoes: int | None = field(default=None, metadata=PUBLIC)
    replaces: int | None = field(default=None, metadata=PUBLIC)  # the undone fact that was redone or reopened
    audience: Viewer = field(default=TABLE, metadata=PUBLIC)
    gm_summary: str = ""  # with the secret figures that `summary` leaves out

    def seen_by(self, viewer: Viewer) -> "Fact | None":
        """As much of it as the viewer may see, or None if they are not told of it at all."""
        if viewer == GM:
            return self
        if not viewer.sees(self.audience):
            return None
        pools = (replace(pool, dice=tuple(redact(die, viewer) for die in pool.dice)) for pool in self.pools)
        seen = replace(self, pools=tuple(redact(pool, viewer) for pool in pools))
        return replace(redact(seen, viewer), record=public_record(self.record))

    def summary_for(self, viewer: Viewer) -> str:
        """Someone outside its audience is told only that there is a secret."""
        if viewer.sees(self.audience):
            return (viewer == GM and self.gm_summary) or self.summary
        return "Undid: " * (self.kind == UNDO) + ("A secret roll" if self.pools else "A secret change")

    @property
    def crops(self) -> list[str]:
        """The names of the pictures of dice whose faces the GM has checked."""
        return [die.crop for pool in self.pools for die in pool.dice if die.crop]

    def undone(self, number: int) -> "Fact":
        """An undo is as private as what it takes back."""
        return Fact(
            number,
            UNDO,
            f"Undid: {self.summary}",
            changes=self.before,
            before=self.changes,
            undoes=self.number,
            audience=self.audience,
            gm_summary=self.gm_summary and f"Undid: {self.gm_summary}",
        )

    def as_json(self) -> dict[str, Any]:
        """The GM's published form, with the game's own keys at the top. Its `summary` is the table's."""
        summary, full = self.summary_for(TABLE), self.summary_for(GM)
        optional = {
            "gm_only": full != summary and {"summary": full, "concealed": self.audience != TABLE},
            "replaces": self.replaces,
            "for_player": self.audience.character,
        }
        return {
            "number": self.number,
            "kind": self.kind,
            "summary": summary,
            **self.record,
            **{key: value for key, value in optional.items() if value},
            "pools": [pool.as_json() for pool in self.pools],
            "rulings": self.rulings,
            "changes": self.changes,
            "undoes": self.undoes,
        }

    def as_stored(self) -> dict[str, Any]:
        return vars(self) | {"pools": [pool.as_json() for pool in self.pools], "audience": vars(self.audience)}

    @classmethod
    def from_stored(cls, stored: Any) -> "Fact":
        """Raises ValueError unless it is a whole fact."""
        try:
            audience = stored.get("audience", vars(TABLE))
            typed = {
                "pools": tuple(map(RecordedPool.from_json, stored["pools"])),
                "audience": Viewer(Role(audience["role"]), audience.get("character", "")),
            }
            if all(isinstance(stored[name], kind) for name, kind in _STORED_TYPES.items()):
                return cls(**stored | typed)
        except (AttributeError, KeyError, TypeError):
            pass
        raise ValueError("a fact is not whole")


_STORED_TYPES = {"number": int, "kind": str, "summary": str} | dict.fromkeys(
    ("record", "rulings", "changes", "before"), dict
)


def fold(notes: Notes, fact: Fact) -> Notes:
    """The table after one more fact. It never calls the rules, so no change to them can rewrite a campaign."""
    return {key: value for key, value in {**notes, **fact.changes}.items() if value is not None}
